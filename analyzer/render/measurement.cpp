#include "render/measurement.hpp"

#include <fmt/format.h>

#include "render/figures.hpp"

namespace ndfit::analyzer {
namespace {

// Below this share of both peaks, neither is really what holds the kernel back.
constexpr double kFarFromPeak = 0.2;

const char* name(Agreement agreement) {
  constexpr std::array kNames{"identical", "close", "unrepeatable", "by-group", "different"};
  return kNames.at(static_cast<std::size_t>(agreement));
}

const char* name(Bottleneck limit) {
  constexpr std::array kNames{"compute", "memory", "launch"};
  return kNames.at(static_cast<std::size_t>(limit));
}

std::optional<double> share_of(std::optional<double> rate, const std::optional<Peak>& peak,
                               double Peak::*member) {
  return rate && peak ? std::optional(*rate / (*peak).*member) : std::nullopt;
}

std::string limit_text(const Measurement& measurement, const Peak& peak) {
  const Bottleneck limit = measurement.limit(peak);
  if (limit == Bottleneck::launch) {
    return fmt::format(
        "The limit is launch cost: an empty launch takes {} ms. More work in each "
        "launch would raise the rate.",
        rounded(peak.empty_launch_ms));
  }
  const MeasuredLaunch& side = measurement.advice;
  const auto share = limit == Bottleneck::compute ? share_of(side.gflops, peak, &Peak::gflops)
                                                  : share_of(side.gb_per_s, peak, &Peak::gb_per_s);
  if (!share) {
    return fmt::format("The limit is probably {}; give both --flops and --bytes to be sure.",
                       name(limit));
  }
  if (*share >= kFarFromPeak) return fmt::format("The limit is {}.", name(limit));
  return fmt::format(
      "The nearer limit is {}, but the kernel is far from it. It is likely waiting on "
      "latency, or not vectorized.",
      name(limit));
}

Json side_json(const MeasuredLaunch& side, const std::optional<Peak>& peak) {
  Json json = plan_json(side.plan);
  json.update({{"first_launch_ms", side.first_launch_ms},
               {"kernel_ms", side.kernel.median_ms},
               {"kernel_spread_ms", side.kernel.spread_ms},
               {"launch_ms", side.launch.median_ms},
               {"end_to_end_ms", side.end_to_end_ms},
               {"runs", side.launch.runs},
               {"gflops", or_null(side.gflops)},
               {"gb_per_s", or_null(side.gb_per_s)},
               {"share_of_peak_gflops", or_null(share_of(side.gflops, peak, &Peak::gflops))},
               {"share_of_peak_gb_per_s", or_null(share_of(side.gb_per_s, peak, &Peak::gb_per_s))},
               {"core_utilization", or_null(side.core_utilization)},
               {"predicted_core_utilization", side.predicted.core_utilization}});
  return json;
}

}  // namespace

const char* describe(Agreement agreement) {
  switch (agreement) {
    case Agreement::identical: return "The two launches' outputs are identical.";
    case Agreement::close: return "The two launches' outputs differ only by rounding.";
    case Agreement::unrepeatable:
      return "The outputs differ, but so do those of two launches by the driver. The kernel may "
             "depend "
             "on the order of its work-items, or read past a buffer.";
    case Agreement::by_group:
      return "The outputs differ, as they may for a kernel that writes a result for each group.";
    case Agreement::different: break;
  }
  return "The outputs differ. Unless the kernel depends on the order of its work-items, through "
         "atomics or a race, or reads past a buffer, this is a fault in ndfit.";
}

void print_caveats(const Terminal& out, const std::vector<std::string>& caveats) {
  for (const std::string& caveat : caveats) out.paragraph(caveat, Terminal::Tone::warning);
}

void print(const Terminal& out, const Workbench& bench, const Measurement& measurement,
           const std::optional<Peak>& peak) {
  out.paragraph(fmt::format("{} over {} on {}", bench.kernel().name, size_text(measurement.range),
                            bench.target().facts.name),
                Terminal::Tone::heading);
  std::vector<Row> rows{{"measured", "driver", "ndfit"}};
  const auto add = [&](const char* title, auto cell) {
    rows.push_back({title, cell(measurement.driver), cell(measurement.advice)});
  };
  const auto ms = [](double value) { return rounded(value) + " ms"; };
  add("shape", [](const MeasuredLaunch& s) { return plan_text(s.plan); });
  add("first launch, with compile", [&](const MeasuredLaunch& s) { return ms(s.first_launch_ms); });
  add("kernel, median", [&](const MeasuredLaunch& s) { return ms(s.kernel.median_ms); });
  add("  spread between quartiles",
      [&](const MeasuredLaunch& s) { return ms(s.kernel.spread_ms); });
  add("enqueue to finish", [&](const MeasuredLaunch& s) { return ms(s.launch.median_ms); });
  add("end to end, with transfers", [&](const MeasuredLaunch& s) { return ms(s.end_to_end_ms); });
  if (measurement.advice.gflops) {
    add("GFLOPS, kernel only", [](const MeasuredLaunch& s) { return rounded(s.gflops); });
    add("  share of peak",
        [&](const MeasuredLaunch& s) { return percent(share_of(s.gflops, peak, &Peak::gflops)); });
    add("  with transfers", [](const MeasuredLaunch& s) {
      return rounded(s.gflops.value_or(0) * s.kernel.median_ms / s.end_to_end_ms);
    });
  }
  if (measurement.advice.gb_per_s) {
    add("GB/s, kernel only", [](const MeasuredLaunch& s) { return rounded(s.gb_per_s); });
    add("  share of peak", [&](const MeasuredLaunch& s) {
      return percent(share_of(s.gb_per_s, peak, &Peak::gb_per_s));
    });
  }
  if (measurement.advice.core_utilization) {
    add("core utilization", [](const MeasuredLaunch& s) { return percent(s.core_utilization); });
    add("  predicted",
        [](const MeasuredLaunch& s) { return percent(s.predicted.core_utilization); });
  }
  out.line();
  out.table(rows);
  out.line();

  out.paragraph(fmt::format("The build took {}. Transfers take {} up and {} down.",
                            ms(bench.build_ms()), ms(measurement.upload_ms),
                            ms(measurement.download_ms)));
  const LaunchPlan& plan = measurement.advice.plan;
  if (plan.strategy == measurement.driver.plan.strategy) {
    out.paragraph(fmt::format("Both launches are the same, because {}.", describe(plan.reason)));
  } else {
    out.paragraph(fmt::format(
        "ndfit's launch has {} times the driver's speed.",
        rounded(measurement.driver.launch.median_ms / measurement.advice.launch.median_ms)));
  }
  out.paragraph(describe(measurement.outputs), measurement.outputs == Agreement::different
                                                   ? Terminal::Tone::warning
                                                   : Terminal::Tone::plain);
  print_caveats(out, bench.caveats());
  if (!peak) return;
  out.paragraph(fmt::format(
      "The device's measured peaks are {} GFLOPS in {} precision, and {} GB/s "
      "for data of this size.",
      rounded(peak->gflops), bench.uses_doubles() ? "double" : "single", rounded(peak->gb_per_s)));
  if (!measurement.is_above(*peak)) return out.paragraph(limit_text(measurement, *peak));
  out.paragraph(
      "A rate is above the peak. Check --flops and --bytes: the compiler may have removed "
      "work, or the count may include reads that a cache serves.",
      Terminal::Tone::warning);
}

Json measurement_json(const Measurement& measurement, const std::optional<Peak>& peak) {
  Json json{{"size", size_json(measurement.range)},
            {"items", volume(measurement.range.size)},
            {"driver", side_json(measurement.driver, peak)},
            {"advice", side_json(measurement.advice, peak)},
            {"upload_ms", measurement.upload_ms},
            {"download_ms", measurement.download_ms},
            {"outputs", name(measurement.outputs)}};
  if (peak) {
    json["peak"] = {{"gflops", peak->gflops},
                    {"gb_per_s", peak->gb_per_s},
                    {"empty_launch_ms", peak->empty_launch_ms}};
    json["limit"] = name(measurement.limit(*peak));
    json["above_peak"] = measurement.is_above(*peak);
  }
  return json;
}

}  // namespace ndfit::analyzer
