// Which forms of twin suit a kernel, and their plans.
#pragma once

#include <optional>
#include <vector>

#include "planner/rules.hpp"

namespace ndfit::planner {

/// The forms that the launch may have and that suit its device, the guarded one first.
std::vector<TwinForm> forms_to_tune(const Request& request);

/// Whether a search has anything to try, in the kernel itself or in a twin.
bool is_tunable(const Request& request);

/// The plan in which each thread runs the passes of a block of this many work-items.
std::optional<LaunchPlan> plan_of_passes(const Request& request, std::size_t block);

/// The model's best plan in this form, if the launch may have it.
std::optional<LaunchPlan> plan_in_form(Request request, TwinForm form);

/// The same for the form that NDFIT_TWINS names, or else for the guarded one. With none, it takes
/// the last of forms_to_tune.
std::optional<LaunchPlan> forced_plan(Request request, TwinForm form);

}  // namespace ndfit::planner
