#include "planner/tuned.hpp"

#include <algorithm>
#include <functional>

#include "model/cost/cost.hpp"
#include "model/cost/orders.hpp"
#include "planner/planner.hpp"
#include "twin/plans.hpp"

namespace ndfit::planner {
namespace {

constexpr std::size_t kRound = 16;

// A result is used beyond what was measured unless the model expects it to lose this much more
// there, as when it leaves a core idle or a remainder that it did not have.
constexpr double kToleratedLoss = 1.05;

// With this many, no core waits long for another's last tile.
constexpr std::size_t kTilesForEachUnit = 4;

double predicted_loss(const Request& request, const model::Kernel& kernel, const LaunchPlan& plan,
                      const LaunchPlan& estimate) {
  return model::predicted_ns(request.device, kernel, plan) /
         model::predicted_ns(request.device, kernel, estimate);
}

std::optional<LaunchPlan> with_result(const Request& request, const TunedShape& shape,
                                      bool may_use_twin) {
  const bool has_same_range =
      shape.range.size == request.range.size && !is_set(request.range.offset);
  if (shape.twin && may_use_twin &&
      (has_same_range || !shape.twin->assumptions.has_constant_range)) {
    if (auto plan = plan_for(request, *shape.twin)) return plan;
  }
  if (is_set(shape.local)) return plan_for(request, {shape.local});
  // If only the twin won, the result says nothing of the rest. And the driver's shape may need a
  // compile that the request rules out.
  if (shape.twin || request.reusable_shapes_only || request.compiled != nullptr)
    return std::nullopt;
  return plan_for(request, {});
}

bool suits_size(const Request& request, const TunedShape& shape, const LaunchPlan& plan) {
  if (shape.range.size == plan.range.size) return true;
  // The model knows nothing of tiles, whose padding costs nothing.
  if (has_one_thread_per_group(plan.twin_form)) {
    return volume(groups_per_dim(plan.pieces[0])) >=
               kTilesForEachUnit * request.device.compute_units ||
           groups_per_dim(plan.pieces[0]) == groups_per_dim({{}, shape.range.size, plan.local});
  }
  Request original{request.device, request.kernel, shape.range, request.options};
  original.tuning_may_replace_local = true;
  const auto measured = plan_for(original, Choice::of(plan));
  return measured &&
         predicted_loss(request, request.kernel, plan, choose(request)) <=
             kToleratedLoss * predicted_loss(original, request.kernel, *measured, choose(original));
}

// Where one access runs along x and another along y, a flag may choose between the two.
model::Kernel with_doubtful_order(model::Kernel kernel, const Range& range) {
  std::optional<unsigned> common_dim;
  bool is_mixed = false;
  for (const model::Access& access : kernel.work.accesses) {
    const unsigned dim = model::footprint(access, range.size, range).unit_dim;
    if (access.count == 0 || dim == 3) continue;
    is_mixed = is_mixed || common_dim.value_or(dim) != dim;
    common_dim = dim;
  }
  for (model::Access& access : kernel.work.accesses) {
    if (is_mixed) access.strides = model::Work::kUnknownOrder;
  }
  return kernel;
}

bool suits_arguments(const Request& request, const Match& match, const LaunchPlan& plan) {
  if (match.arguments == Match::Arguments::alike) return true;
  const model::Work& work = request.kernel.work;
  const model::Orders orders(with_doubtful_order(request.kernel, plan.range), plan.range);
  if (match.arguments == Match::Arguments::unseen) {
    if (orders.size() == 1 || !match.shape->conditions->have_a_small_word()) return true;
  } else if (orders.size() == 1 && !work.is_serial && !work.has_order_from_arguments) {
    return true;
  }

  // The measurement may not hold, so the model must vouch for the plan. It knows no looping form.
  const LaunchPlan estimate = choose(request);
  return !is_looping(plan.twin_form) &&
         std::all_of(orders.begin(), orders.end(), [&](const model::Kernel& kernel) {
           return predicted_loss(request, kernel, plan, estimate) <= kToleratedLoss;
         });
}

Match::Arguments compare_arguments(const TunedShape& shape, const Integers* integers) {
  if (!shape.conditions) return Match::Arguments::alike;
  if (integers == nullptr) return Match::Arguments::unseen;
  return shape.conditions->hold_for(*integers) ? Match::Arguments::alike : Match::Arguments::unlike;
}

}  // namespace

std::optional<LaunchPlan> plan_for(Request request, const Choice& choice) {
  request.is_tuned = true;
  std::optional<LaunchPlan> plan;
  if (choice.twin_form != TwinForm::none) {
    plan = plan_of_twin(request, choice);
  } else if (!is_set(choice.local)) {
    if (may_tune(request) || may_have_twin(request, TwinForm::copy)) plan = plain(request);
  } else if (may_tune(request)) {
    plan = with_local(request, choice.local);
  }
  if (plan) plan->reason = Reason::tuned;
  return plan;
}

bool is_same_class(const Range& a, const Range& b) {
  for (unsigned d = 0; d < 3; ++d) {
    if (floor_log2(a.size[d]) != floor_log2(b.size[d]) ||
        (a.size[d] % kRound == 0) != (b.size[d] % kRound == 0)) {
      return false;
    }
  }
  return a.dims == b.dims;
}

std::optional<LaunchPlan> plan_of_result(const Request& request, const Match& match,
                                         bool may_use_twin) {
  if (match.shape == nullptr) return std::nullopt;
  const auto plan = with_result(request, *match.shape, may_use_twin);
  if (!plan) return std::nullopt;
  if (suits_arguments(request, match, *plan) && suits_size(request, *match.shape, *plan)) {
    return plan;
  }
  return plan->on_twin() ? plan_of_result(request, match, /*may_use_twin=*/false) : std::nullopt;
}

Match TunedShapes::match(const Range& range, const Extent& given_local,
                         const Integers* integers) const {
  Match best;
  if (volume(range.size) == 0) return best;
  std::pair best_rank(false, false);
  for (const TunedShape& shape : shapes) {
    if (shape.given_local != given_local || !is_same_class(shape.range, range)) continue;
    const Match::Arguments arguments = compare_arguments(shape, integers);
    const std::pair rank(arguments != Match::Arguments::unlike, shape.range.size == range.size);
    if (best.shape != nullptr && rank <= best_rank) continue;
    best = {&shape, arguments};
    best_rank = rank;
  }
  return best;
}

bool TunedShapes::has_winner() const {
  return std::any_of(shapes.begin(), shapes.end(), std::mem_fn(&TunedShape::has_winner));
}

LaunchPlan TunedShapes::choose(const Request& raw_request) const {
  const Request request = normalized(raw_request);
  const Match found = match(request.range, request.options.local, /*integers=*/nullptr);
  const auto plan = plan_of_result(request, found, /*may_use_twin=*/false);
  return plan ? *plan : planner::choose(request);
}

}  // namespace ndfit::planner
