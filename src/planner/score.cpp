#include "planner/score.hpp"

#include <algorithm>

#include "model/cost/cost.hpp"

namespace ndfit::planner {
namespace {

// Where each shape costs a compile, a custom one must beat the reusable ones by this much. It is
// above what a reusable split loses on a light 1-D range of a million items.
constexpr double kCustomPremium = 1.08;

// And a reusable shape must beat the usual one by this much, so that nearby sizes share one
// compile.
constexpr double kUnusualRunPremium = 1.05;
constexpr std::size_t kLongestUsualRun = 1024;
constexpr std::size_t kUsualGroupsPerUnit = 32;

// Work-items that cooperate, and load in a loop from several rows, mostly fill a tile. That gains
// from a compact group, and the smallest halo is enough to favour one. Others do best in long rows.
Extent assumed_halo(const Request& request) {
  const auto fills_a_tile = [](const model::Access& access) {
    return !access.is_store && access.count > access.sites &&
           access.strides[0] != model::Stride::none && access.strides[1] != model::Stride::none;
  };
  const auto& accesses = request.kernel.work.accesses;
  const bool has_tile = request.kernel.safety.sees_groups && request.range.dims > 1 &&
                        std::any_of(accesses.begin(), accesses.end(), fills_a_tile);
  return has_tile ? Extent{1, 1, 1} : Extent{};
}

}  // namespace

ReferenceTimes only(unsigned order) {
  ReferenceTimes reference_times{kNever, kNever, kNever};
  reference_times[order] = 1;
  return reference_times;
}

// Without splitting or padding, a few shapes cannot serve every size, unless one of them is given.
bool can_save_compiles(const Request& request, const Rules& rules) {
  return request.device.shares_compiled_shapes() && rules.may_choose &&
         (rules.may_split || rules.may_pad || is_set(request.options.local));
}

Scorer::Scorer(const Request& request, const Rules& rules, const model::Orders& orders,
               const ReferenceTimes& reference_times)
    : request_(request),
      orders_(orders),
      reference_times_(reference_times),
      least_reference_time_(
          *std::min_element(reference_times.begin(), reference_times.begin() + orders.size())),
      saves_compiles_(can_save_compiles(request, rules)) {
  if (rules.must_choose) halo_ = request.halo.value_or(assumed_halo(request));
  const std::size_t share =
      volume(request.range.size) / (kUsualGroupsPerUnit * request.device.compute_units);
  for (const std::size_t run : kReusableRuns) {
    if (run <= std::min({share, kLongestUsualRun, rules.max_items})) usual_run_ = run;
  }
}

double Scorer::operator()(const LaunchPlan& plan) const {
  const double weight = premium(plan);
  if (weight == kNever) return kNever;
  double regret = 0;
  for (unsigned order = 0; order < orders_.size(); ++order) {
    if (reference_times_[order] == kNever) continue;
    const double ns = model::predicted_times(request_.device, orders_[order], plan).ranking_ns();
    regret = std::max(regret, ns / reference_times_[order]);
  }
  const auto loaded = static_cast<double>(tile_items(plan.local, halo_, plan.range.dims));
  return weight * regret * loaded / static_cast<double>(volume(plan.local));
}

double Scorer::least(double groups, unsigned piece_count) const {
  const double ns = model::least_times(request_.device, groups, piece_count).ranking_ns();
  return kOwnChoicePremium * ns / least_reference_time_;
}

double Scorer::premium(const LaunchPlan& plan) const {
  const bool is_plain = plan.strategy == Strategy::plain;
  const double own = is_plain ? 1 : kOwnChoicePremium;
  if (!saves_compiles_ || (is_plain && is_set(request_.options.local))) return own;
  if (request_.compiled != nullptr) {
    return count_missing(*request_.compiled, plan) == 0 ? own : kNever;
  }
  if (request_.reusable_shapes_only && !is_reusable(plan)) return kNever;
  if (is_plain) return own;  // The program would have paid for that compile anyway.
  if (!is_reusable(plan)) return own * kCustomPremium;
  return volume(plan.local) == usual_run_ ? own : own * kUnusualRunPremium;
}

}  // namespace ndfit::planner
