#include "layer/tuner.hpp"

#include "planner/cliffs.hpp"
#include "runtime/policy.hpp"
#include "system/process.hpp"
#include "twin/plans.hpp"

namespace ndfit::layer {
namespace {

using State = ledger::Rehearsed::State;
using tuning::Obstacle;

// Rechecks get this share of a kernel's budget. One search may spend the second share of what is
// left of the rest, so that further sizes get some too.
constexpr double kShareOfRechecks = 0.2;
constexpr double kShareOfOneSearch = 0.75;

// For the finals of the few trials that bring an outdated result up to date.
constexpr double kRevisionMs = 3000;

constexpr std::uint64_t kLaunchesAlwaysRechecked = 8;

// A size is searched once it has taken this long, and this share of the time of all sizes so far.
constexpr double kLeastMs = 0.1;
constexpr double kLeastShare = 0.02;

// Further sizes of a kernel are rehearsed only if they come back, and the last are not followed.
constexpr std::size_t kSizesRehearsedAtOnce = 16;
constexpr std::size_t kMostSizes = 512;
constexpr std::size_t kMostResultsForASize = 4;

// A kernel's first launch reads all of its results, so a program whose sizes differ from run to run
// must not add to them for ever.
constexpr std::size_t kMostStoredForAKernel = 128;

// A twin is stored if it repays its loading in a run like this one, or if it is this many times as
// fast where the driver's own shape leaves lanes idle, so that a short run can cure that for good.
constexpr double kCliffFactor = 2;

// Twins that do not repay their loading are still stored while all of them cost less than this
// share of the program's own time so far. A longer run of it gains by them.
constexpr double kUnseenShareOfRun = 0.01;

// A result is saved only when its launches double, so the run may make this many times as many.
constexpr double kMostFurtherLaunches = 2;

// A driver from before OpenCL 2.0 refuses the query.
bool shares_all_memory(const runtime::OpenCl& cl, cl_command_queue queue) {
  const auto svm = runtime::query_or_zero<cl_device_svm_capabilities>(
      cl.clGetDeviceInfo, runtime::device_of(cl, queue), CL_DEVICE_SVM_CAPABILITIES);
  return (svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0;
}

// Whether only the program's own data can show that a candidate rounds differently.
bool needs_varied_output(const runtime::KernelRecord& kernel) {
  const model::Safety& safety = kernel.facts.safety;
  return safety.has_relaxed_maths ||
         (kernel.twins && safety.twin_may_round_differently && safety.harmless_floats == 0);
}

bool is_stored_already(const runtime::KernelRecord& kernel, const planner::Request& request,
                       const planner::Integers& integers) {
  const planner::Match match = kernel.tuned.match(request.range, request.options.local, &integers);
  return match.shape != nullptr && match.shape->conditions && match.shape->is_complete &&
         match.arguments == planner::Match::Arguments::alike &&
         match.shape->range.size == request.range.size;
}

}  // namespace

void Tuner::consider(const runtime::FoundKernel& found, const runtime::Call& call) {
  const runtime::KernelRecord& record = *found.record;
  const model::Kernel facts = found.facts_for(call.range(), services_.settings.may_use_history);
  const planner::Request request = runtime::request_for(record, facts, call.range(), call.options(),
                                                        runtime::Permission::replace_tuned);
  if (DeadlockHazards::is_in_callback() || !planner::is_tunable(request)) return;
  const planner::Integers integers =
      found.arguments != nullptr ? record.integers_in(*found.arguments) : planner::Integers();

  const std::lock_guard lock(mutex_);
  TunedKernel& kernel = kernels_[record.id];
  if (found.arguments != nullptr && found.arguments->are_complete()) {
    found.arguments->read([&](const runtime::ArgumentList& list) {
      kernel.steady.add(
          runtime::assumptions_for(facts.safety, record.accesses, list, request.range), list,
          request.range, request.options.local);
    });
  }
  auto size = std::find_if(kernel.sizes.begin(), kernel.sizes.end(), [&](const Size& each) {
    return each.range.size == request.range.size && each.range.dims == request.range.dims &&
           each.given_local == request.options.local;
  });
  if (size == kernel.sizes.end()) {
    if (kernel.sizes.size() == kMostSizes) return;
    kernel.has_many_sizes |= std::any_of(
        kernel.sizes.begin(), kernel.sizes.end(),
        [&](const Size& other) { return other.is_alike(request.range, request.options.local); });
    size = kernel.sizes.insert(size, {request.range, request.options.local});
  }
  const Launch launch{found, call, request, integers, kernel, *size};

  // A launch on zeros, or one that changes nothing, proves little. So a result is checked again at
  // its 2nd, 4th and 8th launch, and so on.
  for (SearchResult& result : size->results) {
    if (!result.conditions.hold_for(integers)) continue;
    if (!is_power_of_two(++result.launches)) return;
    if (is_outdated(launch, result) || is_worth_a_recheck(launch, result)) {
      rehearse(launch, Purpose::recheck, &result);
    } else if (result.outcome.best_twin) {
      save(launch, result);  // By now it may repay its loading.
    }
    return;
  }

  SearchResult* lender = size->results.empty() ? lender_for(launch) : nullptr;
  if (lender != nullptr) {
    ++lender->launches;
    if (size->unserved == 0 && is_outdated(launch, *lender))
      rehearse(launch, Purpose::revision, lender);
    // A twin suits any size of its class, so this one needs no search of its own.
    if (lender->outcome.best_twin && !is_outdated(launch, *lender) &&
        lender->conditions.hold_for(integers)) {
      if (is_power_of_two(lender->launches)) save(launch, *lender);
      return;
    }
  }
  if (is_due(launch)) rehearse(launch, Purpose::search, nullptr);
}

// The result that a later run would take for this launch, though it was made for another.
Tuner::SearchResult* Tuner::lender_for(const Launch& launch) {
  for (Size& other : launch.kernel.sizes) {
    if (!other.results.empty() && other.is_alike(launch.size.range, launch.size.given_local)) {
      return &other.results.front();
    }
  }
  return nullptr;
}

// Whether the launches since its search have shown that it took too much for granted.
bool Tuner::is_outdated(const Launch& launch, const SearchResult& result) {
  const Assumptions& assumed = result.outcome.best().plan.assumptions;
  return (assumed & launch.kernel.steady.assumptions()) != assumed ||
         (launch.kernel.has_many_sizes && !result.serves_many_sizes && result.outcome.winner() &&
          launch.found.record->twins);
}

// Where the compiler could round differently, the first checks matter more than the budget.
bool Tuner::is_worth_a_recheck(const Launch& launch, const SearchResult& result) const {
  if (!result.outcome.winner()) return false;
  const TunedKernel& kernel = launch.kernel;
  const bool may_round_differently =
      result.outcome.best_twin || launch.request.kernel.safety.has_relaxed_maths;
  return (may_round_differently && result.launches <= kLaunchesAlwaysRechecked) ||
         kernel.rechecks_ms < kShareOfRechecks * budget_ms(kernel);
}

// Whether to rehearse a launch that no result covers.
bool Tuner::is_due(const Launch& launch) {
  if (is_stored_already(*launch.found.record, launch.request, launch.integers)) {
    if (launch.size.row == nullptr) row_of(launch).state = State::known;
    return false;
  }
  Size& size = launch.size;
  if (!is_power_of_two(++size.unserved) || size.results.size() == kMostResultsForASize) {
    return false;
  }
  const SearchResult* lender = lender_for(launch);
  const bool is_one_of_few = launch.kernel.sizes.size() <= kSizesRehearsedAtOnce;
  const bool may_gain = is_one_of_few || lender == nullptr || lender->outcome.winner();
  if (!size.results.empty() || (size.unserved > 1 && may_gain)) return true;
  if (lender != nullptr) return lender->outcome.best_twin && is_power_of_two(lender->launches);
  // Where sizes come only once, the first of each class stands for the rest.
  return is_one_of_few || launch.kernel.has_many_sizes;
}

void Tuner::rehearse(const Launch& launch, Purpose purpose, SearchResult* result) {
  std::optional<Obstacle> obstacle = obstacle_to(launch);
  if (!obstacle && result == nullptr && left_for_searches_ms(launch.kernel) <= 0) {
    obstacle = Obstacle::budget_spent;
  }
  const auto no_new_callbacks = hazards_.hold_back_callbacks();
  if (!obstacle && !hazards_.wait_for_what_precedes(launch.call)) obstacle = Obstacle::may_deadlock;

  own_time_ms_ = elapsed_ms_() - rehearsals_ms_;
  const auto elapsed_ms = tuning::started_clock();
  try {
    if (obstacle) throw tuning::Obstructed(*obstacle);
    const runtime::Call& call = launch.call;
    tuning::Rehearsal rehearsal(launcher_, launch.found.record, call.queue, call.kernel,
                                launch.found.arguments->copy(), launch.request);
    if (result != nullptr) {
      revise(launch, rehearsal, *result);
      if (purpose == Purpose::recheck) recheck(launch, rehearsal, *result);
      save(launch, *result);
    } else if (needs_varied_output(*launch.found.record) && !rehearsal.has_varied_output()) {
      throw tuning::Obstructed(Obstacle::uniform_output);
    } else if (!extend_a_result(launch, rehearsal)) {
      search(launch, rehearsal, elapsed_ms());
    }
  } catch (const std::exception& error) {
    if (result == nullptr) {
      ledger::Rehearsed& row = row_of(launch);
      row.obstacle = tuning::obstacle_in(error);
      row.state = State::obstructed;
    }
  }
  (result != nullptr ? launch.kernel.rechecks_ms : launch.kernel.searches_ms) += elapsed_ms();
  rehearsals_ms_ += elapsed_ms();
}

std::optional<Obstacle> Tuner::obstacle_to(const Launch& launch) const {
  const runtime::Arguments* arguments = launch.found.arguments;
  if (launch.request.kernel.safety.has_side_effects) return Obstacle::side_effects;
  if (has_svm_ || (launch.found.record->may_hide_pointers &&
                   shares_all_memory(launcher_.table(), launch.call.queue)))
    return Obstacle::shared_memory;
  if (arguments == nullptr || !arguments->are_complete()) return Obstacle::unknown_arguments;
  if (launch.request.device.driver->compiles_each_shape() && !system::can_run_a_linker()) {
    return Obstacle::cannot_compile;
  }
  return std::nullopt;
}

// No twin may be rehearsed on a launch for which its assumptions do not hold.
void Tuner::revise(const Launch& launch, tuning::Rehearsal& rehearsal, SearchResult& result) {
  if (!is_outdated(launch, result)) return;
  tuning::Limits limits = limits_for(launch);
  limits.budget_ms = kRevisionMs;
  limits.most_trials = 0;
  limits.hints = result.outcome.leaders();
  const bool was_complete = result.outcome.is_complete;
  result.outcome = tuning::search(launch.request, {}, rehearsal, limits);
  result.outcome.is_complete = was_complete;
  result.serves_many_sizes = limits.serves_many_sizes;
  result.twin_load_ms.reset();
  result.edit = tuning::smallest_edit(launch.request, rehearsal, result.outcome);
  launch.kernel.leaders = result.outcome.leaders();
  save(launch, result);
}

tuning::Limits Tuner::limits_for(const Launch& launch) {
  tuning::Limits limits;
  limits.tries_twins = launch.found.record->twins != nullptr;
  limits.assumable = launch.kernel.steady.assumptions();
  limits.serves_many_sizes = launch.kernel.has_many_sizes;
  limits.hints = launch.kernel.leaders;
  return limits;
}

void Tuner::recheck(const Launch& launch, tuning::Rehearsal& rehearsal, SearchResult& result) {
  const planner::Choice winner = planner::Choice::of(result.outcome.best().plan);
  tuning::recheck(launch.request, rehearsal, result.outcome);
  if (planner::Choice::of(result.outcome.best().plan) == winner) return;
  result.edit = tuning::smallest_edit(launch.request, rehearsal, result.outcome);
}

// Arguments such as a step's number differ at every launch, and make no difference.
bool Tuner::extend_a_result(const Launch& launch, tuning::Rehearsal& rehearsal) {
  const auto extend = [&](SearchResult& result) {
    if (result.conditions.values.size() != launch.integers.count) return false;
    revise(launch, rehearsal, result);
    if (!tuning::holds_for(launch.request, rehearsal, result.outcome)) return false;
    result.conditions.widen_to(launch.integers);
    launch.size.unserved = launch.size.timed = 0;
    save(launch, result);
    return true;
  };
  std::list<SearchResult>& own = launch.size.results;
  if (!own.empty()) return std::any_of(own.begin(), own.end(), extend);
  SearchResult* lender = lender_for(launch);
  return lender != nullptr && lender->outcome.best_twin && extend(*lender);
}

void Tuner::search(const Launch& launch, tuning::Rehearsal& rehearsal, double spent_ms) {
  Size& size = launch.size;
  const double launch_ms = rehearsal.as_written_ms();
  const double more_ms = launch_ms * static_cast<double>(size.unserved - size.timed);
  size.timed = size.unserved;
  size.ms += more_ms;
  all_sizes_ms_ += more_ms;
  ledger::Rehearsed& row = row_of(launch);
  if (size.ms < std::max(kLeastMs, kLeastShare * all_sizes_ms_)) {
    row.state = State::too_short;
    return;
  }

  TunedKernel& kernel = launch.kernel;
  kernel.longest_launch_ms = std::max(kernel.longest_launch_ms, launch_ms);
  tuning::Limits limits = limits_for(launch);
  limits.budget_ms = kShareOfOneSearch * left_for_searches_ms(kernel) - spent_ms;
  limits.after_trial = [&] { ++row.trials; };
  row.state = State::searching;
  const auto elapsed_ms = tuning::started_clock();
  SearchResult& result = size.results.emplace_back(SearchResult{
      launch.request.range,
      tuning::search(launch.request, launch.found.record->tuned, rehearsal, limits),
      planner::Conditions::of(launch.integers), row, size.unserved, limits.serves_many_sizes});
  kernel.leaders = result.outcome.leaders();
  result.edit = tuning::smallest_edit(launch.request, rehearsal, result.outcome);
  size.row = nullptr;
  size.unserved = size.timed = 0;
  size.ms = 0;
  row.trials_with_other_bytes = result.outcome.trials_with_other_bytes();
  row.is_complete = result.outcome.is_complete;
  row.spent_ms = spent_ms + elapsed_ms();
  save(launch, result);
}

bool Tuner::is_worth_loading(const Launch& launch, SearchResult& result) {
  const tuning::Outcome& outcome = result.outcome;
  const double twin_ms = outcome.best().timing.median_ms;
  const double own_ms = outcome.best_own.timing.median_ms;
  const planner::Request& request = launch.request;
  if (own_ms >= kCliffFactor * twin_ms && !is_set(request.options.local) &&
      planner::Cliffs(request.device, request.kernel, outcome.as_written().plan).has_idle_lanes()) {
    return true;
  }
  if (!result.twin_load_ms) return false;
  const double saved_ms = static_cast<double>(result.launches) * (own_ms - twin_ms);
  const double unpaid_ms = std::max(*result.twin_load_ms - kMostFurtherLaunches * saved_ms, 0.0);
  const double others_ms = unpaid_ms_ - result.unpaid_ms;
  const bool is_unseen = others_ms + unpaid_ms <= kUnseenShareOfRun * own_time_ms_;
  if (unpaid_ms > 0 && !is_unseen) return false;
  result.unpaid_ms = unpaid_ms;
  unpaid_ms_ = others_ms + unpaid_ms;
  return true;
}

// It is written at once, so that an interrupted run keeps all that it has finished.
void Tuner::save(const Launch& launch, SearchResult& result) {
  const runtime::KernelRecord& kernel = *launch.found.record;
  ledger::Rehearsed& row = result.row;
  const twin::Constants& constants = launch.kernel.steady.constants();
  tuning::Outcome outcome = result.outcome;
  if (outcome.best_twin && !result.twin_load_ms) {
    runtime::quietly([&] {
      result.twin_load_ms = kernel.twins->store(outcome.best_twin->plan, constants,
                                                store::TwinBinaries(services_.results));
    });
  }
  row.twin_does_not_pay = outcome.best_twin && !is_worth_loading(launch, result);
  if (row.twin_does_not_pay) outcome.best_twin.reset();

  const LaunchPlan& winner = outcome.best().plan;
  row.strategy = winner.strategy;
  row.twin_form = winner.twin_form;
  row.local = winner.local;
  row.assumptions = winner.assumptions;
  row.speedup = outcome.speedup();
  row.speedup_of_local = outcome.speedup_of(outcome.best_own);
  row.edit = {result.edit, kernel.parameter_names, constants};
  const auto write = [&] {
    if (row.state != State::stored &&
        services_.results.load(kernel.store_key).shapes.size() >= kMostStoredForAKernel) {
      return State::not_stored;
    }
    planner::TunedShape shape = outcome.as_result(result.conditions, constants);
    shape.range = result.range;
    services_.results.save({kernel.store_key, shape});
    return State::stored;
  };
  row.state = runtime::or_else(write, [] { return State::not_stored; });
}

double Tuner::budget_ms(const TunedKernel& kernel) const {
  return ledger_.mode.budget_ms.value_or(tuning::default_budget_ms(kernel.longest_launch_ms));
}

double Tuner::left_for_searches_ms(const TunedKernel& kernel) const {
  return (1 - kShareOfRechecks) * budget_ms(kernel) - kernel.searches_ms;
}

ledger::Rehearsed& Tuner::row_of(const Launch& launch) {
  ledger::Rehearsed*& row = launch.size.row;
  if (row != nullptr) return *row;
  row = ledger_.rehearsals.claim();
  if (row == nullptr) row = &unlisted_;
  const runtime::KernelRecord& kernel = *launch.found.record;
  row->kernel.set(kernel.name);
  row->kernel_id = kernel.id;
  row->range = launch.size.range;
  row->given_local = launch.size.given_local;
  return *row;
}

}  // namespace ndfit::layer
