/* Two twins of a matrix product, written by hand: a specialised one, and one that runs in step. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lesson.h"

enum { kSide = 512, kElements = kSide * kSide, kLanes = 8, kLaunches = 3 };

/* If c overlapped a or b, each pass would have to store its sum. So the compiler stores it. */
static const char* const kAsWritten =
    "kernel void k(global const float* a, global const float* b, global float* c, int n) {"
    "  const int x = get_global_id(0), y = get_global_id(1);"
    "  for (int i = 0; i < n; ++i) c[y * n + x] += a[y * n + i] * b[i * n + x];"
    "}";

/* The same body. The compiler is told that nothing overlaps, and what n is. */
static const char* const kSpecialised =
    "kernel void k(global const float* restrict a, global const float* restrict b,"
    "              global float* restrict c, int given_n) {"
    "  const int n = 512, x = get_global_id(0), y = get_global_id(1);"
    "  for (int i = 0; i < n; ++i) c[y * n + x] += a[y * n + i] * b[i * n + x];"
    "}";

/* One thread runs eight work-items, and the loop over them lies inside the kernel's own. */
static const char* const kInStep =
    "kernel void k(global const float* restrict a, global const float* restrict b,"
    "              global float* restrict c, int given_n) {"
    "  const int n = 512, x = get_global_id(0), y = 8 * get_global_id(1);"
    "  float sums[8];"
    "  for (int lane = 0; lane < 8; ++lane) sums[lane] = c[(y + lane) * n + x];"
    "  for (int i = 0; i < n; ++i)"
    "    for (int lane = 0; lane < 8; ++lane) sums[lane] += a[(y + lane) * n + i] * b[i * n + x];"
    "  for (int lane = 0; lane < 8; ++lane) c[(y + lane) * n + x] = sums[lane];"
    "}";

int main(void) {
  const struct Lesson lesson = open_lesson();
  const char* const names[kLaunches] = {"as written", "specialised", "specialised, in step"};
  const struct Launch launches[kLaunches] = {
      {clEnqueueNDRangeKernel, build_kernel(lesson, kAsWritten), {kSide, kSide}, {32, 4}},
      {clEnqueueNDRangeKernel, build_kernel(lesson, kSpecialised), {kSide, kSide}, {32, 4}},
      {clEnqueueNDRangeKernel, build_kernel(lesson, kInStep), {kSide, kSide / kLanes}, {32, 4}}};
  cl_mem a = make_floats(lesson, kElements);
  cl_mem b = make_floats(lesson, kElements);
  cl_mem products[kLaunches];
  float* values[kLaunches];
  for (int i = 0; i < kLaunches; ++i) {
    products[i] = make_floats(lesson, kElements);
    set_buffer(launches[i].kernel, 0, a);
    set_buffer(launches[i].kernel, 1, b);
    set_buffer(launches[i].kernel, 2, products[i]);
    set_int(launches[i].kernel, 3, kSide);
    enqueue(lesson, launches[i]);
    values[i] = read_floats(lesson, products[i], kElements);
    expect(memcmp((const char*)values[i], (const char*)values[0], kElements * sizeof(float)) == 0,
           "each twin to give the same bytes");
  }

  double ms[kLaunches];
  race(lesson, launches, kLaunches, ms);
  printf("A product of two %dx%d matrices, with the same bytes each time:\n\n", kSide, kSide);
  for (int i = 0; i < kLaunches; ++i) {
    printf("%-22s %8.3f ms   %4.1f times the speed\n", names[i], ms[i], ms[0] / ms[i]);
    free(values[i]);
    check(clReleaseMemObject(products[i]));
    release_kernel(launches[i].kernel);
  }
  check(clReleaseMemObject(a));
  check(clReleaseMemObject(b));
  close_lesson(lesson);
  return 0;
}
