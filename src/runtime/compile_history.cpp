#include "runtime/compile_history.hpp"

#include <utility>

#include "planner/warm_up.hpp"

namespace ndfit::runtime {

bool CompileHistory::has_come_back(const Range& range) {
  const auto hash = static_cast<std::uint32_t>(mixed(range.dims, range.size) >> 32);
  const std::lock_guard lock(mutex_);
  recent_sizes_.resize(kMostRemembered);
  return std::exchange(recent_sizes_[hash % kMostRemembered], hash) == hash;
}

bool CompileHistory::admits(const LaunchPlan& plan, bool has_come_back) {
  const std::lock_guard lock(mutex_);
  const bool may_compile = has_come_back || sizes_++ < kFreeSizes;
  const unsigned octave = floor_log2(volume(plan.range.size));
  const bool is_new_octave = !octaves_seen_[octave];
  octaves_seen_.set(octave);
  const std::size_t missing = planner::count_missing(compiled_, plan);
  if (missing == 0) return true;
  // The program would pay for the driver's shape without ndfit too. A stand-in saves compiles only
  // among many similar sizes, and the levels of an image pyramid are not that.
  if (plan.strategy == Strategy::plain) return may_compile || is_new_octave;
  if (!may_compile || own_shapes_ + missing > kMostOwnShapes) return false;
  own_shapes_ += missing;
  return true;
}

void CompileHistory::note(const LaunchPlan& plan) {
  const std::lock_guard lock(mutex_);
  if (compiled_.size() < kMostRemembered || plan.strategy != Strategy::plain) {
    planner::add_shapes(compiled_, plan);
  }
}

planner::CompiledShapes CompileHistory::compiled() const {
  const std::lock_guard lock(mutex_);
  return compiled_;
}

void CompileHistory::note_warm_up(const Range& least, const Range& most,
                                  const std::vector<LaunchPlan>& plans) {
  if (warmed_for(least) != nullptr && warmed_for(least) == warmed_for(most)) return;
  WarmUp warm_up{least, most, {}};
  for (const LaunchPlan& plan : plans) planner::add_shapes(warm_up.shapes, plan);
  const std::lock_guard lock(mutex_);
  compiled_.insert(warm_up.shapes.begin(), warm_up.shapes.end());
  warm_ups_.push_front(std::move(warm_up));
}

const planner::CompiledShapes* CompileHistory::warmed_for(const Range& range) const {
  const std::lock_guard lock(mutex_);
  for (const auto& [least, most, shapes] : warm_ups_) {
    if (planner::is_in_span(range, least, most)) return &shapes;
  }
  return nullptr;
}

}  // namespace ndfit::runtime
