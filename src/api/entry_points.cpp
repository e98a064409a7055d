// The exported functions that need a device. Each goes to the layer's engine if the layer is
// loaded, and otherwise to the library's own.
#include <ndfit/ndfit.hpp>

#include "api/library.hpp"
#include "runtime/engine_link.hpp"
#include "source/embedded.hpp"

namespace {

using ndfit::runtime::find_layer;
using ndfit::runtime::LayerLink;
using ndfit::runtime::loader;
using ndfit::runtime::or_else;

// Never destroyed: at exit the driver may be gone before it, or a launch may come after it.
ndfit::runtime::Engine& own_engine() {
  static auto& library =
      *new ndfit::api::Library(loader(), ndfit::runtime::Settings::from_environment());
  return library.engine;
}

// The old layer gets the drop-in calls as they are, and no plan can be launched past it.
LayerLink standing_aside() {
  LayerLink link;
  link.version = 0;
  link.enqueue = clEnqueueNDRangeKernel;
  link.profiling_info = clGetEventProfilingInfo;
  link.plan = [](auto, auto, const auto& range, const auto& options) {
    return ndfit::Plan{range, options};
  };
  link.launch = [](auto, auto, const auto&, auto...) { return CL_INVALID_OPERATION; };
  link.warm_up_plans = [](auto, auto, const auto&, const auto&, auto...) { return std::size_t{0}; };
  link.warm_up = [](auto, auto, const auto&, const auto&) { return CL_INVALID_OPERATION; };
  link.release_caches = [] {};
  return link;
}

// A layer's link is never copied, since that of an earlier release is shorter.
const LayerLink& functions() {
  static const LayerLink& link = []() -> const LayerLink& {
    if (const LayerLink* layer = find_layer(loader())) return *layer;
    const bool has_old_layer =
        clGetExtensionFunctionAddress(ndfit::runtime::kOldLinkName) != nullptr;
    static const LayerLink own =
        has_old_layer ? standing_aside() : ndfit::runtime::link_to<own_engine>();
    return own;
  }();
  return link;
}

}  // namespace

cl_int CL_API_CALL ndfitEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel,
                                             cl_uint work_dim, const size_t* global_work_offset,
                                             const size_t* global_work_size,
                                             const size_t* local_work_size,
                                             cl_uint num_events_in_wait_list,
                                             const cl_event* event_wait_list, cl_event* event) {
  const auto through = [&](auto function) {
    return function(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                    local_work_size, num_events_in_wait_list, event_wait_list, event);
  };
  return or_else([&] { return through(functions().enqueue); },
                 [&] { return through(clEnqueueNDRangeKernel); });
}

cl_int CL_API_CALL ndfitGetEventProfilingInfo(cl_event event, cl_profiling_info param_name,
                                              size_t param_value_size, void* param_value,
                                              size_t* param_value_size_ret) {
  const auto through = [&](auto function) {
    return function(event, param_name, param_value_size, param_value, param_value_size_ret);
  };
  return or_else([&] { return through(functions().profiling_info); },
                 [&] { return through(clGetEventProfilingInfo); });
}

const char* ndfitGuardSource(void) { return ndfit::source::guard_source(); }

const char* ndfitTemplateSource(const char* name) {
  return name == nullptr ? nullptr : ndfit::source::template_source(name);
}

void ndfitReleaseCaches(void) {
  ndfit::runtime::quietly([] { functions().release_caches(); });
}

namespace ndfit {

Plan plan(cl_command_queue queue, cl_kernel kernel, const Range& range,
          const Options& options) noexcept {
  return or_else([&] { return functions().plan(queue, kernel, range, options); },
                 [&] {
                   return Plan{range, options};
                 });
}

Plan plan(cl_command_queue queue, cl_kernel kernel, const Range& range, const Options& options,
          const Extent& halo) noexcept {
  const auto without_halo = [&] { return plan(queue, kernel, range, options); };
  return or_else(
      [&] {
        if (functions().version < LayerLink::kVersionWithHalo) return without_halo();
        return functions().plan_with_halo(queue, kernel, range, options, halo);
      },
      without_halo);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, const Plan& plan,
              cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
              cl_event* event) noexcept {
  return or_else(
      [&] {
        return functions().launch(queue, kernel, plan, num_events_in_wait_list, event_wait_list,
                                  event);
      },
      [] { return CL_OUT_OF_HOST_MEMORY; });
}

std::size_t warm_up_plans(cl_command_queue queue, cl_kernel kernel, const Range& least,
                          const Range& most, Plan* plans, std::size_t capacity) noexcept {
  return or_else(
      [&] { return functions().warm_up_plans(queue, kernel, least, most, plans, capacity); },
      [] { return std::size_t{0}; });
}

cl_int warm_up(cl_command_queue queue, cl_kernel kernel, const Range& least,
               const Range& most) noexcept {
  return or_else([&] { return functions().warm_up(queue, kernel, least, most); },
                 [] { return CL_OUT_OF_HOST_MEMORY; });
}

}  // namespace ndfit
