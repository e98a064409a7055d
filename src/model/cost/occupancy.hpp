#pragma once

#include "model/devices/device.hpp"

namespace ndfit::model {

enum class Limiter { wave_slots, group_slots, registers, local_memory };

const char* name(Limiter limiter);

/// How many groups one compute unit of a GPU holds at once.
struct Occupancy {
  std::size_t waves_per_group = 0;
  std::size_t groups_per_unit = 0;  ///< Zero if not even one fits.
  Limiter limiter = Limiter::wave_slots;
};

Occupancy occupancy(const Device& device, const Kernel& kernel, std::size_t items_per_group);

}  // namespace ndfit::model
