#include "source/preprocess/if_expression.hpp"

#include <algorithm>

#include "source/preprocess/compiler_macros.hpp"
#include "source/preprocess/constants.hpp"

namespace ndfit::source {

struct IfEvaluator::Value {
  Constant number;
  bool is_positive = false;  // Known of some macros of the compiler, though their values are not.

  Constant truth() const { return is_positive ? Number{1} : number; }
};

bool IfEvaluator::is_defined(const Token& name) {
  const Macros::Meaning meaning = macros_.find(name.symbol, macros_.now());
  if (!meaning.is_left_to_compiler) return meaning.macro != nullptr;
  const Predefined predefined = is_predefined(name.text, unit_.driver);
  if (predefined == Predefined::always || is_known_positive(name)) return true;
  // Text that was not read could define any name, though hardly another header's guard.
  if (predefined == Predefined::never && (!unit_.misses_text || names_a_header(name.text))) {
    return false;
  }
  const bool is_usual = usual_value(name.text).has_value();
  if (is_usual && supposes_usual_) return true;
  const auto usual = is_usual ? std::optional(true) : std::nullopt;
  return unit_.configurations.ask(
      unit_.configurations.question(std::string(name.text) + " is defined", usual));
}

bool IfEvaluator::is_known_positive(const Token& name) const {
  const std::vector<std::string>& extensions = unit_.extension_macros;
  if (name.is("__OPENCL_VERSION__")) return true;
  // Text that was not read could have undefined it.
  return !unit_.misses_text &&
         std::find(extensions.begin(), extensions.end(), name.text) != extensions.end();
}

bool IfEvaluator::is_true(Span line) {
  depends_on_place_ = false;
  expand(line);
  if (const auto truth = evaluate(false)) return *truth;
  const std::optional<bool> usual_truth = evaluate(true);

  // Equal conditions are one question, since two of them often open and close one brace.
  std::string words;
  for (const Token& token : tokens_) words.append(token.text) += ' ';
  unit_.budget.spend(words.size());
  if (depends_on_place_) {
    words += "at step " + std::to_string(macros_.now()) + " of " + unit_.path_of(line[0]) + ':' +
             std::to_string(line[0].line) + ' ';
  }
  return unit_.configurations.ask(unit_.configurations.question(words + "is true", usual_truth));
}

std::optional<bool> IfEvaluator::evaluate(bool supposes_usual) {
  at_ = 0;
  is_malformed_ = false;
  supposes_usual_ = supposes_usual;
  const Constant truth = conditional(true).truth();
  supposes_usual_ = false;
  if (!truth || is_malformed_ || at_ != tokens_.size()) return std::nullopt;
  return truth->is_true();
}

void IfEvaluator::expand(Span line) {
  tokens_.clear();
  expander_.start_directive(line);
  for (Token token; expander_.next(token);) {
    tokens_.push_back(token);
    if (!token.is("defined") || !expander_.next_unexpanded(token)) continue;
    tokens_.push_back(token);
    if (token.is("(") && expander_.next_unexpanded(token)) tokens_.push_back(token);
  }
}

bool IfEvaluator::accept(std::string_view text) {
  const bool is_next = peek().is(text);
  if (is_next) ++at_;
  return is_next;
}

void IfEvaluator::expect(std::string_view text) {
  if (!accept(text)) is_malformed_ = true;
}

IfEvaluator::Value IfEvaluator::conditional(bool is_used) {
  const Nesting nesting(depth_, 2 * kMaxNesting);
  const Value first = binary(1, is_used);
  if (!accept("?")) return first;
  const Constant test = first.truth();
  const Value if_true = conditional(is_used && (!test || test->is_true()));
  expect(":");
  const Value if_false = conditional(is_used && (!test || !test->is_true()));
  return {choose(test, if_true.number, if_false.number)};
}

IfEvaluator::Value IfEvaluator::binary(int min_binding, bool is_used) {
  Value left = unary(is_used);
  while (binding_of(peek()) >= min_binding) {
    const Token& operation = tokens_[at_++];
    const bool is_logical = operation.is("&&") || operation.is("||");
    const bool is_settled = is_logical && apply_binary(operation.text, left.truth(), {});
    const Nesting nesting(depth_, 2 * kMaxNesting);
    const Value right = binary(binding_of(operation) + 1, is_used && !is_settled);
    left = {is_logical ? apply_binary(operation.text, left.truth(), right.truth())
                       : apply_binary(operation.text, left.number, right.number)};
  }
  return left;
}

IfEvaluator::Value IfEvaluator::unary(bool is_used) {
  const Nesting nesting(depth_, 2 * kMaxNesting);
  const Token& token = peek();
  if (at_ < tokens_.size()) ++at_;
  if (token.is("!")) return {apply_unary("!", unary(is_used).truth())};
  if (token.is("+") || token.is("-") || token.is("~")) {
    return {apply_unary(token.text, unary(is_used).number)};
  }
  if (token.is("(")) {
    const Value inner = conditional(is_used);
    expect(")");
    return inner;
  }
  if (token.is("defined")) return defined_operator(is_used);
  if (token.is_name()) return name(token, is_used);
  if (token.kind != TokenKind::number && token.kind != TokenKind::literal) is_malformed_ = true;
  return {is_malformed_ ? std::nullopt : value_of(token)};
}

IfEvaluator::Value IfEvaluator::defined_operator(bool is_used) {
  const bool has_parentheses = accept("(");
  const Token& operand = peek();
  if (!operand.is_name()) {
    is_malformed_ = true;
    return {};
  }
  ++at_;
  if (has_parentheses) expect(")");
  if (macros_.mentions(operand.symbol)) depends_on_place_ = true;
  return {Number{is_used && is_defined(operand) ? 1 : 0}};
}

// A name that is left after expansion is zero, unless the compiler defines it.
IfEvaluator::Value IfEvaluator::name(const Token& token, bool is_used) {
  if (token.is("true") || token.is("false")) return {Number{token.is("true") ? 1 : 0}};
  if (macros_.mentions(token.symbol) || varies_by_place(token.text)) depends_on_place_ = true;
  if (peek().is("(")) {  // such as __has_extension(x)
    at_ = Span(tokens_).past_group(at_);
    depends_on_place_ = true;
    return {};
  }
  const bool is_left = macros_.find(token.symbol, macros_.now()).is_left_to_compiler;
  if (!is_left) return {Number{}};
  if (const auto usual = usual_value(token.text); usual && supposes_usual_) return {Number{*usual}};
  if (is_known_positive(token)) return {std::nullopt, true};
  return {is_used && is_defined(token) ? std::nullopt : Constant(Number{})};
}

}  // namespace ndfit::source
