// Reads tokens within a budget, and remembers whether anything was not understood.
#pragma once

#include <algorithm>

#include "source/tokenize/token.hpp"

namespace ndfit::source::hints {

class Cursor {
 public:
  /// Counts a level of recursion while it lives. Too deep a one uses up the budget.
  class Level {
   public:
    explicit Level(Cursor& cursor) : cursor_(cursor) {
      if (++cursor_.depth_ > kMaxDepth) cursor_.spend(cursor_.budget_);
    }
    ~Level() { --cursor_.depth_; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

   private:
    Cursor& cursor_;
  };

  Cursor() = default;
  explicit Cursor(std::size_t budget) : budget_(budget) {}

  Span position() const { return rest_; }
  void move_to(Span position) { rest_ = position; }

  /// At the end, or once the budget is spent, every token reads as empty.
  bool at_end() const { return budget_ == 0 || rest_.empty(); }
  const Token& peek(std::size_t ahead = 0) const { return rest_[at_end() ? rest_.size() : ahead]; }

  const Token& take() {
    const Token& token = peek();
    rest_ = rest_.from(1);
    spend(1);
    return token;
  }

  bool accept(std::string_view text) { return peek().is(text) && take().is(text); }

  void expect(std::string_view text) {
    if (!accept(text)) lose_track();
  }

  /// Moves past the next `end` that is outside all brackets.
  void skip_past(std::string_view end) {
    for (std::size_t open = 0; !at_end();) {
      const Token& token = take();
      if (open == 0 && token.is(end)) return;
      if (token.is("(") || token.is("{")) ++open;
      if ((token.is(")") || token.is("}")) && open > 0) --open;
    }
  }

  /// One unit is a token, or a like amount of other work.
  void spend(std::size_t units) { budget_ -= std::min(budget_, units); }
  std::size_t budget() const { return budget_; }

  /// Says that some code had an effect that was not followed, so that no stride is certain.
  void lose_track() { has_lost_track_ = true; }
  bool has_followed_all() const { return !has_lost_track_ && budget_ != 0; }

 private:
  // A pair of parentheses takes three levels. This many fit a small thread's stack with room to
  // spare.
  static constexpr unsigned kMaxDepth = 128;

  Span rest_;
  std::size_t budget_ = 0;
  unsigned depth_ = 0;
  bool has_lost_track_ = false;
};

}  // namespace ndfit::source::hints
