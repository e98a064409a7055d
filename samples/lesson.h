/* The OpenCL set-up that every lesson needs. On an error these print it and exit. */
#ifndef NDFIT_SAMPLES_LESSON_H
#define NDFIT_SAMPLES_LESSON_H

/* Without a version, OpenCL's headers warn that clCreateCommandQueue is deprecated. */
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#include <ndfit/ndfit.h>

#ifdef __cplusplus
extern "C" {
#endif

struct Lesson {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
};

/* Opens the first GPU, or else the first device, and prints its name. */
struct Lesson open_lesson(void);
struct Lesson open_device(cl_device_id device);
void close_lesson(struct Lesson lesson);

/* Builds the kernel named "k". Its source may use the macros of guard.cl. */
cl_kernel build_kernel(struct Lesson lesson, const char* source);

/* Releases its program too. That lived until now because ndfit reads its source, and Intel's CPU
 * runtime forgets a released program. */
void release_kernel(cl_kernel kernel);

/* A buffer in which element i holds i % 100. */
cl_mem make_floats(struct Lesson lesson, size_t count);

/* The caller frees the result. */
float* read_floats(struct Lesson lesson, cl_mem buffer, size_t count);

void set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer);
void set_int(cl_kernel kernel, cl_uint index, size_t value);

/* clEnqueueNDRangeKernel or ndfitEnqueueNDRangeKernel. */
typedef cl_int(CL_API_CALL* Enqueue)(cl_command_queue, cl_kernel, cl_uint, const size_t*,
                                     const size_t*, const size_t*, cl_uint, const cl_event*,
                                     cl_event*);

struct Launch {
  Enqueue enqueue;
  cl_kernel kernel;
  size_t global[2]; /* A second extent of 0 makes it 1-D. */
  size_t local[2];  /* Zeros stand for NULL. */
};

void enqueue(struct Lesson lesson, struct Launch launch);

/* Milliseconds from the enqueue until the queue is empty. */
double launch_ms(struct Lesson lesson, struct Launch launch);

/* Times each launch, after one run that pays for any compile. They take turns, so that drift in the
 * machine's speed falls on all alike, and each gets the first quartile of its times. */
void race(struct Lesson lesson, const struct Launch* launches, size_t count, double* ms);

/* A cl_uint from clGetDeviceInfo. */
cl_uint device_number(struct Lesson lesson, cl_device_info key);
int is_cpu(struct Lesson lesson);

double now_ms(void);

/* The time for which this process has kept cores busy, summed over all of them. */
double cpu_time_ms(void);

/* Exits unless the code is CL_SUCCESS, or the condition holds. */
void check(cl_int code);
void expect(int condition, const char* what);

#ifdef __cplusplus
}
#endif

#endif
