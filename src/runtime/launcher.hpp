// Enqueues plans.
#pragma once

#include "runtime/call.hpp"
#include "runtime/guard_argument.hpp"
#include "runtime/handle_locks.hpp"
#include "runtime/kernel_record.hpp"
#include "runtime/slicer.hpp"
#include "runtime/split_events.hpp"

namespace ndfit::runtime {

/// What became of a launch, for a caller that wants to know more than the error code.
struct LaunchResult {
  bool wants_events = false;  ///< The caller sets this, and the launcher the rest.
  bool fell_back = false;     ///< The launch was made in another shape than the plan's.
  /// If events are wanted, these have an entry for each piece, in the order of the enqueues. If
  /// the launch fell back, its one piece is not known.
  std::vector<Piece> pieces{};
  std::vector<Owned<cl_event>> events{};
};

class Launcher {
 public:
  explicit Launcher(const OpenCl& cl) : cl_(cl), events_(cl) {}

  enum class Fallback {
    plain_call,  ///< If the driver refuses the plan before anything has run, make `call` as it is.
    none,
  };

  /// Runs `call` in the shape of `plan`, which must be safe for it. No item ever runs twice.
  /// If there are slices, they run in place of the plan's pieces.
  cl_int enqueue(const FoundKernel& found, const Call& call, const LaunchPlan& plan,
                 Fallback fallback, LaunchResult& result, Slices* slices = nullptr) noexcept;

  /// Makes the call as it is, but never between the pieces of another thread's launch.
  cl_int enqueue_plain(const Call& call) noexcept;

  /// Makes `call` with clEnqueueTask. The record is null if the kernel could not be found.
  cl_int enqueue_task(const KernelRecord* kernel, const Call& call) noexcept;

  HandleLocks& locks() { return locks_; }
  const OpenCl& table() const { return cl_; }
  SplitEvents& events() { return events_; }

 private:
  struct Outcome {
    cl_int code;
    bool has_started;
  };

  /// Sets the kernel's NDFIT_RANGE, if it has one. False if the driver refuses.
  bool set_guard(const KernelRecord& kernel, cl_kernel handle, const GuardArgument& value) const;
  cl_int enqueue_as_written(const Call& call, const LaunchPlan& plan, LaunchResult& result);
  cl_int enqueue_on_twin(const FoundKernel& found, const Call& call, const LaunchPlan& plan,
                         Fallback fallback, LaunchResult& result);
  std::optional<Outcome> try_twin(Twin& twin, const Arguments& arguments, Call call,
                                  const LaunchPlan& plan, LaunchResult& result);
  Outcome enqueue_planned(const KernelRecord& kernel, const Call& call, const LaunchPlan& plan,
                          Fallback fallback, LaunchResult& result, Slices* slices);
  Outcome enqueue_whole(Call call, const Piece& piece, LaunchResult& result);
  Outcome enqueue_pieces(const model::Driver& driver, const Call& call, const LaunchPlan& plan,
                         LaunchResult& result, Slices* slices);
  void add_to(LaunchResult& result, const Piece& piece, cl_event event) const noexcept;
  Owned<cl_event> retained(cl_event event) const;

  const OpenCl& cl_;
  HandleLocks locks_;
  SplitEvents events_;
};

}  // namespace ndfit::runtime
