// Turns a plan on a twin into what the driver is given. planner/rules.cpp keeps every number within
// what an int can hold.
#pragma once

#include <array>
#include <cstdint>

#include "model/extent.hpp"

namespace ndfit::twin {

/// The dimension along which the work-items of one thread lie.
unsigned dimension_of_lanes(const LaunchPlan& plan);

/// The local size that a kernel which sees its groups is told.
Extent groups_as_written(const LaunchPlan& plan);

/// The range and the local size of the wrapper.
Piece launch_of(const LaunchPlan& plan);

/// The wrapper's arguments that follow the kernel's own.
using Numbers = std::array<std::int32_t, 12>;
Numbers numbers_of(const LaunchPlan& plan);

}  // namespace ndfit::twin
