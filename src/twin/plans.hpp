// Which forms of twin suit a kernel, and their plans.
#pragma once

#include <optional>
#include <vector>

#include "planner/tuned.hpp"

namespace ndfit::planner {

/// The forms that the launch may have and that suit its device, the most promising first.
std::vector<TwinForm> forms_to_tune(Request request);

/// Whether a search has anything to try, in the kernel itself or in a twin.
bool is_tunable(const Request& request);

/// Nothing if the launch may not have this twin in groups of this size. The caller must check that
/// the assumptions hold.
std::optional<LaunchPlan> plan_of_twin(const Request& request, const Choice& choice);

/// A local size with which this form usually does well. Zeros if the launch may not have the form.
Extent usual_local(const Request& request, TwinForm form);

/// The plan in the form that NDFIT_TWINS names, or else in the guarded one, or else a copy. With
/// none, it takes the first looping one of forms_to_tune.
std::optional<LaunchPlan> forced_plan(Request request, TwinForm form,
                                      const Assumptions& assumptions);

}  // namespace ndfit::planner
