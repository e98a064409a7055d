// The two ways in which `ndfit run` takes part in a launch.
#pragma once

#include <functional>

#include "runtime/launcher.hpp"

namespace ndfit::runtime {

/// A launch whose shape is decided. All of it is borrowed.
struct Launch {
  const FoundKernel& kernel;
  const Call& written;  ///< The call as the program made it.
  const LaunchPlan& plan;
  bool is_mended = false;  ///< The driver would refuse `written`, so it gets another local size.
  bool is_comparison = false;     ///< It runs as written only so that it can be timed.
  std::uint64_t fingerprint = 0;  ///< See Call::fingerprint.
};

/// Hears of every launch, and has no say in it. It may be called from any thread.
class Observer {
 public:
  using Enqueue = std::function<cl_int(LaunchResult&)>;

  virtual ~Observer() = default;

  /// Must call `enqueue` exactly once, and return its result.
  virtual cl_int record(const Launch& launch, const Enqueue& enqueue) noexcept = 0;

  /// For a launch that is left alone, like an earlier one with this fingerprint. If all that is
  /// wanted of it is to be counted, this returns the count. Otherwise it must be recorded.
  virtual std::atomic<std::uint64_t>* count_of(std::uint64_t fingerprint) noexcept = 0;

  /// The program gets this error for its call. The kernel is null if a handle is invalid.
  virtual void refused(const KernelRecord* kernel, const Call& written, cl_int code) = 0;
};

/// Under --tune, it gets each launch before that is planned, and may rehearse it on copies.
using Rehearse = std::function<void(const FoundKernel&, const Call&)>;

}  // namespace ndfit::runtime
