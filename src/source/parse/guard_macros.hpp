// Recognises guard.cl's macros by what they expand to, so no look-alike or redefinition passes.
#pragma once

#include <optional>

#include "source/tokenize/token.hpp"

namespace ndfit::source {

/// Puts one token of Kind::guard, and then the argument in its parentheses, in place of each
/// expansion of a guard, a mask or ndfit_global_size.
/// Gives nothing if the tokens do not mention the range.
std::optional<Tokens> fold_guard_macros(Span tokens);

/// "ndfit_range.sc ? get_global_size(d) :", which older copies of guard.cl lack.
inline constexpr std::size_t kNeutralTestLength = 9;
bool starts_with_neutral_test(Span tokens);

}  // namespace ndfit::source
