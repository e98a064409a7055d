// What a plan does to a device, as the advisor and the layer's report show it. All is predicted.
#pragma once

#include "model/cost/occupancy.hpp"

namespace ndfit::model {

struct Figures {
  Extent local{};
  Extent global{};
  std::size_t groups = 0;
  std::optional<std::size_t> wavefronts;  ///< A CPU has none.
  double lane_use = 0;
  double padding_waste = 0;  ///< The share of the launched work-items that is outside the range.
  double core_utilization = 0;

  // The figures below describe the main block, except `rounds`, which covers all pieces.
  std::size_t groups_per_unit = 1;
  std::optional<double> occupancy;  ///< The share of a unit's wavefront slots that it can fill.
  std::optional<Limiter> limiter;
  std::size_t rounds = 0;  ///< How often the whole device is filled with resident groups.
  double tail = 0;         ///< How full the last round is.
};

Figures figures(const Device& device, const Kernel& kernel, const LaunchPlan& plan);

}  // namespace ndfit::model
