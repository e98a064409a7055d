// An OpenCL program that knows nothing of ndfit:
//
//   plain_app KERNEL SIZE LAUNCHES [LOCAL]
//
// It checks its results, and prints its device and the median time of a launch. KERNEL is one of
// those below. With `crash` it dies after its launches, and with `restless` each size is new.
// PLAIN_APP_OPTIONS gives build options. `linked` is linked from the binary of a compiled part, and
// `cached` keeps its binary in a file for the next run.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>

#include "host/session.hpp"
#include "tuning/timing.hpp"

namespace {

constexpr const char* kSource = R"(
kernel void splittable(global uint* out) { ++out[get_global_id(0)]; }
kernel void crash(global uint* out) { ++out[get_global_id(0)]; }
kernel void restless(global uint* out) { out[0] = 1; }
kernel void sized(global uint* out) { out[get_global_id(0)] += get_global_size(0) > 0; }
kernel void grouped(global uint* out) { out[get_global_id(0)] += get_local_size(0) > 0; }
#ifdef WITH_HEADER
#include "header.h"
#endif
kernel void linked(global uint* out) { ++out[get_global_id(0)]; }
kernel void cached(global uint* out) { ++out[get_global_id(0)]; }
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void required(global uint* out) { ++out[get_global_id(0)]; }
typedef float REAL;
kernel void typed(global uint* out, REAL a, global const REAL* x) { out[get_global_id(0)] += a > 0; }
typedef struct { int low, high; } pair;
kernel void mixed(global uint* out, float a, int4 v, pair p, local float* scratch) {
  out[get_global_id(0)] += a == 0.1f && v.y == -2 && p.high == 6;
}
)";

constexpr const char* kCacheFile = "plain_app.bin";

using ndfit::host::Owned;
using ndfit::host::Session;
using ndfit::runtime::check;

using Binary = std::vector<unsigned char>;

Binary binary_of(cl_program program) {
  Binary binary(
      ndfit::runtime::query<std::size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES));
  unsigned char* bytes = binary.data();
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr));
  return binary;
}

Owned<cl_program> load(const Session& session, const Binary& binary) {
  cl_device_id device = session.device();
  const std::size_t size = binary.size();
  const unsigned char* bytes = binary.data();
  return {clCreateProgramWithBinary(session.context(), 1, &device, &size, &bytes, nullptr, nullptr),
          clReleaseProgram};
}

Owned<cl_program> build_in_two_steps(const Session& session) {
  const char* text = kSource;
  const Owned compiled(clCreateProgramWithSource(session.context(), 1, &text, nullptr, nullptr),
                       clReleaseProgram);
  check(clCompileProgram(compiled.get(), 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
  const auto part = load(session, binary_of(compiled.get()));
  cl_program handle = part.get();
  return {clLinkProgram(session.context(), 0, nullptr, "", 1, &handle, nullptr, nullptr, nullptr),
          clReleaseProgram};
}

// As programs commonly do, it builds the source if the driver will not take the binary.
Owned<cl_program> build_with_cache(const Session& session) {
  std::ifstream file(kCacheFile, std::ios::binary);
  Binary binary(std::istreambuf_iterator<char>(file), {});
  if (binary.empty()) {
    auto program = session.build(kSource);
    binary = binary_of(program.get());
    std::ofstream(kCacheFile, std::ios::binary) << std::string(binary.begin(), binary.end());
    return program;
  }
  auto program = load(session, binary);
  if (program.get() == nullptr) return session.build(kSource);
  check(clBuildProgram(program.get(), 0, nullptr, "", nullptr, nullptr));
  return program;
}

Owned<cl_program> build_for(const Session& session, const std::string& name) {
  if (name == "linked") return build_in_two_steps(session);
  if (name == "cached") return build_with_cache(session);
  const char* options = std::getenv("PLAIN_APP_OPTIONS");
  return session.build(kSource, options != nullptr ? options : "");
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace ndfit;
  const std::vector<std::string> words(argv, argv + argc);
  const std::string& name = words.at(1);
  std::size_t size = std::stoul(words.at(2));
  const cl_uint launches = std::stoul(words.at(3));
  const std::size_t local = argc > 4 ? std::stoul(words[4]) : 0;

  const host::Session session;
  const auto program = build_for(session, name);
  const auto kernel = host::create_kernel(program.get(), name);
  const auto out = session.buffer(std::vector<cl_uint>(size));
  host::set_arguments(kernel.get(), out.get());
  if (name == "typed") host::set_arguments(kernel.get(), out.get(), 0.1F, out.get());
  if (name == "mixed") {
    host::set_arguments(kernel.get(), out.get(), 0.1F, cl_int4{{1, -2, 3, 4}}, cl_int2{{5, 6}});
    check(clSetKernelArg(kernel.get(), 4, 16 * sizeof(float), nullptr));
  }
  std::vector<double> ms(launches);
  for (double& each : ms) {
    each = tuning::wall_ms([&] {
      runtime::check(clEnqueueNDRangeKernel(session.queue(), kernel.get(), 1, nullptr, &size,
                                            local != 0 ? &local : nullptr, 0, nullptr, nullptr));
      session.finish();
    });
    if (name == "restless") ++size;
  }
  if (name == "crash") std::abort();
  std::printf("%s: %.4f ms\n",
              runtime::query_text(clGetDeviceInfo, session.device(), CL_DEVICE_NAME).c_str(),
              tuning::median(ms));
  return name == "restless" || session.read<cl_uint>(out.get()) == std::vector(size, launches) ? 0
                                                                                               : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
