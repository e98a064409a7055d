// On a device that shares all of the host's memory, a kernel can reach memory that is in none of
// its arguments, through a pointer that it loads or makes from a number. A rehearsal cannot copy
// that.
#pragma once

#include "source/parse/program.hpp"

namespace ndfit::source {

/// It errs towards true.
bool may_hide_pointers(const Tree& tree, const Program& program);

}  // namespace ndfit::source
