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
constexpr std::size_t kFavouritesOfATwin = 3;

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

// A form of twin with its assumptions, or the kernel itself.
struct Variant {
  TwinForm form = TwinForm::none;
  Assumptions assumptions{};
  bool serves_many_sizes = false;
};

std::optional<LaunchPlan> plan_of(const Request& request, const Extent& local,
                                  const Variant& variant) {
  const auto plan_in = [&](TwinForm form) {
    return planner::plan_for(request, {local, form, variant.assumptions});
  };
  // In place of a given local size, each size's remainder would cost a compile. A guard costs none.
  const bool needs_guard = variant.serves_many_sizes && is_set(request.options.local) &&
                           is_set(local) && local != request.options.local;
  if (variant.form == TwinForm::none) {
    const auto guarded = needs_guard && request.device.driver->compiles_each_shape()
                             ? plan_in(TwinForm::guarded)
                             : std::nullopt;
    return guarded ? guarded : plan_in(TwinForm::none);
  }
  if (is_looping(variant.form)) return plan_in(variant.form);

  // The guarded form is for the local sizes that a copy cannot have.
  const bool must_divide_any = variant.serves_many_sizes && local != request.options.local;
  const auto copy = must_divide_any ? std::nullopt : plan_in(TwinForm::copy);
  if (!copy) return plan_in(TwinForm::guarded);
  return variant.assumptions.any() ? copy : std::nullopt;
}

void add(std::vector<LaunchPlan>& plans, const Request& request, const Extent& local,
         const Variant& variant) {
  if (const auto plan = plan_of(request, local, variant)) plans.push_back(*plan);
}

// Adds the local size, and the nearest that divides the range, which needs no remainder.
void add_with_divisor(std::vector<LaunchPlan>& plans, const Request& request, const Extent& local,
                      const Variant& variant) {
  Extent dividing{};
  for (unsigned d = 0; d < 3; ++d) {
    if (local[d] >= 2 * request.range.size[d]) return;
    const std::size_t limit = std::min(local[d], model::kMaxGroupItems);
    dividing[d] = model::Divisors(request.range.size[d], limit).largest(limit);
  }
  const bool is_near = dividing != local && distance(dividing, local) < request.range.dims;
  if (is_near && variant.form == TwinForm::none) add(plans, request, dividing, variant);
  add(plans, request, local, variant);
}

std::vector<LaunchPlan> favourites(Request request, const Variant& variant) {
  request.is_tuned = true;
  request.twin_form = variant.form;
  std::vector<LaunchPlan> plans;
  if (variant.form != TwinForm::none)
    add(plans, request, planner::usual_local(request, variant.form), variant);
  const std::size_t count = variant.form == TwinForm::none ? kFavourites : kFavouritesOfATwin;
  for (const LaunchPlan& plan : planner::ranked(request)) {
    if (plans.size() == count) break;
    if (distance_to_nearest(plan, plans) >= kLeastOctavesApart)
      add(plans, request, plan.local, variant);
  }
  return plans;
}

// Powers of two in each dimension, or every other one where that would be too many.
std::vector<LaunchPlan> grid(const Request& request, const Variant& variant) {
  const unsigned dims = request.range.dims;
  const std::size_t step =
      dims == 3 || (dims == 2 && (request.device.is_cpu() || is_looping(variant.form))) ? 4 : 2;
  const std::size_t most = std::min(request.device.max_items_per_group, model::kMaxGroupItems);
  std::vector<LaunchPlan> plans;
  for (std::size_t x = 1; x <= most; x *= step) {
    for (std::size_t y = 1; x * y <= most; y *= step) {
      for (std::size_t z = 1; x * y * z <= most; z *= step) {
        if (x * y * z >= kLeastItemsInGrid) add_with_divisor(plans, request, {x, y, z}, variant);
      }
    }
  }
  return plans;
}

std::vector<Variant> variants_of(const TwinChoices& twins) {
  std::vector<Variant> variants;
  variants.reserve(twins.forms.size() + 1);
  for (const TwinForm form : twins.forms)
    variants.push_back({form, twins.assumptions, twins.serve_many_sizes});
  variants.push_back({TwinForm::none, {}, twins.serve_many_sizes});
  return variants;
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

std::optional<LaunchPlan> candidate_like(const Request& request, const planner::Choice& choice,
                                         const TwinChoices& twins) {
  if (choice.twin_form != TwinForm::none && twins.forms.empty()) return std::nullopt;
  return plan_of(
      request, choice.local,
      {choice.twin_form, choice.assumptions & twins.assumptions, twins.serve_many_sizes});
}

std::vector<LaunchPlan> first_candidates(const Request& request, const TwinChoices& twins) {
  std::vector<std::vector<LaunchPlan>> lists;
  for (const Variant& variant : variants_of(twins)) {
    lists.push_back(favourites(request, variant));
    // Where each shape costs a compile, only a twin that takes its shape as an argument tries them
    // all.
    if (!request.device.driver->compiles_each_shape() || has_one_thread_per_group(variant.form)) {
      add_far_apart(lists.back(), grid(request, variant));
    }
  }
  return planner::in_turns(lists);
}

std::vector<LaunchPlan> neighbours(const Request& request, const LaunchPlan& centre,
                                   const TwinChoices& twins) {
  // The powers of two on either side of a length.
  const auto shorter = [](std::size_t length) { return floor_power_of_two(length - 1); };
  const auto longer = [](std::size_t length) { return 2 * floor_power_of_two(length); };

  const Variant own{centre.twin_form, centre.assumptions, twins.serve_many_sizes};
  const unsigned dims = request.range.dims;
  std::vector<LaunchPlan> plans;
  for (const Variant& variant : variants_of(twins)) add(plans, request, centre.local, variant);
  // The dimension `dims` stands for none, so that one length may change alone.
  for (unsigned shortened = dims + 1; shortened-- > 0;) {
    for (unsigned lengthened = dims + 1; lengthened-- > 0;) {
      if (shortened == lengthened || (shortened < dims && centre.local[shortened] == 1)) continue;
      Extent local = centre.local;
      if (shortened < dims) local[shortened] = shorter(local[shortened]);
      if (lengthened < dims) local[lengthened] = longer(local[lengthened]);
      add_with_divisor(plans, request, local, own);
    }
  }
  if (centre.assumptions.restricted != 0) {
    add(plans, request, centre.local,
        {own.form, own.assumptions.without_restrict(), own.serves_many_sizes});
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
