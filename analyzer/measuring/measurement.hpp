// One kernel at one size, launched as it is written and through ndfit.
#pragma once

#include "measuring/workbench.hpp"
#include "model/cost/figures.hpp"
#include "tuning/timing.hpp"

namespace ndfit::analyzer {

struct MeasuredLaunch {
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

/// The most that the device was measured to do, with kernels made for the purpose.
struct Peak {
  double gflops;  ///< In double precision if the user's kernel takes doubles.
  double gb_per_s;
  double empty_launch_ms;
};

/// Data of `footprint_bytes` may stay in a cache, so bandwidth is tried at that size too.
Peak measure_peak(const Workbench& bench, std::size_t footprint_bytes);

enum class Bottleneck { compute, memory, launch };

struct Measurement {
  Range range;
  MeasuredLaunch driver;
  MeasuredLaunch advice;
  double upload_ms = 0;
  double download_ms = 0;
  std::size_t buffer_bytes = 0;
  std::optional<double> flops;
  Agreement outputs = Agreement::identical;

  /// What bounds ndfit's launch. Without --bytes, each buffer is taken to move once.
  Bottleneck limit(const Peak& peak) const;
  bool is_above(const Peak& peak) const;
};

enum class Depth {
  quick,
  thorough,  ///< More runs, and a fresh build for each side's first launch.
};

Measurement measure(Workbench& bench, const Range& range, Depth depth);

}  // namespace ndfit::analyzer
