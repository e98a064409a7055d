#include "runtime/engine.hpp"

#include "planner/planner.hpp"
#include "planner/warm_up.hpp"

namespace ndfit::runtime {
namespace {

// The error code for the exception that is being handled.
cl_int current_error() noexcept {
  try {
    throw;
  } catch (const ClError& error) {
    return error.code;
  } catch (...) {
    return CL_OUT_OF_HOST_MEMORY;
  }
}

}  // namespace

Permission Engine::permission_for(Entrance entrance) const {
  if (settings_.disabled || (settings_.only_observes && entrance == Entrance::opencl)) {
    return Permission::none;
  }
  return settings_.overrides_local ? Permission::replace_local : Permission::replace_tuned;
}

bool Engine::limits_time(Permission permission) const {
  return settings_.max_launch_ms > 0 && permission != Permission::none;
}

cl_int Engine::enqueue(const Call& call, Entrance entrance) noexcept {
  FoundKernel kernel;
  return or_else(
      [&] {
        kernel = kernels_.find(call.queue, call.kernel);
        return enqueue_found(kernel, call, permission_for(entrance));
      },
      [&] {
        if (!kernel.record) return noting_refusal({kernel, call}, launcher_.enqueue_plain(call));
        LaunchResult unused;
        return launcher_.enqueue(kernel, call, planner::unplanned(call.range(), call.options()),
                                 Launcher::Fallback::none, unused);
      });
}

cl_int Engine::enqueue_found(const FoundKernel& kernel, const Call& call, Permission permission) {
  const bool may_be_sliced = limits_time(permission) &&
                             (settings_.log || planner::can_be_sliced(kernel.record->facts.safety));
  // A tuner must see every launch, and one that may be mended or sliced needs its plan.
  const bool has_short_cut =
      !rehearse_ && permission != Permission::replace_local && !may_be_sliced;
  const std::uint64_t seed =
      kernel.order_key() ^ (2 * kernel.record->plan_key + (permission == Permission::none ? 1 : 0));
  const std::uint64_t fingerprint = has_short_cut ? call.fingerprint(seed) : 0;
  if (observer_ == nullptr) {
    const bool keeps_local = call.local != nullptr && !settings_.log && !may_be_sliced &&
                             policy_.keeps_every_given_local(*kernel.record, permission);
    if (keeps_local || policy_.leaves_alone(fingerprint)) return launcher_.enqueue_plain(call);
  } else if (auto* count =
                 policy_.leaves_alone(fingerprint) ? observer_->count_of(fingerprint) : nullptr) {
    const cl_int code = launcher_.enqueue_plain(call);
    if (code != CL_SUCCESS) return noting_refusal({kernel, call}, code);
    ++*count;
    return code;
  }

  if (rehearse_ && permission != Permission::none) quietly([&] { rehearse_(kernel, call); });
  Attempt attempt{kernel, call, fingerprint};
  attempt.may_be_sliced = may_be_sliced;
  return noting_refusal(attempt, permission == Permission::replace_local
                                     ? enqueue_mending(attempt)
                                     : plan_and_run(attempt, permission));
}

// A group may keep every limit that the driver states and still be refused, as for lack of
// registers. It is then halved until the driver accepts it.
cl_int Engine::enqueue_mending(Attempt& attempt) {
  KernelRecord& kernel = *attempt.kernel.record;
  const Call& written = attempt.written;
  model::Kernel facts = kernel.current_facts();
  planner::Request request{*kernel.device, facts, written.range_alone(), written.options()};
  request.overrides_local = true;

  std::optional<Extent> local = planner::mended_local(request);
  if (local) attempt.call.local = local->data();
  cl_int code = plan_and_run(attempt, Permission::replace_local);
  while (may_blame_local_size(code) && attempt.was_one_call) {
    const std::size_t refused_items = volume(local.value_or(request.options.local));
    facts.max_items_per_group = std::min(facts.max_items_per_group, refused_items / 2);
    facts.max_tuned_items = 0;
    local = planner::mended_local(request);
    if (!local || volume(*local) >= refused_items) break;
    attempt.call.local = local->data();
    code = plan_and_run(attempt, Permission::replace_local);
    if (code == CL_SUCCESS) kernel.note_refusal(refused_items);
  }
  return code;
}

cl_int Engine::plan_and_run(Attempt& attempt, Permission permission) {
  const LaunchPlan plan = policy_.plan(attempt.kernel, attempt.call.range(), attempt.call.options(),
                                       permission, attempt.fingerprint);
  if (attempt.call.local == attempt.written.local) {
    if (const auto written = policy_.comparison_for(*attempt.kernel.record, plan)) {
      return run(attempt, *written, /*is_comparison=*/true);
    }
  }
  return run(attempt, plan);
}

LaunchPlan Engine::plan(cl_command_queue queue, cl_kernel kernel, const Range& range,
                        const Options& options, const std::optional<Extent>& halo) noexcept {
  const Permission permission = settings_.disabled ? Permission::none : Permission::keep_local;
  return or_else(
      [&] {
        return policy_.plan(kernels_.find(queue, kernel), range, options, permission,
                            /*fingerprint=*/0, halo);
      },
      [&] { return planner::unplanned(range, options); });
}

cl_int Engine::launch(Call call, const LaunchPlan& plan) noexcept {
  const Range& range = plan.range;
  if (range.dims > range.size.size()) return CL_INVALID_WORK_DIMENSION;
  call.dims = range.dims;
  call.offset = is_set(range.offset) ? range.offset.data() : nullptr;
  call.global = range.size.data();
  call.local = is_set(plan.options.local) ? plan.options.local.data() : nullptr;
  try {
    return launch_found(kernels_.find(call.queue, call.kernel), call, plan);
  } catch (...) {
    return launch_without_record(call, plan, current_error());
  }
}

cl_int Engine::launch_found(const FoundKernel& kernel, Call call, const LaunchPlan& plan) {
  const KernelRecord& record = *kernel.record;
  const planner::Request request =
      request_for(record, record.facts, plan.range, plan.options, Permission::keep_local);
  if (!planner::is_safe(request, plan)) return CL_INVALID_VALUE;
  Attempt attempt{kernel, call};
  attempt.may_be_sliced = limits_time(permission_for(Entrance::ndfit));
  if (!planner::is_binding(request)) return noting_refusal(attempt, run(attempt, plan));

  if (plan.reason != Reason::invalid_launch) {
    attempt.call.local = call.local = plan.local.data();
  } else if (planner::is_plannable(request)) {
    return CL_INVALID_VALUE;  // Planning failed, so the plan has no shape to bind the launch to.
  }
  attempt.fallback = Launcher::Fallback::none;
  return noting_refusal(attempt, run(attempt, plan));
}

cl_int Engine::launch_without_record(Call call, const LaunchPlan& plan, cl_int error) {
  if (!planner::may_be_binding(plan)) return launcher_.enqueue_plain(call);
  // Only a plan that gives the range as it is to the driver can be run unchecked.
  const bool is_one_call = plan.piece_count == 1 && plan.global == plan.range.size;
  if (!is_one_call) return error;
  call.local = plan.local.data();
  return launcher_.enqueue_plain(call);
}

cl_int Engine::run(Attempt& attempt, const LaunchPlan& plan, bool is_comparison) noexcept {
  if (!attempt.may_be_sliced) return run_as(attempt, plan, is_comparison);
  const KernelRecord& kernel = *attempt.kernel.record;
  std::optional<Slicer::Decision> decision;
  quietly([&] {
    const model::Kernel facts = kernel.current_facts();
    decision = slicer_.decide(
        attempt.kernel,
        request_for(kernel, facts, plan.range, plan.options, Permission::keep_local), plan);
  });
  if (!decision) return run_as(attempt, plan, is_comparison);
  if (decision->is_short) return run_as(attempt, decision->plan, /*is_comparison=*/false);
  Slices slices(slicer_, *decision);
  return run_as(attempt, decision->plan, /*is_comparison=*/false, &slices);
}

// Nothing may throw once the launcher has been called, or a fallback would run the launch again.
cl_int Engine::run_as(Attempt& attempt, const LaunchPlan& plan, bool is_comparison,
                      Slices* slices) noexcept {
  const auto enqueue = [&](LaunchResult& result) {
    const cl_int code =
        launcher_.enqueue(attempt.kernel, attempt.call, plan, attempt.fallback, result, slices);
    attempt.was_one_call = (plan.piece_count <= 1 && slices == nullptr) || result.fell_back;
    return code;
  };
  if (observer_ == nullptr) {
    LaunchResult unused;
    return enqueue(unused);
  }
  const bool is_mended = attempt.call.local != attempt.written.local;
  return observer_->record(
      {attempt.kernel, attempt.written, plan, is_mended, is_comparison, attempt.fingerprint},
      std::cref(enqueue));
}

cl_int Engine::noting_refusal(const Attempt& attempt, cl_int code) noexcept {
  if (observer_ != nullptr && code != CL_SUCCESS) {
    quietly([&] { observer_->refused(attempt.kernel.record.get(), attempt.written, code); });
  }
  return code;
}

std::vector<LaunchPlan> Engine::warm_up_plans(cl_command_queue queue, cl_kernel kernel,
                                              const Range& least, const Range& most) noexcept {
  return or_else(
      [&] {
        const auto record = kernels_.find(queue, kernel).record;
        const model::Kernel facts = record->current_facts();
        return planner::warm_up_plans({*record->device, facts, least, {}, settings_.disabled}, most,
                                      record->tuned);
      },
      [] { return std::vector<LaunchPlan>(); });
}

cl_int Engine::warm_up(cl_command_queue queue, cl_kernel kernel, const Range& least,
                       const Range& most) noexcept try {
  if (settings_.disabled) return CL_SUCCESS;
  const auto record = kernels_.find(queue, kernel).record;
  const std::vector<LaunchPlan> plans = warm_up_plans(queue, kernel, least, most);
  if (plans.empty()) return CL_INVALID_OPERATION;
  for (const LaunchPlan& each : plans) {
    check(launch({queue, kernel}, each));
    check(launcher_.table().clFinish(queue));
  }
  record->compiles.note_warm_up(least, most, plans);
  record->forget_plans();
  return CL_SUCCESS;
} catch (...) {
  return current_error();
}

cl_int Engine::enqueue_task(const Call& call) noexcept {
  FoundKernel kernel;
  quietly([&] { kernel = kernels_.find(call.queue, call.kernel); });
  return launcher_.enqueue_task(kernel.record.get(), call);
}

void Engine::release_objects() noexcept {
  quietly([&] { kernels_.release_objects(); });
  quietly([&] { launcher_.events().release_finished(); });
}

}  // namespace ndfit::runtime
