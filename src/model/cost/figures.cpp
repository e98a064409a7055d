#include "model/cost/figures.hpp"

#include "model/cost/cost.hpp"

namespace ndfit::model {
namespace {

double ratio(std::size_t a, std::size_t b) {
  return static_cast<double>(a) / static_cast<double>(b);
}

}  // namespace

Figures figures(const Device& device, const Kernel& kernel, const LaunchPlan& plan) {
  Figures result;
  result.local = plan.local;
  result.global = plan.global;
  result.groups = plan.groups;
  result.lane_use = lane_use(device, kernel, plan);
  result.padding_waste = 1 - ratio(volume(plan.range.size), volume(plan.global));
  result.core_utilization = unit_utilization(device, kernel, plan);

  if (!device.is_cpu()) {
    const Occupancy resident = occupancy(device, kernel, volume(plan.local));
    result.wavefronts = wave_count(device, kernel, plan);
    result.groups_per_unit = resident.groups_per_unit;
    if (device.family->occupancy_is_public) {
      result.occupancy =
          ratio(resident.groups_per_unit * resident.waves_per_group, device.family->waves_per_unit);
      result.limiter = resident.limiter;
    }
  }
  if (const std::size_t capacity = result.groups_per_unit * device.compute_units) {
    for (const Piece& piece : Pieces(plan)) result.rounds += ceil_div(group_count(piece), capacity);
    result.tail = ratio((group_count(plan.pieces[0]) - 1) % capacity + 1, capacity);
  }
  return result;
}

}  // namespace ndfit::model
