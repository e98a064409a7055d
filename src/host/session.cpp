#include "host/session.hpp"

#include <algorithm>

namespace ndfit::host {
namespace {

using runtime::check;
using runtime::create;

// Calls a clGet...IDs function. These report an empty list as an error.
template <typename Id, typename Function, typename... Keys>
std::vector<Id> list(Function function, Keys... keys) {
  cl_uint count = 0;
  if (function(keys..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Id> ids(count);
  check(function(keys..., count, ids.data(), nullptr));
  return ids;
}

cl_int CL_API_CALL release_with_program(cl_kernel kernel) {
  auto* const program =
      runtime::query_or_zero<cl_program>(clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
  clReleaseKernel(kernel);
  return clReleaseProgram(program);
}

}  // namespace

const runtime::OpenCl& functions() {
  static const runtime::OpenCl table = [] {
    runtime::OpenCl cl = runtime::loader();
    cl.clBuildProgram = clBuildProgram;
    cl.clCreateBuffer = clCreateBuffer;
    cl.clCreateCommandQueue = clCreateCommandQueue;
    cl.clCreateImage = clCreateImage;
    cl.clCreateKernel = clCreateKernel;
    cl.clCreateProgramWithBinary = clCreateProgramWithBinary;
    cl.clCreateProgramWithSource = clCreateProgramWithSource;
    cl.clCreateSubBuffer = clCreateSubBuffer;
    cl.clEnqueueCopyBuffer = clEnqueueCopyBuffer;
    cl.clEnqueueCopyImage = clEnqueueCopyImage;
    cl.clEnqueueReadBuffer = clEnqueueReadBuffer;
    cl.clEnqueueReadImage = clEnqueueReadImage;
    cl.clGetContextInfo = clGetContextInfo;
    cl.clGetImageInfo = clGetImageInfo;
    cl.clGetMemObjectInfo = clGetMemObjectInfo;
    cl.clReleaseCommandQueue = clReleaseCommandQueue;
    cl.clReleaseKernel = clReleaseKernel;
    cl.clReleaseMemObject = clReleaseMemObject;
    return cl;
  }();
  return table;
}

std::vector<cl_device_id> installed_devices() {
  std::vector<cl_device_id> devices;
  for (cl_platform_id platform : list<cl_platform_id>(clGetPlatformIDs)) {
    const auto own = list<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL);
    devices.insert(devices.end(), own.begin(), own.end());
  }
  std::stable_partition(devices.begin(), devices.end(), [](cl_device_id id) {
    return runtime::query<cl_device_type>(clGetDeviceInfo, id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
  });
  return devices;
}

cl_device_id default_device() {
  const auto devices = installed_devices();
  if (devices.empty()) throw std::runtime_error("no OpenCL device is installed");
  return devices.front();
}

Session::Session(cl_device_id id, cl_command_queue_properties properties)
    : device_(id),
      context_(create(clReleaseContext, clCreateContext, nullptr, 1, &id, nullptr, nullptr)),
      queue_(another_queue(properties)) {}

Owned<cl_command_queue> Session::another_queue(cl_command_queue_properties properties) const {
  return create(clReleaseCommandQueue, clCreateCommandQueue, context(), device_, properties);
}

Owned<cl_program> Session::build(const std::string& source, const std::string& options) const {
  const char* text = source.c_str();
  auto program = create(clReleaseProgram, clCreateProgramWithSource, context(), 1, &text, nullptr);
  const cl_int code = clBuildProgram(program.get(), 1, &device_, options.c_str(), nullptr, nullptr);
  if (code == CL_BUILD_PROGRAM_FAILURE) throw BuildError(build_log(program.get()));
  check(code);
  return program;
}

std::string Session::build_log(cl_program program) const {
  return runtime::query_text(clGetProgramBuildInfo, program, device_, CL_PROGRAM_BUILD_LOG);
}

Owned<cl_kernel> Session::kernel(const std::string& source, const std::string& name,
                                 const std::string& options) const {
  auto program = build(source, options);
  cl_kernel handle = create_kernel(program.get(), name).give_up();
  program.give_up();
  return {handle, release_with_program};
}

Owned<cl_mem> Session::buffer(std::size_t bytes) const {
  return create(clReleaseMemObject, clCreateBuffer, context(), CL_MEM_READ_WRITE, bytes, nullptr);
}

Owned<cl_kernel> create_kernel(cl_program program, const std::string& name) {
  try {
    return create(clReleaseKernel, clCreateKernel, program, name.c_str());
  } catch (const runtime::ClError& error) {
    if (error.code != CL_INVALID_KERNEL_NAME) throw;
    throw std::runtime_error("the driver built no kernel '" + name +
                             "'; an #if may hide it, or a built-in function have its name");
  }
}

}  // namespace ndfit::host
