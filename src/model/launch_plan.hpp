// The plan that the planner makes, the model prices and the engine enqueues. It is free to grow.
// Users get only its base, ndfit::Plan, which is frozen.
#pragma once

#include <ndfit/plan.hpp>

#include <string>

#include "twin/form.hpp"

namespace ndfit {

struct LaunchPlan : Plan {
  bool on_twin() const { return twin_form != TwinForm::none; }
  bool is_sliced() const { return reason == Reason::time_limit; }

  /// How the kernel's twin runs the one piece, which counts work-items and not the twin's threads.
  TwinForm twin_form = TwinForm::none;
  Assumptions assumptions{};  ///< Of that twin.
};

/// The word that users see for how a launch is run.
inline const char* strategy_name(Strategy strategy, TwinForm form) {
  return form != TwinForm::none ? "twin" : name(strategy);
}

/// The same, with the form of any twin but the guarded one.
inline std::string strategy_text(Strategy strategy, TwinForm form) {
  const std::string text = strategy_name(strategy, form);
  return form == TwinForm::none || form == TwinForm::guarded ? text : text + ' ' + name(form);
}

/// A plan's pieces, for a range-based for loop.
struct Pieces {
  explicit Pieces(const LaunchPlan& plan)
      : first(plan.pieces.data()), last(first + plan.piece_count) {}
  const Piece* begin() const { return first; }
  const Piece* end() const { return last; }

  const Piece* first;
  const Piece* last;
};

}  // namespace ndfit
