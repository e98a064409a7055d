// What the model makes of a launch in the ledger.
#include "model/cost/cost.hpp"
#include "planner/cliffs.hpp"
#include "planner/planner.hpp"
#include "running/entry.hpp"
#include "twin/plans.hpp"

namespace ndfit::analyzer {
namespace {

// The plan that the kernel would get with NULL, and with the guard unless it needs none.
LaunchPlan plan_after_edits(const model::Device& device, model::Kernel kernel, const Range& range) {
  const Verdict verdict = kernel.safety.verdict;
  if (verdict != Verdict::splittable && verdict != Verdict::guarded) {
    kernel.safety = model::Safety::of(Verdict::guarded);
    kernel.safety.sees_groups = verdict == Verdict::group_dependent;
  }
  return planner::choose({device, kernel, range});
}

}  // namespace

Predictions predictions_for(const ledger::Row& row) {
  const model::Device device = row.device.get();
  const model::Kernel& facts = row.facts;
  const LaunchPlan& plan = row.plan;
  planner::Request request{device, facts, plan.range, plan.options};

  Predictions predicted;
  predicted.written = model::figures(device, facts, planner::plain(request));
  predicted.used = model::figures(device, facts, plan);
  predicted.used_ns = model::predicted_ns(device, facts, plan);
  predicted.has_cliff = planner::Cliffs(device, facts, plan).any();

  request.overrides_local = true;
  predicted.can_be_tuned = planner::is_tunable(request) && !facts.safety.has_side_effects;
  LaunchPlan ideal = plan;
  if (is_set(plan.options.local) && planner::may_tune(request)) {
    ideal = planner::choose(request);
    predicted.would_be_overridden = ideal.strategy != Strategy::plain;
  }
  if (!predicted.would_be_overridden) ideal = plan_after_edits(device, facts, plan.range);
  predicted.ideal = model::figures(device, facts, ideal);
  predicted.ideal_ns = model::predicted_ns(device, facts, ideal);
  return predicted;
}

}  // namespace ndfit::analyzer
