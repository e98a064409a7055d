#include "support/fake_driver.hpp"

#include <cstring>

namespace ndfit::test {
namespace {

// The last three parameters of a clGet...Info function.
struct Reply {
  std::size_t size;
  void* value;
  std::size_t* size_ret;

  cl_int bytes(const void* data, std::size_t count) const {
    if (value != nullptr && size < count) return CL_INVALID_VALUE;
    if (value != nullptr) std::memcpy(value, data, count);
    if (size_ret != nullptr) *size_ret = count;
    return CL_SUCCESS;
  }
  template <typename Value>
  cl_int with(Value data) const {
    return bytes(&data, sizeof data);  // NOLINT(bugprone-sizeof-expression): handles too
  }
  cl_int text(const std::string& data) const { return bytes(data.c_str(), data.size() + 1); }
};

FakeDriver& driver(void* handle) { return *static_cast<FakeDriver*>(handle); }
FakeKernel& fake(cl_kernel handle) { return *reinterpret_cast<FakeKernel*>(handle); }
FakeProgram& fake(cl_program handle) { return *reinterpret_cast<FakeProgram*>(handle); }
FakeEvent& fake(cl_event handle) { return *reinterpret_cast<FakeEvent*>(handle); }

cl_int device_info(FakeDriver& device, cl_device_info key, const Reply& reply) {
  switch (key) {
    case CL_DEVICE_PLATFORM: return reply.with(&device);
    case CL_DEVICE_TYPE: return reply.with(device.type);
    case CL_DEVICE_VERSION: return reply.text(device.version);
    case CL_DEVICE_NAME:
    case CL_DRIVER_VERSION:
    case CL_DEVICE_EXTENSIONS: return reply.text("fake");
    case CL_DEVICE_MAX_COMPUTE_UNITS: return reply.with(cl_uint{8});
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return reply.with(std::size_t{1024});
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return reply.with(cl_uint{3});
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return reply.with(device.max_items_per_dim);
    case CL_DEVICE_LOCAL_MEM_SIZE: return reply.with(cl_ulong{32768});
    case CL_DEVICE_ADDRESS_BITS: return reply.with(cl_uint{64});
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: return reply.with(cl_uint{8});
    default: return reply.with(cl_uint{0});
  }
}

cl_int enqueue(cl_command_queue queue, cl_kernel /*kernel*/, cl_uint dims,
               const std::size_t* offset, const std::size_t* global, const std::size_t* local,
               cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  FakeDriver& self = driver(queue);
  if (!self.records) return CL_SUCCESS;
  const std::lock_guard lock(self.mutex);
  const unsigned attempt = self.attempts++;
  if ((wait_count == 0) != (wait_list == nullptr)) return CL_INVALID_EVENT_WAIT_LIST;
  FakeLaunch launch{{}, local != nullptr, {wait_list, wait_list + wait_count}, nullptr};
  if (offset != nullptr) std::copy_n(offset, dims, launch.piece.offset.begin());
  if (local != nullptr) std::copy_n(local, dims, launch.piece.local.begin());
  std::copy_n(global, dims, launch.piece.global.begin());
  if (const cl_int code = self.answer ? self.answer(launch, attempt) : CL_SUCCESS) return code;

  const cl_ulong start = self.now_ns + 5;
  self.now_ns = start + self.duration_ns(launch);
  if (event != nullptr) {
    self.events.push_back({start});
    self.events.back().duration = self.now_ns - start;
    self.events.back().status = self.status_of_new_events;
    launch.event = *event = reinterpret_cast<cl_event>(&self.events.back());
  }
  self.launches.push_back(launch);
  return CL_SUCCESS;
}

void add_queries(runtime::OpenCl& cl) {
  cl.clGetPlatformInfo = [](cl_platform_id id, cl_uint, auto... reply) {
    return Reply{reply...}.text(driver(id).platform);
  };
  cl.clGetDeviceInfo = [](cl_device_id id, cl_uint key, auto... reply) {
    return device_info(driver(id), key, {reply...});
  };
  cl.clGetCommandQueueInfo = [](cl_command_queue queue, cl_uint key, auto... out) {
    const Reply reply{out...};
    if (driver(queue).runs_out_of_memory) return CL_OUT_OF_HOST_MEMORY;
    return key == CL_QUEUE_DEVICE ? reply.with(queue) : reply.with(driver(queue).properties);
  };
  cl.clGetKernelInfo = [](cl_kernel kernel, cl_uint key, auto... out) {
    const Reply reply{out...};
    if (key == CL_KERNEL_PROGRAM) return reply.with(fake(kernel).program);
    return key == CL_KERNEL_NUM_ARGS ? reply.with(cl_uint{2}) : reply.text(fake(kernel).name);
  };
  cl.clGetKernelArgInfo = [](cl_kernel kernel, cl_uint, cl_uint, auto... reply) {
    const std::string& name = fake(kernel).last_parameter;
    return name.empty() ? CL_KERNEL_ARG_INFO_NOT_AVAILABLE : Reply{reply...}.text(name);
  };
  cl.clGetKernelWorkGroupInfo = [](cl_kernel kernel, cl_device_id, cl_uint key, auto... out) {
    const Reply reply{out...};
    if (key == CL_KERNEL_COMPILE_WORK_GROUP_SIZE) return reply.with(Extent{});
    return reply.with(key == CL_KERNEL_WORK_GROUP_SIZE ? fake(kernel).max_items : 0);
  };
  cl.clGetProgramInfo = [](cl_program program, cl_uint key, auto... out) {
    const Reply reply{out...};
    if (key == CL_PROGRAM_DEVICES) {
      return fake(program).driver != nullptr ? reply.with(fake(program).driver) : CL_INVALID_VALUE;
    }
    return key == CL_PROGRAM_SOURCE ? reply.text(fake(program).source)
                                    : reply.with(fake(program).references);
  };
  cl.clGetProgramBuildInfo = [](cl_program program, cl_device_id, cl_uint, auto... reply) {
    return fake(program).references == 0 ? CL_INVALID_PROGRAM
                                         : Reply{reply...}.text(fake(program).options);
  };
  cl.clGetEventInfo = [](cl_event event, cl_uint, auto... reply) {
    return Reply{reply...}.with(fake(event).status);
  };
  cl.clGetEventProfilingInfo = [](cl_event event, cl_uint key, auto... reply) {
    return Reply{reply...}.with(fake(event).start +
                                (key == CL_PROFILING_COMMAND_END ? fake(event).duration : 0));
  };
}

// What a program calls through the layer, beside its launches.
void add_host_calls(runtime::OpenCl& cl) {
  cl.clCreateProgramWithSource = [](cl_context context, auto...) {
    return reinterpret_cast<cl_program>(driver(context).next_program);
  };
  cl.clCreateCommandQueue = [](cl_context context, cl_device_id, cl_bitfield properties, cl_int*) {
    driver(context).properties = properties;
    return driver(context).queue();
  };
  cl.clSetCommandQueueProperty = [](cl_command_queue queue, cl_bitfield bits, cl_bool is_on, auto) {
    cl_bitfield& properties = driver(queue).properties;
    properties = is_on == CL_TRUE ? properties | bits : properties & ~bits;
    return CL_SUCCESS;
  };
  cl.clSetEventCallback = [](auto...) { return CL_OUT_OF_RESOURCES; };
  cl.clBuildProgram = [](auto...) { return CL_SUCCESS; };
  cl.clCreateKernel = [](cl_program program, auto...) {
    return fake(program).next_kernel->handle();
  };
  cl.clReleaseKernel = [](cl_kernel) { return CL_SUCCESS; };
  cl.clFinish = [](cl_command_queue queue) {
    if (driver(queue).during_finish) driver(queue).during_finish();
    return CL_SUCCESS;
  };
  cl.clFlush = [](cl_command_queue) { return CL_SUCCESS; };
  cl.clEnqueueTask = [](auto...) { return CL_SUCCESS; };
  cl.clEnqueueMarker = [](cl_command_queue queue, cl_event*) {
    driver(queue).during_marker();
    return CL_SUCCESS;
  };
  cl.clGetExtensionFunctionAddress = [](const char*) -> void* { return nullptr; };
}

template <int Change, typename Handle>
cl_int count_reference(Handle handle) {
  fake(handle).references += Change;
  return CL_SUCCESS;
}

}  // namespace

const runtime::OpenCl& FakeDriver::table() {
  static const runtime::OpenCl table = [] {
    runtime::OpenCl cl{};
    add_queries(cl);
    add_host_calls(cl);
    cl.clEnqueueNDRangeKernel = [](cl_command_queue queue, auto... rest) {
      const cl_int code = enqueue(queue, rest...);
      if (driver(queue).after_enqueue) driver(queue).after_enqueue();
      return code;
    };
    cl.clRetainProgram = count_reference<1>;
    cl.clReleaseProgram = count_reference<-1>;
    cl.clRetainEvent = count_reference<1>;
    cl.clReleaseEvent = count_reference<-1>;
    cl.clSetKernelArg = [](cl_kernel kernel, cl_uint, std::size_t size, const void* value) {
      std::memcpy(&fake(kernel).guard, value, size);
      return CL_SUCCESS;
    };
    return cl;
  }();
  return table;
}

}  // namespace ndfit::test
