#include "tuning/edit.hpp"

namespace ndfit::tuning {
namespace {

using planner::Choice;

// An edit will do if it gets this share of the winner's gain in speed.
constexpr double kShareOfGain = 0.7;

// The smallest first. Each leaves the kernel's body as it is.
std::vector<Choice> parts_of(const LaunchPlan& copy, const LaunchPlan& as_written) {
  const Assumptions& all = copy.assumptions;
  std::vector<Choice> parts;
  for (const Extent& local : {as_written.local, copy.local}) {
    for (const Assumptions& some :
         {Assumptions{all.restricted}, all.without_restrict(), all.without_alignment(), all}) {
      const Choice part{local, TwinForm::copy, some};
      if (some.any() && std::find(parts.begin(), parts.end(), part) == parts.end()) {
        parts.push_back(part);
      }
    }
  }
  return parts;
}

const Trial* fastest_copy(const Outcome& outcome) {
  if (outcome.best_twin->plan.twin_form == TwinForm::copy) return &*outcome.best_twin;
  const Trial* fastest = nullptr;
  for (const Trial& trial : outcome.trials) {
    if (trial.plan.twin_form != TwinForm::copy || trial.result != Trial::Result::timed) continue;
    if (fastest == nullptr || trial.timing.median_ms < fastest->timing.median_ms) fastest = &trial;
  }
  return fastest;
}

}  // namespace

Edit smallest_edit(const planner::Request& request, Runner& runner, const Outcome& outcome) {
  const LaunchPlan& as_written = outcome.as_written().plan;
  const auto is_enough = [&](double speedup) {
    return speedup - 1 >= kShareOfGain * (outcome.speedup() - 1);
  };
  const auto edit_of = [&](Choice choice, double speedup) {
    if (choice.twin_form == TwinForm::copy && choice.local == as_written.local) choice.local = {};
    return Edit{choice, speedup};
  };
  if (!outcome.best_twin || is_enough(outcome.speedup_of(outcome.best_own))) {
    return {Choice::of(outcome.best_own.plan), outcome.speedup_of(outcome.best_own)};
  }

  const Choice winner = Choice::of(outcome.best_twin->plan);
  const Trial* copy = fastest_copy(outcome);
  if (copy == nullptr || !is_enough(outcome.speedup_of(*copy))) {
    return edit_of(winner, outcome.speedup());
  }
  LaunchPlan plan = copy->plan;
  plan.assumptions = plan.assumptions & winner.assumptions;  // The rest has turned out to vary.
  for (const Choice& part : parts_of(plan, as_written)) {
    if (part == winner) break;
    const auto pair = compare(request, runner, part, winner);
    const double speedup = pair ? outcome.speedup() / pair->slowdown() : 1;
    if (is_enough(speedup)) return edit_of(part, speedup);
  }
  return edit_of(winner, outcome.speedup());
}

}  // namespace ndfit::tuning
