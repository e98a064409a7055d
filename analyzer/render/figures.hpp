// A plan's figures, as the advisor and the report of a run both show them.
#pragma once

#include "input/files.hpp"
#include "model/cost/figures.hpp"

namespace ndfit::analyzer {

const char* name(model::Limiter limiter);

/// An entry for each dimension in use.
Json extent_json(const Extent& extent, unsigned dims);

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json figures_json(const model::Figures& figures, unsigned dims);

/// Its strategy, local size and pieces.
Json plan_json(const LaunchPlan& plan);

/// "split 256x1".
std::string plan_text(const LaunchPlan& plan);

}  // namespace ndfit::analyzer
