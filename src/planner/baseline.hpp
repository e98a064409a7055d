// The launch as written is the baseline. This decides whether another plan may replace it before
// anything has been measured.
#pragma once

#include "model/cost/cost.hpp"
#include "model/cost/orders.hpp"
#include "planner/candidates.hpp"

namespace ndfit::planner {

class Baseline {
 public:
  /// The arguments are borrowed.
  Baseline(const Request& request, const Candidates& candidates, const model::Orders& orders);

  /// Whether the plan gains enough in this one order to outweigh the errors of the model.
  bool is_clearly_beaten_in(unsigned order, const LaunchPlan& plan) const;

  /// Whether it does so in every order, repays its compiles, and loses nothing if the kernel is
  /// lighter or heavier than it seems, or is launched in batches.
  bool is_beaten_by(const LaunchPlan& plan) const;

 private:
  /// The ways in which the scan's estimate of a work-item may be wrong.
  enum Doubt : unsigned { kLighter, kHeavierInVectors, kHeavierInScalars, kDoubtCount };

  struct Prediction {
    bool is_trusted = false;  ///< No prediction is sure enough to replace it.
    model::Times times;
    double discounted_ns = 0;  ///< Its time alone, less what is too unsure to claim a gain on.
    std::array<model::Times, kDoubtCount> times_in_doubt;
  };

  model::Kernel in_doubt(model::Kernel kernel, unsigned doubt) const;
  double least_saving_ns(const LaunchPlan& plan) const;

  const Request& request_;
  const model::Orders& orders_;
  bool driver_may_do_better_;
  std::array<Prediction, model::Orders::kMost> predictions_;
};

}  // namespace ndfit::planner
