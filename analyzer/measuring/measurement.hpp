// One kernel at one size, launched as it is written and through ndfit.
#pragma once

#include "measuring/peak.hpp"
#include "model/cost/figures.hpp"
#include "tuning/timing.hpp"

namespace ndfit::analyzer {

struct Side {
  LaunchPlan plan;
  model::Figures predicted;
  double first_launch_ms = 0;
  tuning::Timing kernel;
  tuning::Timing launch;
  double end_to_end_ms = 0;                ///< Upload, launch and download.
  std::optional<double> core_utilization;  ///< Measured, on a CPU.
  std::optional<double> gflops;            ///< The rates are over the kernel's time.
  std::optional<double> gb_per_s;
};

enum class Agreement {
  identical,
  close,
  unrepeatable,  ///< Two launches of one shape differ too.
  by_group,      ///< They differ, as the results of a kernel that sees its groups may.
  different,
};

enum class Limit { compute, memory, launch };

struct Measurement {
  Range range;
  Side driver;
  Side advice;
  double upload_ms = 0;
  double download_ms = 0;
  std::size_t buffer_bytes = 0;
  std::optional<double> flops;
  Agreement outputs = Agreement::identical;

  /// What bounds ndfit's launch. Without --bytes, each buffer is taken to move once.
  Limit limit(const Peak& peak) const;
  bool is_above(const Peak& peak) const;
};

enum class Depth {
  quick,
  thorough,  ///< More runs, and a fresh build for each side's first launch.
};

Measurement measure(Workbench& bench, const Range& range, Depth depth);

}  // namespace ndfit::analyzer
