// What measurements have chosen, and how it steers a plan.
#pragma once

#include <optional>
#include <vector>

#include "planner/conditions.hpp"
#include "planner/rules.hpp"

namespace ndfit::planner {

/// A way to shape a launch that makes sense at any size.
struct Choice {
  static Choice of(const LaunchPlan& plan) {
    return plan.strategy == Strategy::plain ? Choice{}
                                            : Choice{plan.local, plan.twin_form, plan.assumptions};
  }
  bool operator==(const Choice& other) const {
    return local == other.local && twin_form == other.twin_form && assumptions == other.assumptions;
  }

  Extent local{};  ///< Of the main block. Zeros stand for the launch as written.
  TwinForm twin_form = TwinForm::none;
  Assumptions assumptions{};
};

/// A choice is only a local size, so the plan is always the planner's own, within the rules.
/// Nothing if the choice is not legal here.
std::optional<LaunchPlan> plan_for(Request request, const Choice& choice);

/// What tuning found at one size.
struct TunedShape {
  /// Whether a shape beat the launch as written.
  bool has_winner() const { return is_set(local) || twin; }

  Range range;
  Extent local{};        ///< The best with no twin. Zeros if nothing beat the launch as written.
  double speedup = 1;    ///< Measured, of the twin if there is one.
  Extent given_local{};  ///< Zeros if the result is for launches with NULL.
  std::optional<Choice> twin{};           ///< Set if a twin beat every other shape.
  std::vector<std::int64_t> constants{};  ///< By position, the arguments that the twin assumes.
  /// Unset in the files of versions 1 and 2, which do not say what the arguments were.
  std::optional<Conditions> conditions{};
  /// In some files of version 1 the speed-up is over the estimate instead.
  bool is_against_written = true;
  bool is_complete = true;  ///< If not, the budget ended its search.
};

/// In each dimension, the same octave, and both a multiple of 16 or neither.
bool is_same_class(const Range& a, const Range& b);

/// The result that a launch may use, and how its arguments compare with that result's.
struct Match {
  enum class Arguments { alike, unlike, unseen };

  bool operator==(const Match& other) const {
    return shape == other.shape && arguments == other.arguments;
  }

  const TunedShape* shape = nullptr;
  Arguments arguments = Arguments::alike;
};

/// The plan that a result gives a launch. Nothing if it is not legal there, or may not suit its
/// size or its arguments.
std::optional<LaunchPlan> plan_of_result(const Request& request, const Match& match,
                                         bool may_use_twin);

/// One kernel's results on one device.
struct TunedShapes {
  /// Prefers a result with like arguments, and then one of the very size to one of its class.
  /// `integers` is null if the arguments cannot be seen. Allocates nothing.
  Match match(const Range& range, const Extent& given_local, const Integers* integers) const;

  /// What the library gives a launch: the plan of a result if one suits it, or else the estimate.
  LaunchPlan choose(const Request& request) const;

  bool has_winner() const;

  std::vector<TunedShape> shapes;
};

}  // namespace ndfit::planner
