// The measured times of launches of one kernel, at one size and in one shape.
#pragma once

#include <cstdint>

namespace ndfit::ledger {

struct Times {
  /// `chance` is the probability with which this launch was picked for timing.
  void add_later_launch(double ms, double chance) {
    ++timed_launches;
    timed_ms += ms;
    timed_ms_squared += ms * ms;
    const double passed_over = 1 / chance - 1;
    represented_launches += passed_over;
    represented_ms += passed_over * ms;
  }

  /// What this many later launches took, timed or not. At least one must have been timed.
  double later_ms(std::uint64_t launches) const {
    const auto timed = static_cast<double>(timed_launches);
    // The plain mean gets the weight of one launch, for the case that none is represented.
    const double untimed_mean_ms = (represented_ms + timed_ms / timed) / (represented_launches + 1);
    return timed_ms + (static_cast<double>(launches) - timed) * untimed_mean_ms;
  }

  // The first launch is kept apart, since it meets cold caches and may wait for a compile.
  double first_ms = 0;  ///< Zero if it was not timed.
  double compile_ms = 0;

  std::uint64_t timed_launches = 0;  ///< After the first.
  double timed_ms = 0;
  double timed_ms_squared = 0;

  // A launch that was timed with a chance of 1 in 10 represents 9 that were not.
  double represented_launches = 0;
  double represented_ms = 0;

  // Each time that a launch runs as written, its time and this shape's recent time are added. So
  // their ratio holds even if the kernel's work changes during the run.
  double paired_written_ms = 0;
  double paired_own_ms = 0;
};

}  // namespace ndfit::ledger
