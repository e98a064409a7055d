// Paying for the first call ahead of time, and sharing one range between two devices.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>

#include "lesson.h"

#include <ndfit/ndfit.hpp>

namespace {

constexpr std::size_t kMost = 1100000;

// A device with the kernel and its buffer. The constant is new, so no compiler cache has the
// kernel.
struct Worker {
  explicit Worker(Lesson on)
      : lesson(on),
        kernel(build_kernel(on, ("kernel void k(global float* v) {"
                                 "  const size_t i = get_global_id(0);"
                                 "  float x = i % 2;"
                                 "  for (int k = 0; k < 64; ++k) x = x * x;"
                                 "  v[i] = i == " +
                                 std::to_string(kMost + std::random_device()()) + " ? 0 : x - 2; }")
                                    .c_str())),
        buffer(make_floats(on, kMost)) {
    set_buffer(kernel, 0, buffer);
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    clReleaseMemObject(buffer);
    release_kernel(kernel);
  }

  Launch over(std::size_t size) const { return {ndfitEnqueueNDRangeKernel, kernel, {size}, {}}; }

  Lesson lesson;
  cl_kernel kernel;
  cl_mem buffer;
};

// The worst ratio of a first launch to a later one, at a few new sizes.
double first_call_ratio(const Worker& worker) {
  double worst = 0;
  for (const std::size_t size : {1000003, 1048576, 950000}) {
    const Launch launch = worker.over(size);
    const double first_ms = launch_ms(worker.lesson, launch);
    double later_ms = 0;
    race(worker.lesson, &launch, 1, &later_ms);
    worst = std::max(worst, first_ms / later_ms);
  }
  return worst;
}

void show_warm_up(const Lesson& lesson) {
  const double cold = first_call_ratio(Worker(lesson));
  const Worker worker(lesson);
  const double start = now_ms();
  check(ndfit::warm_up(lesson.queue, worker.kernel, 900000, kMost));
  const double warm_up_ms = now_ms() - start;
  std::printf(
      "A first launch at a new size took up to %.1f times as long as a later one.\n"
      "After a warm-up of %.1f ms, it took up to %.1f times as long.\n\n",
      cold, warm_up_ms, first_call_ratio(worker));
}

// Two halves of the device, or where it cannot be divided, two queues on the whole of it.
std::array<Lesson, 2> two_devices(const Lesson& lesson) {
  const cl_uint units = device_number(lesson, CL_DEVICE_MAX_COMPUTE_UNITS);
  const std::array<cl_device_partition_property, 5> counts{CL_DEVICE_PARTITION_BY_COUNTS,
                                                           units - units / 2, units / 2, 0, 0};
  std::array<cl_device_id, 2> parts{};
  if (units > 1 &&
      clCreateSubDevices(lesson.device, counts.data(), 2, parts.data(), nullptr) == CL_SUCCESS) {
    return {open_device(parts[0]), open_device(parts[1])};
  }
  std::puts("This device cannot be divided, so two queues share it and can gain little.");
  std::array<Lesson, 2> twins{lesson, lesson};
  for (Lesson& twin : twins) {
    check(clRetainContext(twin.context));
    twin.queue = clCreateCommandQueue(twin.context, twin.device, 0, nullptr);
  }
  return twins;
}

void show_sharing(const std::array<Worker, 2>& workers) {
  std::array<std::array<ndfit::TimeSample, 3>, 2> samples{};
  for (std::size_t w = 0; w < 2; ++w) {
    for (std::size_t i = 0; i < 3; ++i) {
      const Launch launch = workers[w].over(kMost >> 2 * i);
      samples[w][i].items = launch.global[0];
      race(workers[w].lesson, &launch, 1, &samples[w][i].ms);
    }
  }
  const ndfit::TimeModel first{samples[0].data(), 3};
  const std::size_t cut = ndfit::share(first, {samples[1].data(), 3}, kMost);
  const std::array<std::size_t, 2> offsets{0, cut};
  const std::array<std::size_t, 2> sizes{cut, kMost - cut};

  double together_ms = 1e9;
  for (int run = 0; run < 5; ++run) {
    const double start = now_ms();
    for (std::size_t w = 0; w < 2; ++w) {
      if (sizes[w] == 0) continue;
      check(ndfitEnqueueNDRangeKernel(workers[w].lesson.queue, workers[w].kernel, 1, &offsets[w],
                                      &sizes[w], nullptr, 0, nullptr, nullptr));
      check(clFlush(workers[w].lesson.queue));
    }
    for (const Worker& worker : workers) check(clFinish(worker.lesson.queue));
    together_ms = std::min(together_ms, now_ms() - start);
  }

  for (std::size_t w = 0; w < 2; ++w) {
    float* values = read_floats(workers[w].lesson, workers[w].buffer, kMost);
    for (std::size_t i = offsets[w]; i < offsets[w] + sizes[w]; ++i) {
      expect(values[i] == static_cast<float>(i % 2) - 2, "each device's part of the result");
    }
    std::free(values);
  }
  std::printf(
      "The first device takes %zu of %zu items. Predicted: %.3f ms. Measured: %.3f ms,\n"
      "which is %.2f times the speed of the first alone.\n",
      cut, kMost, ndfit::predict_ms(first, cut), together_ms, samples[0][0].ms / together_ms);
}

}  // namespace

int main() {
  const Lesson lesson = open_lesson();
  show_warm_up(lesson);

  const auto halves = two_devices(lesson);
  show_sharing({Worker(halves[0]), Worker(halves[1])});
  for (const Lesson& each : {halves[0], halves[1], lesson}) close_lesson(each);
}
