#include "advice/legality.hpp"

#include <fmt/format.h>

#include "model/cost/occupancy.hpp"
#include "model/drivers/null_rules.hpp"
#include "planner/planner.hpp"
#include "text/numbers.hpp"

namespace ndfit::analyzer {
namespace {

constexpr const char* kGroupSizeError = "CL_INVALID_WORK_GROUP_SIZE (-54)";
constexpr const char* kItemSizeError = "CL_INVALID_WORK_ITEM_SIZE (-55)";
constexpr const char* kGlobalSizeError = "CL_INVALID_GLOBAL_WORK_SIZE (-63)";
constexpr const char* kResourcesError = "CL_OUT_OF_RESOURCES (-5)";

// No query of OpenCL reports the limits on a launch as a whole. For NULL, the driver's likely local
// size is judged.
std::optional<Problem> problem_of_whole_launch(const planner::Request& request) {
  const model::Device& device = request.device;
  const std::size_t most_items = device.driver->max_global_size;
  for (unsigned d = 0; d < request.range.dims; ++d) {
    if (request.range.size[d] <= most_items) continue;
    Problem problem{
        fmt::format("does not matter: {} work-items in {} exceed the driver's limit of {}",
                    with_commas(request.range.size[d]), "xyz"[d], with_commas(most_items)),
        kGlobalSizeError};
    problem.outcome +=
        ", or with NULL may not check and run a wrong range. Launch the range in parts";
    return problem;
  }

  const LaunchPlan plain = planner::plain(request);
  const auto excess =
      plain.piece_count == 0 ? std::nullopt : excess_of_groups(device, plain.pieces[0]);
  if (!excess) return std::nullopt;
  const bool is_null = !is_set(request.options.local);
  const std::string local = to_text(plain.local, request.range.dims);
  const std::string limit =
      (is_null ? "that the driver is likely to pick, " + local + ',' : local) + ' ' + *excess;
  if (device.driver->too_many_groups == model::TooManyGroups::runs_wrongly) {
    return Problem{limit, "no error, but wrong results",
                   "the group ids would wrap around, and give wrong results with no error"};
  }
  // NVIDIA's driver ran 2x100003 with NULL, in groups of 2x1.
  if (is_null) return std::nullopt;
  return Problem{limit, "refused",
                 "the launch may be refused, as users of this driver have reported"};
}

std::optional<Problem> first_problem(const planner::Request& request, bool was_refused = false) {
  const model::Device& device = request.device;
  const model::Kernel& kernel = request.kernel;
  const Extent& local = request.options.local;
  const unsigned dims = request.range.dims;
  const std::size_t items = volume(local);
  const auto problem = [&](const char* error, const std::string& what) {
    return Problem{to_text(local, dims) + ' ' + what, error};
  };
  const auto exceeds = [&](const char* whose, std::size_t limit) {
    return problem(
        kGroupSizeError,
        fmt::format("is too large: {} exceeds the {}'s limit of {} work-items in a group", items,
                    whose, limit));
  };

  if (is_set(kernel.required_local) && local != kernel.required_local) {
    return problem(kGroupSizeError, "differs from the kernel's reqd_work_group_size");
  }
  const std::size_t device_limit = model::device_group_limit(device, kernel);
  if (items > device_limit) return exceeds("device", device_limit);
  for (unsigned d = 0; d < dims; ++d) {
    if (local[d] > device.max_items_per_dim[d]) {
      return problem(kItemSizeError, fmt::format("exceeds the device's limit of {} in {}",
                                                 device.max_items_per_dim[d], "xyz"[d]));
    }
  }
  if (!device.is_cpu() && model::occupancy(device, kernel, items).groups_per_unit == 0) {
    return problem(kResourcesError, "needs more registers than a compute unit has");
  }
  const bool is_too_large = items > kernel.max_items_per_group;
  const bool fits_the_range =
      divides(local, request.range.size) || model::allows_non_uniform_groups(device, kernel);
  if (is_too_large && (model::has_firm_limit(device, kernel) || (was_refused && fits_the_range))) {
    return exceeds("kernel", kernel.max_items_per_group);
  }
  if (fits_the_range) return problem_of_whole_launch(request);
  Problem ragged = problem(kGroupSizeError, "does not divide " + to_text(request.range.size, dims));
  ragged.padding_mends_it = true;
  return ragged;
}

// Some limits, such as the registers, show only once a size is tried. So it shrinks until it fits.
std::optional<Extent> smaller_legal_local(const planner::Request& request, model::Kernel kernel) {
  kernel.max_tuned_items = 0;
  planner::Request mending{request.device, kernel, request.range, request.options};
  mending.overrides_local = true;
  for (; kernel.max_items_per_group > 0; kernel.max_items_per_group /= 2) {
    planner::Request smaller = request;
    smaller.options.local = planner::mended_local(mending).value_or(request.options.local);
    if (!first_problem(smaller)) return smaller.options.local;
  }
  return std::nullopt;
}

std::optional<Extent> find_legal_local(const planner::Request& request) {
  const auto if_legal = [&](const Extent& local) {
    planner::Request with_local = request;
    with_local.options.local = local;
    return first_problem(with_local) ? std::nullopt : std::optional(local);
  };
  if (is_set(request.kernel.required_local)) return if_legal(request.kernel.required_local);
  model::Kernel only_divisors = request.kernel;
  only_divisors.safety = model::Safety::of(Verdict::size_dependent);
  // Such a kernel may have local arrays that fit only the given size, so no side of it may grow.
  if (request.kernel.safety.sees_groups && is_set(request.options.local)) {
    return smaller_legal_local(request, only_divisors);
  }
  const planner::Request free{request.device, only_divisors, request.range};
  if (const auto local = if_legal(planner::choose(free).local)) return local;
  const std::vector<LaunchPlan> others = planner::ranked(free);
  return others.empty() ? std::nullopt : if_legal(others.front().local);
}

}  // namespace

std::optional<Problem> find_problem(const planner::Request& request, bool was_refused) {
  std::optional<Problem> problem;
  const Extent& required = request.kernel.required_local;
  if (is_set(request.options.local)) {
    problem = first_problem(request, was_refused);
  } else if (is_set(required)) {
    // OpenCL 1.2 makes NULL an error for a kernel with a required size, and 3.0 no longer does.
    problem =
        Problem{"is NULL, but the kernel has a reqd_work_group_size of " + to_text(required, 3),
                kGroupSizeError, fmt::format("most drivers would return {}", kGroupSizeError)};
    problem->only_needs_passing = true;
  } else if (!was_refused) {
    problem = problem_of_whole_launch(request);
  }
  if (problem) problem->legal_local = find_legal_local(request);
  return problem;
}

std::optional<std::string> excess_of_groups(const model::Device& device, const Piece& piece) {
  if (device.driver->too_many_groups == model::TooManyGroups::unknown) return std::nullopt;
  const std::size_t limit = device.family->max_groups_in_y_and_z;
  const Extent groups = groups_per_dim(piece);
  for (unsigned d = 1; d < 3; ++d) {
    if (groups[d] <= limit) continue;
    return fmt::format("makes {} groups in {}, which exceeds the limit of {}",
                       with_commas(groups[d]), "xyz"[d], with_commas(limit));
  }
  return std::nullopt;
}

}  // namespace ndfit::analyzer
