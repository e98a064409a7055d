// PoCL's choice of a local size, the same from 3.1 to 7.1. It takes the largest divisor in each
// dimension, shrinks the group until it is legal, and then until every core has one.
#include <algorithm>
#include <numeric>

#include "model/drivers/null_rules.hpp"

namespace ndfit::model {
namespace {

constexpr std::size_t kPreferredMultiple = 8;
constexpr std::size_t kSmallestGroup = 4 * kPreferredMultiple;

// PoCL always gives up z first and x last.
template <typename Predicate>
std::optional<unsigned> last_dim_where(Predicate holds) {
  for (unsigned d = 3; d-- > 0;) {
    if (holds(d)) return d;
  }
  return std::nullopt;
}

struct Group {
  Extent local{};
  Extent grain{};  // each extent stays a multiple of this for as long as it can

  bool divide(std::size_t parts) {
    const auto dim = last_dim_where([&](unsigned d) { return local[d] % (parts * grain[d]) == 0; });
    if (dim) local[*dim] /= parts;
    return dim.has_value();
  }

  template <typename Predicate>
  bool flatten(Predicate holds) {
    const auto dim = last_dim_where([&](unsigned d) { return local[d] > 1 && holds(d); });
    if (dim) local[*dim] = 1;
    return dim.has_value();
  }
};

std::size_t least(const Extent& e) { return *std::min_element(e.begin(), e.end()); }

void shrink_to_limit(Group& group, std::size_t limit) {
  while (volume(group.local) > limit) {
    if (group.divide(2)) continue;
    if (group.flatten([&](unsigned d) { return group.grain[d] == least(group.grain); })) continue;
    group.flatten([](unsigned) { return true; });
  }
}

void spread_over_cores(Group& group, const Device& device, const Range& range) {
  const std::size_t smallest = std::min(kSmallestGroup, device.max_items_per_group);
  const Extent& local = group.local;
  for (;;) {
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a range has a group
    std::size_t parts = device.compute_units / group_count({{}, range.size, local});
    if (parts < 2 || volume(local) < parts * smallest) return;
    while (parts > 1 && !group.divide(parts)) --parts;
    if (parts > 1) continue;
    const auto is_spare = [&](unsigned d) {
      return local[d] == least(local) && volume(local) / local[d] >= smallest;
    };
    if (!group.flatten(is_spare)) return;
  }
}

}  // namespace

Extent pocl_rule(const Device& device, const Kernel& kernel, const Range& range,
                 const RangeDivisors& divisors) {
  Group group;
  for (unsigned d = 0; d < 3; ++d) {
    group.grain[d] = std::gcd(kPreferredMultiple, range.size[d]);
    std::size_t length = divisors[d].largest(device.max_items_per_dim[d]);
    while (length > 1 && length % group.grain[d] != 0) length = divisors[d].largest(length - 1);
    group.local[d] = length;
  }
  shrink_to_limit(group, group_limit(device, kernel));
  spread_over_cores(group, device, range);
  return group.local;
}

}  // namespace ndfit::model
