// A user's kernel, built for an installed device, and launched as the library would launch it.
#pragma once

#include "input/devices/target.hpp"
#include "input/kernels/kernel_file.hpp"
#include "input/options.hpp"
#include "measuring/arguments.hpp"
#include "measuring/timer_check.hpp"
#include "tuning/rehearsal.hpp"

namespace ndfit::analyzer {

struct LaunchTime {
  double launch_ms;  ///< From the enqueue until the queue is empty.
  double cpu_ms;     ///< Of all this process's threads.
};

class Workbench {
 public:
  /// The workload must outlive this.
  explicit Workbench(const Workload& workload);

  /// Starts from a new program, so that the next launch is a first one.
  void rebuild();

  /// Lets rehearsals try the kernel's twins.
  void allow_twins();

  const Workload& workload() const { return workload_; }
  const Target& target() const { return target_; }
  const host::Session& session() const { return session_; }
  cl_command_queue timed_queue() const { return timed_queue_.get(); }
  const runtime::KernelRecord& kernel() const { return *record_; }
  double build_ms() const { return build_ms_; }
  bool uses_doubles() const;
  bool has_false_timer() const { return false_time_.has_value(); }

  /// What may make the figures mislead: a false timer, and made-up data.
  std::vector<std::string> caveats() const;

  /// With the workload's local size. Throws if that could never run.
  planner::Request request(const Range& range) const;

  Arguments arguments(const Range& range) const;

  /// By the host's clocks, and with no profiling, which would add to them.
  LaunchTime launch(const Arguments& arguments, const LaunchPlan& plan);

  /// Launches with profiling. From the start of the first piece to the end of the last. If the
  /// device's timer is false, this is the host's time instead.
  double kernel_ms(const Arguments& arguments, const LaunchPlan& plan);

  /// What one launch makes of the seeded buffers.
  Arguments::Outputs outputs(const Arguments& arguments, const LaunchPlan& plan);

  /// The request's device and kernel are borrowed.
  std::unique_ptr<tuning::Rehearsal> rehearsal(const runtime::ArgumentList& arguments,
                                               const planner::Request& request);

 private:
  LaunchTime run(cl_command_queue queue, const Arguments& arguments, const LaunchPlan& plan,
                 cl_event* event);

  const Workload& workload_;
  KernelFile file_;
  std::string name_;
  Target target_;
  host::Session session_;
  host::Owned<cl_command_queue> timed_queue_;
  runtime::Launcher launcher_{host::functions()};
  host::Owned<cl_program> program_;  // A driver may forget a released one.
  host::Owned<cl_kernel> handle_;
  std::shared_ptr<runtime::KernelRecord> record_;
  std::vector<Parameter> parameters_;
  double build_ms_ = 0;
  std::optional<ClockTimes> false_time_;  // A launch that showed the device's timer to be false.
};

}  // namespace ndfit::analyzer
