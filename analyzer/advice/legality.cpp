#include "advice/legality.hpp"

#include <fmt/format.h>

#include "advice/launch_limits.hpp"
#include "model/cost/occupancy.hpp"
#include "model/drivers/null_rules.hpp"
#include "planner/planner.hpp"
#include "runtime/opencl.hpp"

namespace ndfit::analyzer {
namespace {

#define NDFIT_NAMED(code) std::pair(code, #code)
constexpr std::array kErrorNames{NDFIT_NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                                 NDFIT_NAMED(CL_OUT_OF_RESOURCES),
                                 NDFIT_NAMED(CL_OUT_OF_HOST_MEMORY),
                                 NDFIT_NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
                                 NDFIT_NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
                                 NDFIT_NAMED(CL_INVALID_VALUE),
                                 NDFIT_NAMED(CL_INVALID_CONTEXT),
                                 NDFIT_NAMED(CL_INVALID_COMMAND_QUEUE),
                                 NDFIT_NAMED(CL_INVALID_MEM_OBJECT),
                                 NDFIT_NAMED(CL_INVALID_IMAGE_SIZE),
                                 NDFIT_NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
                                 NDFIT_NAMED(CL_INVALID_KERNEL),
                                 NDFIT_NAMED(CL_INVALID_KERNEL_ARGS),
                                 NDFIT_NAMED(CL_INVALID_WORK_DIMENSION),
                                 NDFIT_NAMED(CL_INVALID_WORK_GROUP_SIZE),
                                 NDFIT_NAMED(CL_INVALID_WORK_ITEM_SIZE),
                                 NDFIT_NAMED(CL_INVALID_GLOBAL_OFFSET),
                                 NDFIT_NAMED(CL_INVALID_EVENT_WAIT_LIST),
                                 NDFIT_NAMED(CL_INVALID_OPERATION),
                                 NDFIT_NAMED(CL_INVALID_GLOBAL_WORK_SIZE)};
#undef NDFIT_NAMED

constexpr int kGroupSizeError = CL_INVALID_WORK_GROUP_SIZE;
constexpr int kItemSizeError = CL_INVALID_WORK_ITEM_SIZE;
constexpr int kResourcesError = CL_OUT_OF_RESOURCES;

std::optional<Problem> first_problem(const planner::Request& request, bool was_refused = false) {
  const model::Device& device = request.device;
  const model::Kernel& kernel = request.kernel;
  const Extent& local = request.options.local;
  const unsigned dims = request.range.dims;
  const std::size_t items = volume(local);
  const auto problem = [&](int code, const std::string& what) {
    return Problem{to_text(local, dims) + ' ' + what, error_text(code), std::nullopt};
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
  const bool fits_the_range = divides(local, request.range.size) ||
                              (device.non_uniform_groups && kernel.non_uniform_groups);
  if (is_too_large && (model::has_firm_limit(device, kernel) || (was_refused && fits_the_range))) {
    return exceeds("kernel", kernel.max_items_per_group);
  }
  if (fits_the_range) return find_crossed_limit(request);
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

}  // namespace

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

std::optional<Problem> find_problem(const planner::Request& request) {
  auto problem = first_problem(request);
  if (problem) problem->legal_local = find_legal_local(request);
  return problem;
}

std::optional<Problem> find_cause_of_refusal(const planner::Request& request) {
  std::optional<Problem> problem;
  const Extent& required = request.kernel.required_local;
  if (is_set(request.options.local)) {
    problem = first_problem(request, /*was_refused=*/true);
  } else if (is_set(required)) {
    problem =
        Problem{"is NULL, but the kernel has a reqd_work_group_size of " + to_text(required, 3),
                error_text(kGroupSizeError), std::nullopt};
  }
  if (problem) problem->legal_local = find_legal_local(request);
  return problem;
}

std::string error_name(int code) {
  for (const auto& [known, name] : kErrorNames) {
    if (known == code) return name;
  }
  return "an error of the driver's own";
}

std::string error_text(int code) { return fmt::format("{} ({})", error_name(code), code); }

}  // namespace ndfit::analyzer
