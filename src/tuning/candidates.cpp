#include "tuning/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/cost/cost.hpp"
#include "model/cost/orders.hpp"
#include "planner/planner.hpp"
#include "twin/plans.hpp"

namespace ndfit::tuning {
namespace {

using planner::Request;

// A model that is wrong about one shape is also wrong about similar ones, so its favourites are
// taken at least this many doublings apart.
constexpr double kLeastOctavesApart = 2;
constexpr std::size_t kFavourites = 6;
constexpr std::size_t kFavouritesOfATwin = 2;

// Groups of 4 have beaten groups of 256 ninefold on a GPU.
constexpr std::size_t kLeastItemsInGrid = 4;

// How many doublings or halvings turn one local size into the other.
double distance(const Extent& a, const Extent& b) {
  double octaves = 0;
  for (unsigned d = 0; d < 3; ++d) {
    octaves += std::abs(std::log2(static_cast<double>(a[d]) / static_cast<double>(b[d])));
  }
  return octaves;
}

double distance_to_nearest(const LaunchPlan& plan, const std::vector<LaunchPlan>& others) {
  double least = std::numeric_limits<double>::infinity();
  for (const LaunchPlan& other : others) least = std::min(least, distance(plan.local, other.local));
  return least;
}

// A local size that divides the range needs no guard.
bool is_needless(const LaunchPlan& plan) {
  return plan.twin_form == TwinForm::guarded && plan.strategy != Strategy::pad;
}

void add(std::vector<LaunchPlan>& plans, const Request& request, const planner::Choice& choice) {
  const auto plan = planner::plan_for(request, choice);
  if (plan && !is_needless(*plan)) plans.push_back(*plan);
}

// Adds the local size, and the nearest that divides the range, which needs no remainder.
void add_with_divisor(std::vector<LaunchPlan>& plans, const Request& request, const Extent& local,
                      TwinForm form) {
  Extent dividing{};
  for (unsigned d = 0; d < 3; ++d) {
    if (local[d] >= 2 * request.range.size[d]) return;
    const std::size_t limit = std::min(local[d], model::kMaxGroupItems);
    dividing[d] = model::Divisors(request.range.size[d], limit).largest(limit);
  }
  const bool is_near = dividing != local && distance(dividing, local) < request.range.dims;
  if (is_near && form == TwinForm::none) add(plans, request, {dividing, form});
  add(plans, request, {local, form});
}

std::vector<LaunchPlan> favourites(Request request, TwinForm form) {
  request.is_tuned = true;
  std::vector<LaunchPlan> plans;
  if (form == TwinForm::passes) {
    if (const auto plan = planner::plan_in_form(request, form))
      add(plans, request, {plan->local, form});
    return plans;
  }
  request.twin_form = form;
  const std::size_t count = form == TwinForm::none ? kFavourites : kFavouritesOfATwin;
  for (const LaunchPlan& plan : planner::ranked(request)) {
    if (plans.size() == count) break;
    if (distance_to_nearest(plan, plans) >= kLeastOctavesApart)
      add(plans, request, {plan.local, form});
  }
  return plans;
}

// Powers of two in each dimension, or every other one where that would be too many.
std::vector<LaunchPlan> grid(const Request& request, TwinForm form) {
  const unsigned dims = request.range.dims;
  const std::size_t step = dims == 3 || (dims == 2 && request.device.is_cpu()) ? 4 : 2;
  const std::size_t most = std::min(request.device.max_items_per_group, model::kMaxGroupItems);
  std::vector<LaunchPlan> plans;
  for (std::size_t x = 1; x <= most; x *= step) {
    for (std::size_t y = 1; x * y <= most; y *= step) {
      for (std::size_t z = 1; x * y * z <= most; z *= step) {
        if (x * y * z >= kLeastItemsInGrid) add_with_divisor(plans, request, {x, y, z}, form);
      }
    }
  }
  return plans;
}

// Each next one is the furthest from all before it, so that a search that is cut short has still
// looked everywhere.
void add_far_apart(std::vector<LaunchPlan>& plans, std::vector<LaunchPlan> others) {
  while (!others.empty()) {
    const auto furthest = std::max_element(others.begin(), others.end(), [&](auto& a, auto& b) {
      return distance_to_nearest(a, plans) < distance_to_nearest(b, plans);
    });
    plans.push_back(*furthest);
    others.erase(furthest);
  }
}

}  // namespace

std::vector<LaunchPlan> first_candidates(const Request& request,
                                         const std::vector<TwinForm>& forms) {
  std::vector<std::vector<LaunchPlan>> lists{favourites(request, TwinForm::none)};
  // Where each shape costs a compile, only a twin that takes its shape as an argument tries them
  // all.
  if (!request.device.driver->compiles_each_shape()) {
    add_far_apart(lists.back(), grid(request, TwinForm::none));
  }
  for (const TwinForm form : forms) {
    lists.push_back(favourites(request, form));
    if (has_one_thread_per_group(form)) add_far_apart(lists.back(), grid(request, form));
  }
  return planner::in_turns(lists);
}

std::vector<LaunchPlan> neighbours(const Request& request, const LaunchPlan& centre,
                                   const std::vector<TwinForm>& forms) {
  // The powers of two on either side of a length.
  const auto shorter = [](std::size_t length) { return floor_power_of_two(length - 1); };
  const auto longer = [](std::size_t length) { return 2 * floor_power_of_two(length); };

  const TwinForm own_form = centre.twin_form;
  const unsigned dims = request.range.dims;
  std::vector<LaunchPlan> plans;
  add(plans, request, {centre.local, TwinForm::none});
  for (const TwinForm form : forms) add(plans, request, {centre.local, form});
  // The dimension `dims` stands for none, so that one length may change alone.
  for (unsigned shortened = dims + 1; shortened-- > 0;) {
    for (unsigned lengthened = dims + 1; lengthened-- > 0;) {
      if (shortened == lengthened || (shortened < dims && centre.local[shortened] == 1)) continue;
      Extent local = centre.local;
      if (shortened < dims) local[shortened] = shorter(local[shortened]);
      if (lengthened < dims) local[lengthened] = longer(local[lengthened]);
      add_with_divisor(plans, request, local, own_form);
    }
  }
  return plans;
}

double least_slowdown(const Request& request, const LaunchPlan& plan, const LaunchPlan& other) {
  double slowdown = std::numeric_limits<double>::infinity();
  for (const model::Kernel& kernel : model::Orders(request.kernel, request.range)) {
    slowdown = std::min(slowdown, model::predicted_ns(request.device, kernel, plan) /
                                      model::predicted_ns(request.device, kernel, other));
  }
  return slowdown;
}

}  // namespace ndfit::tuning
