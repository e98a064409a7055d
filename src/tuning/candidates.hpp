// The shapes that a search tries.
#pragma once

#include <vector>

#include "planner/tuned.hpp"

namespace ndfit::tuning {

/// The twins that a search may try.
struct TwinChoices {
  std::vector<TwinForm> forms;
  Assumptions assumptions{};  ///< Each of them makes these.
  bool serve_many_sizes = false;
};

/// The plan that is most like a choice which was made for another launch.
std::optional<LaunchPlan> candidate_like(const planner::Request& request,
                                         const planner::Choice& choice, const TwinChoices& twins);

/// The first plans to try, for the kernel itself and for each form of its twin, which
/// take turns. The model's favourites come first, and then shapes that it may dislike.
std::vector<LaunchPlan> first_candidates(const planner::Request& request, const TwinChoices& twins);

/// The plans that are most like `centre`: in its own form with a length halved or doubled, and with
/// its local size in the other forms.
std::vector<LaunchPlan> neighbours(const planner::Request& request, const LaunchPlan& centre,
                                   const TwinChoices& twins);

/// The predicted time of `plan` over that of `other`, in the order in memory that suits it best.
double least_slowdown(const planner::Request& request, const LaunchPlan& plan,
                      const LaunchPlan& other);

}  // namespace ndfit::tuning
