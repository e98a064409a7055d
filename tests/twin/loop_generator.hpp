// A generator of kernels with nested, divergent and early-leaving loops.
#pragma once

#include <cstdint>
#include <string>

namespace ndfit::test {

/// Writes `k(global uint* out, uint count, uint4 shape, int option, global uint* sums)`. Each
/// work-item mixes all that it computes into its own element of `out`, so any change in its order
/// shows. It also has an element of `sums`. One that `sees_groups` needs a given local size.
std::string generated_loops(std::uint64_t seed, bool sees_groups);

}  // namespace ndfit::test
