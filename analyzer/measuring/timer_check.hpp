// Some drivers' profiling times are false. Users report times that are 42 times too short on
// Apple's chips (OpenMM issue 2489), and ends that come before their starts on ROCm (darktable pull
// request 21122).
#pragma once

#include <functional>
#include <optional>

#include "host/session.hpp"

namespace ndfit::analyzer {

/// One launch by both clocks.
struct ClockTimes {
  double device_ms;
  double host_ms;  ///< From the enqueue until the queue is empty.
};

/// Launches a kernel in one dimension, waits for it, and returns the time by the host's clock.
double launch_and_wait(cl_command_queue queue, cl_kernel kernel, std::size_t items,
                       std::size_t local, cl_event* event = nullptr);

/// The same on a queue that has profiling on.
ClockTimes launch_with_profiling(cl_command_queue timed_queue, cl_kernel kernel, std::size_t items,
                                 std::size_t local);

/// Launches a kernel that loops this many times.
using TimedLoop = std::function<ClockTimes(cl_uint steps)>;

/// A launch that shows the device's timer to be false, or nothing if the timer may be true.
std::optional<ClockTimes> find_false_time(const TimedLoop& loop);

/// The same for a device.
std::optional<ClockTimes> find_false_time(const host::Session& session,
                                          cl_command_queue timed_queue);

}  // namespace ndfit::analyzer
