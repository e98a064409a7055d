#include "twin/passes.hpp"

#include <algorithm>

#include "source/kernel_text.hpp"
#include "twin/obstacles.hpp"

namespace ndfit::source {
namespace {

// These bound the proof's time and its stack.
constexpr std::size_t kMostVariables = 256;
constexpr std::size_t kMostLoops = 64;
constexpr unsigned kMostDepth = 32;

constexpr std::string_view kAssignments = "= += -= /= %= &= |= ^= <<= >>= *=";
constexpr std::string_view kPureOperators =
    "( ) , . ? : + - / % ! ~ ^ | < > <= >= == != && || << >>";
constexpr std::string_view kWordsOfABody =
    "if else for while do switch case default continue sizeof vec_step struct union enum";

struct Doubt {};

void require(bool condition) {
  if (!condition) throw Doubt{};
}

bool is_assignment(const Token& token) { return lists(kAssignments, token.text); }
bool is_increment(const Token& token) { return token.is("++") || token.is("--"); }

// A parameter, or a variable that is declared outside the loops. None is an array or a record, and
// no address is taken outside the loops, so a pointer among them never points to another.
struct Variable {
  enum class Sort { integer, pointer, other };

  Symbol name;
  Sort sort;
};

class Proof {
 public:
  Proof(const Definition& kernel, const Unit& unit, const FindTypedef& find_typedef)
      : unit_(unit), text_(kernel, unit, find_typedef), at_(kernel.parameters.begin()) {}

  std::vector<GridLoop> run() && {
    require(text_.is_plain());
    const Token* const end_of_list = text_.partner(at_);
    while (at_++ != end_of_list) declare(base_type());
    statement(0);
    return std::move(loops_);
  }

 private:
  bool accept(std::string_view text) {
    const bool is_next = at_->is(text);
    if (is_next) ++at_;
    return is_next;
  }

  // The tokens up to the next of these punctuators that is outside any brackets.
  Span take_until(std::string_view ends) {
    const Token* const first = at_;
    while (!lists(ends, at_->text)) {
      require(!at_->is(")") && !at_->is("}"));
      at_ = text_.past(at_);
    }
    return {first, at_};
  }

  const Variable* find(const Token& token) const {
    if (!token.is_name()) return nullptr;
    const auto found =
        std::find_if(variables_.rbegin(), variables_.rend(),
                     [&](const Variable& each) { return each.name == token.symbol; });
    return found != variables_.rend() ? &*found : nullptr;
  }

  bool is_integer_variable(const Token& token) const {
    const Variable* variable = find(token);
    return variable != nullptr && variable->sort == Variable::Sort::integer;
  }

  bool is_ordinary_name(const Token& name) const {
    if (text_.looks_like_a_vendors(name)) return find(name) != nullptr;
    return text_.is_identifier(name) || text_.is_type_word(name);
  }

  // Unset for a type that only a pointer may have.
  std::optional<Variable::Sort> base_type() {
    std::optional<Variable::Sort> sort = Variable::Sort::other;
    for (; text_.is_type_word(*at_); ++at_) {
      if (text_.is_integer_type(*at_)) sort = Variable::Sort::integer;
      if (const Type* type = text_.typedef_of(*at_)) {
        if (type->form != Type::Form::scalar && type->form != Type::Form::vector) sort.reset();
      }
    }
    return sort;
  }

  Variable::Sort declare(std::optional<Variable::Sort> sort) {
    while (accept("*")) {
      sort = Variable::Sort::pointer;
      while (text_.is_type_word(*at_)) ++at_;
    }
    if (!sort) throw Doubt{};
    require(text_.is_identifier(*at_) && variables_.size() < kMostVariables);
    variables_.push_back({at_++->symbol, *sort});
    require(lists(", ; = )", at_->text));
    return *sort;
  }

  enum class Effects { none, on_variables };

  void require_no_memory(Span expression, Effects allowed) const {
    for (const Token& token : expression) {
      if (token.is("*")) {
        // After a type's word, it is part of a cast.
        require(&token != expression.begin() &&
                (text_.ends_operand(&token - 1) || text_.is_type_word((&token)[-1])));
      } else if (token.is("&")) {
        require(&token != expression.begin() && text_.ends_operand(&token - 1));
      } else if (token.is("(") && &token != expression.begin() && text_.ends_operand(&token - 1)) {
        require(is_work_item_function((&token)[-1].text));
      } else if (token.is_name()) {
        require(is_ordinary_name(token));
      } else if (is_assignment(token) || is_increment(token)) {
        require(allowed == Effects::on_variables);
      } else {
        require(token.kind == Kind::number || lists(kPureOperators, token.text));
      }
    }
  }

  // Reads a declaration or an expression, and its semicolon. Returns whether it declares nothing
  // but integers.
  bool simple_statement() {
    bool has_only_integers = true;
    if (text_.is_type_word(*at_)) {
      const auto base = base_type();
      do {
        if (declare(base) != Variable::Sort::integer) has_only_integers = false;
        if (accept("=")) require_no_memory(take_until(", ;"), Effects::on_variables);
      } while (accept(","));
    } else {
      require_no_memory(take_until(";"), Effects::on_variables);
    }
    require(accept(";"));
    return has_only_integers;
  }

  // For a statement outside the loops. Returns whether it holds one.
  bool statement(unsigned depth) {
    require(depth < kMostDepth);
    const std::size_t outer_variables = variables_.size();
    bool has_loop = false;
    if (accept("{")) {
      while (!accept("}")) {
        require(!has_loop || at_->is(";"));
        if (statement(depth + 1)) has_loop = true;
      }
    } else if (accept("if")) {
      require_no_memory({at_, text_.past(at_)}, Effects::on_variables);
      at_ = text_.past(at_);
      has_loop = statement(depth + 1);
      if (accept("else") && statement(depth + 1)) has_loop = true;
    } else if (accept("for")) {
      loop();
      has_loop = true;
    } else if (accept("return")) {
      require(accept(";"));
    } else {
      simple_statement();
      return false;
    }
    variables_.erase(variables_.begin() + static_cast<std::ptrdiff_t>(outer_variables),
                     variables_.end());
    return has_loop;
  }

  void loop() {
    require(accept("(") && loops_.size() < kMostLoops);
    GridLoop& found = loops_.emplace_back();
    found.has_start = !at_->is(";");
    require(simple_statement());  // The twin adds a declarator of the same type.
    found.start_end = place_of(at_[-1]);

    const Span condition = take_until(";");
    require(!condition.empty());
    require_no_memory(condition, Effects::none);
    found.condition_end = place_of(*at_++);

    const Token& index = *at_++;
    require(is_integer_variable(index) && !index.never_expands && accept("+="));
    found.index = index.text;
    found.stride = stride_of(take_until(")"), index);
    require_no_directive(found.start_end, place_of(at_->site()));

    const Token* const first = ++at_;
    skip_statement(0);
    require_nothing_carried({first, at_});
  }

  std::size_t place_of(const Token& token) const {
    require(is_spelt_in_source(token));
    return token.offset;
  }

  // The twin's additions to a loop's header need every name to mean the same throughout it.
  void require_no_directive(std::size_t from, std::size_t to) const {
    const File& file = unit_.main_file();
    const auto next = std::partition_point(
        file.directives.begin(), file.directives.end(),
        [&](const auto& directive) { return file.tokens[directive.first].offset < from; });
    require(next == file.directives.end() || file.tokens[next->first].offset > to);
  }

  // The twin spells it a second time, so no name in it may be a macro that was left unexpanded.
  std::string stride_of(Span stride, const Token& index) const {
    require_no_memory(stride, Effects::none);
    std::string text;
    for (const Token& token : stride) {
      const bool keeps_integer =
          is_integer_variable(token) || integer_of(token) || is_work_item_function(token.text) ||
          text_.is_integer_type(token) || token.is("*") || lists("( ) + - << >>", token.text);
      require(keeps_integer && !token.is(index.text) && !token.never_expands);
      text.append(text.empty() ? "" : " ").append(token.text);
    }
    return text;
  }

  void skip_statement(unsigned depth) {
    require(depth < kMostDepth);
    if (at_->is("{")) {
      at_ = text_.past(at_);
    } else if (lists("if for while", at_->text)) {
      const bool may_have_else = at_->is("if");
      at_ = text_.past(at_ + 1);
      skip_statement(depth + 1);
      if (may_have_else && accept("else")) skip_statement(depth + 1);
    } else {
      // A label, or another keyword, would make the statement end somewhere else.
      require(!at_[1].is(":") && unit_.built_in(at_->symbol).keyword != Keyword::other);
      take_until(";");
      ++at_;
    }
  }

  void require_nothing_carried(Span body) const {
    for (const Token& token : body) {
      if (!token.is_name()) continue;
      require(is_ordinary_name(token) || lists(kWordsOfABody, token.text));
      const bool is_member = (&token)[-1].is(".") || (&token)[-1].is("->");
      const Variable* variable = is_member ? nullptr : find(token);
      require(variable == nullptr || is_only_read(token, *variable));
    }
  }

  bool is_only_read(const Token& use, const Variable& variable) const {
    // Components and parentheses leave it something that can be assigned to, as in "(v.x) = 1".
    const Token* before = &use - 1;
    const Token* after = &use + 1;
    for (;; --before, ++after) {
      while (after->is(".")) after += 2;
      if (!before->is("(") || !after->is(")")) break;
    }
    const bool is_pointer = variable.sort == Variable::Sort::pointer;
    if (after->is("[") || after->is("->")) return is_pointer;
    if (is_increment(*before) || is_increment(*after)) return false;
    if (before->is("&") && !text_.ends_operand(before - 1)) return false;
    return !is_assignment(*after) || (is_pointer && before->is("*"));
  }

  const Unit& unit_;
  const KernelText text_;
  const Token* at_;
  std::vector<Variable> variables_;  // Those in scope, the innermost last.
  std::vector<GridLoop> loops_;
};

}  // namespace

std::vector<GridLoop> loops_with_separable_passes(const Definition& kernel, const Unit& unit,
                                                  const FindTypedef& find_typedef) try {
  return Proof(kernel, unit, find_typedef).run();
} catch (const Doubt&) {
  return {};
}

}  // namespace ndfit::source
