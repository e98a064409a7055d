// Compares the kernels of a run with those of a saved report.
#pragma once

#include <map>

#include "running/entry.hpp"
#include "store/format.hpp"

namespace ndfit::analyzer {

inline constexpr store::Format kReportFormat{"ndfit-report", 1, 1};

/// The times of one kernel's launches at one size.
struct LaunchFigures {
  std::string device;
  double launches = 0;
  double mean_ms = 0;
  // A report of release 0.2 lacks these.
  std::optional<double> least_ms;
  std::optional<double> quiet_ms;
  bool is_on_cpu = false;  ///< It is known only of this run.
};

/// By kernel name, and then by size. The source may have changed, so it does not count.
using KernelFigures = std::map<std::string, std::multimap<std::vector<std::size_t>, LaunchFigures>>;

/// Refuses a file that is no report, or that has no times.
KernelFigures read_baseline(const std::string& path);

struct KernelChange {
  enum class Kind { slower, faster, same, added, removed };

  const char* kind_name() const;

  std::string kernel;
  Kind kind = Kind::same;
  // For one launch, in the way that noise disturbs least. Zero on a side that lacks the kernel.
  double before_ms = 0;
  double now_ms = 0;
  std::string remark{};  ///< What else differs, such as "at other sizes".
};

/// In the order of their kinds.
std::vector<KernelChange> compare_with(const KernelFigures& baseline,
                                       const std::vector<ReportEntry>& entries);

std::size_t count_of(const std::vector<KernelChange>& changes, KernelChange::Kind kind);

}  // namespace ndfit::analyzer
