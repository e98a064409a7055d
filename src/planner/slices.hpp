// Cuts a launch into slices that each keep a time limit. The caller brings the measured times.
#pragma once

#include "planner/conditions.hpp"
#include "planner/rules.hpp"

namespace ndfit::planner {

/// Whether the kernel gives the same results when its range is cut up by offsets.
bool can_be_sliced(const model::Safety& safety);

struct Slicing {
  /// `finding` is the reason for the kernel's verdict.
  std::string why_not(const std::string& finding) const {
    return obstacle != nullptr ? obstacle : finding;
  }

  std::optional<LaunchPlan> plan;  ///< Its pieces are cut into slices. Unset if they cannot be.
  const char* obstacle = nullptr;  ///< Why not, unless the verdict is the reason.
};

/// For a launch that would otherwise get `plan`.
Slicing slicing_of(const Request& request, const LaunchPlan& plan);

/// The same for launches of one kernel whose sizes and integer arguments have the same powers of
/// two.
std::uint64_t likeness_of(std::uint64_t kernel_id, const Range& range, const Integers& integers);

/// How many of a plan's groups the device runs at once.
struct Capacity {
  Capacity(const Request& request, const LaunchPlan& plan);

  std::size_t units;
  std::size_t groups_per_unit;
  std::size_t items;
  bool is_cpu;
};

/// Hands out boxes of whole groups, in the order of memory, until a plan is covered.
class Cutter {
 public:
  /// The plan is borrowed.
  Cutter(const LaunchPlan& plan, const Capacity& capacity) : plan_(plan), capacity_(capacity) {}

  bool is_done() const { return piece_ == plan_.piece_count; }

  /// It has about this many work-items or fewer, or else a group for each compute unit.
  Piece next(double items);

 private:
  const LaunchPlan& plan_;
  Capacity capacity_;
  unsigned piece_ = 0;
  std::size_t groups_done_ = 0;  // Of that piece.
};

/// Decides how many work-items the next slice gets, from the times of those before it.
class Pace {
 public:
  /// `expected_ms` is the time that a launch like this one took, if there was any.
  Pace(double limit_ms, std::size_t all_items, const Capacity& capacity,
       std::optional<double> expected_ms);

  double items() const { return items_; }

  void note(std::size_t items, double ms);

  /// No more times will come, so the rest is cut evenly.
  void go_blind();

  /// What the launch would have taken in one piece. Nothing if too few slices were timed.
  std::optional<double> whole_ms() const;

 private:
  double limit_ms_;
  double all_items_;
  double items_at_once_;
  bool is_cpu_;
  std::optional<double> expected_ms_;
  double most_items_;
  double items_ = 0;
  bool may_overreach_ = true;  // Until a slice has been too long.

  std::optional<double> quickest_ms_;
  double ms_per_item_ = 0;  // Of the latest slice.
  // The first slice is left out of these, since it also waits for the commands before it.
  double later_slices_ = 0;
  double later_items_ = 0;
  double later_ms_ = 0;
};

}  // namespace ndfit::planner
