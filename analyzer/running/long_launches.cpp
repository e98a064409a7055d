// What the report says of launches that run long, with and without a time limit.
#include <fmt/format.h>

#include "planner/slices.hpp"
#include "running/selection.hpp"
#include "running/sentences.hpp"

namespace ndfit::analyzer {
namespace {

constexpr std::size_t kMostNamedKernels = 8;

planner::Slicing slicing_of(const ledger::Row& row) {
  return planner::slicing_of({row.device.get(), row.facts, row.plan.range, row.plan.options},
                             row.plan);
}

std::string slices_line(const Report& report) {
  const double limit_ms = report.ledger.max_launch_ms;
  if (report.sliced_launches == 0) {
    return fmt::format("No launch was sliced to keep the limit of {}.", duration_text(limit_ms));
  }
  std::string text = fmt::format("To keep the limit of {}, ndfit sliced {}.",
                                 duration_text(limit_ms), launches_text(report.sliced_launches));
  const ledger::SliceTimes& slices = report.slices;
  if (slices.count == 0) return text;
  return fmt::format(
      "{} Of {}, {} kept it, and the longest took {}.", text,
      counted(slices.count, "measured slice"),
      percent(1 - static_cast<double>(slices.over_limit) / static_cast<double>(slices.count)),
      duration_text(slices.greatest_ms));
}

// Windows, Adreno and amdgpu reset a device after 2 s, and Mali and NVIDIA with a display after 5.
std::string watchdog_line(const ReportKernel& kernel) {
  const ledger::Row& row = kernel.row();
  const planner::Slicing slicing = slicing_of(row);
  const bool is_cpu = row.device.get().is_cpu();
  return fmt::format(
      "{}A launch of {} took {}{}. {}", is_cpu ? "" : "Warning: ", kernel.label,
      duration_text(kernel.longest_call_ms),
      is_cpu ? "" : ", and a GPU with a display is commonly reset by a watchdog after 2 s",
      slicing.plan ? "--max-launch 50 would cut it into short slices."
                   : "--max-launch cannot slice it: " + slicing.why_not(row.finding.get()) + '.');
}

}  // namespace

std::string slicing_obstacle(const Report& report, const ReportEntry& entry) {
  const double limit_ms = report.ledger.max_launch_ms;
  if (limit_ms == 0 || report.ledger.mode.observes) return "";
  const ledger::Row& row = entry.row();
  if (entry.longest_call_ms <= limit_ms && planner::can_be_sliced(row.facts.safety)) return "";
  const planner::Slicing slicing = slicing_of(row);
  if (!slicing.plan) return slicing.why_not(row.finding.get());
  const bool fell_back =
      std::any_of(entry.shapes.begin(), entry.shapes.end(),
                  [](const auto& each) { return each.row->shape.reason == Reason::refused; });
  return fell_back ? describe(Reason::refused) : "other launches like it were short";
}

std::vector<std::string> long_launch_lines(const Report& report) {
  const bool has_limit = report.ledger.max_launch_ms > 0 && !report.ledger.mode.observes;
  std::vector<const ReportKernel*> kernels;
  kernels.reserve(report.kernels.size());
  for (const ReportKernel& kernel : report.kernels) kernels.push_back(&kernel);
  std::stable_sort(kernels.begin(), kernels.end(), [](const auto* a, const auto* b) {
    return a->longest_call_ms > b->longest_call_ms;
  });

  std::vector<std::string> lines;
  if (has_limit) lines.push_back(slices_line(report));
  for (const ReportKernel* kernel : kernels) {
    if (!has_limit && kernel->longest_call_ms >= kLongLaunchMs)
      lines.push_back(watchdog_line(*kernel));
    for (const ReportEntry* entry : kernel->entries) {
      const std::string obstacle = slicing_obstacle(report, *entry);
      if (obstacle.empty()) continue;
      lines.push_back(fmt::format("{} could not be sliced: {}.", kernel->label, obstacle));
      if (kernel->longest_call_ms > 0) {
        lines.back() += " Its longest launch took " + duration_text(kernel->longest_call_ms) + '.';
      }
      break;
    }
  }
  if (lines.size() <= kMostNamedKernels + 1) return lines;
  const std::size_t others = lines.size() - kMostNamedKernels;
  lines.resize(kMostNamedKernels);
  lines.push_back(
      fmt::format("The same holds for {}, which the JSON lists.", counted(others, "more kernel")));
  return lines;
}

}  // namespace ndfit::analyzer
