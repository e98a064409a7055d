// What `ndfit sweep` shows, beside its chart.
#include <fmt/format.h>

#include "render/figures.hpp"
#include "render/measurement.hpp"

namespace ndfit::analyzer {
namespace {

Json cliff_json(const Cliff& cliff) {
  return {{"size", size_json(cliff.point->size.range)},
          {"beside", size_json(cliff.neighbour->size.range)},
          {"driver_slowdown", cliff.driver_slowdown},
          {"advice_slowdown", cliff.advice_slowdown}};
}

void print_cliffs(const Terminal& out, const std::vector<Cliff>& cliffs) {
  if (cliffs.empty()) return out.line("No size takes the driver twice as long as its neighbour.");
  std::vector<Row> rows{{"cliff", "beside", "driver's slowdown", "ndfit's"}};
  for (const Cliff& cliff : cliffs) {
    rows.push_back({size_text(cliff.point->size.range), size_text(cliff.neighbour->size.range),
                    rounded(cliff.driver_slowdown), rounded(cliff.advice_slowdown)});
  }
  out.table(rows, 0);
  out.line();
}

}  // namespace

void print(const Terminal& out, const Sweep& sweep) {
  print_chart(out, sweep);
  out.line();
  print_cliffs(out, sweep.cliffs());
  const SweepPoint* level = sweep.level_off();
  out.paragraph(
      level == nullptr ? "Throughput has not levelled off by the largest size."
      : level == sweep.points.data()
          ? "Throughput is already level at the smallest size."
          : fmt::format("Throughput levels off at {}. Below that, a launch has too little "
                        "work to outweigh its fixed cost and fill the device.",
                        size_text(level->size.range)));
  if (const auto error = sweep.held_out_error()) {
    out.paragraph(
        fmt::format("The time model's median error on held-out sizes is {}. 'ndfit predict' "
                    "applies it to a sweep saved with --save.",
                    percent(error)));
  }
  for (const auto& [size, measured] : sweep.points) {
    if (measured.outputs != Agreement::different) continue;
    out.paragraph(size_text(size.range) + ": " + describe(measured.outputs),
                  Terminal::Tone::warning);
  }
  print_caveats(out, sweep.caveats);
}

Json sweep_json(const Sweep& sweep) {
  const SweepPoint* level = sweep.level_off();
  Json json = store::envelope(kSweepFormat);
  json.update({{"basis", "measured"},
               {"kernel", sweep.kernel},
               {"device", sweep.device},
               {"levels_off_at", level != nullptr ? size_json(level->size.range) : Json()},
               {"held_out_error", or_null(sweep.held_out_error())},
               {"false_timer", sweep.has_false_timer},
               {"caveats", sweep.caveats},
               {"cliffs", array_of(sweep.cliffs(), cliff_json)}});
  for (const SweepPoint& point : sweep.points) {
    json["points"].push_back(measurement_json(point.measured, std::nullopt));
  }
  return json;
}

std::string sweep_csv(const Sweep& sweep) {
  std::string csv =
      "x,y,z,items,launch,strategy,local,first_launch_ms,kernel_ms,launch_ms,"
      "end_to_end_ms,gflops,gb_per_s\n";
  for (const auto& [size, measured] : sweep.points) {
    for (const MeasuredLaunch* side : {&measured.driver, &measured.advice}) {
      const auto rate = [](std::optional<double> value) {
        return value ? fmt::format("{:g}", *value) : "";
      };
      csv +=
          fmt::format("{},{},{},{},{},{:g},{:g},{:g},{:g},{},{}\n", fmt::join(size.range.size, ","),
                      volume(size.range.size), side == &measured.driver ? "driver" : "advice",
                      name(side->plan.strategy), to_text(side->plan.local, size.range.dims),
                      side->first_launch_ms, side->kernel.median_ms, side->launch.median_ms,
                      side->end_to_end_ms, rate(side->gflops), rate(side->gb_per_s));
    }
  }
  return csv;
}

}  // namespace ndfit::analyzer
