/* Two kernels over one image, each in several shapes of 256 work-items. */
#include <stdio.h>
#include <stdlib.h>

#include "lesson.h"

enum { kSide = 2048, kPixels = kSide * kSide, kShapes = 5, kSquare = 2 };

/* It reads its input along rows, like its output. The input has a border of one pixel. */
static const char* const kStencil =
    "kernel void k(global const float* in, global float* out, int w) {"
    "  const int x = get_global_id(0), y = get_global_id(1), p = w + 2, i = (y + 1) * p + x + 1;"
    "  out[y * w + x] = in[i - 1] + in[i + 1] + in[i - p] + in[i + p];"
    "}";

/* It reads along rows and writes along columns. */
static const char* const kTranspose =
    "kernel void k(global const float* in, global float* out, int w) {"
    "  const int x = get_global_id(0), y = get_global_id(1);"
    "  out[x * w + y] = in[y * w + x];"
    "}";

static size_t stencil_at(size_t x, size_t y) {
  const size_t pitch = kSide + 2;
  const size_t i = (y + 1) * pitch + x + 1;
  return (i - 1) % 100 + (i + 1) % 100 + (i - pitch) % 100 + (i + pitch) % 100;
}

static size_t transposed_at(size_t x, size_t y) { return (x * kSide + y) % 100; }

/* Returns the time of 16x16 over that of the fastest fixed shape. */
static double compare(struct Lesson lesson, const char* title, const char* source,
                      size_t (*expected)(size_t, size_t)) {
  cl_kernel kernel = build_kernel(lesson, source);
  cl_mem in = make_floats(lesson, (size_t)(kSide + 2) * (kSide + 2));
  cl_mem out = make_floats(lesson, kPixels);
  set_buffer(kernel, 0, in);
  set_buffer(kernel, 1, out);
  set_int(kernel, 2, kSide);

  struct Launch launches[kShapes + 1];
  for (size_t i = 0, width = 256; i < kShapes; ++i, width /= 4) {
    launches[i] =
        (struct Launch){clEnqueueNDRangeKernel, kernel, {kSide, kSide}, {width, 256 / width}};
  }
  launches[kShapes] = (struct Launch){ndfitEnqueueNDRangeKernel, kernel, {kSide, kSide}, {0}};

  enqueue(lesson, launches[kShapes]);
  float* values = read_floats(lesson, out, kPixels);
  for (size_t i = 0; i < kPixels; ++i) {
    expect(values[i] == (float)expected(i % kSide, i / kSide), "the right pixel");
  }
  free(values);

  double ms[kShapes + 1];
  race(lesson, launches, kShapes + 1, ms);
  size_t best = 0;
  printf("%-10s", title);
  for (size_t i = 0; i <= kShapes; ++i) {
    printf("%9.3f", ms[i]);
    if (i < kShapes && ms[i] < ms[best]) best = i;
  }
  printf("   %zux%zu\n", launches[best].local[0], launches[best].local[1]);

  check(clReleaseMemObject(in));
  check(clReleaseMemObject(out));
  release_kernel(kernel);
  return ms[kSquare] / ms[best];
}

int main(void) {
  const struct Lesson lesson = open_lesson();
  printf("measured ms   256x1     64x4    16x16     4x64    1x256    ndfit   best fixed shape\n");
  const double stencil = compare(lesson, "stencil", kStencil, stencil_at);
  const double transpose = compare(lesson, "transpose", kTranspose, transposed_at);

  printf(
      "\n16x16 takes %.2f times as long as the best shape for the stencil, and %.2f for the "
      "transpose.\n",
      stencil, transpose);
  puts(stencil > 1.1 || transpose > 1.1 ? "On this device it is no universal answer."
                                        : "On this device it happens to suit both.");
  close_lesson(lesson);
  return 0;
}
