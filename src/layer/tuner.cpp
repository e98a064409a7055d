#include "layer/tuner.hpp"

#include "planner/cliffs.hpp"
#include "runtime/policy.hpp"
#include "system/process.hpp"
#include "twin/plans.hpp"

namespace ndfit::layer {
namespace {

using State = Rehearsed::State;
using tuning::Obstacle;

// By default a kernel may spend the longer of these two.
constexpr double kDefaultBudgetMs = 15000;
constexpr double kLaunchesInBudget = 40;

// Rechecks get this share of that. One search may spend the second share of what is left of the
// rest, so that further sizes get some too.
constexpr double kShareOfRechecks = 0.2;
constexpr double kShareOfOneSearch = 0.75;

constexpr std::uint64_t kLaunchesAlwaysRechecked = 8;

// A size is searched once it has taken this long, and this share of the time of all sizes so far.
constexpr double kLeastMs = 0.1;
constexpr double kLeastShare = 0.02;

// Further sizes of a kernel are rehearsed only if they come back, and the last are not followed.
constexpr std::size_t kSizesRehearsedAtOnce = 16;
constexpr std::size_t kMostSizes = 512;
constexpr std::size_t kMostFindingsForASize = 4;

// A kernel's first launch reads all of its results, so a program whose sizes differ from run to run
// must not add to them for ever.
constexpr std::size_t kMostStoredForAKernel = 128;

// Other arguments are taken to change nothing if they change a launch's time by less than this
// factor.
constexpr double kSameTimeFactor = 1.5;

// A twin is stored if it repays its loading in a run like this one, or if it is this many times as
// fast where the driver's own shape leaves lanes idle, so that a short run can cure that for good.
constexpr double kCliffFactor = 2;

// A finding is saved only when its launches double, so the run may make this many times as many.
constexpr double kMostFurtherLaunches = 2;

// A driver from before OpenCL 2.0 refuses the query.
bool shares_all_memory(const runtime::OpenCl& cl, cl_command_queue queue) {
  const auto svm = runtime::query_or_zero<cl_device_svm_capabilities>(
      cl.clGetDeviceInfo, runtime::device_of(cl, queue), CL_DEVICE_SVM_CAPABILITIES);
  return (svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0;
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
  const model::Kernel facts = record.current_facts();
  const planner::Request request = runtime::request_for(record, facts, call.range(), call.options(),
                                                        runtime::Leave::replace_tuned);
  if (Blockers::is_in_callback() || !planner::is_tunable(request)) return;
  const planner::Integers integers =
      found.arguments != nullptr ? record.integers_in(*found.arguments) : planner::Integers();

  const std::lock_guard lock(mutex_);
  TunedKernel& kernel = kernels_[record.id];
  auto size = std::find_if(kernel.sizes.begin(), kernel.sizes.end(), [&](const Size& each) {
    return each.range.size == request.range.size && each.range.dims == request.range.dims &&
           each.given_local == request.options.local;
  });
  if (size == kernel.sizes.end()) {
    if (kernel.sizes.size() == kMostSizes) return;
    size = kernel.sizes.insert(size, {request.range, request.options.local});
  }
  const Visit launch{found, call, request, integers, kernel, *size};

  // A launch on zeros, or one that changes nothing, proves little. So a finding is checked again at
  // its 2nd, 4th and 8th launch, and so on.
  for (Finding& finding : size->findings) {
    if (!finding.conditions.hold_for(integers)) continue;
    if (!is_power_of_two(++finding.launches)) return;
    if (is_worth_a_recheck(launch, finding)) {
      rehearse(launch, &finding);
    } else if (finding.outcome.best_twin) {
      save(launch, finding);  // By now it may repay its loading.
    }
    return;
  }
  if (is_due(launch)) rehearse(launch, nullptr);
}

// Where the compiler could round differently, the first checks matter more than the budget.
bool Tuner::is_worth_a_recheck(const Visit& visit, const Finding& finding) const {
  if (!finding.outcome.winner()) return false;
  const TunedKernel& kernel = visit.kernel;
  const bool may_round_differently =
      finding.outcome.best_twin || visit.request.kernel.safety.has_relaxed_maths;
  return (may_round_differently && finding.launches <= kLaunchesAlwaysRechecked) ||
         kernel.rechecks_ms < kShareOfRechecks * budget_ms(kernel);
}

// Whether to rehearse a launch that no finding covers.
bool Tuner::is_due(const Visit& visit) {
  if (is_stored_already(*visit.found.record, visit.request, visit.integers)) {
    if (visit.size.row == nullptr) row_of(visit).state = State::known;
    return false;
  }
  Size& size = visit.size;
  if (!is_power_of_two(++size.unserved) || size.findings.size() == kMostFindingsForASize) {
    return false;
  }
  const auto can_lend = [&](const Size& other) {
    return !other.findings.empty() && other.given_local == size.given_local &&
           planner::is_same_class(other.range, size.range);
  };
  const std::list<Size>& sizes = visit.kernel.sizes;
  const bool has_come_back = size.unserved > 1 || !size.findings.empty();
  return has_come_back || (sizes.size() <= kSizesRehearsedAtOnce &&
                           std::none_of(sizes.begin(), sizes.end(), can_lend));
}

void Tuner::rehearse(const Visit& visit, Finding* finding) {
  std::optional<Obstacle> obstacle = obstacle_to(visit);
  if (!obstacle && finding == nullptr && left_for_searches_ms(visit.kernel) <= 0) {
    obstacle = Obstacle::budget_spent;
  }
  const auto no_new_callbacks = blockers.hold_back_callbacks();
  if (!obstacle && !blockers.wait_for_what_precedes(visit.call)) obstacle = Obstacle::may_deadlock;

  const auto elapsed_ms = tuning::started_clock();
  try {
    if (obstacle) throw tuning::Obstructed(*obstacle);
    const runtime::Call& call = visit.call;
    tuning::Rehearsal rehearsal(launcher_, visit.found.record, call.queue, call.kernel,
                                visit.found.arguments->copy(), visit.request);
    if (finding != nullptr) {
      tuning::recheck(visit.request, rehearsal, finding->outcome);
      save(visit, *finding);
    } else if (visit.request.kernel.safety.has_relaxed_maths && !rehearsal.has_varied_output()) {
      throw tuning::Obstructed(Obstacle::uniform_output);
    } else if (!extend_a_finding(visit, rehearsal)) {
      search(visit, rehearsal, elapsed_ms());
    }
  } catch (const std::exception& error) {
    if (finding == nullptr) {
      Rehearsed& row = row_of(visit);
      row.obstacle = tuning::obstacle_in(error);
      row.state = State::obstructed;
    }
  }
  (finding != nullptr ? visit.kernel.rechecks_ms : visit.kernel.searches_ms) += elapsed_ms();
}

std::optional<Obstacle> Tuner::obstacle_to(const Visit& visit) const {
  const runtime::Arguments* arguments = visit.found.arguments;
  if (visit.request.kernel.safety.has_side_effects) return Obstacle::side_effects;
  if (has_svm_ || (visit.found.record->may_hide_pointers &&
                   shares_all_memory(launcher_.table(), visit.call.queue)))
    return Obstacle::shared_memory;
  if (arguments == nullptr || !arguments->are_complete()) return Obstacle::unknown_arguments;
  if (visit.request.device.driver->compiles_each_shape() && !system::can_run_a_linker()) {
    return Obstacle::cannot_compile;
  }
  return std::nullopt;
}

// Arguments such as a step's number differ at every launch, and make no difference.
bool Tuner::extend_a_finding(const Visit& visit, tuning::Rehearsal& rehearsal) {
  for (Finding& finding : visit.size.findings) {
    if (finding.conditions.values.size() != visit.integers.count) continue;
    const auto factor = tuning::time_factor(visit.request, rehearsal, finding.outcome);
    if (!factor || *factor > kSameTimeFactor || *factor < 1 / kSameTimeFactor) continue;
    finding.conditions.widen_to(visit.integers);
    visit.size.unserved = visit.size.timed = 0;
    save(visit, finding);
    return true;
  }
  return false;
}

void Tuner::search(const Visit& visit, tuning::Rehearsal& rehearsal, double spent_ms) {
  Size& size = visit.size;
  const double launch_ms = rehearsal.as_written_ms();
  const double more_ms = launch_ms * static_cast<double>(size.unserved - size.timed);
  size.timed = size.unserved;
  size.ms += more_ms;
  all_sizes_ms_ += more_ms;
  Rehearsed& row = row_of(visit);
  if (size.ms < std::max(kLeastMs, kLeastShare * all_sizes_ms_)) {
    row.state = State::too_short;
    return;
  }

  TunedKernel& kernel = visit.kernel;
  kernel.longest_launch_ms = std::max(kernel.longest_launch_ms, launch_ms);
  tuning::Limits limits;
  limits.budget_ms = kShareOfOneSearch * left_for_searches_ms(kernel) - spent_ms;
  limits.tries_twins = visit.found.record->twins != nullptr;
  limits.after_trial = [&] { ++row.trials; };
  row.state = State::searching;
  const auto elapsed_ms = tuning::started_clock();
  Finding& finding = size.findings.emplace_back(
      Finding{tuning::search(visit.request, visit.found.record->tuned, rehearsal, limits),
              planner::Conditions::of(visit.integers), row, size.unserved});
  size.row = nullptr;
  size.unserved = size.timed = 0;
  size.ms = 0;
  row.trials_with_other_bytes = finding.outcome.trials_with_other_bytes();
  row.is_complete = finding.outcome.is_complete;
  row.spent_ms = spent_ms + elapsed_ms();
  save(visit, finding);
}

// It is written at once, so that an interrupted run keeps all that it has finished.
void Tuner::save(const Visit& visit, Finding& finding) {
  const runtime::KernelRecord& kernel = *visit.found.record;
  Rehearsed& row = finding.row;
  tuning::Outcome outcome = finding.outcome;
  if (outcome.best_twin && !finding.twin_load_ms) {
    runtime::quietly([&] {
      finding.twin_load_ms =
          kernel.twins->store(outcome.best_twin->plan, store::TwinBinaries(workshop_.results));
    });
  }
  if (outcome.best_twin) {
    const double twin_ms = outcome.best_twin->timing.median_ms;
    const double own_ms = outcome.best_own.timing.median_ms;
    const double saved_ms = static_cast<double>(finding.launches) * (own_ms - twin_ms);
    const planner::Request& request = visit.request;
    const bool cures_cliff =
        own_ms >= kCliffFactor * twin_ms && !is_set(request.options.local) &&
        planner::Cliffs(request.device, request.kernel, outcome.as_written().plan).has_idle_lanes();
    const bool pays = cures_cliff || (finding.twin_load_ms &&
                                      kMostFurtherLaunches * saved_ms >= *finding.twin_load_ms);
    row.twin_does_not_pay = !pays;
    if (!pays) outcome.best_twin.reset();
  }

  const LaunchPlan& winner = outcome.best().plan;
  row.strategy = winner.strategy;
  row.twin_form = winner.twin_form;
  row.local = winner.local;
  row.speedup = outcome.speedup();
  const auto write = [&] {
    if (row.state != State::stored &&
        workshop_.results.load(kernel.store_key).shapes.size() >= kMostStoredForAKernel) {
      return State::not_stored;
    }
    workshop_.results.save({kernel.store_key, outcome.as_result(finding.conditions)});
    return State::stored;
  };
  row.state = runtime::or_else(write, [] { return State::not_stored; });
}

double Tuner::budget_ms(const TunedKernel& kernel) const {
  const double by_default =
      std::max(kDefaultBudgetMs, kLaunchesInBudget * kernel.longest_launch_ms);
  return ledger_.mode.budget_ms.value_or(by_default);
}

double Tuner::left_for_searches_ms(const TunedKernel& kernel) const {
  return (1 - kShareOfRechecks) * budget_ms(kernel) - kernel.searches_ms;
}

Rehearsed& Tuner::row_of(const Visit& visit) {
  Rehearsed*& row = visit.size.row;
  if (row != nullptr) return *row;
  row = ledger_.rehearsals.claim();
  if (row == nullptr) row = &unlisted_;
  row->kernel.set(visit.found.record->name);
  row->kernel_id = visit.found.record->id;
  row->range = visit.size.range;
  row->given_local = visit.size.given_local;
  return *row;
}

}  // namespace ndfit::layer
