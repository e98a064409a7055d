// The functions that a program looks up by name, which do not pass through the layer's table.
#include "layer/layer.hpp"
#include "runtime/engine_link.hpp"

namespace ndfit::layer {
namespace {

// OpenCL's functions carry no context.
Layer* layer = nullptr;
runtime::LayerLink link;

runtime::Engine& engine() { return layer->engine; }

// Hidden profiling can make two queues alike that the program made to differ, and a driver refuses
// to run a command buffer on a queue unlike the one that it was recorded on. So a command buffer is
// tracked as if it were that queue. PoCL 3.1 cannot be asked which it was.
struct CommandBuffers {
  // cl_khr_command_buffer is provisional, so not all headers declare it.
  static constexpr cl_int kIncompatibleCommandQueue = -1140;

  // The driver's function, for each wrapper.
  template <auto kWrapper>
  static inline std::atomic<decltype(kWrapper)> drivers{nullptr};

  static void* CL_API_CALL create(cl_uint count, const cl_command_queue* queues,
                                  const void* properties, cl_int* code) {
    void* buffer = drivers<create>.load()(count, queues, properties, code);
    if (buffer == nullptr || count != 1) return buffer;
    runtime::quietly([&] {
      const auto stand_in = std::make_shared<Queue>();
      stand_in->clock = layer->queues.clock_of(queues[0]);
      layer->objects.add(buffer, stand_in);
    });
    return buffer;
  }

  static cl_int CL_API_CALL retain(void* buffer) {
    layer->objects.retain(buffer);
    return drivers<retain>.load()(buffer);
  }

  static cl_int CL_API_CALL release(void* buffer) {
    layer->objects.release(buffer);
    return drivers<release>.load()(buffer);
  }

  static cl_int CL_API_CALL enqueue(cl_uint count, cl_command_queue* queues, void* buffer,
                                    cl_uint wait_count, const cl_event* wait_list,
                                    cl_event* event) {
    const auto hides_a_mismatch = [&] {
      const auto recorded = layer->objects.find<Queue>(buffer);
      return recorded && count == 1 && queues != nullptr &&
             layer->queues.hides_a_mismatch(recorded->clock, queues[0]);
    };
    if (runtime::or_else(hides_a_mismatch, [] { return false; })) return kIncompatibleCommandQueue;
    return drivers<enqueue>.load()(count, queues, buffer, wait_count, wait_list, event);
  }

  // One wrapper can serve only one driver, so it is the first that asks for it.
  template <auto kWrapper>
  static void* wrap(void* function) {
    const auto own = reinterpret_cast<decltype(kWrapper)>(function);
    decltype(kWrapper) earlier = nullptr;
    const bool is_free = drivers<kWrapper>.compare_exchange_strong(earlier, own) || earlier == own;
    return is_free ? reinterpret_cast<void*>(kWrapper) : function;
  }

  static void* wrapped(std::string_view name, void* function) {
    if (name == "clCreateCommandBufferKHR") return wrap<create>(function);
    if (name == "clRetainCommandBufferKHR") return wrap<retain>(function);
    if (name == "clReleaseCommandBufferKHR") return wrap<release>(function);
    return name == "clEnqueueCommandBufferKHR" ? wrap<enqueue>(function) : function;
  }
};

void notice(std::string_view name) {
  layer->kernels.note_extension(name);
  if (name.rfind("clCreateCommandQueue", 0) == 0) layer->queues.forget_released_queues();
}

void* CL_API_CALL address_for_platform(cl_platform_id platform, const char* name) {
  void* function = layer->next.clGetExtensionFunctionAddressForPlatform(platform, name);
  if (function == nullptr || name == nullptr) return function;
  notice(name);
  return layer->recorder ? CommandBuffers::wrapped(name, function) : function;
}

void* CL_API_CALL address(const char* name) {
  void* function = layer->next.clGetExtensionFunctionAddress(name);
  if (name == nullptr) return function;
  const std::string_view wanted = name;
  if (function != nullptr) {
    notice(wanted);
  } else if (wanted == runtime::LayerLink::kName && !layer->stands_aside()) {
    return &link;
  } else if (wanted == runtime::kOldLinkName) {
    layer->has_met_old_library = true;
    if (layer->ledger != nullptr) layer->ledger->has_met_old_library = true;
  }
  return function;
}

}  // namespace

void hook_extensions(runtime::OpenCl& table, Layer& new_layer,
                     decltype(runtime::OpenCl::clGetEventProfilingInfo) profiling_info) {
  layer = &new_layer;
  link = runtime::link_to<engine>();
  link.profiling_info = profiling_info;
  table.clGetExtensionFunctionAddress = address;
  table.clGetExtensionFunctionAddressForPlatform = address_for_platform;
}

}  // namespace ndfit::layer
