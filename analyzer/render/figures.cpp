#include "render/figures.hpp"

namespace ndfit::analyzer {

Json extent_json(const Extent& extent, unsigned dims) {
  return std::vector(extent.begin(), extent.begin() + dims);
}

Json size_json(const Range& range) { return extent_json(range.size, range.dims); }

Json local_json(const Extent& local, unsigned dims) {
  return is_set(local) ? extent_json(local, dims) : Json();
}

Json figures_json(const model::Figures& figures, unsigned dims) {
  // On a GPU whose occupancy is not public, the figures that follow from it are only stand-ins.
  const bool knows_residents = figures.occupancy || !figures.wavefronts;
  const auto if_known = [&](auto figure) { return knows_residents ? Json(figure) : Json(); };
  return {{"local", extent_json(figures.local, dims)},
          {"global", extent_json(figures.global, dims)},
          {"groups", figures.groups},
          {"wavefronts", or_null(figures.wavefronts)},
          {"groups_per_unit", if_known(figures.groups_per_unit)},
          {"lane_use", figures.lane_use},
          {"padding_waste", figures.padding_waste},
          {"occupancy", or_null(figures.occupancy)},
          {"occupancy_limit", figures.limiter ? Json(name(*figures.limiter)) : Json()},
          {"core_utilization", figures.core_utilization},
          {"rounds", if_known(figures.rounds)},
          {"tail", if_known(figures.tail)}};
}

Json plan_json(const LaunchPlan& plan) {
  const unsigned dims = plan.range.dims;
  Json pieces = Json::array();
  for (const Piece& piece : Pieces(plan)) {
    pieces.push_back({{"offset", extent_json(piece.offset, dims)},
                      {"global", extent_json(piece.global, dims)},
                      {"local", extent_json(piece.local, dims)}});
  }
  Json json{{"strategy", strategy_name(plan.strategy, plan.twin_form)},
            {"local", extent_json(plan.local, dims)},
            {"pieces", pieces}};
  if (plan.on_twin()) json["twin_form"] = name(plan.twin_form);
  return json;
}

std::string plan_text(const LaunchPlan& plan) {
  return strategy_text(plan.strategy, plan.twin_form) + ' ' + to_text(plan.local, plan.range.dims);
}

}  // namespace ndfit::analyzer
