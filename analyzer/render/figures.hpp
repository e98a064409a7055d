// A plan's figures, as the advisor and the report of a run both show them.
#pragma once

#include "input/files.hpp"
#include "model/cost/figures.hpp"

namespace ndfit::analyzer {

/// An entry for each dimension in use.
Json extent_json(const Extent& extent, unsigned dims);
Json size_json(const Range& range);

/// Null if it is unset.
Json local_json(const Extent& local, unsigned dims);

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

template <typename Items, typename Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json figures_json(const model::Figures& figures, unsigned dims);

/// Its strategy, local size and pieces.
Json plan_json(const LaunchPlan& plan);

/// "split 256x1".
std::string plan_text(const LaunchPlan& plan);

}  // namespace ndfit::analyzer
