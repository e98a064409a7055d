#include "render/advice.hpp"

#include <fmt/format.h>

#include <cmath>

#include "advice/diagnosis.hpp"
#include "input/devices/device_file.hpp"
#include "render/figures.hpp"
#include "render/findings.hpp"

namespace ndfit::analyzer {
namespace {

using Tone = Terminal::Tone;
using Columns = std::vector<std::pair<std::string, const Shape*>>;

constexpr std::size_t kBarWidth = 10;
constexpr std::size_t kMostCoreRows = 16;

Columns columns_of(const Advice& advice) {
  Columns columns{{"driver", &advice.driver}};
  if (advice.given) columns.emplace_back("given", &*advice.given);
  columns.emplace_back("ndfit", &advice.advice);
  if (advice.guarded) columns.emplace_back("ndfit + guard", &*advice.guarded);
  return columns;
}

// One character for each core.
void print_core_strips(const Terminal& out, const Columns& columns) {
  constexpr std::array kHeights{"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr std::size_t kCoresPerLine = 80;
  out.line();
  out.line("The load of each core", Tone::heading);
  for (const auto& [title, shape] : columns) {
    const std::vector<double>& loads = shape->core_loads;
    for (std::size_t first = 0; first < loads.size(); first += kCoresPerLine) {
      std::string strip = fmt::format("{:16}", first == 0 ? title : "");
      for (std::size_t i = first; i < std::min(first + kCoresPerLine, loads.size()); ++i) {
        strip += kHeights.at(std::lround(loads[i] * (kHeights.size() - 1)));
      }
      out.line(strip);
    }
  }
}

void print_figures(const Terminal& out, const Advice& advice) {
  const model::Device& device = advice.target.facts;
  const unsigned dims = advice.range.dims;
  const Columns columns = columns_of(advice);
  std::vector<Row> rows{{"predicted"}};
  for (const auto& column : columns) rows[0].push_back(column.first);
  const auto add = [&](const std::string& title, auto cell) {
    Row& row = rows.emplace_back(Row{title});
    for (const auto& column : columns) row.emplace_back(cell(*column.second));
  };

  add("strategy", [](auto& s) { return name(s.plan.strategy); });
  add("local size", [&](auto& s) { return to_text(s.plan.local, dims); });
  add("global size", [&](auto& s) { return size_text(s.plan.global, dims); });
  add("groups", [](auto& s) { return with_commas(s.plan.groups); });
  if (!device.is_cpu()) {
    add("wavefronts", [](auto& s) { return with_commas(s.figures.wavefronts.value()); });
  }
  add(device.is_cpu() ? "vector-lane use" : "lane use",
      [](auto& s) { return percent(s.figures.lane_use); });
  add("padding waste", [](auto& s) { return percent(s.figures.padding_waste); });
  if (advice.driver.figures.occupancy) {
    add("occupancy", [](auto& s) { return percent(s.figures.occupancy); });
    add("  limited by", [](auto& s) { return name(s.figures.limiter.value()); });
    add("groups on a unit", [](auto& s) { return with_commas(s.figures.groups_per_unit); });
  }
  if (device.family->occupancy_is_public) {
    add("rounds", [](auto& s) { return with_commas(s.figures.rounds); });
    add("  last one filled", [](auto& s) { return percent(s.figures.tail); });
  }
  add("core utilization", [](auto& s) { return percent(s.figures.core_utilization); });

  const std::size_t cores = advice.driver.core_loads.size();
  for (std::size_t core = 0; cores <= kMostCoreRows && core < cores; ++core) {
    add(fmt::format("  core {}", core),
        [&](auto& s) { return bar(s.core_loads[core], kBarWidth); });
  }
  out.table(rows);
  if (cores > kMostCoreRows) print_core_strips(out, columns);
}

void print_runners_up(const Terminal& out, const Advice& advice) {
  std::vector<Row> rows{{"runner-up", "groups", "lane use", "occupancy", "core utilization"}};
  for (const auto& [plan, figures, loads] : advice.runners_up) {
    rows.push_back({plan_text(plan), with_commas(plan.groups), percent(figures.lane_use),
                    percent(figures.occupancy), percent(figures.core_utilization)});
  }
  out.line();
  out.table(rows);
}

void print_warm_up(const Terminal& out, const std::vector<LaunchPlan>& plans) {
  std::vector<Row> rows{{"warm-up launch", "shape"}};
  for (const LaunchPlan& plan : plans) rows.push_back({size_text(plan.range), plan_text(plan)});
  out.line();
  out.table(rows, 2);
  out.line("ndfit::warm_up runs these, and then keeps every size in the span to their shapes.");
}

Json shape_json(const Shape& shape) {
  Json json = plan_json(shape.plan);
  json.update(figures_json(shape.figures, shape.plan.range.dims));
  if (!shape.core_loads.empty()) json["core_loads"] = shape.core_loads;
  return json;
}

// A size that could never run has the same keys, all null.
Json given_json(const Advice& advice) {
  Json json = shape_json(advice.given.value_or(advice.driver));
  if (!advice.given) {
    for (Json& value : json) value = nullptr;
    json["local"] = extent_json(advice.given_local, advice.range.dims);
    json["global"] = size_json(advice.range);
  }
  json["legal"] = !advice.problem;
  return json;
}

}  // namespace

void print(const Terminal& out, const Advice& advice) {
  const model::Device& device = advice.target.facts;
  const AdvisedKernel& kernel = advice.kernel;
  out.paragraph(
      fmt::format("A range of {} on {} ({} of {})", size_text(advice.range), device.name,
                  counted(device.compute_units, device.is_cpu() ? "core" : "compute unit"),
                  counted(device.lanes, "lane")),
      Tone::heading);
  if (kernel.scan) {
    Findings findings;
    findings.add(*kernel.scan);
    findings.print(out);
  }
  if (kernel.registers_per_item) {
    out.line(counted(*kernel.registers_per_item, "register") + " for each work-item");
  }
  out.line();
  print_figures(out, advice);
  if (!advice.runners_up.empty()) print_runners_up(out, advice);
  if (advice.warm_up) print_warm_up(out, *advice.warm_up);
  out.line();
  for (const std::string& note : caveats(advice)) out.paragraph("Note: " + note);

  out.line();
  if (advice.problem) out.paragraph(describe(*advice.problem, advice), Tone::warning);
  out.paragraph(diagnose(advice));
  std::vector<std::string> sizes;
  sizes.reserve(advice.good_sizes.size());
  for (const Range& size : advice.good_sizes) sizes.push_back(size_text(size));
  if (!sizes.empty()) {
    out.paragraph(fmt::format("Nearby, the driver's own choice does well at {}.",
                              fmt::join(sizes, " and at ")));
  }
  out.line();
  for (const std::string& code : host_code(advice)) out.line("  " + code);
}

Json refusal_json(const Target& target, const AdvisedKernel& kernel) {
  return {{"basis", "predicted"},
          {"device", device_json(target)},
          {"kernel", kernel_json(*kernel.scan)},
          {"problem", {{"error", "CL_OUT_OF_RESOURCES (-5)"}, {"message", *kernel.refusal}}}};
}

Json advice_json(const Advice& advice) {
  const unsigned dims = advice.range.dims;
  const AdvisedKernel& kernel = advice.kernel;
  Json json{{"basis", "predicted"},
            {"size", size_json(advice.range)},
            {"device", device_json(advice.target)},
            {"kernel", kernel.scan ? kernel_json(*kernel.scan) : Json()},
            {"registers", or_null(kernel.registers_per_item)},
            {"driver", shape_json(advice.driver)},
            {"advice", shape_json(advice.advice)},
            {"guarded", advice.guarded ? shape_json(*advice.guarded) : Json()},
            {"twin", advice.twin ? plan_json(*advice.twin) : Json()}};
  json["driver"]["rule_verified"] = advice.target.facts.driver->null_rule_verified;
  json["advice"]["reason"] = describe(advice.advice.plan.reason);
  if (is_set(advice.given_local)) json["given"] = given_json(advice);
  if (const auto& problem = advice.problem) {
    json["problem"] = {{"limit", problem->limit},
                       {"error", problem->error},
                       {"legal_local", local_json(problem->legal_local.value_or(Extent{}), dims)},
                       {"message", describe(*problem, advice)}};
  }

  json["good_sizes"] = array_of(advice.good_sizes, size_json);
  json["runners_up"] = array_of(advice.runners_up, shape_json);
  for (const LaunchPlan& plan : advice.warm_up.value_or(std::vector<LaunchPlan>())) {
    json["warm_up"].push_back(plan_json(plan));
    json["warm_up"].back()["size"] = size_json(plan.range);
  }
  json["notes"] = caveats(advice);
  json["diagnosis"] = diagnose(advice);
  json["host_code"] = fmt::format("{}\n", fmt::join(host_code(advice), "\n"));
  return json;
}

}  // namespace ndfit::analyzer
