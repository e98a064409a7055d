// Finds the elements of buffers that a loop adds into, as in "c[i * n + j] += ...". A compiler
// cannot see that the lanes' elements are apart, so the twin itself holds them in variables.
#pragma once

#include "twin/variables.hpp"

namespace ndfit::twin {

/// For each of the `restricted` parameters that qualifies, one of the loop's accesses to it. The
/// loop touches no other element of that buffer, and writes to this one in every pass.
std::vector<const source::Node*> sums_in_buffers(const Printer& kernel, const Variables& variables,
                                                 const source::Node& loop,
                                                 std::uint64_t restricted);

}  // namespace ndfit::twin
