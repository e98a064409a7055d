// The value of NDFIT_RANGE. Programs carry copies of guard.cl, so the layout can never change.
#pragma once

#include <array>

#include "model/extent.hpp"
#include "runtime/opencl.hpp"

namespace ndfit::runtime {

struct GuardArgument {
  using PerDimension = std::array<cl_uint, 3>;
  static constexpr PerDimension kNoPadding{CL_UINT_MAX, CL_UINT_MAX, CL_UINT_MAX};

  /// A value that lets every work-item of any launch run, whoever makes that launch.
  static GuardArgument open(const Range& range) {
    GuardArgument value;
    for (unsigned d = 0; d < 3; ++d) {
      const std::uint64_t size = range.size[d];
      value.size_low[d] = static_cast<cl_uint>(size);
      value.size_high[d] = static_cast<cl_uint>(size >> 32);
    }
    return value;
  }

  /// The value for the pieces of this plan, and for no other launch.
  static GuardArgument of(const LaunchPlan& plan) {
    GuardArgument value = open(plan.range);
    const Piece& main = plan.pieces[0];
    value.size_is_the_drivers = main.global == plan.range.size && !plan.is_sliced() ? 1 : 0;
    for (unsigned d = 0; d < 3; ++d) {
      const std::size_t size = plan.range.size[d];
      if (main.global[d] <= size) continue;
      value.last_id[d] = static_cast<cl_uint>(plan.range.offset[d] + size - 1);
      value.group_with_padding[d] = static_cast<cl_uint>(size / main.local[d]);
    }
    return value;
  }

  bool is_open() const { return size_is_the_drivers != 0; }

  PerDimension last_id = kNoPadding;
  PerDimension group_with_padding = kNoPadding;
  PerDimension size_low{};
  PerDimension size_high{};
  /// get_global_size is the true size. The guard.cl of release 0.1 does not read this.
  cl_uint size_is_the_drivers = 1;
  PerDimension unused{};
};

static_assert(sizeof(GuardArgument) == sizeof(cl_uint16));

}  // namespace ndfit::runtime
