// Decides an #if in the current configuration. What only the compiler knows becomes a question.
#pragma once

#include "source/preprocess/expander.hpp"

namespace ndfit::source {

class IfEvaluator {
 public:
  IfEvaluator(TranslationUnit& unit, const Macros& macros, Expander& expander)
      : unit_(unit), macros_(macros), expander_(expander) {}

  /// `line` is what follows the #if or #elif.
  bool is_true(Span line);
  bool is_defined(const Token& name);

 private:
  struct Value;

  bool is_known_positive(const Token& name) const;
  void expand(Span line);
  // Gives nothing if the value is not certain.
  std::optional<bool> evaluate(bool supposes_usual);
  const Token& peek() const { return Span(tokens_)[at_]; }
  bool accept(std::string_view text);
  void expect(std::string_view text);
  // Where a part is not `used`, as on the right of "0 &&", it asks no question.
  Value conditional(bool is_used);
  Value binary(int min_binding, bool is_used);
  Value unary(bool is_used);
  Value defined_operator(bool is_used);
  Value name(const Token& token, bool is_used);

  TranslationUnit& unit_;
  const Macros& macros_;
  Expander& expander_;
  Tokens tokens_;
  std::size_t at_ = 0;
  unsigned depth_ = 0;
  bool is_malformed_ = false;
  bool supposes_usual_ = false;  // The macros of the version and the byte order have usual values.
  bool depends_on_place_ = false;  // The same tokens could have another value elsewhere.
};

}  // namespace ndfit::source
