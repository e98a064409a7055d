// An OpenCL context of one's own, for the command and the tests. The library does not use it.
#pragma once

#include <stdexcept>
#include <vector>

#include "runtime/opencl.hpp"

namespace ndfit::host {

using runtime::Owned;

/// The library's table of functions, and those that rehearsals and twins need as well.
const runtime::OpenCl& functions();

/// GPUs come first. Empty if no driver is installed.
std::vector<cl_device_id> installed_devices();

/// Throws if there is none.
cl_device_id default_device();

/// what() is the compiler's log.
struct BuildError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Session {
 public:
  explicit Session(cl_device_id id = default_device(), cl_command_queue_properties properties = 0);

  cl_device_id device() const { return device_; }
  cl_context context() const { return context_.get(); }
  cl_command_queue queue() const { return queue_.get(); }

  Owned<cl_command_queue> another_queue(cl_command_queue_properties properties) const;

  Owned<cl_program> build(const std::string& source, const std::string& options = "") const;
  std::string build_log(cl_program program) const;

  /// The result holds the program too, since a driver may forget a released one.
  Owned<cl_kernel> kernel(const std::string& source, const std::string& name,
                          const std::string& options = "") const;

  Owned<cl_mem> buffer(std::size_t bytes) const;

  template <typename Element>
  Owned<cl_mem> buffer(const std::vector<Element>& values) const {
    Owned<cl_mem> memory = buffer(values.size() * sizeof(Element));
    write(memory.get(), values);
    return memory;
  }

  template <typename Element>
  void write(cl_mem memory, const std::vector<Element>& values,
             std::size_t offset_bytes = 0) const {
    runtime::check(clEnqueueWriteBuffer(queue(), memory, CL_TRUE, offset_bytes,
                                        values.size() * sizeof(Element), values.data(), 0, nullptr,
                                        nullptr));
  }

  template <typename Element>
  void read(cl_mem memory, std::vector<Element>& values, std::size_t offset_bytes = 0) const {
    runtime::check(clEnqueueReadBuffer(queue(), memory, CL_TRUE, offset_bytes,
                                       values.size() * sizeof(Element), values.data(), 0, nullptr,
                                       nullptr));
  }

  template <typename Element>
  std::vector<Element> read(cl_mem memory) const {
    std::vector<Element> values(
        runtime::query<std::size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE) / sizeof(Element));
    read(memory, values);
    return values;
  }

  void finish() const { runtime::check(clFinish(queue())); }

 private:
  cl_device_id device_;
  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_;
};

Owned<cl_kernel> create_kernel(cl_program program, const std::string& name);

/// Sets a kernel's first arguments.
template <typename... Values>
void set_arguments(cl_kernel kernel, const Values&... values) {
  cl_uint index = 0;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a cl_mem is passed by value
  (runtime::check(clSetKernelArg(kernel, index++, sizeof values, &values)), ...);
}

}  // namespace ndfit::host
