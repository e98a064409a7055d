// Expands the macros of a C or C++ file, as far as it takes to learn what its strings hold.
#pragma once

#include "input/kernels/host_tokens.hpp"

namespace ndfit::analyzer::host_source {

/// Includes are not read. So a macro that the file does not define, or defines in more than one
/// way, is taken to make a string of its argument if a kernel ever stands in that argument.
///
/// No directives but conditionals remain. Throws if the macros nest or grow beyond all reason.
Tokens expand_macros(const Tokens& tokens);

}  // namespace ndfit::analyzer::host_source
