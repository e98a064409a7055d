// What ndfit costs a program whose launches it does not change. Under the layer that is measured,
// and otherwise the drop-in. The plain side makes its objects and its calls past the layer.
#include <fmt/format.h>
#include <ndfit/ndfit.h>

#include <numeric>

#include "benchmarks.hpp"

namespace ndfit::bench {
namespace {

constexpr std::size_t kItems = 4096;
constexpr int kLaunchesInAStep = 4;

enum class Habit { given_size, null, new_kernels, reads };

// A program's objects, and the functions that it calls.
class Caller {
 public:
  Caller(const Rig& rig, bool uses_ndfit, const Workload& workload)
      : cl_(uses_ndfit ? host::functions() : driver_of(rig.session.context())),
        enqueue_(uses_ndfit && !has_layer() ? ndfitEnqueueNDRangeKernel
                                            : cl_.clEnqueueNDRangeKernel) {
    cl_context context = rig.session.context();
    const std::string source = source_of(workload, Guard::none);
    const char* text = source.c_str();
    queue_ = runtime::create(cl_.clReleaseCommandQueue, cl_.clCreateCommandQueue, context,
                             rig.session.device(), 0);
    buffer_ = runtime::create(cl_.clReleaseMemObject, cl_.clCreateBuffer, context,
                              CL_MEM_READ_WRITE, kItems * sizeof(float), nullptr);
    program_ = runtime::create(cl_.clReleaseProgram, cl_.clCreateProgramWithSource, context, 1,
                               &text, nullptr);
    runtime::check(cl_.clBuildProgram(program_.get(), 0, nullptr, "", nullptr, nullptr));
  }

  host::Owned<cl_kernel> new_kernel() const {
    auto kernel = runtime::create(cl_.clReleaseKernel, cl_.clCreateKernel, program_.get(), "k");
    cl_mem memory = buffer_.get();
    const cl_int number = 1;
    for (cl_uint i = 0; i < 3; ++i) cl_.clSetKernelArg(kernel.get(), i, sizeof(cl_mem), &memory);
    for (cl_uint i = 3; i < 7; ++i) cl_.clSetKernelArg(kernel.get(), i, sizeof number, &number);
    return kernel;
  }

  void launch(cl_kernel kernel, bool gives_size) const {
    constexpr std::size_t kLocal = 256;
    runtime::check(enqueue_(queue_.get(), kernel, 1, nullptr, &kItems,
                            gives_size ? &kLocal : nullptr, 0, nullptr, nullptr));
  }

  void finish() const { runtime::check(cl_.clFinish(queue_.get())); }

  void step(Habit habit, cl_kernel kernel) const {
    for (int i = 0; i < kLaunchesInAStep; ++i) {
      if (habit == Habit::reads) {
        read();
        continue;
      }
      launch(habit == Habit::new_kernels ? new_kernel().get() : kernel, habit == Habit::given_size);
    }
    if (habit == Habit::given_size) return read();
    if (habit != Habit::reads) finish();
  }

  void read() const {
    float value = 0;
    runtime::check(cl_.clEnqueueReadBuffer(queue_.get(), buffer_.get(), CL_TRUE, 0, sizeof value,
                                           &value, 0, nullptr, nullptr));
  }

 private:
  const runtime::OpenCl& cl_;
  decltype(&clEnqueueNDRangeKernel) enqueue_;
  host::Owned<cl_command_queue> queue_;
  host::Owned<cl_mem> buffer_;
  host::Owned<cl_program> program_;
};

double sum(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

// The figure is a ratio of sums, since a median would hide the few launches that the report times.
void measure_launch_habits(const Rig& rig) {
  constexpr std::size_t kLaunches = 80'000;
  constexpr int kStepsInATurn = 25;
  constexpr std::size_t kTurns = kLaunches / kLaunchesInAStep / kStepsInATurn;
  fmt::print("Time of {} launches with the {}, as a multiple of the plain time\n", kLaunches,
             has_layer() ? "layer" : "drop-in");
  for (const auto& [habit, title] : {std::pair(Habit::given_size, "given sizes, then a read"),
                                     std::pair(Habit::null, "NULL, then a finish"),
                                     std::pair(Habit::new_kernels, "a new kernel object each"),
                                     std::pair(Habit::reads, "only tiny blocking reads")}) {
    const Workload fresh = never_compiled(workload("saxpy"));
    const std::array callers{Caller(rig, false, fresh), Caller(rig, true, fresh),
                             Caller(rig, false, fresh)};
    std::array<host::Owned<cl_kernel>, 3> kernels;
    std::array<std::vector<double>, 3> ms;
    std::vector<tuning::Contender> turns;
    for (std::size_t i = 0; i < callers.size(); ++i) {
      kernels[i] = callers[i].new_kernel();
      callers[i].step(habit, kernels[i].get());
      turns.emplace_back([&, i, timed = habit] {
        return ms[i].emplace_back(tuning::wall_ms([&] {
          for (int s = 0; s < kStepsInATurn; ++s) callers[i].step(timed, kernels[i].get());
        }));
      });
    }
    tuning::interleave(turns, {kTurns, kTurns, 0});
    fmt::print("  {:28}{:6.3f}   plain again {:5.3f}   {:5.2f} us a launch\n", title,
               sum(ms[1]) / sum(ms[0]), sum(ms[2]) / sum(ms[0]), 1e3 * sum(ms[0]) / kLaunches);
  }
}

void measure_first_launch(const Rig& rig) {
  constexpr int kPrograms = 15;
  std::array<std::vector<double>, 2> making_ms;
  std::array<std::vector<double>, 2> launch_ms;
  for (int i = 0; i < 2 * kPrograms; ++i) {
    const int side = i % 2;
    const Caller caller(rig, /*uses_ndfit=*/side == 1, never_compiled(workload("saxpy")));
    host::Owned<cl_kernel> kernel;
    making_ms[side].push_back(tuning::wall_ms([&] { kernel = caller.new_kernel(); }));
    launch_ms[side].push_back(tuning::wall_ms([&] { caller.launch(kernel.get(), false); }));
    caller.finish();
  }
  fmt::print("Median host time that the {} adds\n", has_layer() ? "layer" : "drop-in");
  for (const auto& [title, ms] : {std::pair("to making a program's first kernel", making_ms),
                                  std::pair("to its first launch", launch_ms)}) {
    fmt::print("  {:36}{:6.0f} us, to {:.0f} us\n", title,
               1e3 * (tuning::median(ms[1]) - tuning::median(ms[0])), 1e3 * tuning::median(ms[0]));
  }
}

}  // namespace ndfit::bench
