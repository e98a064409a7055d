// Predicts how long a launch takes. The figures rank shapes; they are no forecast of real time,
// because the work of one item is only a guess.
#pragma once

#include "model/devices/device.hpp"

namespace ndfit::model {

/// One piece's time on the device. `range` is the whole launch, whose extents are taken to be those
/// of the kernel's arrays.
double cpu_piece_ns(const Device& device, const Kernel& kernel, const Range& range,
                    const Piece& piece);
double gpu_piece_ns(const Device& device, const Kernel& kernel, const Range& range,
                    const Piece& piece);

struct Times {
  double alone_ns = 0;     ///< From the first enqueue to the end of the last piece.
  double in_batch_ns = 0;  ///< For each of many launches that the host does not wait between.
  double busy_ns = 0;      ///< The device's own part of either.

  /// One figure to rank plans by. Work that is hidden behind the host's counts a little too, since
  /// it would show if the kernel were heavier than it seems.
  double ranking_ns() const {
    constexpr double kHiddenWorkShare = 0.1;
    return (alone_ns + in_batch_ns) / 2 + kHiddenWorkShare * busy_ns;
  }
};

/// The kernel's strides must be certain: see orders.hpp.
Times predicted_times(const Device& device, const Kernel& kernel, const LaunchPlan& plan);

/// The time of a launch on its own. If the order in memory is unknown, the mean over all orders.
double predicted_ns(const Device& device, const Kernel& kernel, const LaunchPlan& plan);

/// The same, less the costs that are too unsure to claim a gain on. The strides must be certain.
double discounted_ns(const Device& device, const Kernel& kernel, const LaunchPlan& plan);

/// How many rows keep a line each in a CPU's first-level cache, if they run along `unit_dim`.
std::size_t rows_in_cache(const Range& range, unsigned unit_dim);

/// A lower bound that is quick to compute: no plan with this many groups and pieces is faster.
Times least_times(const Device& device, double groups, unsigned piece_count);

/// Wavefronts in one group on a GPU. On a CPU, iterations of the vector loop and its scalar tail.
std::size_t waves_per_group(const Device& device, const Kernel& kernel, const Extent& local);

/// The same, over all the groups of a plan. It stops at kNoLimit.
std::size_t wave_count(const Device& device, const Kernel& kernel, const LaunchPlan& plan);

/// The share of the lanes in all wavefronts that hold a work-item of the range.
double lane_use(const Device& device, const Kernel& kernel, const LaunchPlan& plan);

/// The share of the compute units' time, up to the end of the launch, in which they have a group.
double unit_utilization(const Device& device, const Kernel& kernel, const LaunchPlan& plan);

/// The same for one compute unit. If the last round is incomplete, its groups go to the units with
/// the lowest numbers.
double unit_load(const Device& device, const Kernel& kernel, const LaunchPlan& plan, unsigned unit);

/// A guess at what a compiler vectorizes if it may choose. It leaves x only for a dimension along
/// which fewer loads and stores need gathers, and never if the kernel sees its group.
unsigned picked_inner_dim(const Kernel& kernel);

/// The dimension of a group that a CPU vectorizes: the one that its compiler picks, if it does, and
/// otherwise the first that is longer than one item.
inline unsigned inner_dim(const Device& device, const Kernel& kernel, const Extent& local) {
  if (device.driver->picks_inner_dim) return picked_inner_dim(kernel);
  return local[0] > 1 ? 0 : local[1] > 1 ? 1 : local[2] > 1 ? 2 : 0;
}

/// The part of an array that a box of work-items touches through one access.
struct Footprint {
  double rows = 1;        ///< Separate runs of elements.
  double run = 1;         ///< Elements in each.
  double pitch = 1e9;     ///< Elements from one row to the next.
  unsigned unit_dim = 3;  ///< The dimension along the rows, or 3.
};

inline Footprint footprint(const Access& access, const Extent& box, const Range& range) {
  Footprint result;
  for (unsigned d = range.dims; d-- > 0;) {
    const auto length = static_cast<double>(box[d]);
    if (access.strides[d] == Stride::far) result.rows *= length;
    if (access.strides[d] == Stride::unit) {
      result.run = length;
      result.pitch = static_cast<double>(range.size[d]);
      result.unit_dim = d;
    }
  }
  return result;
}

}  // namespace ndfit::model
