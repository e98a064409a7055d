// Decides the shape of every launch, in the library and in the layer. It reads no clock, so a
// program gets the same shapes in every run.
#pragma once

#include <unordered_map>

#include "runtime/kernel_record.hpp"
#include "runtime/plan_cache.hpp"
#include "runtime/seqlock_cache.hpp"
#include "runtime/settings.hpp"

namespace ndfit::runtime {

class Policy {
 public:
  /// The settings are borrowed.
  explicit Policy(const Settings& settings) : settings_(settings) {}

  /// Whether every launch of this kernel that gives a local size keeps it, and needs no plan.
  bool keeps_every_given_local(const KernelRecord& kernel, Permission permission) const;

  /// Whether `plan` has lately found that the launch with this fingerprint is always the plain
  /// call.
  bool leaves_alone(std::uint64_t fingerprint) const { return left_alone_.find(fingerprint); }

  /// Allocates nothing for a size that it has planned before. The fingerprint may be zero.
  LaunchPlan plan(const FoundKernel& kernel, const Range& range, const Options& options,
                  Permission permission, std::uint64_t fingerprint = 0,
                  const std::optional<Extent>& halo = {});

  /// Under `ndfit run --compare`: the launch as written, if it is its turn to run in place of
  /// `plan`.
  std::optional<LaunchPlan> comparison_for(const KernelRecord& kernel, const LaunchPlan& plan);

 private:
  struct Decision {
    LaunchPlan plan;
    bool is_final = true;  ///< If not, the size is decided again when it comes back.
  };

  PlanKey key_of(const FoundKernel& kernel, const Range& range, const Options& options,
                 Permission permission) const;
  Decision decide(const FoundKernel& found, const PlanKey& key) const;
  LaunchPlan best_plan(const FoundKernel& found, const planner::Request& request,
                       const PlanKey& key) const;
  Decision within_compiles(const FoundKernel& found, planner::Request request,
                           const PlanKey& key) const;

  const Settings& settings_;
  PlanCache plans_;
  std::mutex mutex_;  // For the turns, and for writing to left_alone_.
  SeqlockCache<bool> left_alone_;
  std::unordered_map<std::uint64_t, std::uint64_t> turns_;  // Launches so far, by kernel and size.
};

/// The request with which a launch is planned. The kernel's facts are borrowed.
planner::Request request_for(const KernelRecord& kernel, const model::Kernel& facts,
                             const Range& range, const Options& options, Permission permission);

}  // namespace ndfit::runtime
