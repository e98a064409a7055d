// The local size that each driver gives a launch with NULL.
#pragma once

#include <algorithm>

#include "model/devices/device.hpp"

namespace ndfit::model {

inline std::size_t group_limit(const Device& device, const Kernel& kernel) {
  return std::min(device.max_items_per_group, kernel.max_items_per_group);
}

/// Whether no larger group would run. NVIDIA's driver reports one limit for most kernels, and does
/// not hold to it. A limit that the user states holds for tuned shapes too, and is firm.
inline bool has_firm_limit(const Device& device, const Kernel& kernel) {
  return kernel.max_items_per_group < device.driver->max_kernel_items ||
         kernel.max_items_per_group == kernel.max_tuned_items;
}

/// For the rules of drivers whose devices have one limit for a group and for each of its
/// dimensions.
inline std::size_t limit_in_any_dim(const Device& device, const Kernel& kernel) {
  const Extent& per_dim = device.max_items_per_dim;
  return std::min({group_limit(device, kernel), per_dim[0], per_dim[1], per_dim[2]});
}

/// For each dimension in turn, the largest divisor that still fits in the group.
Extent greedy_rule(const Device&, const Kernel&, const Range&, const RangeDivisors&);

Extent nvidia_rule(const Device&, const Kernel&, const Range&, const RangeDivisors&);
Extent amd_rule(const Device&, const Kernel&, const Range&, const RangeDivisors&);
Extent intel_gpu_rule(const Device&, const Kernel&, const Range&, const RangeDivisors&);
Extent intel_cpu_rule(const Device&, const Kernel&, const Range&, const RangeDivisors&);
Extent mesa_rule(const Device&, const Kernel&, const Range&, const RangeDivisors&);
Extent mesa_26_rule(const Device&, const Kernel&, const Range&, const RangeDivisors&);
Extent clvk_rule(const Device&, const Kernel&, const Range&, const RangeDivisors&);
Extent vc4cl_rule(const Device&, const Kernel&, const Range&, const RangeDivisors&);
Extent pocl_rule(const Device&, const Kernel&, const Range&, const RangeDivisors&);

double nvidia_search_ns(const Extent& chosen);

}  // namespace ndfit::model
