// Compares the speed of several ways to do one thing.
#pragma once

#include <functional>
#include <vector>

#include "system/clock.hpp"

namespace ndfit::tuning {

struct Timing {
  double median_ms = 0;
  double quiet_ms = 0;  ///< The first quartile, which a busy machine disturbs less than the median.
  double spread_ms = 0;  ///< From the first quartile to the third.
  std::size_t runs = 0;

  static Timing of(std::vector<double> samples_ms);

  /// The standard error of the median, were the samples normal.
  double noise_ms() const;
};

/// The one rule for whether a candidate is faster: by more than the noise, and by enough to matter.
bool is_faster(const Timing& candidate, const Timing& current);

inline double median(std::vector<double> values) { return Timing::of(std::move(values)).median_ms; }

template <typename Action>
double wall_ms(Action action) {
  const auto start = system::Clock::now();
  action();
  return system::ms_since(start);
}

/// A function that tells how many milliseconds have passed since it was made.
inline std::function<double()> started_clock() {
  return [start = system::Clock::now()] { return system::ms_since(start); };
}

/// Runs once and returns the milliseconds taken.
using Contender = std::function<double()>;

struct Effort {
  std::size_t least_rounds;
  std::size_t most_rounds;
  double budget_ms;  ///< Once the least rounds are done, none starts after this time.
};

/// Runs each contender once untimed, and then in rounds of shuffled order, so that drift in the
/// machine's speed falls on all alike.
std::vector<Timing> interleave(const std::vector<Contender>& contenders, const Effort& effort);

}  // namespace ndfit::tuning
