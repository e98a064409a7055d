// Proves that a kernel's guard comes before anything that a work-item in the padding could do.
#pragma once

#include "source/parse/guard_macros.hpp"
#include "source/parse/tree.hpp"

namespace ndfit::source {

/// The guard in a function's body, if only harmless declarations come before it.
std::optional<Guard> leading_guard(const Tree& function);

}  // namespace ndfit::source
