#include "measuring/timer_check.hpp"

#include "tuning/timing.hpp"

namespace ndfit::analyzer {
namespace {

// Each step needs the one before, and no compiler knows a shortcut.
constexpr const char* kSource = R"(
kernel void spin(global uint* out, uint steps) {
  uint x = 1;
  for (uint i = 0; i < steps; ++i) x = (x ^ (x >> 7)) * 1664525u + i;
  *out = x;
}
)";

constexpr cl_uint kFirstSteps = 1 << 10;
constexpr cl_uint kMostSteps = 1 << 30;
constexpr int kRunsOfEachLength = 3;

// A launch of this length is long beside what a launch costs, so the two clocks can agree on it.
constexpr double kLeastTellingMs = 5;

// No cost of launching, nor a busy host, hides half of each of several launches of this length.
constexpr double kDecisiveMs = 100;

// The host's time holds the device's, so the device's can be greater only by the clocks' errors.
bool do_clocks_agree(const ClockTimes& times) {
  return times.device_ms >= 0.5 * times.host_ms && times.device_ms <= 1.25 * times.host_ms;
}

}  // namespace

double launch_and_wait(cl_command_queue queue, cl_kernel kernel, std::size_t items,
                       std::size_t local, cl_event* event) {
  return tuning::wall_ms([&] {
    runtime::check(
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &local, 0, nullptr, event));
    runtime::check(clFinish(queue));
  });
}

ClockTimes launch_with_profiling(cl_command_queue timed_queue, cl_kernel kernel, std::size_t items,
                                 std::size_t local) {
  cl_event event = nullptr;
  const double host_ms = launch_and_wait(timed_queue, kernel, items, local, &event);
  const host::Owned<cl_event> owner(event, clReleaseEvent);
  const cl_ulong start = runtime::time_of(runtime::loader(), event, CL_PROFILING_COMMAND_START);
  const cl_ulong end = runtime::time_of(runtime::loader(), event, CL_PROFILING_COMMAND_END);
  return {static_cast<double>(static_cast<cl_long>(end - start)) / 1e6, host_ms};
}

std::optional<ClockTimes> find_false_time(const TimedLoop& loop) {
  loop(1);  // A first launch may compile.
  for (std::uint64_t steps = kFirstSteps; steps <= kMostSteps; steps *= 2) {
    std::optional<ClockTimes> quickest;
    for (int run = 0; run < kRunsOfEachLength; ++run) {
      const ClockTimes times = loop(static_cast<cl_uint>(steps));
      if (times.host_ms >= kLeastTellingMs && do_clocks_agree(times)) return std::nullopt;
      if (!quickest || times.host_ms < quickest->host_ms) quickest = times;
      if (times.host_ms < kLeastTellingMs) break;
    }
    if (quickest->host_ms >= kDecisiveMs) return quickest;
  }
  return std::nullopt;
}

std::optional<ClockTimes> find_false_time(const host::Session& session,
                                          cl_command_queue timed_queue) {
  const auto kernel = session.kernel(kSource, "spin");
  const auto out = session.buffer(sizeof(cl_uint));
  return find_false_time([&](cl_uint steps) {
    host::set_arguments(kernel.get(), out.get(), steps);
    return launch_with_profiling(timed_queue, kernel.get(), 1, 1);
  });
}

}  // namespace ndfit::analyzer
