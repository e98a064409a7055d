// Answers questions about the tokens of one kernel, from its parameters to the end of its body.
#pragma once

#include "twin/passes.hpp"

namespace ndfit::source {

class KernelText {
 public:
  /// The arguments are borrowed.
  KernelText(const Definition& kernel, const Unit& unit, const FindTypedef& find_typedef);

  /// Whether its brackets pair, every token's spelling is certain, and it asks for nothing of the
  /// launch but ids and sizes. Nothing else may be called otherwise.
  bool is_plain() const { return is_plain_; }

  /// The bracket that pairs with this one.
  const Token* partner(const Token* bracket) const { return partners_[index_of(bracket)]; }

  /// The token after this one, or after its partner if it opens a bracket.
  const Token* past(const Token* token) const;

  /// Such a name may be a variable, as PyOpenCL's work_group_start is. is_plain() lets it pass, and
  /// leaves it to the caller to find its declaration.
  bool looks_like_a_vendors(const Token& name) const;

  /// Null unless the token names a typedef.
  const Type* typedef_of(const Token& token) const;

  /// A type's name, or a qualifier that changes nothing but the type.
  bool is_type_word(const Token& token) const;

  /// A built-in name of a scalar integer.
  bool is_integer_type(const Token& token) const;

  /// A name that is neither a keyword nor a type.
  bool is_identifier(const Token& token) const;

  /// Whether this token surely ends an operand, so that a * or & after it is a binary operator.
  bool ends_operand(const Token* token) const;

 private:
  std::size_t index_of(const Token* token) const {
    return static_cast<std::size_t>(token - tokens_.begin());
  }
  bool pair_brackets();

  Span tokens_;
  const Unit& unit_;
  const FindTypedef& find_typedef_;
  std::vector<const Token*> partners_;
  bool is_plain_;
};

}  // namespace ndfit::source
