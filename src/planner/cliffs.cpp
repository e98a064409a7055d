#include "planner/cliffs.hpp"

#include <algorithm>

#include "model/cost/cost.hpp"
#include "model/cost/occupancy.hpp"

namespace ndfit::planner {
namespace {

// Lanes or compute units count as idle if less than this share of them is busy.
constexpr double kLeastBusyShare = 0.8;

// A CPU's compiler may use narrower vectors than the device reports, or none. So there the lanes
// count as idle only in rows that are too short to fill a few vectors.
constexpr double kLeastBusyShareOfCpuLanes = 0.4;

bool leaves_lanes_idle(const model::Device& device, const model::Kernel& kernel,
                       const LaunchPlan& plan) {
  const bool is_scalar = kernel.work.uses_images && device.driver->images_are_scalar;
  if (is_scalar && volume(plan.local) > 1) return false;
  return model::lane_use(device, kernel, plan) <
         (device.is_cpu() ? kLeastBusyShareOfCpuLanes : kLeastBusyShare);
}

// Whether the source proves that neighbours in a vector or a wavefront lie a row apart in memory.
// Images lie in tiles, so they have no wrong order.
bool walks_across_rows(const model::Device& device, const model::Kernel& kernel,
                       const LaunchPlan& plan) {
  const unsigned inner = model::inner_dim(device, kernel, plan.local);
  const auto crosses = [&](const model::Access& access) {
    return access.count > 0 && access.strides[inner] == model::Stride::far;
  };
  const model::Work& work = kernel.work;
  return plan.range.dims > 1 && !work.uses_images &&
         std::any_of(work.accesses.begin(), work.accesses.end(), crosses);
}

}  // namespace

Cliffs::Cliffs(const model::Device& device, const model::Kernel& kernel, const LaunchPlan& plan)
    : device_(device),
      kernel_(kernel),
      plan_(plan),
      has_idle_lanes_(leaves_lanes_idle(device, kernel, plan)),
      has_idle_units_(busy_share_of_units(plan) < kLeastBusyShare),
      has_wrong_order_(walks_across_rows(device, kernel, plan)) {}

// A GPU's unit holds only so many groups, so small ones leave a part of it idle all the time.
double Cliffs::busy_share_of_units(const LaunchPlan& plan) const {
  const double share = model::unit_utilization(device_, kernel_, plan);
  if (device_.is_cpu()) return share;
  const model::Occupancy resident = model::occupancy(device_, kernel_, volume(plan.local));
  if (resident.limiter != model::Limiter::group_slots) return share;
  const auto waves = static_cast<double>(resident.groups_per_unit * resident.waves_per_group);
  return share * waves / device_.family->waves_per_unit;
}

Reason Cliffs::cured_by(const LaunchPlan& better) const {
  if (has_idle_lanes_ && model::lane_use(device_, kernel_, plan_) <
                             kLeastBusyShare * model::lane_use(device_, kernel_, better)) {
    return Reason::idle_lanes;
  }
  if (has_idle_units_ &&
      busy_share_of_units(plan_) < kLeastBusyShare * busy_share_of_units(better)) {
    return Reason::idle_units;
  }
  if (has_wrong_order_) return Reason::memory_order;
  return has_idle_lanes_ ? Reason::idle_lanes : Reason::idle_units;
}

}  // namespace ndfit::planner
