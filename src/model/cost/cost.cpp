#include "model/cost/cost.hpp"

#include <algorithm>

#include "model/cost/orders.hpp"

namespace ndfit::model {
namespace {

// What every launch pays to reach the device and to report back, measured at about this on both an
// H100 and PoCL. It keeps a small saving on a small launch from looking like a large ratio.
constexpr double kRoundTripNs = 10000;

// The launches of a batch share one round trip.
constexpr double kLaunchesInBatch = 16;

double piece_ns(const Device& device, const Kernel& kernel, const Range& range,
                const Piece& piece) {
  return device.is_cpu() ? cpu_piece_ns(device, kernel, range, piece)
                         : gpu_piece_ns(device, kernel, range, piece);
}

// The part of a launch's time that the driver spends on finding a local size.
double search_ns(const Device& device, const LaunchPlan& plan) {
  const bool is_null = plan.strategy == Strategy::plain && !is_set(plan.options.local);
  return is_null && device.driver->null_search_ns != nullptr
             ? device.driver->null_search_ns(plan.local)
             : 0;
}

// `own_groups` says how many of a piece's groups the unit in question runs.
template <typename OwnGroups>
double busy_share(const Device& device, const Kernel& kernel, const LaunchPlan& plan,
                  OwnGroups own_groups) {
  double busy = 0;
  double total = 0;
  for (const Piece& piece : Pieces(plan)) {
    const std::size_t groups = group_count(piece);
    const double ns = piece_ns(device, kernel, plan.range, piece);
    busy += ns * own_groups(groups) / static_cast<double>(ceil_div(groups, device.compute_units));
    total += ns;
  }
  return busy / total;
}

}  // namespace

// A piece never starts before the one before it has ended. On its own, a launch hides the enqueue
// of each piece behind the one before. In a batch the host and the device work side by side all the
// time, and the slower of them sets the pace.
Times predicted_times(const Device& device, const Kernel& kernel, const LaunchPlan& plan) {
  const Driver& driver = *device.driver;
  double enqueued = 0;
  double ready = 0;
  double end = 0;
  double busy_ns = 0;
  for (const Piece& piece : Pieces(plan)) {
    const double ns = piece_ns(device, kernel, plan.range, piece);
    end = std::max(enqueued, ready) + ns;
    enqueued += driver.enqueue_ns;
    ready = end + driver.gap_ns;
    busy_ns += ns + driver.gap_ns;
  }
  const double search = search_ns(device, plan);
  const double host_ns = search + plan.piece_count * driver.enqueue_ns;
  return {kRoundTripNs + search + end, kRoundTripNs / kLaunchesInBatch + std::max(host_ns, busy_ns),
          busy_ns};
}

double predicted_ns(const Device& device, const Kernel& kernel, const LaunchPlan& plan) {
  if (!has_unknown_strides(kernel.work)) return predicted_times(device, kernel, plan).alone_ns;
  const Orders orders(kernel, plan.range);
  double sum = 0;
  for (const Kernel& certain : orders) sum += predicted_times(device, certain, plan).alone_ns;
  return sum / orders.size();
}

Times least_times(const Device& device, double groups, unsigned piece_count) {
  const Driver& driver = *device.driver;
  const double starts_ns = groups * driver.group_ns / device.compute_units;
  const auto least_ns = [&](double pieces) {
    return std::max(pieces * driver.enqueue_ns, pieces * driver.gap_ns + starts_ns);
  };
  return {kRoundTripNs + least_ns(piece_count - 1),
          kRoundTripNs / kLaunchesInBatch + least_ns(piece_count), starts_ns};
}

std::size_t waves_per_group(const Device& device, const Kernel& kernel, const Extent& local) {
  if (!device.is_cpu() || device.driver->masks_lanes) return ceil_div(volume(local), device.lanes);
  const std::size_t run = local[inner_dim(device, kernel, local)];
  return volume(local) / run * (run / device.lanes + run % device.lanes);
}

// Where groups need not be uniform, the last one in each dimension is short.
std::size_t wave_count(const Device& device, const Kernel& kernel, const LaunchPlan& plan) {
  std::size_t waves = 0;
  for (const Piece& piece : Pieces(plan)) {
    for (unsigned short_dims = 0; short_dims < 8; ++short_dims) {
      Extent shape = piece.local;
      Extent count{1, 1, 1};
      for (unsigned d = 0; d < 3; ++d) {
        if ((short_dims >> d & 1) != 0) {
          shape[d] = piece.global[d] % piece.local[d];
        } else {
          count[d] = piece.global[d] / piece.local[d];
        }
      }
      if (volume(shape) == 0) continue;
      const std::size_t more =
          saturating_mul(volume(count), waves_per_group(device, kernel, shape));
      waves += std::min(more, kNoLimit - waves);
    }
  }
  return waves;
}

double lane_use(const Device& device, const Kernel& kernel, const LaunchPlan& plan) {
  return static_cast<double>(volume(plan.range.size)) /
         (static_cast<double>(wave_count(device, kernel, plan)) * device.lanes);
}

double unit_utilization(const Device& device, const Kernel& kernel, const LaunchPlan& plan) {
  return busy_share(device, kernel, plan, [&](std::size_t groups) {
    return static_cast<double>(groups) / device.compute_units;
  });
}

double unit_load(const Device& device, const Kernel& kernel, const LaunchPlan& plan,
                 unsigned unit) {
  return busy_share(device, kernel, plan, [&](std::size_t groups) {
    const std::size_t full_rounds = groups / device.compute_units;
    return static_cast<double>(full_rounds) + (unit < groups % device.compute_units ? 1 : 0);
  });
}

}  // namespace ndfit::model
