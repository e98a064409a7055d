// Launches of about a second, plain and under a time limit.
#include <fmt/format.h>

#include <algorithm>

#include "api/library.hpp"
#include "benchmarks.hpp"

namespace ndfit::bench {
namespace {

constexpr double kLimitMs = 50;
constexpr double kLaunchMs = 1000;
constexpr std::size_t kPairs = 5;

constexpr const char* kSource = R"(
kernel void even(global uint* out, uint turns) {
  const uint i = get_global_id(0);
  uint x = i;
  for (uint turn = 0; turn < turns; ++turn) x = x * 1664525 + (x >> 7) + turn;
  out[i] = x;
}
kernel void product(global uint* out, uint turns) {
  const uint x = get_global_id(0), y = get_global_id(1);
  global const uint* in = out + SIDE * SIDE;
  uint sum = 0;
  for (uint k = 0; k < turns; ++k) sum += in[y * SIDE + k % SIDE] * in[k % SIDE * SIDE + x];
  out[y * SIDE + x] = sum;
}
kernel void fractal(global uint* out, uint turns) {
  const uint x = get_global_id(0), y = get_global_id(1);
  const float2 c = (float2)(x, y) * (3.0f / SIDE) - (float2)(2, 1.5f);
  float2 z = 0;
  uint turn = 0;
  for (; turn < turns && dot(z, z) < 4; ++turn) z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
  out[y * SIDE + x] = turn;
})";

std::vector<host::Owned<cl_event>> slices;

// The library's functions, which keep the event of each slice.
runtime::OpenCl keeping_slices() {
  runtime::OpenCl table = runtime::loader();
  table.clEnqueueNDRangeKernel = [](auto... arguments) {
    const cl_int code = clEnqueueNDRangeKernel(arguments...);
    cl_event* const event = std::get<cl_event*>(std::tuple(arguments...));
    if (code == CL_SUCCESS && event != nullptr && clRetainEvent(*event) == CL_SUCCESS) {
      slices.emplace_back(*event, clReleaseEvent);
    }
    return code;
  };
  return table;
}

void measure(const Rig& rig, const char* title, cl_kernel kernel, cl_mem out, const Range& range,
             const std::size_t* local) {
  const auto queue = rig.session.another_queue(CL_QUEUE_PROFILING_ENABLE);
  const runtime::Call call{queue.get(), kernel, range.dims, nullptr, range.size.data(), local};
  const auto time = [&](auto enqueue) {
    return tuning::wall_ms([&] {
      runtime::check(enqueue());
      runtime::check(clFinish(queue.get()));
    });
  };
  const auto plain = [&] { return time([&] { return call.make(runtime::loader()); }); };
  double turns = 1;
  for (double ms = 0; ms < kLaunchMs / 2;) {
    turns *= ms > 0 ? std::min(kLaunchMs / ms, 64.0) : 1;
    host::set_arguments(kernel, out, static_cast<cl_uint>(turns));
    ms = std::min(plain(), plain());
  }

  runtime::Settings settings;
  settings.max_launch_ms = kLimitMs;
  const runtime::OpenCl table = keeping_slices();
  const auto limited = [&] {
    api::Library library(table, settings);  // A new one knows nothing of the launch's time.
    library.engine.plan(queue.get(), kernel, range, {});
    return time([&] { return library.engine.enqueue(call); });
  };
  const auto times = tuning::interleave({plain, limited}, {kPairs, kPairs, 0});

  std::vector<double> ms;
  for (const auto& slice : std::exchange(slices, {})) {
    const auto at = [&](cl_uint key) { return runtime::time_of(table, slice.get(), key); };
    ms.push_back(
        static_cast<double>(at(CL_PROFILING_COMMAND_END) - at(CL_PROFILING_COMMAND_START)) / 1e6);
  }
  if (ms.empty()) return fmt::print("  {:32}not sliced\n", title);
  const auto within =
      std::count_if(ms.begin(), ms.end(), [](double each) { return each <= kLimitMs; });
  fmt::print("  {:32}{:6.0f} ms{:8.3f}{:8}{:8.1f}%{:7.0f} ms\n", title, times[0].median_ms,
             times[1].median_ms / times[0].median_ms, ms.size() / (kPairs + 1),
             100.0 * static_cast<double>(within) / static_cast<double>(ms.size()),
             *std::max_element(ms.begin(), ms.end()));
}

}  // namespace

void measure_slices(const Rig& rig) {
  const std::size_t side = rig.device.is_cpu() ? 1024 : 8192;
  const auto program = rig.session.build(kSource, fmt::format("-DSIDE={}", side));
  const auto out = rig.session.buffer(std::vector<cl_uint>(2 * side * side, 1));
  const auto run = [&](const char* title, const char* name, const Range& range,
                       const Extent& local) {
    measure(rig, title, host::create_kernel(program.get(), name).get(), out.get(), range,
            is_set(local) ? local.data() : nullptr);
  };
  fmt::print("  {:32}{:>9}{:>8}{:>8}{:>9}{:>10}\n", "With a limit of 50 ms", "plain", "ratio",
             "slices", "within", "longest");
  run("Even work, NULL", "even", side * side, {});
  run("Even work, groups of 128", "even", side * side, {128});
  run("A quarter of the items", "even", side * side / 4, {});
  run("A sixteenth of the items", "even", side * side / 16, {});
  run("A matrix product, 16x16", "product", {side, side}, {16, 16});
  run("A fractal, NULL", "fractal", {side, side}, {});
}

}  // namespace ndfit::bench
