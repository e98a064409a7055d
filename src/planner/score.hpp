// Scores plans, so that the lowest score is the best plan.
#pragma once

#include <limits>

#include "model/cost/orders.hpp"
#include "planner/rules.hpp"

namespace ndfit::planner {

/// The score of a plan that may not be used.
inline constexpr double kNever = std::numeric_limits<double>::infinity();

/// The model is rough, so a plan counts as faster than the driver's only by this much.
inline constexpr double kOwnChoicePremium = 1.02;

/// For each order, the time that a plan is held against. kNever leaves the order out.
using ReferenceTimes = std::array<double, model::Orders::kMost>;

/// Reference times that score a plan by its time in this one order.
ReferenceTimes only(unsigned order);

/// A plan's regret: the most that it takes in any order, as a multiple of that order's reference
/// time. It is weighted by the compiles that the plan costs, and by the halo that its groups load.
class Scorer {
 public:
  /// The request and the orders are borrowed.
  Scorer(const Request& request, const Rules& rules, const model::Orders& orders,
         const ReferenceTimes& reference_times);

  double operator()(const LaunchPlan& plan) const;

  /// A cheap bound: no plan of ndfit's with this many groups and pieces scores less.
  double least(double groups, unsigned piece_count) const;

  /// False if the plan needs a compile that the request rules out.
  bool allows(const LaunchPlan& plan) const { return premium(plan) != kNever; }

 private:
  double premium(const LaunchPlan& plan) const;

  const Request& request_;
  const model::Orders& orders_;
  ReferenceTimes reference_times_;
  double least_reference_time_;
  bool saves_compiles_;
  Extent halo_{};
  std::size_t usual_run_ = 1;
};

bool can_save_compiles(const Request& request, const Rules& rules);

}  // namespace ndfit::planner
