// The benchmark's kernels and sizes. To add a kernel, add a row to one of the tables.
#pragma once

#include <ndfit/plan.hpp>

#include <string>
#include <vector>

namespace ndfit::bench {

inline constexpr std::size_t kLongestImageSide = 4099;

/// The parameters that a kernel has besides the usual ones.
enum class Extra {
  none,
  row_strides,     ///< `int sx, sy, sz`, in elements, with x contiguous.
  column_strides,  ///< The same, with the last dimension contiguous.
  images,          ///< RGBA images `src` and `dst`, and the sampler `nearest`.
};

struct Workload {
  std::string name;
  unsigned dims;
  /// It sees the ids x, y and z, the sizes w, h and d, `int one`, which is 1, and the float buffers
  /// a, b and out. The buffers hold at least 4 floats for each item, and a and b noise from 0 to 1.
  std::string body;
  Extra extra = Extra::none;
  std::string helpers{};       ///< Source that comes before the kernel.
  std::vector<Range> sizes{};  ///< Empty for the usual ones.

  bool arguments_decide_order() const {
    return extra == Extra::row_strides || extra == Extra::column_strides;
  }
};

/// Plain indexing. The model's costs were fitted to these.
const std::vector<Workload>& workloads();

/// More plain indexing, to which they were not fitted.
const std::vector<Workload>& held_out_workloads();

/// Indexing as real projects write it. The planner's margins were set with these in view.
const std::vector<Workload>& idioms();

/// Kernels written after the planner was final. Never fit anything to them.
const std::vector<Workload>& unseen_workloads();

/// One of workloads().
const Workload& workload(const std::string& name);

/// With a constant that no compiler cache has seen.
Workload never_compiled(const Workload& workload);

/// Prime, near-prime, round, small and skinny. A GPU also gets larger ones.
std::vector<Range> sizes_for(unsigned dims, bool is_gpu);
std::vector<Range> sizes_for(const Workload& workload, bool is_gpu);

enum class Guard { none, by_hand, ndfit };
std::string source_of(const Workload& workload, Guard guard);

}  // namespace ndfit::bench
