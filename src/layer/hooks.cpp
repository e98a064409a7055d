// The OpenCL functions that the layer stands in for. Each makes the real call exactly once,
// whatever becomes of the bookkeeping around it.
#include "layer/layer.hpp"

namespace ndfit::layer {
namespace {

using runtime::HandleLocks;
using runtime::OpenCl;
using runtime::quietly;
using runtime::Resource;

Layer* layer = nullptr;

void collect_times() {
  if (layer->recorder) layer->recorder->timer.collect();
}

// Zero if there is no report.
double now_ms() { return layer->timeline ? layer->timeline->now_ms() : 0; }

// The events that the layer holds keep their queue and its context alive.
void let_events_go() {
  quietly([] { layer->launcher.events().release_when_finished(); });
  if (layer->recorder) quietly([] { layer->recorder->timer.collect_when_ended(); });
}

// A sub-buffer or an image may be a view of another object.
void add_resource(cl_mem memory, Resource::Kind kind, double call_ms) {
  auto* const parent =
      runtime::query<cl_mem>(layer->next.clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  if (layer->transfers && parent == nullptr && kind == Resource::Kind::memory) {
    quietly([&] { layer->transfers->note_creation(memory, call_ms); });
  }
  const auto whole = parent != nullptr ? layer->objects.find<Resource>(parent) : nullptr;
  std::optional<Resource::Place> place;
  if (kind == Resource::Kind::memory && (parent == nullptr || (whole && whole->place))) {
    quietly([&] {
      place = Resource::Place::of(layer->next, memory, whole ? &*whole->place : nullptr);
    });
  }
  layer->objects.add(memory, std::make_shared<Resource>(kind, place), parent);
}

void add_resource(cl_sampler sampler, Resource::Kind kind, double /*call_ms*/) {
  layer->objects.add(sampler, std::make_shared<Resource>(kind));
}

template <typename Create>
auto noting_resource(Resource::Kind kind, Create create) {
  const double call_ms = now_ms();
  auto* const handle = create();
  const auto add = [&] { add_resource(handle, kind, call_ms); };
  if (handle != nullptr) runtime::or_else(add, [] { layer->kernels.note_unseen_memory(); });
  return handle;
}

// Wraps the function in a slot of the table, whatever its parameters.
template <auto kSlot>
struct Hook;

template <typename Result, typename Handle, typename... Rest,
          Result (CL_API_CALL* OpenCl::*kSlot)(Handle, Rest...)>
struct Hook<kSlot> {
  static Result call(Handle handle, Rest... rest) { return (layer->next.*kSlot)(handle, rest...); }

  static Result call_within(HandleLocks& locks, const void* key, Handle handle, Rest... rest) {
    const Result result = [&] {
      const HandleLocks::Lock lock(locks, key, HandleLocks::Mode::shared);
      return call(handle, rest...);
    }();
    collect_times();  // It may have been the wait that ends the program.
    return result;
  }

  // Keeps a command from landing between the pieces of another thread's launch.
  static Result CL_API_CALL locking(Handle queue, Rest... rest) {
    return call_within(layer->launcher.locks(), queue, queue, rest...);
  }

  static Result waiting(cl_command_queue queue, Handle handle, Rest... rest) {
    const double call_ms = now_ms();
    const Result result = call_within(layer->queues.waits, queue, handle, rest...);
    layer->timeline->add_wait(call_ms);
    return result;
  }

  static Result CL_API_CALL retain(Handle handle) {
    const cl_int code = call(handle);
    if (code == CL_SUCCESS) layer->objects.retain(handle);
    return code;
  }

  static Result CL_API_CALL release(Handle handle) {
    layer->objects.release(handle);
    return call(handle);
  }

  template <Resource::Kind kKind>
  static Result CL_API_CALL create_resource(Handle origin, Rest... rest) {
    return noting_resource(kKind, [&] { return call(origin, rest...); });
  }

  // Such properties import memory from another interface.
  template <typename... Others>
  static Result CL_API_CALL create_with_properties(cl_context context,
                                                   const cl_mem_properties* properties,
                                                   Others... others) {
    const bool has_any = properties != nullptr && properties[0] != 0;
    return noting_resource(has_any ? Resource::Kind::shared_memory : Resource::Kind::memory,
                           [&] { return call(context, properties, others...); });
  }
};

template <auto... kSlots>
void lock_queue_in(OpenCl& table) {
  ((table.*kSlots = Hook<kSlots>::locking), ...);
}

template <Resource::Kind kKind, auto... kSlots>
void follow_resources(OpenCl& table) {
  ((table.*kSlots = Hook<kSlots>::template create_resource<kKind>), ...);
}

template <auto kRetain, auto kRelease>
void count_references(OpenCl& table) {
  table.*kRetain = Hook<kRetain>::retain;
  table.*kRelease = Hook<kRelease>::release;
}

cl_kernel CL_API_CALL create_kernel(cl_program program, const char* name, cl_int* code) {
  cl_kernel kernel = layer->next.clCreateKernel(program, name, code);
  if (kernel != nullptr) quietly([&] { layer->kernels.add(kernel, program, name); });
  return kernel;
}

cl_kernel CL_API_CALL clone_kernel(cl_kernel original, cl_int* code) {
  cl_kernel kernel = layer->next.clCloneKernel(original, code);
  if (kernel != nullptr) quietly([&] { layer->kernels.add_clone(kernel, original); });
  return kernel;
}

cl_int CL_API_CALL create_kernels(cl_program program, cl_uint room, cl_kernel* kernels,
                                  cl_uint* count_ret) {
  cl_uint own_count = 0;
  cl_uint* count = count_ret != nullptr ? count_ret : &own_count;
  const cl_int code = layer->next.clCreateKernelsInProgram(program, room, kernels, count);
  for (cl_uint i = 0; code == CL_SUCCESS && kernels != nullptr && i < std::min(*count, room); ++i) {
    quietly([&] {
      layer->kernels.add(
          kernels[i], program,
          runtime::query_text(layer->next.clGetKernelInfo, kernels[i], CL_KERNEL_FUNCTION_NAME));
    });
  }
  return code;
}

cl_int CL_API_CALL set_argument(cl_kernel kernel, cl_uint index, std::size_t size,
                                const void* value) {
  const cl_int code = layer->next.clSetKernelArg(kernel, index, size, value);
  if (!layer->kernels.records_arguments()) return code;
  layer->kernels.note_argument(kernel, index, code, size, value, runtime::Argument::Kind::value);
  return code;
}

cl_int CL_API_CALL set_svm_argument(cl_kernel kernel, cl_uint index, const void* pointer) {
  const cl_int code = layer->next.clSetKernelArgSVMPointer(kernel, index, pointer);
  layer->kernels.note_argument(kernel, index, code, sizeof pointer, &pointer,
                               runtime::Argument::Kind::svm_pointer);
  return code;
}

cl_int CL_API_CALL set_exec_info(cl_kernel kernel, cl_kernel_exec_info key, std::size_t size,
                                 const void* value) {
  const cl_int code = layer->next.clSetKernelExecInfo(kernel, key, size, value);
  if (code == CL_SUCCESS) layer->kernels.note_exec_info(kernel);
  return code;
}

cl_int CL_API_CALL enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                           const std::size_t* offset, const std::size_t* global,
                           const std::size_t* local, cl_uint wait_count, const cl_event* wait_list,
                           cl_event* event) {
  const runtime::Call call{queue, kernel,     dims,      offset, global,
                           local, wait_count, wait_list, event};
  if (layer->stands_aside()) return call.make(layer->next);
  return layer->engine.enqueue(call, runtime::Engine::Entrance::opencl);
}

cl_int CL_API_CALL enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                                const cl_event* wait_list, cl_event* event) {
  return layer->engine.enqueue_task({queue, kernel, /*dims=*/1, /*offset=*/nullptr,
                                     /*global=*/nullptr, /*local=*/nullptr, wait_count, wait_list,
                                     event});
}

cl_int CL_API_CALL profiling_info(cl_event event, cl_profiling_info key, std::size_t size,
                                  void* value, std::size_t* size_ret) {
  collect_times();
  if (layer->queues.hides_times_of(event)) return CL_PROFILING_INFO_NOT_AVAILABLE;
  return layer->launcher.events().profiling_info(event, key, size, value, size_ret);
}

cl_int CL_API_CALL wait_for_events(cl_uint count, const cl_event* events) {
  const bool is_one = count == 1 && events != nullptr && events[0] != nullptr;
  cl_command_queue queue = is_one ? runtime::queue_of(layer->next, events[0]) : nullptr;
  return Hook<&OpenCl::clWaitForEvents>::waiting(queue, count, events);
}

using T = OpenCl;

void hook_kernels(OpenCl& table) {
  table.clCreateKernel = create_kernel;
  table.clCloneKernel = clone_kernel;
  table.clCreateKernelsInProgram = create_kernels;
  table.clSetKernelArg = set_argument;
  table.clSetKernelArgSVMPointer = set_svm_argument;
  table.clSetKernelExecInfo = set_exec_info;
  table.clCreateSubDevices = [](auto... arguments) {
    layer->kernels.note_sub_devices();
    return layer->next.clCreateSubDevices(arguments...);
  };
  count_references<&T::clRetainKernel, &T::clReleaseKernel>(table);
}

void hook_resources(OpenCl& table) {
  using Kind = Resource::Kind;
  follow_resources<Kind::memory, &T::clCreateBuffer, &T::clCreateSubBuffer, &T::clCreateImage,
                   &T::clCreateImage2D, &T::clCreateImage3D>(table);
  follow_resources<Kind::shared_memory, &T::clCreateFromGLBuffer, &T::clCreateFromGLTexture,
                   &T::clCreateFromGLTexture2D, &T::clCreateFromGLTexture3D,
                   &T::clCreateFromGLRenderbuffer, &T::clCreateFromEGLImageKHR, &T::clCreatePipe>(
      table);
  follow_resources<Kind::sampler, &T::clCreateSampler, &T::clCreateSamplerWithProperties>(table);
  table.clCreateBufferWithProperties =
      Hook<&T::clCreateBufferWithProperties>::create_with_properties;
  table.clCreateImageWithProperties = Hook<&T::clCreateImageWithProperties>::create_with_properties;
  count_references<&T::clRetainMemObject, &T::clReleaseMemObject>(table);
  count_references<&T::clRetainSampler, &T::clReleaseSampler>(table);
}

void hook_queues(OpenCl& table) {
  table.clCreateCommandQueue = [](auto... arguments) { return layer->queues.create(arguments...); };
  table.clCreateCommandQueueWithProperties = [](auto... arguments) {
    return layer->queues.create_from_list(arguments...);
  };
  table.clRetainCommandQueue = Hook<&T::clRetainCommandQueue>::retain;
  table.clReleaseCommandQueue = [](cl_command_queue queue) {
    if (layer->queues.release(queue)) let_events_go();
    return layer->next.clReleaseCommandQueue(queue);
  };
}

// What only the report's clock needs.
void hook_waits(OpenCl& table) {
  table.clGetCommandQueueInfo = [](auto... arguments) { return layer->queues.info(arguments...); };
  if (table.clSetCommandQueueProperty != nullptr) {
    table.clSetCommandQueueProperty = [](auto... arguments) {
      return layer->queues.set_property(arguments...);
    };
  }
  table.clFinish = [](cl_command_queue queue) { return Hook<&T::clFinish>::waiting(queue, queue); };
  table.clFlush = [](cl_command_queue queue) {
    return Hook<&T::clFlush>::call_within(layer->queues.waits, queue, queue);
  };
  table.clWaitForEvents = wait_for_events;
}

// What a launch must know before it waits.
void hook_deadlock_hazards(OpenCl& table) {
  table.clCreateUserEvent = [](auto... arguments) {
    return layer->hazards.create_user_event(arguments...);
  };
  table.clSetUserEventStatus = [](auto... arguments) {
    return layer->hazards.set_user_event_status(arguments...);
  };
  table.clSetEventCallback = [](auto... arguments) {
    return layer->hazards.set_event_callback(arguments...);
  };
}

// What only a rehearsal must know.
void hook_obstacles(OpenCl& table) {
  table.clEnqueueNativeKernel = [](auto... arguments) {
    layer->hazards.note_native_kernel();
    return Hook<&T::clEnqueueNativeKernel>::locking(arguments...);
  };
  table.clSVMAlloc = [](auto... arguments) {
    layer->tuner->note_svm();
    return layer->next.clSVMAlloc(arguments...);
  };
}

}  // namespace

OpenCl table_through(Layer& new_layer) {
  layer = &new_layer;
  OpenCl table = layer->next;
  hook_programs(table, new_layer);
  count_references<&T::clRetainProgram, &T::clReleaseProgram>(table);
  hook_kernels(table);
  hook_resources(table);
  hook_queues(table);
  hook_extensions(table, new_layer, profiling_info);
  table.clEnqueueNDRangeKernel = enqueue;
  table.clEnqueueTask = enqueue_task;
  table.clGetEventProfilingInfo = profiling_info;
  lock_queue_in<
      &T::clEnqueueReadBuffer, &T::clEnqueueWriteBuffer, &T::clEnqueueCopyBuffer,
      &T::clEnqueueReadBufferRect, &T::clEnqueueWriteBufferRect, &T::clEnqueueCopyBufferRect,
      &T::clEnqueueFillBuffer, &T::clEnqueueMapBuffer, &T::clEnqueueReadImage,
      &T::clEnqueueWriteImage, &T::clEnqueueCopyImage, &T::clEnqueueFillImage,
      &T::clEnqueueMapImage, &T::clEnqueueCopyImageToBuffer, &T::clEnqueueCopyBufferToImage,
      &T::clEnqueueUnmapMemObject, &T::clEnqueueMigrateMemObjects, &T::clEnqueueNativeKernel,
      &T::clEnqueueMarker, &T::clEnqueueMarkerWithWaitList, &T::clEnqueueBarrier,
      &T::clEnqueueBarrierWithWaitList, &T::clEnqueueWaitForEvents, &T::clEnqueueSVMFree,
      &T::clEnqueueSVMMemcpy, &T::clEnqueueSVMMemFill, &T::clEnqueueSVMMap, &T::clEnqueueSVMUnmap,
      &T::clEnqueueSVMMigrateMem, &T::clEnqueueAcquireGLObjects, &T::clEnqueueReleaseGLObjects,
      &T::clEnqueueAcquireEGLObjectsKHR, &T::clEnqueueReleaseEGLObjectsKHR>(table);
  if (layer->recorder) hook_waits(table);
  if (layer->transfers) hook_transfers(table, new_layer);
  if (layer->tuner || layer->settings.max_launch_ms > 0) hook_deadlock_hazards(table);
  if (layer->tuner) hook_obstacles(table);
  return table;
}

}  // namespace ndfit::layer
