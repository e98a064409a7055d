// A generator of kernels that may have a twin, and that read their range in many ways.
#pragma once

#include <ndfit/plan.hpp>

#include <cstdint>
#include <string>

namespace ndfit::test {

/// The value of the generated kernel's third parameter.
struct GeneratedRecord {
  std::int8_t tag;
  float scale;
  std::int32_t steps[3];
};

/// The source of `k(global uint* out, int count, Record record, float4 weights)`. out[0] counts the
/// work-items that ran, and each of them adds a hash of all that it has seen to an element after
/// that.
std::string generated_kernel(std::uint64_t seed);

/// For tests of generated kernels: `usual`, unless NDFIT_TEST_SEEDS asks for a longer run.
std::uint64_t seed_count(std::uint64_t usual);

/// A small and mostly awkward range, often with offsets.
Range generated_range(std::uint64_t seed, unsigned dims);

}  // namespace ndfit::test
