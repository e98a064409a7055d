#pragma once

#include <bitset>
#include <forward_list>
#include <mutex>
#include <vector>

#include "planner/compiled_shapes.hpp"

namespace ndfit::runtime {

/// The shapes that one kernel has been compiled for, on a driver that compiles each. It bounds what
/// ndfit's own shapes add to them. It may be used from any thread.
class CompileHistory {
 public:
  /// Notes that the size is being planned, and returns whether it was not long ago too.
  bool has_come_back(const Range& range);

  /// Whether the plan is worth the compiles that it needs.
  bool admits(const LaunchPlan& plan, bool has_come_back);

  void note(const LaunchPlan& plan);
  planner::CompiledShapes compiled() const;

  /// These plans have run. From now on, every size from `least` to `most` uses only their shapes.
  void note_warm_up(const Range& least, const Range& most, const std::vector<LaunchPlan>& plans);

  /// Null if no warm-up covers the range. The set never changes, and lives as long as this.
  const planner::CompiledShapes* warmed_for(const Range& range) const;

 private:
  // A program that keeps to one or two sizes gets its best shapes at once. One whose sizes keep
  // changing pays for a compile only when a size comes back.
  static constexpr std::size_t kFreeSizes = 2;
  static constexpr std::size_t kMostOwnShapes = 16;

  // The driver's own shapes have no bound, so only this many shapes and sizes are remembered.
  static constexpr std::size_t kMostRemembered = 1024;

  struct WarmUp {
    Range least;
    Range most;
    planner::CompiledShapes shapes;
  };

  mutable std::mutex mutex_;
  planner::CompiledShapes compiled_;
  std::size_t own_shapes_ = 0;
  std::size_t sizes_ = 0;
  std::vector<std::uint32_t> recent_sizes_;  // Their hashes, each in the place that it gives.
  std::bitset<std::numeric_limits<std::size_t>::digits> octaves_seen_;
  std::forward_list<WarmUp> warm_ups_;
};

}  // namespace ndfit::runtime
