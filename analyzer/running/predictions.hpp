// What the model makes of a launch in the ledger. The layer leaves this to the report, so that it
// costs the program nothing.
#pragma once

#include "ledger/ledger.hpp"
#include "model/cost/figures.hpp"

namespace ndfit::analyzer {

struct Predictions {
  model::Figures written;  ///< The launch as written, or the nearest legal one if it is mended.
  model::Figures used;
  model::Figures ideal;  ///< If it were overridden, or else with NULL and any guard that it needs.
  double used_ns = 0;
  double ideal_ns = 0;
  bool has_cliff = false;            ///< In the shape that it was given.
  bool would_be_overridden = false;  ///< --override-local would replace its given local size.
  bool can_be_tuned = false;
};

Predictions predictions_for(const layer::Row& row);

}  // namespace ndfit::analyzer
