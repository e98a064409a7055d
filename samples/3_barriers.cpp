// A sum at any size. The plan comes first, because the buffers depend on it.
#include <cstdio>
#include <cstdlib>
#include <numeric>

#include "lesson.h"

#include <ndfit/ndfit.hpp>

namespace {

// Every work-item must reach every barrier, so one outside the range cannot return. It brings a
// zero instead.
constexpr const char* kSource = R"(
kernel void k(global const float* in, global float* sums, local float* scratch, NDFIT_RANGE) {
  NDFIT_MASK_1D(inside);
  const uint item = get_local_id(0);
  scratch[item] = inside ? in[get_global_id(0)] : 0.0f;
  for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < step) scratch[item] += scratch[item + step];
  }
  if (item == 0) sums[get_group_id(0)] = scratch[0];
})";

// Of the values that make_floats gives.
std::size_t true_sum(std::size_t size) {
  const std::size_t rest = size % 100;
  return size / 100 * 4950 + (rest * rest - rest) / 2;
}

// Returns how many work-items were masked.
std::size_t sum_and_check(const Lesson& lesson, cl_kernel kernel, std::size_t size) {
  ndfit::Options options;
  options.power_of_two = true;  // The loop halves the group.
  options.local_mem_bytes_per_item = sizeof(float);
  const ndfit::Plan plan = ndfit::plan(lesson.queue, kernel, size, options);

  cl_mem in = make_floats(lesson, size);
  cl_mem sums = make_floats(lesson, plan.groups);
  set_buffer(kernel, 0, in);
  set_buffer(kernel, 1, sums);
  check(clSetKernelArg(kernel, 2, plan.local[0] * sizeof(float), nullptr));
  check(ndfit::launch(lesson.queue, kernel, plan));

  float* partial = read_floats(lesson, sums, plan.groups);
  const double sum = std::accumulate(partial, partial + plan.groups, 0.0);
  std::free(partial);
  expect(sum == static_cast<double>(true_sum(size)), "the exact sum");
  std::printf("%10zu %7zu %10zu %8zu %11.0f   checked\n", size, plan.local[0], plan.global[0],
              plan.groups, sum);

  check(clReleaseMemObject(in));
  check(clReleaseMemObject(sums));
  return plan.global[0] - size;
}

}  // namespace

int main() {
  const Lesson lesson = open_lesson();
  cl_kernel kernel = build_kernel(lesson, kSource);

  std::printf("%10s %7s %10s %8s %11s\n", "items", "local", "padded", "groups", "sum");
  std::size_t masked = 0;
  for (const std::size_t size : {1, 991, 65536, 1194877})
    masked += sum_and_check(lesson, kernel, size);
  std::printf(
      "\n%zu work-items were outside their range. Each passed every barrier and added nothing.\n",
      masked);

  release_kernel(kernel);
  close_lesson(lesson);
}
