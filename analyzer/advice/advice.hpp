// All that `ndfit advise` finds out about one size on one device.
#pragma once

#include "advice/advised_kernel.hpp"
#include "advice/legality.hpp"
#include "model/cost/figures.hpp"

namespace ndfit::analyzer {

struct Shape {
  LaunchPlan plan;
  model::Figures figures;
  std::vector<double> core_loads;  ///< Empty on a GPU.
};

/// Lanes, cores or wavefront slots are worth a remark below this share.
inline constexpr double kNoteworthyShare = 0.8;

struct AdviceOptions {
  Range range;
  Extent local{};  ///< Zeros if none is given.
  std::size_t runners_up = 0;
  std::optional<Range> warm_up_to;
};

struct Advice {
  Advice(const Target& on, const AdvisedKernel& advised, const AdviceOptions& options);

  /// With the given local size, or else the driver's.
  const Shape& as_written() const { return given ? *given : driver; }

  /// Whether the source proves that this launch walks across the rows of memory, and another local
  /// size would not.
  bool has_wrong_order() const;

  const Target& target;
  const AdvisedKernel& kernel;
  Range range;

  Shape driver;
  Shape advice;                    ///< What a launch with NULL does through ndfit.
  std::optional<Shape> guarded;    ///< The same if the guard were added, where that differs.
  std::optional<LaunchPlan> twin;  ///< Set if only padding cures a cliff, and a twin could pad.
  Extent given_local{};
  std::optional<Shape> given;  ///< Padded where it must be. Unset if it could never run.
  /// A local size near the given one that is legal and fills more of a GPU's wavefront slots.
  std::optional<Shape> fuller;
  std::optional<Problem> problem;             ///< Of the given local size, a required one, or NULL.
  std::optional<LaunchPlan> first_candidate;  ///< The model's best, however unsure its gain.
  std::vector<Shape> runners_up;
  std::vector<Range> good_sizes;  ///< Nearby, where the driver's own choice is good.
  std::optional<std::vector<LaunchPlan>> warm_up;
};

}  // namespace ndfit::analyzer
