#pragma once

#include "layer/layer.hpp"
#include "runtime/layer_link.hpp"
#include "support/fake_driver.hpp"
#include "support/test.hpp"

namespace ndfit::test {

/// The layer over a fake driver. `cl` is what a program calls.
struct FakeLayer {
  static constexpr Range kPrime{1194877};

  explicit FakeLayer(const runtime::Settings& settings = {}, ledger::Ledger* ledger = nullptr)
      : layer(FakeDriver::table(), settings, ledger,
              [this] { return static_cast<double>(driver.now_ns) / 1e6; }) {}

  /// Makes `program` and its kernel as a program would, so that the layer follows them.
  void build() {
    driver.next_program = &program;
    program.driver = &driver;
    program.next_kernel = &kernel;
    cl_program handle =
        cl.clCreateProgramWithSource(driver.context(), 0, nullptr, nullptr, nullptr);
    cl.clBuildProgram(handle, 0, nullptr, nullptr, nullptr, nullptr);
    cl.clCreateKernel(handle, kernel.name.c_str(), nullptr);
  }

  cl_int enqueue(const Range& range, cl_event* event = nullptr) {
    return cl.clEnqueueNDRangeKernel(driver.queue(), kernel.handle(), range.dims, nullptr,
                                     range.size.data(), nullptr, 0, nullptr, event);
  }

  cl_int enqueue_in_groups(const Range& range, const Extent& local) {
    return cl.clEnqueueNDRangeKernel(driver.queue(), kernel.handle(), range.dims, nullptr,
                                     range.size.data(), local.data(), 0, nullptr, nullptr);
  }

  const runtime::LayerLink& link() const { return *runtime::find_layer(cl); }

  FakeDriver driver;
  FakeProgram program;
  FakeKernel kernel{&program};
  layer::Layer layer;
  const runtime::OpenCl cl = layer::table_through(layer);
};

}  // namespace ndfit::test
