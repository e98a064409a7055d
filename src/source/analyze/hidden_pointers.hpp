// On a device that shares all of the host's memory, a kernel can reach memory that is in none of
// its arguments, through a pointer that it loads or makes from a number. A rehearsal cannot copy
// that.
#pragma once

#include "source/translation_unit.hpp"

namespace ndfit::source {

/// It errs towards true. It reads the files as they are written, with all macros and branches.
bool may_hide_pointers(const Unit& unit);

}  // namespace ndfit::source
