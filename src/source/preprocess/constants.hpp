// The arithmetic of constant expressions, for #if and for the lengths of arrays. Compilers give
// their integers different widths, so a value that depends on the width is unknown.
#pragma once

#include <cstdint>
#include <optional>

#include "source/tokenize/token.hpp"

namespace ndfit::source {

struct Number {
  std::int64_t value = 0;  ///< If it is negative and unsigned, it has wrapped around.
  bool is_unsigned = false;
  std::optional<float> real{};  ///< Set in place of `value` if no precision would round it.

  bool is_true() const { return real ? *real != 0 : value != 0; }
  bool has_wrapped() const { return is_unsigned && value < 0; }
};

/// Unset if the value is not known.
using Constant = std::optional<Number>;

/// Reads a number or a plain character literal.
Constant value_of(const Token& literal);

/// How tightly a binary operator binds, from 1 for ||. Zero for any other token.
int binding_of(const Token& token);

/// Whether a binary operator is a comparison, && or ||.
bool gives_truth(std::string_view operation);

Constant apply_unary(std::string_view operation, const Constant& operand);
Constant apply_binary(std::string_view operation, const Constant& left, const Constant& right);
Constant choose(const Constant& test, const Constant& if_true, const Constant& if_false);

}  // namespace ndfit::source
