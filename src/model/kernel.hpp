// What is known of a kernel.
#pragma once

#include <ndfit/plan.hpp>

#include <array>
#include <cstdint>
#include <optional>

#include "model/extent.hpp"

namespace ndfit::model {

/// How an address moves when a global id grows by one. All but `unknown` are certain statements.
///
/// A step that is a multiple of an argument could be of any length, so it is unknown, as in
/// `x * sx + y * sy`, `(y * w + x) * c` and `a[i * n + k]` in a loop over k. It is far only where
/// another id has a unit stride in the same address, as in `y * w + x` (or, for the last of these,
/// in another address of the kernel): if `w` were less than the length of a row, the rows would
/// overlap. A far step is therefore short where the range is short along the unit dimension, and a
/// cost must take the length of a row from the range.
enum class Stride : std::uint8_t {
  none,     ///< It stays where it is.
  unit,     ///< It moves to the next element, or to one that is a few elements on.
  far,      ///< It moves past a whole row of the unit dimension, or by a large constant.
  unknown,  ///< It may move, by a step that was not followed. Any of the above could be true.
};
using Strides = std::array<Stride, 3>;

/// All the loads, or all the stores, that walk memory in the same way.
struct Access {
  Strides strides{};
  bool is_store = false;
  double count = 0;  ///< For each work-item. Zero marks an unused slot.
  bool is_spaced =
      false;           ///< Its unit stride is not one whole element, as over a pixel's channels.
  unsigned sites = 1;  ///< Places in the source, however often each runs.
};

/// An estimate of what one work-item does. It steers speed only, never safety. The default is a
/// short loop that walks memory in an unknown order: to take a heavy kernel for a light one costs
/// whole cores, and the reverse only microseconds.
struct Work {
  static constexpr Strides kRowMajor{Stride::unit, Stride::far, Stride::far};
  static constexpr Strides kUnknownOrder{Stride::unknown, Stride::unknown, Stride::unknown};

  double operations = 64;
  bool is_serial = true;  ///< It has a loop or a library call, which a CPU rarely vectorizes well.
  /// Those that did not fit here, or that the scan did not reach, are counted with unknown strides.
  std::array<Access, 6> accesses{{{kUnknownOrder, false, 2}, {kUnknownOrder, true, 1}}};
  /// Drivers give a kernel with images other shapes, since images lie in memory in tiles.
  bool uses_images = false;
  bool writes_images = false;
  bool has_order_from_arguments = false;  ///< Another launch of the kernel may have other strides.
};

/// What the source allows. The defaults allow nothing.
struct Safety {
  Verdict verdict = Verdict::unknown;
  unsigned guarded_dims = 0;  ///< The guard covers this many leading dimensions.
  bool sees_groups = true;
  bool sees_padding = false;  ///< Known to read a value that padding changes.

  bool takes_range = false;  ///< It has the parameter NDFIT_RANGE, whatever its verdict.

  /// An upper bound on one work-item's variables, those of the functions that it calls included.
  /// Unset if the source gives none.
  std::optional<std::size_t> private_bytes{};

  /// A twin of this form computes the same as the kernel, and so does one of any form before it.
  TwinForm last_twin_form = TwinForm::none;
  Assumptions may_assume{};  ///< What a twin may assume, wherever that holds.
  bool twin_may_round_differently = false;
  /// The parameters that point to floats, if any values there are safe: they decide no branch, loop
  /// or address.
  std::uint64_t harmless_floats = 0;

  /// False only if a launch is proven to touch nothing but the memory in its arguments: it reaches
  /// no printf, and its program has no variable that outlives a launch and can change.
  bool has_side_effects = true;
  /// A build option or a pragma lets the compiler round differently from one local size to another.
  bool has_relaxed_maths = true;
  /// It depends on its groups only because a loop may wait for another work-item.
  bool only_waits = false;
  /// Its guard tests the group first, and then the work-item, as guard.cl did up to release 0.2.
  bool guard_has_two_branches = false;
  /// It is guarded, and would be splittable if it were not.
  bool guards_splittable_code = false;

  constexpr bool allows(TwinForm form) const {
    return form != TwinForm::none && form <= last_twin_form;
  }

  /// What a verdict allows when nothing else is known of the kernel.
  static constexpr Safety of(Verdict verdict) {
    return {/*verdict=*/verdict,
            /*guarded_dims=*/verdict == Verdict::guarded ? 3U : 0U,
            /*sees_groups=*/verdict == Verdict::unknown || verdict == Verdict::group_dependent,
            /*sees_padding=*/verdict == Verdict::size_dependent,
            /*takes_range=*/false,
            /*private_bytes=*/std::size_t{0},
            /*last_twin_form=*/TwinForm::none,
            /*may_assume=*/{},
            /*twin_may_round_differently=*/false,
            /*harmless_floats=*/0,
            /*has_side_effects=*/verdict == Verdict::unknown,
            /*has_relaxed_maths=*/verdict == Verdict::unknown};
  }
};

struct Kernel {
  Safety safety;
  Work work;
  std::size_t max_items_per_group = kNoLimit;
  /// The true limit, where a driver reports too low a one. Only a shape that is on trial, or has
  /// won one, may be this large.
  std::size_t max_tuned_items = 0;
  Extent required_local{0, 0, 0};
  bool non_uniform_groups = false;      ///< Its build allows a short last group.
  bool arm_non_uniform_groups = false;  ///< The same, by the option of Arm's extension.
  std::size_t local_mem_bytes = 0;
  std::optional<unsigned> registers_per_item;
};

}  // namespace ndfit::model
