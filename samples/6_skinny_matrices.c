/* A product of 10000x65 by 65x65: little work, and a width that fits no tile. */
#include <stdio.h>
#include <stdlib.h>

#include "lesson.h"

enum { kRows = 10000, kWidth = 65, kTiles = 3 };

static const char* const kSource =
    "kernel void k(global const float* a, global const float* b, global float* c, int w, int h) {"
    "  const int x = get_global_id(0), y = get_global_id(1);"
    "  if (x >= w || y >= h) return;"
    "  float sum = 0;"
    "  for (int i = 0; i < w; ++i) sum += a[y * w + i] * b[i * w + x];"
    "  c[y * w + x] = sum;"
    "}";

static size_t round_up(size_t n, size_t multiple) {
  return (n + multiple - 1) / multiple * multiple;
}

/* The sums are whole numbers below 2^24, so floats hold them exactly. */
static void check_product(struct Lesson lesson, cl_mem c) {
  float* values = read_floats(lesson, c, (size_t)kRows * kWidth);
  for (int y = 0; y < kRows; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      int sum = 0;
      for (int i = 0; i < kWidth; ++i) sum += (y * kWidth + i) % 100 * ((i * kWidth + x) % 100);
      expect(values[y * kWidth + x] == (float)sum, "the exact product");
    }
  }
  free(values);
}

int main(void) {
  const struct Lesson lesson = open_lesson();
  cl_kernel kernel = build_kernel(lesson, kSource);
  cl_mem matrices[] = {make_floats(lesson, (size_t)kRows * kWidth),
                       make_floats(lesson, (size_t)kWidth * kWidth),
                       make_floats(lesson, (size_t)kRows * kWidth)};
  for (cl_uint i = 0; i < 3; ++i) set_buffer(kernel, i, matrices[i]);
  set_int(kernel, 3, kWidth);
  set_int(kernel, 4, kRows);

  struct Launch launches[kTiles + 1];
  for (size_t i = 0, width = 16; i < kTiles; ++i, width *= 2) {
    const size_t height = 256 / width;
    launches[i] = (struct Launch){clEnqueueNDRangeKernel,
                                  kernel,
                                  {round_up(kWidth, width), round_up(kRows, height)},
                                  {width, height}};
  }
  launches[kTiles] = (struct Launch){ndfitEnqueueNDRangeKernel, kernel, {kWidth, kRows}, {0}};
  enqueue(lesson, launches[kTiles]);
  check_product(lesson, matrices[2]);

  /* Each element of the result takes 65 multiplications and 65 additions. */
  const double operations = 2.0 * kRows * kWidth * kWidth;
  double ms[kTiles + 1];
  race(lesson, launches, kTiles + 1, ms);
  printf("%-7s %12s %16s %12s %9s\n", "tile", "width run", "items that work", "measured ms",
         "GFLOPS");
  for (size_t i = 0; i <= kTiles; ++i) {
    const struct Launch launch = launches[i];
    if (i < kTiles) printf("%2zux%-4zu", launch.local[0], launch.local[1]);
    if (i == kTiles) printf("%-7s", "ndfit");
    printf(" %12zu %15.0f%% %12.3f %9.1f\n", launch.global[0],
           100.0 * kRows * kWidth / (double)(launch.global[0] * launch.global[1]), ms[i],
           operations / ms[i] / 1e6);
  }

  double bare_ms = 0;
  race(lesson, &(struct Launch){clEnqueueNDRangeKernel, kernel, {1, 1}, {0}}, 1, &bare_ms);
  printf(
      "\nThe whole product is %.1f million operations. A launch of one item takes %.3f ms, which "
      "alone\nwould hold it to %.0f GFLOPS. A tile 64 wide takes %.2f times as long as ndfit's "
      "shape.\n",
      operations / 1e6, bare_ms, operations / bare_ms / 1e6, ms[kTiles - 1] / ms[kTiles]);

  for (int i = 0; i < 3; ++i) check(clReleaseMemObject(matrices[i]));
  release_kernel(kernel);
  close_lesson(lesson);
  return 0;
}
