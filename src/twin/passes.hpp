// Proves that the passes of a kernel's grid-stride loop can be run one call at a time. Each such
// call runs the kernel from its start, moves the index on, and makes one pass. That is the same as
// the loop itself if all of this holds:
//
// - Outside the loops, the kernel touches no memory, calls only work-item functions, and has no
//   other loop. So it can be repeated, and always comes to the same values.
// - A work-item reaches at most one of the loops, and does nothing after it.
// - A loop's body changes no variable from outside it, and does not leave the loop.
// - Its index is an integer to which the same integer is added in each pass.
//
// Like the rest of the scan, it allows only what it recognises.
#pragma once

#include "source/parse/tree.hpp"
#include "source/translation_unit.hpp"
#include "twin/edit_sites.hpp"

namespace ndfit::twin {

/// Empty in any doubt. It is for the caller to check the functions that the loops call.
std::vector<GridLoop> loops_with_separable_passes(const source::Tree& kernel,
                                                  const source::TranslationUnit& unit);

}  // namespace ndfit::twin
