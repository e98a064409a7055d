// The three faults of a shape that are sure enough to act on with no measurement. The estimate
// cures nothing else, and the report calls nothing else wasteful.
#pragma once

#include "model/devices/device.hpp"

namespace ndfit::planner {

class Cliffs {
 public:
  /// Finds those of `plan`. The arguments are borrowed.
  Cliffs(const model::Device& device, const model::Kernel& kernel, const LaunchPlan& plan);

  bool any() const { return has_idle_lanes_ || has_idle_units_ || has_wrong_order_; }
  bool has_idle_lanes() const { return has_idle_lanes_; }
  bool has_wrong_order() const { return has_wrong_order_; }

  /// The cliff that best explains why `better` is faster. There must be one.
  Reason cured_by(const LaunchPlan& better) const;

 private:
  double busy_share_of_units(const LaunchPlan& plan) const;

  const model::Device& device_;
  const model::Kernel& kernel_;
  const LaunchPlan& plan_;
  bool has_idle_lanes_;
  bool has_idle_units_;
  bool has_wrong_order_;
};

}  // namespace ndfit::planner
