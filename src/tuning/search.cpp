// A search screens many shapes against the best so far, and moves on to the neighbours of the best.
// The best of many is lucky as well as fast, so the few that lead are then timed afresh.
#include "tuning/search.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "planner/planner.hpp"
#include "tuning/candidates.hpp"
#include "twin/plans.hpp"

namespace ndfit::tuning {
namespace {

using planner::Choice;
using planner::Request;
using Result = Trial::Result;

// The first candidates may take this share of the budget, and all screening the second. The finals
// also keep the time for this many launches.
constexpr double kShareOfFirstCandidates = 0.45;
constexpr double kShareOfScreening = 0.8;
constexpr double kLaunchesOfFinals = 12;

// A shape that takes this many times as long as the best is dropped, and one that is within the
// second factor may yet turn out to be the best.
constexpr double kHopelessSlowdown = 2;
constexpr double kNearSlowdown = 1.25;

// A launch this long is timed well by one run, and is first tried on a slice of its range.
constexpr double kLongLaunchMs = 50;
constexpr std::size_t kSlices = 16;
constexpr std::size_t kFewestSlices = 4;  // If groups are long, the slice may be this thick.

// Where no slice can be run, a shape is left out if the model expects it to take this much of the
// budget.
constexpr double kShareOfOneRun = 0.1;

// A first run may compile the shape, or load a twin. It is taken to take at most this much longer.
constexpr double kLongestCompileMs = 1000;

// Other arguments are taken to change nothing if they change a launch's time by less than this
// factor.
constexpr double kSameTimeFactor = 1.5;

constexpr std::ptrdiff_t kMostFailuresOfATwin = 3;

// A twin that assumes less serves more launches, so it may be this much slower.
constexpr double kWorthOfGenerality = 1.03;

constexpr std::size_t kSemifinalistsOfAKind = 4;
constexpr Effort kScreening{/*least_rounds=*/2, /*most_rounds=*/9, /*budget_ms=*/10};
constexpr Effort kComparing{/*least_rounds=*/3, /*most_rounds=*/51, /*budget_ms=*/100};
constexpr double kLongestFinalMs = 600;

// Runs a shape that has run before. If the driver refuses it now, it loses.
Contender contender(Runner& runner, const LaunchPlan& plan) {
  return [&runner, plan] { return runner.run_ms(plan).value_or(1e30); };
}

class Search {
 public:
  Search(const Request& request, Runner& runner, const Limits& limits)
      : request_(request), runner_(runner), limits_(limits) {
    trials_.push_back(
        {planner::plan_for(request, {}).value(), Timing::of({runner.as_written_ms()})});
    if (limits.tries_twins && runner.repeats_itself()) {
      twins_ = {planner::forms_to_tune(request), limits.assumable, limits.serves_many_sizes};
    }
  }

  Outcome run(const planner::TunedShapes& stored) && {
    const std::size_t untuned = screen_shapes_in_use(stored);
    most_trials_ = trials_.size() + std::min(limits_.most_trials, kNoLimit - trials_.size());
    screen_first_candidates();
    while (can_go_on(kShareOfScreening) && screen_a_neighbour()) {
    }
    const bool is_complete = can_go_on(kShareOfScreening);
    Outcome outcome = decide(untuned);
    outcome.is_complete = is_complete;
    return outcome;
  }

 private:
  double ms_of(std::size_t trial) const { return trials_[trial].timing.quiet_ms; }
  double left_ms() const { return limits_.budget_ms - elapsed_ms_(); }

  bool can_go_on(double share) const {
    return trials_.size() < most_trials_ && elapsed_ms_() < share * limits_.budget_ms &&
           left_ms() > kLaunchesOfFinals * ms_of(leader_);
  }

  std::optional<std::size_t> find_trial(const Choice& choice) const {
    for (std::size_t i = 0; i < trials_.size(); ++i) {
      if (Choice::of(trials_[i].plan) == choice) return i;
    }
    return std::nullopt;
  }

  // They come first, so that a short search cannot replace them with worse. Returns the estimate's.
  std::size_t screen_shapes_in_use(const planner::TunedShapes& stored) {
    const Choice estimate = Choice::of(planner::choose(request_));
    if (const auto plan = planner::plan_for(request_, estimate)) screen(*plan);
    std::vector<Choice> hints = limits_.hints;
    if (const auto* old = stored.match(request_.range, request_.options.local, nullptr).shape) {
      hints.push_back({old->local});
      if (old->twin) hints.push_back(*old->twin);
    }
    for (const Choice& hint : hints) {
      if (const auto plan = candidate_like(request_, hint, twins_)) screen(*plan);
    }
    const std::size_t untuned = find_trial(estimate).value_or(0);
    return trials_[untuned].result == Result::timed ? untuned : 0;
  }

  void screen_first_candidates() {
    const Assumptions assumed = twins_.assumptions;
    for (const LaunchPlan& candidate : first_candidates(request_, twins_)) {
      if (!can_go_on(kShareOfFirstCandidates)) break;
      screen(candidate);
      if (twins_.assumptions != assumed) return screen_first_candidates();
    }
  }

  // A compiler that knows more may fuse or fold arithmetic in other places. So until some twin has
  // given the right bytes, a failure is blamed on the constants, and then on `restrict`.
  void learn_from(const Trial& trial) {
    if (!trial.plan.on_twin() || has_right_twin_) return;
    has_right_twin_ = trial.result == Result::timed;
    Assumptions& assumed = twins_.assumptions;
    if (trial.result == Result::other_bytes && !is_looping(trial.plan.twin_form)) {
      assumed = assumed.has_constants() ? assumed.without_constants() : Assumptions();
    }
  }

  // The best of the kernel's own shapes always counts, since the library can use no other.
  bool screen_a_neighbour() {
    std::map<TwinForm, std::size_t> best_of_form;
    for (const std::size_t i : fastest_first()) best_of_form.emplace(trials_[i].plan.twin_form, i);
    for (const std::size_t i : fastest_first()) {
      const LaunchPlan centre = trials_[i].plan;
      const bool is_near = !centre.on_twin() || ms_of(i) <= kNearSlowdown * ms_of(leader_);
      if (best_of_form[centre.twin_form] != i || !is_near) continue;
      for (const LaunchPlan& plan : neighbours(request_, centre, twins_)) {
        if (screen(plan)) return true;
      }
    }
    return false;
  }

  // False if the shape has been tried before, or is left out.
  bool screen(const LaunchPlan& plan) {
    if (find_trial(Choice::of(plan)) || is_too_costly(plan) || has_failed_often(plan)) return false;
    trials_.push_back(try_out(plan));
    learn_from(trials_.back());
    const std::size_t last = trials_.size() - 1;
    if (trials_[last].result == Result::timed && ms_of(last) < ms_of(leader_)) leader_ = last;
    if (limits_.after_trial) limits_.after_trial();
    return true;
  }

  // Another shape seldom mends a twin that gives other bytes.
  bool has_failed_often(const LaunchPlan& plan) const {
    const auto is_failure = [&](const Trial& trial) {
      return trial.result == Result::other_bytes && trial.plan.twin_form == plan.twin_form &&
             trial.plan.assumptions == plan.assumptions;
    };
    return plan.on_twin() &&
           std::count_if(trials_.begin(), trials_.end(), is_failure) >= kMostFailuresOfATwin;
  }

  // A part of a long launch, which both the plan's groups and the leader's divide.
  std::optional<Request> slice_for(const LaunchPlan& plan) const {
    if (request_.kernel.safety.verdict != Verdict::splittable || ms_of(leader_) < kLongLaunchMs) {
      return std::nullopt;
    }
    Request slice = request_;
    for (unsigned d = slice.range.dims; d-- > 0;) {
      std::size_t& size = slice.range.size[d];
      const std::size_t grain = std::lcm(plan.local[d], trials_[leader_].plan.local[d]);
      if (size / kFewestSlices < grain) continue;
      size = std::max(size / kSlices / grain, std::size_t{1}) * grain;
      return slice;
    }
    return std::nullopt;
  }

  bool is_too_costly(const LaunchPlan& plan) const {
    if (slice_for(plan)) return false;
    const double slowdown = least_slowdown(request_, plan, trials_[leader_].plan);
    return slowdown > kHopelessSlowdown &&
           slowdown * ms_of(leader_) > kShareOfOneRun * limits_.budget_ms;
  }

  Trial try_out(const LaunchPlan& plan) {
    const double leader_ms = ms_of(leader_);
    const bool is_long = leader_ms >= kLongLaunchMs;
    const double slowdown = slowdown_on_a_slice(plan).value_or(1);
    if (slowdown > kHopelessSlowdown) return {plan, Timing::of({slowdown * leader_ms})};

    std::optional<double> ms = runner_.run_ms(plan);
    const bool may_have_compiled =
        ms < kHopelessSlowdown * leader_ms + kLongestCompileMs &&
        (!is_long || plan.on_twin() || request_.device.driver->compiles_each_shape());
    if (ms && may_have_compiled) ms = runner_.run_ms(plan);
    if (!ms) return {plan, {}, Result::refused};
    if (runner_.repeats_itself() && !runner_.has_expected_output(Compare::changed_bytes)) {
      return {plan, {}, Result::other_bytes};
    }
    // One short run may have been disturbed, so only a far worse one is believed.
    if (is_long || *ms > 2 * kHopelessSlowdown * leader_ms) return {plan, Timing::of({*ms})};

    // A machine's speed drifts, so a shape's time is taken in proportion to the leader's.
    const std::vector<Timing> pair = interleave(
        {contender(runner_, trials_[leader_].plan), contender(runner_, plan)}, kScreening);
    return {plan, Timing::of({leader_ms * pair[1].quiet_ms / pair[0].quiet_ms})};
  }

  // Against the leader on the same slice, since a slice may neither fill the device nor have its
  // share of the work.
  std::optional<double> slowdown_on_a_slice(const LaunchPlan& plan) {
    const LaunchPlan& leader = trials_[leader_].plan;
    const std::optional<Request> slice = slice_for(plan);
    if (!slice) return std::nullopt;
    const auto time = [&](const LaunchPlan& whole) -> std::optional<double> {
      Choice choice{whole.local, whole.twin_form, whole.assumptions};
      choice.assumptions.has_constant_range = false;
      const auto part = planner::plan_for(*slice, choice);
      const auto first_ms = part ? runner_.run_ms(*part) : std::nullopt;
      return first_ms ? runner_.run_ms(*part) : std::nullopt;
    };
    const auto own_ms = time(plan);
    const auto leader_ms = own_ms ? time(leader) : std::nullopt;
    return leader_ms ? std::optional(*own_ms / *leader_ms) : std::nullopt;
  }

  std::vector<std::size_t> fastest_first() const {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < trials_.size(); ++i) {
      if (trials_[i].result == Result::timed) places.push_back(i);
    }
    std::stable_sort(places.begin(), places.end(),
                     [&](std::size_t a, std::size_t b) { return ms_of(a) < ms_of(b); });
    return places;
  }

  // The fastest of the kernel's own shapes, or of its twins', after a second look at the best few.
  std::optional<std::size_t> semifinal(bool on_twin) {
    std::vector<std::size_t> places;
    for (const std::size_t i : fastest_first()) {
      const bool is_near = places.empty() || ms_of(i) <= kNearSlowdown * ms_of(places[0]);
      if (trials_[i].plan.on_twin() != on_twin || !is_near) continue;
      if (places.size() < kSemifinalistsOfAKind) places.push_back(i);
    }
    if (places.empty()) return std::nullopt;
    constexpr std::size_t kRounds = 3;
    const double cost_ms = static_cast<double>((kRounds + 1) * places.size()) * ms_of(places[0]);
    if (places.size() == 1 || cost_ms > left_ms() - kLaunchesOfFinals * ms_of(leader_)) {
      return places[0];
    }
    const std::vector<Timing> timings = time_together(places, kRounds, left_ms() / 4);
    const auto best = std::min_element(timings.begin(), timings.end(),
                                       [](auto& a, auto& b) { return a.median_ms < b.median_ms; });
    return places[best - timings.begin()];
  }

  std::vector<Timing> time_together(const std::vector<std::size_t>& places,
                                    std::size_t least_rounds, double budget_ms) {
    std::vector<Contender> contenders;
    contenders.reserve(places.size());
    for (const std::size_t i : places) contenders.push_back(contender(runner_, trials_[i].plan));
    constexpr std::size_t kMostRounds = 501;
    return interleave(contenders,
                      {least_rounds, kMostRounds, std::min(budget_ms, kLongestFinalMs)});
  }

  std::size_t without_needless_constants(std::size_t twin) {
    Choice choice = Choice::of(trials_[twin].plan);
    if (!choice.assumptions.has_constants() || !can_go_on(1)) return twin;
    choice.assumptions = choice.assumptions.without_constants();
    if (const auto plan = planner::plan_for(request_, choice)) screen(*plan);
    const std::optional<std::size_t> general = find_trial(choice);
    const bool will_do = general && trials_[*general].result == Result::timed &&
                         ms_of(*general) <= kWorthOfGenerality * ms_of(twin);
    return will_do ? *general : twin;
  }

  // What launches use today stands, until a finalist beats it.
  Outcome decide(std::size_t untuned) {
    const std::size_t own = semifinal(/*on_twin=*/false).value();
    std::optional<std::size_t> twin = semifinal(/*on_twin=*/true);
    if (twin && ms_of(*twin) < ms_of(own)) twin = without_needless_constants(*twin);
    std::vector<std::size_t> finalists;
    for (const std::size_t i : {untuned, std::size_t{0}, own, twin.value_or(own)}) {
      const double best_ms = ms_of(trials_[i].plan.on_twin() ? leader_ : own);
      const bool is_new = std::find(finalists.begin(), finalists.end(), i) == finalists.end();
      // A slow shape is timed too while that is cheap, for a true speed-up.
      const bool is_cheap = ms_of(i) < std::min(kLongLaunchMs, left_ms() / 20);
      if (is_new && (is_cheap || ms_of(i) <= kHopelessSlowdown * best_ms)) finalists.push_back(i);
    }
    if (finalists.size() > 1) {
      const std::size_t rounds = ms_of(own) >= kLongLaunchMs ? 2 : 7;
      const std::vector<Timing> timings = time_together(finalists, rounds, left_ms() / 2);
      for (std::size_t k = 0; k < finalists.size(); ++k) trials_[finalists[k]].timing = timings[k];
    }

    const auto beats = [&](std::size_t a, std::size_t b) {
      return is_faster(trials_[a].timing, trials_[b].timing);
    };
    std::size_t chosen = untuned;
    for (const std::size_t i : {std::size_t{0}, own}) {
      if (beats(i, chosen)) chosen = i;
    }
    if (chosen != 0 && !keeps_every_byte(trials_[chosen])) chosen = 0;
    const bool twin_wins = twin && beats(*twin, chosen) && keeps_every_byte(trials_[*twin]);
    return {trials_, trials_[chosen], twin_wins ? std::optional(trials_[*twin]) : std::nullopt};
  }

  bool keeps_every_byte(Trial& trial) {
    if (!runner_.repeats_itself()) return true;
    if (runner_.run_ms(trial.plan) && runner_.has_expected_output(Compare::every_byte) &&
        !(trial.plan.on_twin() && runner_.rounds_differently(trial.plan)))
      return true;
    trial.result = Result::other_bytes;
    return false;
  }

  const Request& request_;
  Runner& runner_;
  const Limits& limits_;
  const std::function<double()> elapsed_ms_ = started_clock();
  TwinChoices twins_;
  std::vector<Trial> trials_;  // The launch as written comes first.
  std::size_t leader_ = 0;
  bool has_right_twin_ = false;
  std::size_t most_trials_ = kNoLimit;
};

// The choice's plan for this launch. Nothing if it does not give the right bytes there.
std::optional<LaunchPlan> checked(const Request& request, Runner& runner, const Choice& choice) {
  const auto plan = planner::plan_for(request, choice);
  if (!plan || !runner.run_ms(*plan)) return std::nullopt;
  const bool is_right = runner.has_expected_output(Compare::every_byte) ||
                        (!plan->on_twin() && !runner.repeats_itself());
  return is_right ? plan : std::nullopt;
}

bool still_wins(const Request& request, Runner& runner, const Outcome& outcome,
                const Trial& winner) {
  const auto plan = checked(request, runner, Choice::of(winner.plan));
  if (!plan) return false;
  const double gained_ms = outcome.as_written().timing.median_ms - winner.timing.median_ms;
  const auto loses_more = [&](double own_ms, double written_ms) {
    return own_ms - written_ms > std::max(gained_ms, 0.0);
  };
  const Contender own = contender(runner, *plan);
  if (!loses_more(own(), runner.as_written_ms())) return true;
  const std::vector<Timing> pair =
      interleave({own, contender(runner, planner::plain(request))}, {/*least_rounds=*/5, 5, 0});
  return !is_faster(pair[1], pair[0]) || !loses_more(pair[0].median_ms, pair[1].median_ms);
}

}  // namespace

std::optional<LaunchPlan> Outcome::winner() const {
  return best().plan.strategy != Strategy::plain ? std::optional(best().plan) : std::nullopt;
}

unsigned Outcome::trials_with_other_bytes() const {
  return std::count_if(trials.begin(), trials.end(),
                       [](const Trial& trial) { return trial.result == Result::other_bytes; });
}

std::vector<Choice> Outcome::leaders() const {
  std::map<TwinForm, const Trial*> best_of_form{{best().plan.twin_form, &best()}};
  for (const Trial& trial : trials) {
    if (trial.result != Result::timed ||
        trial.timing.median_ms > kSameTimeFactor * best().timing.median_ms)
      continue;
    const Trial*& leader = best_of_form.try_emplace(trial.plan.twin_form, &trial).first->second;
    if (leader != &best() && trial.timing.median_ms < leader->timing.median_ms) leader = &trial;
  }
  std::vector choices{Choice::of(best_own.plan)};
  for (const auto& [form, trial] : best_of_form) choices.push_back(Choice::of(trial->plan));
  return choices;
}

planner::TunedShape Outcome::as_result(const planner::Conditions& conditions,
                                       const twin::Constants& constants) const {
  const LaunchPlan& written = as_written().plan;
  planner::TunedShape shape{written.range, Choice::of(best_own.plan).local, speedup()};
  shape.given_local = written.options.local;
  if (best_twin) shape.twin = Choice::of(best_twin->plan);
  shape.constants = constants;
  shape.conditions = conditions;
  shape.is_complete = is_complete;
  return shape;
}

Outcome search(const Request& request, const planner::TunedShapes& stored, Runner& runner,
               const Limits& limits) {
  return Search(request, runner, limits).run(stored);
}

std::optional<Comparison> compare(const Request& request, Runner& runner, const Choice& first,
                                  const Choice& second) {
  const auto own = checked(request, runner, first);
  const auto other = planner::plan_for(request, second);
  if (!own || !other) return std::nullopt;
  const std::vector<Timing> pair =
      interleave({contender(runner, *own), contender(runner, *other)}, kComparing);
  return Comparison{pair[0], pair[1]};
}

void recheck(const Request& request, Runner& runner, Outcome& outcome) {
  if (outcome.best_twin && !still_wins(request, runner, outcome, *outcome.best_twin)) {
    outcome.best_twin.reset();
  }
  const bool is_reshaped = outcome.best_own.plan.strategy != Strategy::plain;
  if (is_reshaped && !still_wins(request, runner, outcome, outcome.best_own)) {
    outcome.best_own = outcome.as_written();
  }
}

bool holds_for(const Request& request, Runner& runner, const Outcome& outcome) {
  if (outcome.best_twin && !checked(request, runner, Choice::of(outcome.best_own.plan)))
    return false;
  const auto pair = compare(request, runner, Choice::of(outcome.best().plan), /*second=*/{});
  if (!pair) return false;
  if (outcome.winner() && outcome.speedup() * pair->slowdown() < kNearSlowdown &&
      pair->slowdown() < 1)
    return true;
  const double factor = pair->first.median_ms / outcome.best().timing.median_ms;
  return factor <= kSameTimeFactor && factor >= 1 / kSameTimeFactor &&
         (!outcome.winner() || still_wins(request, runner, outcome, outcome.best()));
}

}  // namespace ndfit::tuning
