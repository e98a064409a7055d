#include <fmt/format.h>

#include "commands/commands.hpp"
#include "input/error.hpp"
#include "input/size.hpp"
#include "measuring/watchdog.hpp"
#include "render/measurement.hpp"

namespace ndfit::analyzer {
namespace {

// A size that fails ends the sweep, but what was measured before it is kept.
Sweep run_sweep(const SweepCommand& command, const Range& from, const Range& to,
                std::string& failure) {
  Workbench bench(command.workload);
  const model::Kernel& kernel = bench.kernel().facts;
  Extent multiple = command.workload.local.empty() ? kernel.required_local
                                                   : parse_local(command.workload.local, from);
  if (kernel.safety.verdict == Verdict::guarded) multiple = {};
  bench.arguments(to);  // It may be too large, which is better learnt now.

  const auto sizes = sweep_sizes(from, to, command.steps_per_doubling, multiple);
  Sweep sweep{
      bench.kernel().name, bench.target().facts.name, {}, bench.caveats(), bench.has_false_timer()};
  const Progress progress;
  for (const SweepSize& size : sizes) {
    const std::size_t done = sweep.points.size();
    const double share = static_cast<double>(done) / static_cast<double>(sizes.size());
    progress.show(share, fmt::format("{}/{}  {}", done, sizes.size(), size_text(size.range)));
    try {
      sweep.points.push_back({size, measure(bench, size.range, Depth::quick)});
    } catch (const std::exception& error) {
      failure = fmt::format("at {}, {}", size_text(size.range), error.what());
      break;
    }
  }
  if (sweep.points.empty()) refuse("{}", failure);
  return sweep;
}

}  // namespace

int SweepCommand::run() const {
  const Range least = parse_size(from);
  const Range most = parse_end_of_span(to, least);
  for (const std::string& path : {svg_path, csv_path, json_path}) require_writable(path);
  if (const auto status = supervise(workload.timeout_s)) return *status;

  std::string failure;
  const Sweep sweep = run_sweep(*this, least, most, failure);
  json ? print_json(sweep_json(sweep)) : print(Terminal(), sweep);
  if (!svg_path.empty()) write_file(svg_path, chart_svg(sweep));
  if (!csv_path.empty()) write_file(csv_path, sweep_csv(sweep));
  if (!json_path.empty()) write_file(json_path, text_of(sweep_json(sweep)));
  if (!failure.empty()) refuse("{}", failure);
  const bool has_fault =
      std::any_of(sweep.points.begin(), sweep.points.end(),
                  [](const auto& point) { return point.measured.outputs == Agreement::different; });
  return has_fault ? kFailedCheck : kSuccess;
}

}  // namespace ndfit::analyzer
