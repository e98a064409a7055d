// The smallest change to a program that gets most of what a search has found, without ndfit.
#pragma once

#include "tuning/search.hpp"

namespace ndfit::tuning {

struct Edit {
  /// Its local size is zeros if the launch keeps its own. A form other than a copy means that the
  /// kernel must be written in that form.
  planner::Choice choice{};
  double speedup = 1;  ///< Measured, against the launch as written.
};

/// It may build and time a few twins that assume less than the winner does.
Edit smallest_edit(const planner::Request& request, Runner& runner, const Outcome& outcome);

}  // namespace ndfit::tuning
