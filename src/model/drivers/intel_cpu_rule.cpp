// What Intel's CPU runtime does with NULL. It uses only the dimension that it vectorizes, in whole
// vectors if a row is a multiple of one, and aims for as many vectors in a group as groups on a
// core. So a group grows with the square root of the range, and a prime row is kept whole only
// among many others.
#include <algorithm>
#include <cmath>

#include "model/cost/cost.hpp"
#include "model/drivers/null_rules.hpp"

namespace ndfit::model {
namespace {

std::size_t root(std::size_t n) { return static_cast<std::size_t>(std::sqrt(n)); }

// Positive when vectors in a group and groups on a core are more than a factor of two apart.
double imbalance(const Device& device, std::size_t items, std::size_t length) {
  const std::size_t groups = items / length;
  const double vectors = static_cast<double>(length) / device.lanes;
  const double rounds = static_cast<double>(groups) / device.compute_units;
  return std::max(vectors, rounds) - 2 * std::min(vectors, rounds);
}

std::size_t group_length(const Device& device, std::size_t limit, std::size_t items,
                         std::size_t row, const Divisors& divisors) {
  const std::size_t lanes = device.lanes;
  const std::size_t step = row % lanes == 0 && lanes <= limit ? lanes : 1;
  const auto longest = [&](std::size_t bound) {
    std::size_t length = divisors.largest(std::clamp(bound, step, limit));
    while (length % step != 0 && length > step) length = divisors.largest(length - 1);
    return length;
  };

  const std::size_t all_lanes = lanes * device.compute_units;
  if (items <= all_lanes) return longest(row / ceil_div(device.compute_units, items / row));

  const std::size_t below = longest(lanes * root(items / all_lanes));
  std::size_t above = longest(step * root(items));
  while (above > below && longest(above - 1) > below) above = longest(above - 1);
  const double excess = imbalance(device, items, below);
  const bool steps_up = above > below && excess > 0 && imbalance(device, items, above) < excess;
  return steps_up ? above : below;
}

}  // namespace

Extent intel_cpu_rule(const Device& device, const Kernel& kernel, const Range& range,
                      const RangeDivisors& divisors) {
  const unsigned d = picked_inner_dim(kernel);
  Extent local{1, 1, 1};
  local[d] = group_length(device, group_limit(device, kernel), volume(range.size), range.size[d],
                          divisors[d]);
  return local;
}

}  // namespace ndfit::model
