// Measures a device's peak rates.
#include <fmt/format.h>

#include "measuring/measurement.hpp"

namespace ndfit::analyzer {
namespace {

// Ten independent chains hide the latency of two pipelines. The store never happens, but the
// compiler cannot know that.
constexpr const char* kSource = R"(
#define TEN(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9)
#define START(i) VECTOR v##i = (VECTOR)((SCALAR)(get_global_id(0) + i));
#define STEP(i) v##i = v##i * a + a;
#define ADD(i) + v##i
kernel void compute(global VECTOR* out, float factor) {
  const VECTOR a = (VECTOR)((SCALAR)factor);
  TEN(START)
  for (int k = 0; k < STEPS / 4; ++k) { TEN(STEP) TEN(STEP) TEN(STEP) TEN(STEP) }
  if (factor < 0) *out = TEN(ADD);
}
kernel void update(global WORD* data) { data[get_global_id(0)] += 1; }
kernel void empty(global WORD* data) {}
)";
constexpr std::size_t kChains = 10;
constexpr std::size_t kSteps = 1024;
constexpr std::size_t kGroupsPerUnit = 64;
constexpr std::size_t kLargeBytes = std::size_t{256} << 20;
constexpr int kRuns = 15;

double best_kernel_ms(const Workbench& bench, cl_kernel kernel, std::size_t items,
                      std::size_t local) {
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < kRuns; ++run) {
    const ClockTimes times = launch_with_profiling(bench.timed_queue(), kernel, items, local);
    best = std::min(best, bench.has_false_timer() ? times.host_ms : times.device_ms);
  }
  return best;
}

}  // namespace

Peak measure_peak(const Workbench& bench, std::size_t footprint_bytes) {
  const model::Device& device = bench.target().facts;
  const host::Session& session = bench.session();
  const char* scalar = bench.uses_doubles() ? "double" : "float";
  const std::size_t width =
      device.is_cpu() ? std::max(device.lanes / (bench.uses_doubles() ? 2 : 1), 1U) : 1;
  const std::size_t word_bytes = device.is_cpu() ? 64 : 16;
  const auto program = session.build(
      kSource, fmt::format("-DSCALAR={0} -DVECTOR={0}{1} -DSTEPS={2} -DWORD=uint{3} -cl-mad-enable",
                           scalar, width > 1 ? std::to_string(width) : "", kSteps, word_bytes / 4));
  const auto max_bytes =
      runtime::query<cl_ulong>(clGetDeviceInfo, session.device(), CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  const Bytes zeros(std::min<std::size_t>(kLargeBytes, max_bytes));
  const auto buffer = session.buffer(zeros);
  const std::size_t local =
      std::min<std::size_t>(device.max_items_per_group, device.is_cpu() ? 64 : 256);
  Peak peak{};

  const auto compute = host::create_kernel(program.get(), "compute");
  host::set_arguments(compute.get(), buffer.get(), 0.5F);
  const std::size_t items = local * kGroupsPerUnit * device.compute_units;
  peak.gflops = static_cast<double>(2 * kChains * kSteps * width * items) / 1e6 /
                best_kernel_ms(bench, compute.get(), items, local);

  const auto update = host::create_kernel(program.get(), "update");
  host::set_arguments(update.get(), buffer.get());
  for (const std::size_t bytes : {zeros.size(), std::min(footprint_bytes, zeros.size())}) {
    const std::size_t words = std::max(bytes / word_bytes / local, std::size_t{1}) * local;
    peak.gb_per_s = std::max(peak.gb_per_s, static_cast<double>(2 * words * word_bytes) / 1e6 /
                                                best_kernel_ms(bench, update.get(), words, local));
  }

  const auto empty = host::create_kernel(program.get(), "empty");
  host::set_arguments(empty.get(), buffer.get());
  const auto launch_empty = [&] {
    return launch_and_wait(session.queue(), empty.get(), local, local);
  };
  peak.empty_launch_ms = tuning::interleave({launch_empty}, {kRuns, kRuns, 0})[0].median_ms;
  return peak;
}

}  // namespace ndfit::analyzer
