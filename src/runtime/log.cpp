#include "runtime/log.hpp"

#include <cstdio>

namespace ndfit::runtime {

std::string with_place(const source::Finding& finding) {
  if (finding.line == 0) return describe(finding);
  return describe(finding) + ", " + (finding.file.empty() ? "line " : finding.file + ":") +
         std::to_string(finding.line);
}

void log_line(const std::string& text) { std::fputs(("ndfit: " + text + '\n').c_str(), stderr); }

void log_decision(const KernelRecord& kernel, const LaunchPlan& plan) {
  const unsigned dims = std::min(plan.range.dims, 3U);
  std::string line = kernel.name + " over " + to_text(plan.range.size, dims) + ": " +
                     strategy_text(plan.strategy, plan.twin_form) + ", ";
  if (plan.strategy == Strategy::plain && !is_set(plan.options.local)) line += "predicted ";
  line += "local " + to_text(plan.local, dims);
  if (plan.strategy == Strategy::pad) line += ", global " + to_text(plan.global, dims);
  if (plan.piece_count > 1) line += ", " + std::to_string(plan.piece_count) + " pieces";
  line += std::string("; ") + describe(plan.reason) + " [" + name(kernel.facts.safety.verdict) +
          ": " + with_place(kernel.reason) + ']';
  log_line(line);
}

}  // namespace ndfit::runtime
