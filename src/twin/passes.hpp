// Proves that the passes of a kernel's grid-stride loop can be run one call at a time. Each such
// call runs the kernel from its start, moves the index on, and makes one pass. That is the same as
// the loop itself if all of this holds:
//
// - Outside the loops, the kernel touches no memory, calls only work-item functions, and has no
//   other loop. So it can be repeated, and always comes to the same values.
// - A work-item reaches at most one of the loops, and does nothing after it.
// - A loop's body changes no variable from outside it, and has no break, return or goto.
// - Its index is an integer to which the same integer is added in each pass.
//
// Like the rest of the scan, it allows only what it recognises.
#pragma once

#include <functional>

#include "source/parse/outline.hpp"
#include "source/parse/types.hpp"
#include "source/translation_unit.hpp"
#include "twin/edit_sites.hpp"

namespace ndfit::source {

/// The type that a name stands for at file scope, or null.
using FindTypedef = std::function<const Type*(Symbol)>;

/// Empty in any doubt. The parser must have understood the kernel. It is for the caller to check
/// the functions that the loops call.
std::vector<GridLoop> loops_with_separable_passes(const Definition& kernel, const Unit& unit,
                                                  const FindTypedef& find_typedef);

}  // namespace ndfit::source
