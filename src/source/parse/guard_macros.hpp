// Recognises guard.cl's macros by what they expand to, so no look-alike or redefinition passes.
#pragma once

#include <optional>

#include "source/tokenize/token.hpp"

namespace ndfit::source {

/// The parameter that NDFIT_RANGE declares.
inline constexpr std::string_view kRangeName = "ndfit_range";

/// `parameters` has its parentheses.
bool ends_with_range(Span parameters);

struct Guard {
  Token place;
  unsigned dims = 0;
  bool masks = false;             ///< Work-items outside the range go on, rather than return.
  bool has_two_branches = false;  ///< See model::Safety.
};

/// Reads a token that stands for a guard or a mask.
std::optional<Guard> as_guard(const Token& token);

/// Puts one token of TokenKind::guard, and then the argument in its parentheses, in place of each
/// expansion of a guard, a mask or ndfit_global_size.
/// Gives nothing if the tokens do not mention the range.
std::optional<Tokens> fold_guard_macros(Span tokens);

/// "ndfit_range.sc ? get_global_size(d) :", which older copies of guard.cl lack.
inline constexpr std::size_t kNeutralTestLength = 9;
bool starts_with_neutral_test(Span tokens);

}  // namespace ndfit::source
