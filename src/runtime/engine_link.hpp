#pragma once

#include "runtime/engine.hpp"
#include "runtime/layer_link.hpp"

namespace ndfit::runtime {

/// The public functions over the engine that `kEngine` returns. They throw only if that does.
template <Engine& (*kEngine)()>
LayerLink link_to() {
  LayerLink link;
  link.enqueue = [](auto... arguments) { return kEngine().enqueue({arguments...}); };
  link.profiling_info = [](auto... arguments) {
    return kEngine().split_events().profiling_info(arguments...);
  };
  link.plan = [](cl_command_queue queue, cl_kernel kernel, const Range& range,
                 const Options& options) -> Plan {
    return kEngine().plan(queue, kernel, range, options);
  };
  link.launch = [](cl_command_queue queue, cl_kernel kernel, const Plan& plan, cl_uint wait_count,
                   const cl_event* wait_list, cl_event* event) {
    Call call{queue, kernel};
    call.wait_count = wait_count;
    call.wait_list = wait_list;
    call.event = event;
    return kEngine().launch(call, {plan});
  };
  link.warm_up_plans = [](cl_command_queue queue, cl_kernel kernel, const Range& least,
                          const Range& most, Plan* plans, std::size_t capacity) {
    const std::vector<LaunchPlan> all = kEngine().warm_up_plans(queue, kernel, least, most);
    std::copy_n(all.begin(), std::min(all.size(), capacity), plans);
    return all.size();
  };
  link.warm_up = [](cl_command_queue queue, cl_kernel kernel, const Range& least,
                    const Range& most) { return kEngine().warm_up(queue, kernel, least, most); };
  link.release_caches = [] { kEngine().release_objects(); };
  link.plan_with_halo = [](cl_command_queue queue, cl_kernel kernel, const Range& range,
                           const Options& options, const Extent& halo) -> Plan {
    return kEngine().plan(queue, kernel, range, options, halo);
  };
  return link;
}

}  // namespace ndfit::runtime
