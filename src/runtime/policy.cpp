// A launch gets the first of these that applies:
//
//   1. the twin that NDFIT_TWINS forces;
//   2. a stored result that suits its size and its arguments;
//   3. the estimate, which is the launch as written unless that has a cliff.
//
// On a driver that compiles each shape, the choice is then kept to the compiles that are
// worthwhile.
#include "runtime/policy.hpp"

#include "planner/planner.hpp"
#include "runtime/log.hpp"
#include "system/process.hpp"
#include "twin/plans.hpp"

namespace ndfit::runtime {
namespace {

// No limit of a device, a driver or a twin lies below this id, padding included.
constexpr std::size_t kOrdinaryIds = std::size_t{1} << 30;

// Under --compare, one launch in this many runs as written. More would give a finer figure, but
// would take more of the saving that is being measured.
constexpr std::uint64_t kLaunchesPerComparison = 5;
constexpr std::size_t kMostComparedSizes = 8192;

// A window that moves has the same shape wherever it is, so one plan at offset 1 serves it.
Range at_standard_offset(Range range) {
  for (unsigned d = 0; d < std::min(range.dims, 3U); ++d) {
    const bool is_ordinary = range.offset[d] < kOrdinaryIds / 2 && range.size[d] < kOrdinaryIds / 2;
    if (is_ordinary && range.offset[d] != 0) range.offset[d] = 1;
  }
  return range;
}

void move_to(const Range& range, LaunchPlan& plan) {
  for (unsigned d = 0; d < std::min(range.dims, 3U); ++d) {
    const std::size_t shift = range.offset[d] - plan.range.offset[d];
    for (unsigned i = 0; i < plan.piece_count; ++i) plan.pieces[i].offset[d] += shift;
    plan.range.offset[d] = range.offset[d];
  }
}

bool has_default_options(const Options& options) {
  return !planner::constrains(options) && !options.guards_itself && !is_set(options.local);
}

// Whatever the arguments that a fingerprint leaves out, and with no argument of ndfit's to set.
bool is_always_plain(const KernelRecord& kernel, const PlanKey& key, const LaunchPlan& plan) {
  if (plan.strategy != Strategy::plain || plan.reason == Reason::invalid_launch ||
      kernel.range_argument) {
    return false;
  }
  if (key.result.shape == nullptr) return true;
  const auto request = request_for(kernel, kernel.facts, key.range, key.options, key.permission);
  const auto has_won_here = [&](const planner::TunedShape& shape) {
    return shape.has_winner() && planner::is_same_class(shape.range, request.range);
  };
  return std::none_of(kernel.tuned.shapes.begin(), kernel.tuned.shapes.end(), has_won_here) &&
         planner::choose(request).strategy == Strategy::plain;
}

void add_forced_assumptions(const FoundKernel& kernel, bool with_constants, PlanKey& key) {
  kernel.arguments->read([&](const ArgumentList& list) {
    key.forced =
        assumptions_for(kernel.record->facts.safety, kernel.record->accesses, list, key.range);
    if (!with_constants) key.forced = key.forced.without_constants();
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (!has_parameter(key.forced.constant, i)) continue;
      key.forced_constants =
          mixed(key.forced_constants, {static_cast<std::size_t>(list[i].integer()), i, 0});
    }
  });
}

bool has_assumed_arguments(const FoundKernel& kernel, const planner::TunedShape& result) {
  const Assumptions& assumed = result.twin->assumptions;
  return !assumed.any() || kernel.arguments->read([&](const ArgumentList& list) {
    return with_values(assumed.constant, result.constants, list) == assumed.constant &&
           (!assumed.are_aligned || are_aligned(assumed.restricted, list)) &&
           (assumed.restricted == 0 ||
            (assumed.restricted & overlapping(list, kernel.record->accesses)) == 0);
  });
}

}  // namespace

bool Policy::keeps_every_given_local(const KernelRecord& kernel, Permission permission) const {
  return permission != Permission::replace_local && !kernel.facts.safety.takes_range &&
         !kernel.twins && !kernel.tuned.has_winner();
}

LaunchPlan Policy::plan(const FoundKernel& kernel, const Range& range, const Options& options,
                        Permission permission, std::uint64_t fingerprint,
                        const std::optional<Extent>& halo) {
  PlanKey key = key_of(kernel, at_standard_offset(range), options, permission);
  key.halo = halo;
  LaunchPlan plan;
  if (!plans_.find(key, plan)) {
    const Decision decision = decide(kernel, key);
    plan = decision.plan;
    if (decision.is_final) plans_.remember(key, plan);
    if (decision.is_final && fingerprint != 0 && settings_.twins != TwinUse::always &&
        is_always_plain(*kernel.record, key, plan)) {
      const std::lock_guard lock(mutex_);
      left_alone_.put(fingerprint, true);
    }
    if (settings_.log) log_decision(*kernel.record, plan);
  }
  move_to(range, plan);
  return plan;
}

PlanKey Policy::key_of(const FoundKernel& kernel, const Range& range, const Options& options,
                       Permission permission) const {
  const KernelRecord& record = *kernel.record;
  const Arguments* arguments = kernel.arguments;
  PlanKey key{record.plan_key, range, options, permission};
  if (permission == Permission::none) return key;
  const bool is_shape_open = !is_set(options.local) || permission == Permission::replace_local ||
                             record.tuned.has_winner();
  if (is_shape_open && kernel.has_order_from_arguments(range)) key.order = kernel.order_key();
  // The caller of ndfit::plan gets a plan to look at, which cannot name a twin.
  if (record.twins && permission != Permission::keep_local && arguments != nullptr &&
      arguments->are_complete()) {
    key.twins = 1 + record.twins->changes();
    if (settings_.twins == TwinUse::always)
      add_forced_assumptions(kernel, settings_.forces_constants, key);
  }
  if (record.tuned.shapes.empty()) return key;

  const planner::Request request = request_for(record, record.facts, range, options, permission);
  std::optional<planner::Integers> integers;
  if (arguments != nullptr) integers = record.integers_in(*arguments);
  key.result =
      record.tuned.match(request.range, request.options.local, integers ? &*integers : nullptr);
  const planner::TunedShape* result = key.result.shape;
  if (key.twins != 0 && result != nullptr && result->twin) {
    key.suits_stored_twin = has_assumed_arguments(kernel, *result);
  }
  return key;
}

Policy::Decision Policy::decide(const FoundKernel& found, const PlanKey& key) const {
  KernelRecord& kernel = *found.record;
  const model::Kernel facts = key.order != 0 ? found.facts_for(key.range, settings_.may_use_history)
                                             : kernel.current_facts();
  planner::Request request = request_for(kernel, facts, key.range, key.options, key.permission);
  request.halo = key.halo;
  if (!kernel.device->driver->compiles_each_shape() || !planner::is_plannable(request)) {
    return {best_plan(found, request, key)};
  }

  // A warm-up is a promise that no launch will wait for a compile.
  if (has_default_options(key.options))
    request.compiled = kernel.compiles.warmed_for(request.range);
  Decision decision = within_compiles(found, request, key);

  // A new shape would now end the process, where the launch as written might need no compile.
  if (!system::can_run_a_linker()) {
    const planner::CompiledShapes compiled = kernel.compiles.compiled();
    request.compiled = &compiled;
    decision = {best_plan(found, request, key)};
    if (planner::count_missing(compiled, decision.plan) != 0 && !planner::is_binding(request) &&
        !facts.safety.takes_range) {
      decision.plan = planner::plain(request);
      decision.plan.reason = Reason::fewer_compiles;
    }
  }
  kernel.compiles.note(decision.plan);
  return decision;
}

LaunchPlan Policy::best_plan(const FoundKernel& found, const planner::Request& request,
                             const PlanKey& key) const {
  Twins* const twins = found.record->twins.get();
  const auto is_compiled = [&](const LaunchPlan& plan) {
    return request.compiled == nullptr || planner::count_missing(*request.compiled, plan) == 0;
  };
  if (key.twins != 0 && settings_.twins == TwinUse::always) {
    const auto forced = planner::forced_plan(request, settings_.forced_form, key.forced);
    if (forced && is_compiled(*forced) &&
        twins->find_or_build(*forced, *found.arguments) != nullptr) {
      return *forced;
    }
  }

  auto stored = planner::plan_of_result(request, key.result, key.suits_stored_twin);
  if (stored && stored->on_twin() &&
      (twins->find(*stored, *found.arguments) == nullptr || !is_compiled(*stored))) {
    stored = planner::plan_of_result(request, key.result, /*may_use_twin=*/false);
  }
  LaunchPlan plan = stored ? *stored : planner::choose(request);
  const bool has_twin = key.twins != 0 && key.result.shape != nullptr && key.result.shape->twin;
  if (has_twin && !key.suits_stored_twin && plan.strategy == Strategy::plain)
    plan.reason = Reason::twin_stood_aside;
  return plan;
}

Policy::Decision Policy::within_compiles(const FoundKernel& found, planner::Request request,
                                         const PlanKey& key) const {
  KernelRecord& kernel = *found.record;
  const LaunchPlan best = best_plan(found, request, key);
  const bool is_given = is_set(request.options.local);
  const bool is_measured_here =
      best.reason == Reason::tuned && key.result.shape->range.size == request.range.size;
  // A twin runs in one piece, so one compile serves every size.
  const bool serves_every_size =
      best.on_twin() && (is_given || has_one_thread_per_group(best.twin_form));
  planner::Request freest = request;
  freest.is_tuned = true;
  if (is_measured_here || serves_every_size || !planner::can_save_compiles(freest) ||
      request.compiled != nullptr || best.reason == Reason::twin_forced) {
    return {best};
  }

  // Relaxed maths rounds differently in different shapes, so there a launch must always get the
  // same.
  if (!settings_.may_use_history || request.kernel.safety.has_relaxed_maths) {
    // One piece in place of the driver's choice costs no more compiles than that would.
    if (best.piece_count == 1 && !is_given) return {best};
    request.reusable_shapes_only = true;
    return {best_plan(found, request, key)};
  }

  const bool has_come_back = kernel.compiles.has_come_back(request.range);
  if (kernel.compiles.admits(best, has_come_back)) return {best};
  // NULL would cost a compile at each size, so the few reusable shapes are a saving. A given local
  // size would cost none.
  const planner::CompiledShapes compiled =
      is_given ? kernel.compiles.compiled() : planner::CompiledShapes();
  if (is_given) request.compiled = &compiled;
  request.reusable_shapes_only = !is_given;
  return {best_plan(found, request, key), /*is_final=*/has_come_back};
}

// The second launch runs as written, and later ones at a scattered place in each block, so that
// they do not fall into step with the program.
std::optional<LaunchPlan> Policy::comparison_for(const KernelRecord& kernel,
                                                 const LaunchPlan& plan) {
  if (!settings_.compares || plan.strategy == Strategy::plain) return std::nullopt;
  planner::Request request =
      request_for(kernel, kernel.facts, plan.range, plan.options, Permission::replace_local);
  const auto written = planner::plan_for(request, {});
  if (!written || kernel.facts.safety.has_relaxed_maths) return std::nullopt;

  const std::uint64_t key = mixed(mixed(kernel.id, plan.range.size), plan.options.local);
  const std::lock_guard lock(mutex_);
  if (turns_.size() == kMostComparedSizes && turns_.count(key) == 0) return std::nullopt;
  const std::uint64_t earlier = turns_[key]++;
  if (earlier == 0) return std::nullopt;
  const std::uint64_t block = (earlier - 1) / kLaunchesPerComparison;
  const std::uint64_t place = (mixed(block * block, {}) >> 32) % kLaunchesPerComparison;
  return (earlier - 1) % kLaunchesPerComparison == place ? written : std::nullopt;
}

planner::Request request_for(const KernelRecord& kernel, const model::Kernel& facts,
                             const Range& range, const Options& options, Permission permission) {
  planner::Request request{*kernel.device, facts, range, options, permission == Permission::none};
  request.tuning_may_replace_local = permission >= Permission::replace_tuned;
  request.overrides_local = permission == Permission::replace_local;
  return planner::normalized(request);
}

}  // namespace ndfit::runtime
