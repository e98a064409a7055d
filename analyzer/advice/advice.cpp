#include "advice/advice.hpp"

#include <algorithm>

#include "input/error.hpp"
#include "model/cost/cost.hpp"
#include "planner/cliffs.hpp"
#include "planner/planner.hpp"
#include "planner/warm_up.hpp"

namespace ndfit::analyzer {
namespace {

// A size is good if the driver's shape is predicted to take at most this multiple of the best time.
constexpr double kGoodSlowdown = 1.1;

constexpr double kGoodLaneUse = 0.9;

Shape shape_of(const model::Device& device, const model::Kernel& kernel, const LaunchPlan& plan) {
  Shape shape{plan, model::figures(device, kernel, plan), {}};
  for (unsigned core = 0; device.is_cpu() && core < device.compute_units; ++core) {
    shape.core_loads.push_back(model::unit_load(device, kernel, plan, core));
  }
  return shape;
}

model::Kernel with_guard(model::Kernel kernel) {
  kernel.safety = model::Safety::of(Verdict::guarded);
  return kernel;
}

// The figures of a local size hold for the range rounded up to it, whatever the kernel allows.
LaunchPlan rounded_up(const planner::Request& request) {
  LaunchPlan plan = planner::plain(request);
  plan.strategy = Strategy::pad;
  for (unsigned d = 0; d < 3; ++d) {
    plan.global[d] = saturating_mul(ceil_div(plan.global[d], plan.local[d]), plan.local[d]);
  }
  plan.pieces[0].global = plan.global;
  return plan;
}

// Rounds every dimension down, and then up, to ever coarser multiples until the driver does well.
std::vector<Range> find_good_sizes(const model::Device& device, const model::Kernel& kernel,
                                   const Range& range) {
  const model::Kernel guarded = with_guard(kernel);
  const auto is_good = [&](const Range& size) {
    const auto ns = [&](const LaunchPlan& plan) {
      return model::predicted_ns(device, kernel, plan);
    };
    const LaunchPlan plain = planner::plain({device, kernel, size});
    const std::vector<LaunchPlan> candidates = planner::ranked({device, guarded, size});
    if (candidates.empty()) return plain.piece_count != 0;
    const LaunchPlan& best = *std::min_element(candidates.begin(), candidates.end(),
                                               [&](auto& a, auto& b) { return ns(a) < ns(b); });
    return ns(plain) <= kGoodSlowdown * ns(best) &&
           kGoodSlowdown * model::lane_use(device, kernel, plain) >=
               model::lane_use(device, kernel, best);
  };
  std::vector<Range> sizes;
  if (is_set(kernel.required_local) || is_good(range)) return sizes;

  for (const bool is_up : {false, true}) {
    for (std::size_t step = device.lanes; step <= device.max_items_per_group; step *= 2) {
      Range size = range;
      for (std::size_t& extent : size.size) {
        if (extent < step) continue;
        extent = saturating_mul(is_up ? ceil_div(extent, step) : extent / step, step);
      }
      if (!is_good(size) ||
          model::lane_use(device, kernel, planner::plain({device, kernel, size})) < kGoodLaneUse)
        continue;
      sizes.push_back(size);
      break;
    }
  }
  return sizes;
}

// Doubles the given size, or else halves it, one dimension at a time. The first of the fullest
// wins, unless it has a fault that the given one has not.
std::optional<Shape> find_fuller(const planner::Request& given, const Shape& as_given) {
  const auto has_wrong_order = [&](const Shape& shape) {
    return planner::Cliffs(given.device, given.kernel, shape.plan).has_wrong_order();
  };
  const auto is_worse = [&](const Shape& shape) {
    return shape.figures.lane_use < kNoteworthyShare ||
           shape.figures.core_utilization <
               std::min(as_given.figures.core_utilization, kNoteworthyShare) ||
           (has_wrong_order(shape) && !has_wrong_order(as_given));
  };
  std::optional<Shape> fullest;
  for (const bool is_up : {true, false}) {
    for (unsigned d = 0; d < given.range.dims; ++d) {
      planner::Request other = given;
      std::size_t& extent = other.options.local[d];
      while (is_up ? extent < given.device.max_items_per_group : extent % 2 == 0) {
        extent = is_up ? extent * 2 : extent / 2;
        if (find_problem(other)) continue;
        Shape shape = shape_of(given.device, given.kernel, planner::plain(other));
        const Shape& to_beat = fullest ? *fullest : as_given;
        if (shape.figures.occupancy > to_beat.figures.occupancy && !is_worse(shape))
          fullest = std::move(shape);
      }
    }
  }
  return fullest;
}

}  // namespace

bool Advice::has_wrong_order() const {
  const auto is_wrong = [&](const LaunchPlan& plan) {
    return planner::Cliffs(target.facts, kernel.facts, plan).has_wrong_order();
  };
  if (!is_wrong(as_written().plan)) return false;
  // A transpose crosses rows whichever way it is walked.
  for (unsigned d = 0; d < range.dims; ++d) {
    LaunchPlan along = as_written().plan;
    along.local = {1, 1, 1};
    along.local[d] = target.facts.lanes;
    if (range.size[d] > 1 && !is_wrong(along)) return true;
  }
  return false;
}

Advice::Advice(const Target& on, const AdvisedKernel& advised, const AdviceOptions& options)
    : target(on), kernel(advised), range(options.range), given_local(options.local) {
  const model::Device& device = target.facts;
  const model::Kernel measured = kernel.with_registers();
  const auto shape = [&](const LaunchPlan& plan) { return shape_of(device, measured, plan); };
  const planner::Request request{device, kernel.facts, range};
  if (!planner::is_plannable(request)) {
    refuse("size {} is too large for the {}-bit ids of {}", to_text(range.size, range.dims),
           device.address_bits, device.name);
  }

  for (unsigned d = range.dims; d < 3; ++d) {
    if (measured.required_local[d] <= 1) continue;
    refuse("the kernel requires groups of {}, but the size is {}-D",
           to_text(measured.required_local, 3), range.dims);
  }

  driver = shape(planner::plain(request));
  advice = shape(kernel.tuned.choose(request));
  good_sizes = find_good_sizes(device, kernel.facts, range);

  const Verdict verdict = kernel.facts.safety.verdict;
  if (verdict == Verdict::splittable || verdict == Verdict::size_dependent) {
    const LaunchPlan plan = planner::choose({device, with_guard(kernel.facts), range});
    if (plan.strategy == Strategy::pad) guarded = shape(plan);
  }

  if (guarded && verdict == Verdict::size_dependent) {
    twin = planner::plan_for(request, {guarded->plan.local, TwinForm::guarded});
    if (twin) twin->reason = guarded->plan.reason;
  }

  planner::Request fixed{device, measured, range};
  fixed.options.local = is_set(given_local) ? given_local : measured.required_local;
  if (is_set(fixed.options.local)) problem = find_problem(fixed);
  if (!is_set(given_local) && !problem) problem = find_problem(request);
  if (is_set(given_local) && (!problem || problem->padding_mends_it)) {
    given = shape(problem ? rounded_up(fixed) : planner::plain(fixed));
    const double occupancy = given->figures.occupancy.value_or(1);
    if (!problem && occupancy < kNoteworthyShare) fuller = find_fuller(fixed, *given);
  }

  const std::vector<LaunchPlan> candidates = planner::ranked(request);
  if (!candidates.empty()) first_candidate = candidates.front();
  for (const LaunchPlan& plan : candidates) {
    if (runners_up.size() == options.runners_up) break;
    if (plan.local != advice.plan.local) runners_up.push_back(shape(plan));
  }
  if (options.warm_up_to) {
    warm_up = planner::warm_up_plans(request, *options.warm_up_to, kernel.tuned);
    if (warm_up->empty()) {
      refuse("no warm-up can cover that span, as the kernel allows neither splitting nor padding");
    }
  }
}

}  // namespace ndfit::analyzer
