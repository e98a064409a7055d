// Proves that a kernel's guard comes before anything that a work-item in the padding could do.
#pragma once

#include <optional>

#include "source/tokenize/token.hpp"

namespace ndfit::source {

/// The parameter that NDFIT_RANGE declares.
inline constexpr std::string_view kRangeName = "ndfit_range";

struct GuardLine {
  Token place;
  unsigned dims = 0;
  bool masks = false;  ///< Work-items outside the range go on, rather than return.
};

/// Reads a token that stands for a guard or a mask.
std::optional<GuardLine> as_guard(const Token& token);

/// The guard in a function's body, if only harmless declarations come before it.
std::optional<GuardLine> leading_guard(Span body);

/// `parameters` has its parentheses.
bool ends_with_range(Span parameters);

}  // namespace ndfit::source
