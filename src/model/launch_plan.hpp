// The plan that the planner makes, the model prices and the engine enqueues. It is free to grow.
// Users get ndfit::Plan, a frozen view of it: see planner/public_plan.hpp.
#pragma once

#include <ndfit/plan.hpp>

#include <array>
#include <cstddef>
#include <string>

#include "twin/form.hpp"

namespace ndfit {

/// A main block, and a remainder for each dimension.
inline constexpr std::size_t kMaxPieces = 4;

struct LaunchPlan {
  bool on_twin() const { return twin_form != TwinForm::none; }

  Range range;
  Options options;
  Strategy strategy = Strategy::plain;
  Reason reason = Reason::invalid_launch;
  Extent local{1, 1, 1};   ///< Of the main block. In a plain plan, the driver's predicted choice.
  Extent global{1, 1, 1};  ///< The range's size, after any padding.
  std::size_t groups = 0;  ///< In all pieces together.
  unsigned piece_count = 0;
  std::array<Piece, kMaxPieces> pieces{};  ///< The main block comes first.
  /// How the kernel's twin runs the one piece, which counts work-items and not the twin's threads.
  /// A public plan has none.
  TwinForm twin_form = TwinForm::none;
};

/// The word that users see for how a launch is run.
inline const char* strategy_name(Strategy strategy, TwinForm form) {
  return form != TwinForm::none ? "twin" : name(strategy);
}

/// The same, with the form of a looping twin.
inline std::string strategy_text(Strategy strategy, TwinForm form) {
  const std::string text = strategy_name(strategy, form);
  return is_looping(form) ? text + ' ' + name(form) : text;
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
