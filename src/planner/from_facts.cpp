// Planning from the public facts, with no device.
#include <algorithm>

#include "planner/planner.hpp"
#include "planner/score.hpp"

namespace ndfit {

Plan plan(const DeviceFacts& device, const KernelFacts& kernel, const Range& range,
          const Options& options) noexcept {
  const auto at_least_one = [](auto n) { return std::max<decltype(n)>(n, 1); };

  // The facts name no driver, so the plan is for one that keeps to the specification and does
  // exactly what the model expects.
  model::Driver driver = *model::find_driver(device.is_cpu ? "generic-cpu" : "generic-gpu");
  driver.honours_offsets = true;
  driver.null_rule_is_known = true;
  driver.least_gain = planner::kOwnChoicePremium;

  model::Device chip;
  chip.family = model::find_family(device.is_cpu ? "cpu" : "generic-gpu");
  chip.driver = &driver;
  chip.compute_units = at_least_one(device.compute_units);
  chip.lanes = at_least_one(device.lanes);
  chip.max_items_per_group = at_least_one(device.max_items_per_group);
  std::transform(device.max_items_per_dim.begin(), device.max_items_per_dim.end(),
                 chip.max_items_per_dim.begin(), at_least_one);
  chip.local_mem_bytes = device.local_mem_bytes;
  chip.non_uniform_groups = device.non_uniform_groups;

  model::Kernel code;
  code.safety = model::Safety::of(kernel.verdict);
  code.non_uniform_groups = device.non_uniform_groups;
  if (kernel.max_items_per_group != 0) code.max_items_per_group = kernel.max_items_per_group;

  return planner::choose({chip, code, range, options});
}

}  // namespace ndfit
