#include "model/cost/occupancy.hpp"

namespace ndfit::model {
namespace {

std::size_t groups_by_registers(const Family& family, unsigned registers, std::size_t waves) {
  std::size_t allotted = round_up(registers, family.register_granule);
  if (family.rounds_registers_to_power_of_two) allotted = floor_power_of_two(2 * allotted - 1);
  const std::size_t total = std::size_t{family.simds_per_unit} * family.registers_per_lane;
  // sm_60 has two partitions, but accepts only what would fit the four of its siblings.
  if (family.id == "sm_60" && round_up(waves, 4) * allotted > total) return 0;
  return family.simds_per_unit * (family.registers_per_lane / allotted) / waves;
}

std::size_t groups_by_local_mem(const Device& device, std::size_t used_bytes) {
  const Family& family = *device.family;
  if (used_bytes > device.local_mem_bytes) return 0;
  const std::size_t allotted =
      round_up(used_bytes + family.local_mem_reserved_bytes, family.local_mem_granule_bytes);
  return allotted == 0 ? kNoLimit : family.local_mem_bytes_per_unit / allotted;
}

}  // namespace

const char* name(Limiter limiter) {
  switch (limiter) {
    case Limiter::wave_slots: break;
    case Limiter::group_slots: return "group slots";
    case Limiter::registers: return "registers";
    case Limiter::local_memory: return "local memory";
  }
  return "wavefront slots";
}

Occupancy occupancy(const Device& device, const Kernel& kernel, std::size_t items_per_group) {
  const Family& family = *device.family;
  const std::size_t waves = ceil_div(items_per_group, device.lanes);
  Occupancy result{waves, family.waves_per_unit / waves, Limiter::wave_slots};
  const auto limit_to = [&](std::size_t groups, Limiter limiter) {
    if (groups < result.groups_per_unit) result = {waves, groups, limiter};
  };

  limit_to(waves == 1 ? family.single_wave_groups_per_unit : family.groups_per_unit,
           Limiter::group_slots);
  if (kernel.registers_per_item.value_or(0) != 0 && family.registers_per_lane != 0) {
    // On RDNA a wavefront of 64 takes two of the SIMD's registers for each of its own.
    const unsigned registers =
        *kernel.registers_per_item * std::max(device.lanes / family.lanes, 1U);
    limit_to(groups_by_registers(family, registers, waves), Limiter::registers);
  }
  limit_to(groups_by_local_mem(device, kernel.local_mem_bytes), Limiter::local_memory);
  return result;
}

}  // namespace ndfit::model
