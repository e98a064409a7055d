// Where a CPU's predicted gains did not come true. They still rank shapes for a measurement, but
// they are no reason to change a launch without one.
#include <algorithm>

#include "model/cost/cost.hpp"

namespace ndfit::model {
namespace {

// A loop's arithmetic hides most of its cache misses, and its speed varies with the code that each
// shape is compiled to. In another order, a product of matrices took 0.75 to 1.8 times as long.
constexpr double kMemoryShareInLoops = 0.1;

// With this much work in an item, only busy lanes and cores count. On llvmpipe, which loads lane by
// lane, a better order in memory gained little, and tiles took up to 1.8 times as long.
constexpr double kOverwhelmingOperations = 1e5;

// Rows collide if the first-level cache holds no more of them than this.
constexpr std::size_t kFewRows = 64;

// Whether one access runs along x and another across it, and the cache copes with that. Tiles then
// took 0.5 to 1.3 times as long as rows, where they took 0.14 times as long if the rows collided.
bool is_mild_transposition(const Work& work, const Range& range) {
  bool runs_along = false;
  bool runs_across = false;
  for (const Access& access : work.accesses) {
    const unsigned unit_dim = footprint(access, range.size, range).unit_dim;
    if (access.count == 0 || unit_dim == 3) continue;
    if (unit_dim == 0) {
      runs_along =
          runs_along || access.strides[1] == Stride::far || access.strides[2] == Stride::far;
    } else if (access.strides[0] == Stride::far) {
      if (rows_in_cache(range, unit_dim) <= kFewRows) return false;
      runs_across = true;
    }
  }
  return runs_along && runs_across;
}

// The accesses stay, since a driver may pick the dimension to vectorize by them.
Kernel with_free_memory(Kernel kernel) {
  constexpr double kNegligible = 1e-9;
  for (Access& access : kernel.work.accesses) access.count *= kNegligible;
  return kernel;
}

}  // namespace

double discounted_ns(const Device& device, const Kernel& kernel, const LaunchPlan& plan) {
  if (!device.is_cpu()) return predicted_ns(device, kernel, plan);
  if (!device.has_measured_costs()) {
    Kernel heavy = kernel;
    heavy.work.operations = std::max(kernel.work.operations, kOverwhelmingOperations);
    heavy.work.is_serial = false;
    return predicted_ns(device, heavy, plan);
  }
  if (is_mild_transposition(kernel.work, plan.range)) {
    return predicted_ns(device, with_free_memory(kernel), plan);
  }
  const double ns = predicted_ns(device, kernel, plan);
  if (!kernel.work.is_serial) return ns;
  const double arithmetic_ns = predicted_ns(device, with_free_memory(kernel), plan);
  return arithmetic_ns + kMemoryShareInLoops * (ns - arithmetic_ns);
}

}  // namespace ndfit::model
