#include "measuring/measurement.hpp"

#include <numeric>

#include "input/error.hpp"
#include "planner/planner.hpp"

namespace ndfit::analyzer {
namespace {

using tuning::Timing;
using tuning::wall_ms;

constexpr tuning::Effort kQuick{/*least_rounds=*/7, /*most_rounds=*/101, /*budget_ms=*/200};
constexpr tuning::Effort kThorough{/*least_rounds=*/7, /*most_rounds=*/1001, /*budget_ms=*/1000};
constexpr tuning::Effort kQuickTransfers{/*least_rounds=*/1, /*most_rounds=*/1, /*budget_ms=*/0};
constexpr tuning::Effort kThoroughTransfers{/*least_rounds=*/3, /*most_rounds=*/21,
                                            /*budget_ms=*/300};

// A launch that takes this long is not affected by cold caches or a sleeping host.
constexpr double kLongLaunchMs = 20;

// A launch is bound by its own cost if an empty one takes at least this share of its time.
constexpr double kLaunchBoundShare = 0.4;

// With no count of operations, a kernel is bound by memory if it reaches this share of the peak.
constexpr double kMemoryBoundShare = 0.3;

// The peak is measured too, so a rate must exceed it by this much to be flagged.
constexpr double kPeakTolerance = 1.1;

std::optional<double> count_of(const char* option, const std::string& expression,
                               const Arguments& arguments) {
  if (expression.empty()) return std::nullopt;
  const double count = evaluate(option, expression, arguments.variables());
  if (count <= 0) refuse("{}: '{}' must be positive", option, expression);
  return count;
}

std::optional<double> giga_rate(std::optional<double> count, double ms) {
  return count && ms > 0 ? std::optional(*count / ms / 1e6) : std::nullopt;
}

Agreement agreement(Workbench& bench, const Arguments& arguments, const Measurement& result) {
  const auto reference = bench.outputs(arguments, result.driver.plan);
  const auto compare = [&](const LaunchPlan& plan) {
    return arguments.compare(reference, bench.outputs(arguments, plan));
  };
  if (const Agreement found = compare(result.advice.plan); found != Agreement::different)
    return found;
  if (compare(result.driver.plan) == Agreement::different) return Agreement::unrepeatable;
  return bench.kernel().facts.safety.sees_groups ? Agreement::by_group : Agreement::different;
}

void time_launches(Workbench& bench, const Arguments& arguments,
                   const std::array<MeasuredLaunch*, 2>& sides, const tuning::Effort& effort) {
  std::array<std::vector<double>, 2> kernel_ms;
  std::array<std::vector<double>, 2> busy_cores;
  const auto contender = [&](std::size_t i) -> tuning::Contender {
    return [&, i] {
      // The other contender's launch may be long. It leaves the caches cold and the host asleep, so
      // a short launch is run once before it is timed.
      LaunchTime time = bench.launch(arguments, sides[i]->plan);
      kernel_ms[i].push_back(bench.kernel_ms(arguments, sides[i]->plan));
      if (time.launch_ms < kLongLaunchMs) time = bench.launch(arguments, sides[i]->plan);
      busy_cores[i].push_back(time.cpu_ms / time.launch_ms);
      return time.launch_ms;
    };
  };
  const auto launches = tuning::interleave({contender(0), contender(1)}, effort);
  const model::Device& device = bench.target().facts;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    sides[i]->launch = launches[i];
    sides[i]->kernel = Timing::of(kernel_ms[i]);
    const double mean = std::accumulate(busy_cores[i].begin(), busy_cores[i].end(), 0.0) /
                        static_cast<double>(busy_cores[i].size());
    if (device.is_cpu()) sides[i]->core_utilization = std::min(mean / device.compute_units, 1.0);
  }
}

void time_transfers(Workbench& bench, const Arguments& arguments, Measurement& result,
                    const tuning::Effort& effort) {
  Arguments::Outputs outputs;
  std::vector<double> upload_ms;
  std::vector<double> download_ms;
  const auto contender = [&](const MeasuredLaunch& side) -> tuning::Contender {
    return [&] {
      upload_ms.push_back(wall_ms([&] { arguments.upload(); }));
      const double launch_ms = bench.launch(arguments, side.plan).launch_ms;
      download_ms.push_back(wall_ms([&] { arguments.download(outputs); }));
      return upload_ms.back() + launch_ms + download_ms.back();
    };
  };
  const auto totals =
      tuning::interleave({contender(result.driver), contender(result.advice)}, effort);
  result.driver.end_to_end_ms = totals[0].median_ms;
  result.advice.end_to_end_ms = totals[1].median_ms;
  result.upload_ms = Timing::of(upload_ms).median_ms;
  result.download_ms = Timing::of(download_ms).median_ms;
}

}  // namespace

Bottleneck Measurement::limit(const Peak& peak) const {
  if (peak.empty_launch_ms >= kLaunchBoundShare * advice.launch.median_ms)
    return Bottleneck::launch;
  const double moved = static_cast<double>(buffer_bytes) / advice.kernel.median_ms / 1e6;
  const double memory_share = advice.gb_per_s.value_or(moved) / peak.gb_per_s;
  const double compute_share = advice.gflops ? *advice.gflops / peak.gflops : kMemoryBoundShare;
  return memory_share > compute_share ? Bottleneck::memory : Bottleneck::compute;
}

bool Measurement::is_above(const Peak& peak) const {
  return std::max(driver.gflops, advice.gflops) > kPeakTolerance * peak.gflops ||
         std::max(driver.gb_per_s, advice.gb_per_s) > kPeakTolerance * peak.gb_per_s;
}

Measurement measure(Workbench& bench, const Range& range, Depth depth) {
  const bool is_thorough = depth == Depth::thorough;
  Measurement result;
  result.range = range;
  result.driver.plan = planner::plain(bench.request(range));
  result.advice.plan = bench.kernel().tuned.choose(bench.request(range));
  // Only a guarded kernel gets here with a local size that needs padding, and it always gets that.
  if (is_set(result.advice.plan.options.local)) result.driver.plan = result.advice.plan;

  const Arguments arguments = bench.arguments(range);
  const auto flops = count_of("--flops", bench.workload().flops, arguments);
  const auto bytes = count_of("--bytes", bench.workload().bytes, arguments);
  result.buffer_bytes = arguments.buffer_bytes();
  const std::array sides{&result.driver, &result.advice};
  for (MeasuredLaunch* side : sides) {
    if (is_thorough && side != sides[0]) bench.rebuild();
    arguments.upload();
    side->first_launch_ms = bench.launch(arguments, side->plan).launch_ms;
    side->predicted = model::figures(bench.target().facts, bench.kernel().facts, side->plan);
    arguments.check_ends();
  }
  result.outputs = agreement(bench, arguments, result);
  time_launches(bench, arguments, sides, is_thorough ? kThorough : kQuick);
  time_transfers(bench, arguments, result, is_thorough ? kThoroughTransfers : kQuickTransfers);
  for (MeasuredLaunch* side : sides) {
    side->gflops = giga_rate(flops, side->kernel.median_ms);
    side->gb_per_s = giga_rate(bytes, side->kernel.median_ms);
  }
  result.flops = flops;
  return result;
}

}  // namespace ndfit::analyzer
