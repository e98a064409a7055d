// The measured times of commands that are alike, such as one kernel's launches at one size and in
// one shape.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "model/extent.hpp"

namespace ndfit::ledger {

struct Times {
  void add_first(double ms) {
    first_ms = ms;
    add_to_extremes(ms);
  }

  /// `chance` is the probability with which this command was picked for timing.
  void add_later(double ms, double chance) {
    // Each time has the same chance to be among the examples.
    const std::uint64_t place =
        timed < examples_ms.size() ? timed : (mixed(timed * timed, {}) >> 32) % (timed + 1);
    if (place < examples_ms.size()) examples_ms[place] = static_cast<float>(ms);
    add_to_extremes(ms);
    ++timed;
    timed_ms += ms;
    timed_ms_squared += ms * ms;
    const double passed_over = 1 / chance - 1;
    represented += passed_over;
    represented_ms += passed_over * ms;
  }

  void add_to_extremes(double ms) {
    least_ms = greatest_ms > 0 ? std::min(least_ms, ms) : ms;
    greatest_ms = std::max(greatest_ms, ms);
  }

  /// What this many later commands took, timed or not. At least one must have been timed.
  double later_ms(std::uint64_t count) const {
    const auto timed_count = static_cast<double>(timed);
    // The plain mean gets the weight of one command, for the case that none is represented.
    const double untimed_mean_ms = (represented_ms + timed_ms / timed_count) / (represented + 1);
    return timed_ms + (static_cast<double>(count) - timed_count) * untimed_mean_ms;
  }

  // The first is kept apart, since it meets cold caches and may wait for a compile.
  double first_ms = 0;  ///< Zero if it was not timed.
  double least_ms = 0;
  double greatest_ms = 0;

  std::uint64_t timed = 0;  ///< After the first.
  double timed_ms = 0;
  double timed_ms_squared = 0;
  std::array<float, 32> examples_ms{};

  // A command that was timed with a chance of 1 in 10 represents 9 that were not.
  double represented = 0;
  double represented_ms = 0;
};

struct SliceTimes {
  void add(const SliceTimes& more) {
    count += more.count;
    over_limit += more.over_limit;
    greatest_ms = std::max(greatest_ms, more.greatest_ms);
  }

  std::uint64_t count = 0;
  std::uint64_t over_limit = 0;
  double greatest_ms = 0;
};

struct LaunchTimes : Times {
  double compile_ms = 0;
  SliceTimes slices;

  // Each time that a launch runs as written, its time and this shape's recent time are added. So
  // their ratio holds even if the kernel's work changes during the run.
  double paired_written_ms = 0;
  double paired_own_ms = 0;
};

}  // namespace ndfit::ledger
