// The shapes that a search tries.
#pragma once

#include <vector>

#include "planner/tuned.hpp"

namespace ndfit::tuning {

/// The first plans to try, for the kernel itself and for each of these forms of its twin, which
/// take turns. The model's favourites come first, and then shapes that it may dislike.
std::vector<LaunchPlan> first_candidates(const planner::Request& request,
                                         const std::vector<TwinForm>& forms);

/// The plans that are most like `centre`: in its own form with a length halved or doubled, and with
/// its local size in the other forms.
std::vector<LaunchPlan> neighbours(const planner::Request& request, const LaunchPlan& centre,
                                   const std::vector<TwinForm>& forms);

/// The predicted time of `plan` over that of `other`, in the order in memory that suits it best.
double least_slowdown(const planner::Request& request, const LaunchPlan& plan,
                      const LaunchPlan& other);

}  // namespace ndfit::tuning
