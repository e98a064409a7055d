#include "commands/commands.hpp"
#include "input/size.hpp"
#include "measuring/watchdog.hpp"
#include "render/measurement.hpp"

namespace ndfit::analyzer {

int MeasureCommand::run() const {
  const Range range = parse_size(size);
  if (const auto status = supervise(workload.timeout_s)) return *status;

  // A compiler's cache would hide what a first launch costs.
  setenv("POCL_KERNEL_CACHE", "0", 0);
  setenv("CUDA_CACHE_DISABLE", "1", 0);
  std::optional<Progress> progress(std::in_place);
  progress->show(0, "building");
  Workbench bench(workload);
  progress->show(1.0 / 3, "timing the launches");
  const Measurement measurement = measure(bench, range, Depth::thorough);
  std::optional<Peak> peak;
  if (!workload.flops.empty() || !workload.bytes.empty()) {
    progress->show(2.0 / 3, "measuring the device's peaks");
    peak = measure_peak(bench, measurement.buffer_bytes);
  }
  progress.reset();

  if (json) {
    Json all{{"basis", "measured"},
             {"kernel", bench.kernel().name},
             {"device", bench.target().facts.name},
             {"build_ms", bench.build_ms()},
             {"false_timer", bench.has_false_timer()},
             {"caveats", bench.caveats()}};
    all.update(measurement_json(measurement, peak));
    print_json(all);
  } else {
    print(Terminal(), bench, measurement, peak);
  }
  return measurement.outputs == Agreement::different ? kFailedCheck : kSuccess;
}

}  // namespace ndfit::analyzer
