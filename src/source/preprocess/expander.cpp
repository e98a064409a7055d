#include "source/preprocess/expander.hpp"

#include <algorithm>

namespace ndfit::source {
namespace {

// Allocating the buffer for an expansion or an argument.
constexpr std::size_t kStepsPerBuffer = 2;

}  // namespace

void Expander::start(const std::vector<Passage>& passages, Position position) {
  while (!frames_.empty()) pop();
  passages_ = &passages;
  position_ = position;
}

void Expander::start_directive(Span line) {
  directive_.clear();
  if (!line.empty()) directive_.push_back({line, nullptr, macros_.now()});
  start(directive_, {});
}

bool Expander::next(Token& token) {
  while (next_unexpanded(token)) {
    const bool may_be_macro =
        token.is_name() && !token.never_expands && macros_.mentions(token.symbol);
    if (!may_be_macro || !try_to_expand(token)) return true;
  }
  return false;
}

bool Expander::next_unexpanded(Token& token) {
  unit_.budget.spend();
  while (!frames_.empty()) {
    Frame& frame = frames_.back();
    if (frame.next < frame.tokens.size()) {
      token = frame.tokens[frame.next++];
      if (token.is_name() && token.symbol < is_expanding_.size() && is_expanding_[token.symbol]) {
        token.never_expands = true;
      }
      token.expanded_at = site_;
      return true;
    }
    if (!frame.macro) return false;  // An argument is expanded by itself.
    pop();
  }
  return next_from_passage(token);
}

bool Expander::next_from_passage(Token& token) {
  for (; position_.passage < passages_->size(); position_ = {position_.passage + 1, 0}) {
    const Passage& passage = (*passages_)[position_.passage];
    if (position_.token == 0 && passage.where != nullptr &&
        !unit_.configurations.holds(*passage.where)) {
      continue;
    }
    moment_ = passage.moment;
    last_from_passage_ = &passage.tokens[position_.token];
    token = *last_from_passage_;
    if (++position_.token == passage.tokens.size()) position_ = {position_.passage + 1, 0};
    return true;
  }
  return false;
}

bool Expander::is_between_macros() const {
  return std::all_of(frames_.rbegin(), frames_.rend(), [&](const Frame& frame) {
    unit_.budget.spend();
    return frame.next == frame.tokens.size();
  });
}

// Clang looks past the ends of macros for it, but not past a directive or the end of a file.
bool Expander::is_next_a_parenthesis() const {
  for (auto frame = frames_.rbegin(); frame != frames_.rend(); ++frame) {
    unit_.budget.spend();
    if (frame->next < frame->tokens.size()) return frame->tokens[frame->next].is("(");
    if (!frame->macro) return false;
  }
  return position_.token != 0 && (*passages_)[position_.passage].tokens[position_.token].is("(");
}

bool Expander::try_to_expand(Token& name) {
  const Macro* macro = macros_.find(name.symbol, moment_).macro;
  if (macro == nullptr && !unit_.configurations.current().empty() && is_next_a_parenthesis()) {
    name.is_usually_macro = macros_.is_usually_defined(name.symbol, moment_);
  }
  if (macro == nullptr || (macro->takes_arguments && !is_next_a_parenthesis())) return false;
  if (frames_.empty()) site_ = last_from_passage_;

  auto arguments = macro->takes_arguments ? read_arguments(*macro) : Arguments();
  if (!arguments) {
    give_up(Cause::not_understood, name);
    return false;
  }
  Tokens tokens = substitute(*macro, macro->body, *arguments);
  if (!tokens.empty()) tokens[0].follows_space = name.follows_space;
  push(std::move(tokens), name.symbol);
  return true;
}

std::optional<Expander::Arguments> Expander::read_arguments(const Macro& macro) {
  Arguments arguments(1);
  Token token;
  next_unexpanded(token);  // the opening parenthesis
  for (std::size_t depth = 0;;) {
    if (!next_unexpanded(token) || token.kind == TokenKind::branch_edge) return std::nullopt;
    if (token.is(")") && depth == 0) break;
    if (token.is("(")) ++depth;
    if (token.is(")")) --depth;
    const bool takes_the_rest = macro.is_variadic && arguments.size() == macro.parameter_count;
    if (token.is(",") && depth == 0 && !takes_the_rest) {
      unit_.budget.spend(kStepsPerBuffer);
      arguments.emplace_back();
    } else {
      arguments.back().written.push_back(token);
    }
  }
  if (macro.parameter_count == 0 && arguments.back().written.empty()) arguments.pop_back();
  if (macro.is_variadic && arguments.size() + 1 == macro.parameter_count) arguments.emplace_back();
  if (arguments.size() != macro.parameter_count) return std::nullopt;
  return arguments;
}

const Tokens& Expander::expanded(Argument& argument) {
  if (argument.expanded) return *argument.expanded;
  const auto may_be_macro = [&](const Token& token) {
    return token.is_name() && macros_.mentions(token.symbol);
  };
  if (std::none_of(argument.written.begin(), argument.written.end(), may_be_macro)) {
    return argument.written;
  }
  const Nesting nesting(depth_, kMaxNesting);
  Tokens tokens;
  push(argument.written, std::nullopt);
  for (Token token; next(token);) tokens.push_back(token);
  pop();
  return argument.expanded.emplace(std::move(tokens));
}

void Expander::push(Tokens tokens, std::optional<Symbol> macro) {
  unit_.budget.spend(kStepsPerBuffer);
  frames_.push_back({std::move(tokens), 0, macro});
  if (!macro) return;
  if (*macro >= is_expanding_.size()) is_expanding_.resize(*macro + 1);
  is_expanding_[*macro] = true;
}

void Expander::pop() {
  if (frames_.back().macro) is_expanding_[*frames_.back().macro] = false;
  frames_.pop_back();
}

void Expander::give_up(Cause cause, const Token& place) {
  if (!unit_.obstacle)
    unit_.give_up_where({unit_.configurations.current()}, unit_.finding(cause, place));
}

}  // namespace ndfit::source
