// The OpenCL host code that the textbook programs share.
#pragma once

#include <CL/cl.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

inline void check(cl_int status, const std::string& what) {
  if (status != CL_SUCCESS) throw std::runtime_error(what + ": error " + std::to_string(status));
}

inline bool is_large(int argc, char** argv) {
  if (argc == 1) return false;
  if (argc == 2 && std::strcmp(argv[1], "large") == 0) return true;
  throw std::runtime_error(std::string("usage: ") + argv[0] + " [large]");
}

inline size_t round_up(size_t n, size_t step) { return (n + step - 1) / step * step; }

// Numbers between 0 and 1 from a linear congruential generator.
inline std::vector<float> random_floats(int count, uint32_t seed) {
  std::vector<float> values(count);
  for (float& value : values) {
    seed = seed * 1664525U + 1013904223U;
    value = (static_cast<float>(seed >> 9) + 0.5F) / (1 << 23);
  }
  return values;
}

// The first device of the first platform. What is made on it lasts until the program ends.
class Device {
 public:
  explicit Device(const char* source, const std::string& options = "") {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), "clGetDeviceIDs");
    context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status_);
    check(status_, "clCreateContext");
    queue_ = clCreateCommandQueue(context_, device, CL_QUEUE_PROFILING_ENABLE, &status_);
    check(status_, "clCreateCommandQueue");
    program_ = clCreateProgramWithSource(context_, 1, &source, nullptr, &status_);
    check(status_, "clCreateProgramWithSource");
    check(clBuildProgram(program_, 1, &device, options.c_str(), nullptr, nullptr),
          "clBuildProgram");
  }

  cl_kernel kernel(const char* name) {
    cl_kernel result = clCreateKernel(program_, name, &status_);
    check(status_, "clCreateKernel");
    return result;
  }

  template <typename T>
  cl_mem buffer(std::vector<T> values) {
    cl_mem result = clCreateBuffer(context_, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                   values.size() * sizeof(T), values.data(), &status_);
    check(status_, "clCreateBuffer");
    return result;
  }

  // An empty local size is passed as NULL, which leaves the choice to the driver.
  void launch(cl_kernel kernel, const std::vector<size_t>& global,
              const std::vector<size_t>& local = {}) {
    cl_event event = nullptr;
    check(clEnqueueNDRangeKernel(queue_, kernel, global.size(), nullptr, global.data(),
                                 local.empty() ? nullptr : local.data(), 0, nullptr, &event),
          "clEnqueueNDRangeKernel");
    events_.push_back(event);
  }

  template <typename T>
  std::vector<T> read(cl_mem buffer, int count) {
    std::vector<T> values(count);
    check(clEnqueueReadBuffer(queue_, buffer, CL_TRUE, 0, count * sizeof(T), values.data(), 0,
                              nullptr, nullptr),
          "clEnqueueReadBuffer");
    return values;
  }

  template <typename T>
  void write(cl_mem buffer, const std::vector<T>& values) {
    check(clEnqueueWriteBuffer(queue_, buffer, CL_TRUE, 0, values.size() * sizeof(T), values.data(),
                               0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
  }

  // Prints the hash of the results to stdout and the time of all launches to stderr.
  template <typename... T>
  void report(const std::vector<T>&... results) {
    check(clFinish(queue_), "clFinish");
    cl_ulong nanoseconds = 0;
    for (cl_event event : events_) {
      nanoseconds +=
          time_of(event, CL_PROFILING_COMMAND_END) - time_of(event, CL_PROFILING_COMMAND_START);
    }
    uint64_t hash = 0xcbf29ce484222325;
    (add_to_hash(hash, results.data(), results.size() * sizeof(T)), ...);
    std::printf("%016" PRIx64 "\n", hash);
    std::fprintf(stderr, "kernel_ms %.3f\n", static_cast<double>(nanoseconds) / 1e6);
  }

 private:
  static cl_ulong time_of(cl_event event, cl_profiling_info moment) {
    cl_ulong time = 0;
    check(clGetEventProfilingInfo(event, moment, sizeof time, &time, nullptr), "event profiling");
    return time;
  }

  // FNV-1a, eight bytes at a time. The shift lets high bits affect low ones.
  static void add_to_hash(uint64_t& hash, const void* data, size_t size) {
    for (size_t at = 0; at < size; at += 8) {
      uint64_t word = 0;
      std::memcpy(&word, static_cast<const char*>(data) + at, std::min<size_t>(8, size - at));
      hash = (hash ^ word) * 0x100000001b3;
      hash ^= hash >> 32;
    }
  }

  cl_int status_ = CL_SUCCESS;
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  cl_program program_ = nullptr;
  std::vector<cl_event> events_;
};

template <typename... T>
void set_args(cl_kernel kernel, const T&... args) {
  cl_uint index = 0;
  (check(clSetKernelArg(kernel, index++, sizeof(T), &args), "clSetKernelArg"), ...);
}
