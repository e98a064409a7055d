// ndfit's own time and memory. The driver answers every query, but launches are dropped.
#include <fmt/format.h>
#include <malloc.h>

#include "api/library.hpp"
#include "benchmarks.hpp"
#include "layer/layer.hpp"

namespace ndfit::bench {
namespace {

runtime::OpenCl without_launches(runtime::OpenCl cl = runtime::loader()) {
  cl.clEnqueueNDRangeKernel = [](auto...) { return CL_SUCCESS; };
  return cl;
}

// A layer with no loader to call it, and a kernel that it has seen made.
struct OwnLayer {
  OwnLayer(const Rig& rig, const runtime::Settings& settings, ledger::Ledger* ledger)
      : layer(without_launches(driver_of(rig.session.context())), settings, ledger) {
    const std::string source = source_of(workload("saxpy"), Guard::none);
    const char* text = source.c_str();
    program = runtime::create(cl.clReleaseProgram, cl.clCreateProgramWithSource,
                              rig.session.context(), 1, &text, nullptr);
    runtime::check(cl.clBuildProgram(program.get(), 0, nullptr, "", nullptr, nullptr));
  }

  host::Owned<cl_kernel> kernel() const {
    return runtime::create(cl.clReleaseKernel, cl.clCreateKernel, program.get(), "k");
  }

  layer::Layer layer;
  const runtime::OpenCl cl = layer::table_through(layer);
  host::Owned<cl_program> program;
};

void enqueue(runtime::Engine& engine, const Rig& rig, cl_kernel kernel, const Range& range) {
  runtime::check(
      engine.enqueue({rig.session.queue(), kernel, range.dims, nullptr, range.size.data()}));
}

double heap_mib() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
}

constexpr cl_uint kBuffers = 3;
constexpr cl_uint kArguments = 7;

// It assumes all that it can, but that the first integer is constant.
void store_a_twin(const Rig& rig, const runtime::Settings& settings, const Range& range) {
  OwnLayer own(rig, settings, /*ledger=*/nullptr);
  const auto kernel = own.kernel();
  const auto record = own.layer.kernels.find(rig.session.queue(), kernel.get()).record;
  planner::TunedShape result{range};
  result.twin = {{64, 1, 1}, TwinForm::guarded, record->facts.safety.may_assume};
  result.twin->assumptions.constant &= ~(std::uint64_t{1} << kBuffers);
  result.constants.resize(kArguments);
  store::Results(settings.store_folder).save({record->store_key, result});
}

// The twin's arguments are really set, so the driver's time for that counts as ndfit's.
void measure_twins_host_time(const Rig& rig) {
  runtime::Settings settings = runtime::Settings::from_environment();
  settings.store_folder /= "host-time";
  const Range range = sizes_for(1, false).front();
  store_a_twin(rig, settings, range);
  OwnLayer own(rig, settings, /*ledger=*/nullptr);
  layer::Layer& layer = own.layer;
  const runtime::OpenCl& cl = own.cl;
  const auto kernel = own.kernel();

  cl_int number = 0;
  const auto set_number = [&](const runtime::OpenCl& table, cl_uint index) {
    runtime::check(table.clSetKernelArg(kernel.get(), index, sizeof number, &++number));
  };
  std::vector<host::Owned<cl_mem>> buffers;
  for (cl_uint i = 0; i < kArguments; ++i) {
    if (i >= kBuffers) {
      runtime::check(cl.clSetKernelArg(kernel.get(), i, sizeof number, &number));
      continue;
    }
    buffers.push_back(runtime::create(cl.clReleaseMemObject, cl.clCreateBuffer,
                                      rig.session.context(), CL_MEM_READ_WRITE, 64, nullptr));
    cl_mem buffer = buffers.back().get();
    runtime::check(
        cl.clSetKernelArg(kernel.get(), i, sizeof(cl_mem), static_cast<const void*>(&buffer)));
  }
  const auto launch = [&] { enqueue(layer.engine, rig, kernel.get(), range); };

  constexpr int kCalls = 2000;
  const auto batch_of = [](auto call) -> tuning::Contender {
    return [call] {
      return tuning::wall_ms([&] {
        for (int i = 0; i < kCalls; ++i) call();
      });
    };
  };
  const auto ms = tuning::interleave(
      {batch_of([&] { set_number(layer.next, kBuffers); }),
       batch_of([&] { set_number(cl, kBuffers); }), batch_of(launch), batch_of([&] {
         set_number(cl, kBuffers);
         launch();
       })},
      {9, 999, 300});
  const auto report = [](const char* what, double batch_ms) {
    fmt::print("  {:28}{:7.0f} ns\n", what, batch_ms * 1e6 / kCalls);
  };
  report("on a specialised twin", ms[2].quiet_ms);
  report("the same, one new argument", ms[3].quiet_ms - ms[1].quiet_ms);
  fmt::print("Host time added to clSetKernelArg\n");
  report("by the layer", ms[1].quiet_ms - ms[0].quiet_ms);
}

}  // namespace

void measure_host_time(const Rig& rig) {
  const runtime::OpenCl cl = without_launches();
  api::Library library{cl, {}};
  const auto report = [&](const char* what, const char* name, Guard guard, std::size_t step) {
    constexpr int kLaunches = 2000;
    const auto kernel = rig.build(workload(name), guard);
    Range range = sizes_for(workload(name).dims, false).front();
    const auto batch = [&] {
      for (int i = 0; i < kLaunches; ++i, range.size[0] += step)
        enqueue(library.engine, rig, kernel.get(), range);
    };
    const auto ms = tuning::interleave({[&] { return tuning::wall_ms(batch); }}, {9, 99, 100});
    fmt::print("  {:28}{:7.0f} ns\n", what, ms[0].quiet_ms * 1e6 / kLaunches);
  };
  fmt::print("Host time added to a launch of a known kernel\n");
  report("at a known size", "saxpy", Guard::none, 0);
  report("at a known size, guarded", "saxpy", Guard::ndfit, 0);
  report("at a new size in 1-D", "saxpy", Guard::none, 1);
  report("at a new size in 2-D", "stencil", Guard::none, 1);
  report("at a new size in 3-D", "stencil-3d", Guard::none, 1);
  measure_twins_host_time(rig);
}

void measure_memory(const Rig& rig) {
  const auto ledger = std::make_unique<ledger::Ledger>();
  OwnLayer own(rig, {}, ledger.get());
  api::Library library{own.layer.next, {}};
  std::size_t size = 1000;
  const auto report = [&](const char* what, runtime::Engine& engine, int sizes_per_kernel) {
    const double before = heap_mib();
    for (int i = 0; i < 10000; ++i) {
      const auto kernel = own.kernel();
      for (int j = 0; j < sizes_per_kernel; ++j) enqueue(engine, rig, kernel.get(), ++size);
    }
    fmt::print("  {:46}{:6.3f} MiB\n", what, heap_mib() - before);
  };
  fmt::print("Growth of the heap over 10,000 released kernels\n");
  report("the library, at a million sizes", library.engine, 100);
  report("the layer with a report, at ten million sizes", own.layer.engine, 1000);
}

}  // namespace ndfit::bench
