// Measurements over a span of sizes, and what they show.
#pragma once

#include <ndfit/share.hpp>

#include "measuring/measurement.hpp"

namespace ndfit::analyzer {

struct SweepSize {
  Range range;
  std::size_t step;  ///< A round size and its awkward neighbour share one.
};

/// Round sizes in geometric steps, each with a prime neighbour, in ascending order. Where a local
/// size must divide them, `multiple` is that size, and there are no neighbours.
std::vector<SweepSize> sweep_sizes(const Range& from, const Range& to, unsigned steps_per_doubling,
                                   const Extent& multiple);

struct SweepPoint {
  std::size_t items() const { return volume(size.range.size); }

  /// Over the time of a launch: GFLOPS if operations are counted, else millions of items a second.
  double throughput(double launch_ms) const;
  double driver_throughput() const { return throughput(measured.driver.launch.median_ms); }
  double advice_throughput() const { return throughput(measured.advice.launch.median_ms); }

  SweepSize size;
  Measurement measured;
};

struct Cliff {
  const SweepPoint* point;
  const SweepPoint* neighbour;
  double driver_slowdown;  ///< Over its own time at the neighbouring size.
  double advice_slowdown;
};

struct Sweep {
  std::vector<Cliff> cliffs() const;

  /// The first size at which ndfit's fitted throughput is near its highest. Null if it still rises.
  const SweepPoint* level_off() const;

  /// The median relative error in predicting each step's times from the other steps alone.
  std::optional<double> held_out_error() const;

  /// ndfit's launch times, less those of one step.
  std::vector<TimeSample> samples(std::size_t without_step = kNoLimit) const;

  std::string kernel;
  std::string device;
  std::vector<SweepPoint> points;
  std::vector<std::string> caveats{};
  bool has_false_timer = false;
};

}  // namespace ndfit::analyzer
