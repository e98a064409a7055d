// What the headline and the notes share.
#pragma once

#include <fmt/format.h>

#include "running/report.hpp"
#include "text/numbers.hpp"

namespace ndfit::analyzer {

inline std::string launches_text(std::uint64_t count) { return counted(count, "launch", "es"); }

/// "273 ms (51.5%)".
inline std::string share_text(const Report& report, double ms) {
  return fmt::format("{} ({})", duration_text(ms), percent(ms / report.run.run_ms));
}

/// Sums over the entries of which something is true.
struct Selection : Totals {
  static constexpr std::size_t kMostNamedKernels = 4;

  template <typename Test>
  Selection(const Report& report, Test test) {
    for (const ReportKernel& kernel : report.kernels) {
      for (const ReportEntry* entry : kernel.entries) {
        if (!test(*entry)) continue;
        ++entries;
        add(*entry);
        if (labels.empty() || labels.back() != kernel.label) labels.push_back(kernel.label);
      }
    }
  }

  std::string names() const {
    const std::size_t shown = std::min(labels.size(), kMostNamedKernels);
    return fmt::format("{}{}", fmt::join(labels.begin(), labels.begin() + shown, ", "),
                       shown < labels.size() ? " and others" : "");
  }

  std::uint64_t entries = 0;
  std::vector<std::string> labels;
};

}  // namespace ndfit::analyzer
