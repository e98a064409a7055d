// The one path of every launch: find the kernel, ask the policy, enqueue. The library and the layer
// differ only in how they find a kernel's record.
#pragma once

#include "runtime/observer.hpp"
#include "runtime/policy.hpp"

namespace ndfit::runtime {

class KernelFinder {
 public:
  virtual ~KernelFinder() = default;

  /// Throws ClError for a bad handle. Allocates nothing for a known kernel.
  virtual FoundKernel find(cl_command_queue queue, cl_kernel kernel) = 0;

  /// Lets go of any OpenCL objects that it holds.
  virtual void release_objects() {}
};

class Engine {
 public:
  /// The finder, the launcher and the observer are borrowed.
  Engine(Settings settings, KernelFinder& kernels, Launcher& launcher, Observer* observer = nullptr,
         Rehearse rehearse = {}, Slicer::Hazards hazards = {})
      : settings_(std::move(settings)),
        kernels_(kernels),
        launcher_(launcher),
        observer_(observer),
        rehearse_(std::move(rehearse)),
        slicer_(launcher.table(), settings_, std::move(hazards)) {}

  /// `ndfit run --observe` leaves OpenCL's own calls alone, but not a program's calls of ndfit.
  enum class Entrance { ndfit, opencl };

  /// The drop-in launch. Whatever goes wrong before a piece is enqueued, it makes the plain call.
  cl_int enqueue(const Call& call, Entrance entrance = Entrance::ndfit) noexcept;

  // These four do what <ndfit/ndfit.hpp> says of its functions with the same names.
  LaunchPlan plan(cl_command_queue queue, cl_kernel kernel, const Range& range,
                  const Options& options, const std::optional<Extent>& halo = {}) noexcept;
  /// Of `call`, only the handles, the wait list and the event count. The caller may have changed
  /// any field of the plan.
  cl_int launch(Call call, const LaunchPlan& plan) noexcept;
  std::vector<LaunchPlan> warm_up_plans(cl_command_queue queue, cl_kernel kernel,
                                        const Range& least, const Range& most) noexcept;
  cl_int warm_up(cl_command_queue queue, cl_kernel kernel, const Range& least,
                 const Range& most) noexcept;

  /// clEnqueueTask, which must set a guarded kernel's range too. Of `call`, the sizes do not count.
  cl_int enqueue_task(const Call& call) noexcept;

  /// Lets go of the programs that the finder holds, and of the events of launches that have ended.
  void release_objects() noexcept;

  SplitEvents& split_events() { return launcher_.events(); }

 private:
  /// One try at making the program's call.
  struct Attempt {
    const FoundKernel& kernel;
    const Call& written;
    std::uint64_t fingerprint = 0;
    Call call = written;  ///< It has another local size if it is mended.
    Launcher::Fallback fallback = Launcher::Fallback::plain_call;
    bool may_be_sliced = false;
    bool was_one_call = false;  ///< The driver's answer is for the whole range, not for a piece.
  };

  Permission permission_for(Entrance entrance) const;
  bool limits_time(Permission permission) const;
  cl_int enqueue_found(const FoundKernel& kernel, const Call& call, Permission permission);
  cl_int enqueue_mending(Attempt& attempt);
  cl_int plan_and_run(Attempt& attempt, Permission permission);
  cl_int launch_found(const FoundKernel& kernel, Call call, const LaunchPlan& plan);
  cl_int launch_without_record(Call call, const LaunchPlan& plan, cl_int error);
  cl_int run(Attempt& attempt, const LaunchPlan& plan, bool is_comparison = false) noexcept;
  cl_int run_as(Attempt& attempt, const LaunchPlan& plan, bool is_comparison,
                Slices* slices = nullptr) noexcept;
  cl_int noting_refusal(const Attempt& attempt, cl_int code) noexcept;

  const Settings settings_;
  KernelFinder& kernels_;
  Launcher& launcher_;
  Observer* const observer_;
  const Rehearse rehearse_;
  Policy policy_{settings_};
  Slicer slicer_;
};

}  // namespace ndfit::runtime
