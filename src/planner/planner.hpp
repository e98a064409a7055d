// Device facts, kernel facts and a range go in; a plan with its reason comes out. The functions are
// pure, so the advisor shows exactly what a launch does.
#pragma once

#include <optional>
#include <vector>

#include "planner/rules.hpp"

namespace ndfit::planner {

/// The estimate, which a launch uses unless something was measured: the plain call, unless that has
/// a cliff and another plan wins whatever the scan may have misread. Allocates nothing.
LaunchPlan choose(const Request& request);

/// The plain call, with the local size that it is given or predicted to get.
LaunchPlan plain(const Request& request);

/// The plan of ndfit's own with the least to lose in any memory order, even if the plain call is
/// better. Nothing if ndfit may not choose. Allocates nothing.
std::optional<LaunchPlan> least_regret(const Request& request);

/// The best legal plan whose main block has this local size, if there is one.
std::optional<LaunchPlan> with_local(const Request& request, const Extent& local);

/// The best plan for each local size considered, best first. Empty if ndfit may not choose.
/// Where the order in memory is unknown, the best plans of each possible order take turns.
std::vector<LaunchPlan> ranked(const Request& request);

/// The first plan of each list, then the second of each, and so on, with each shape once.
std::vector<LaunchPlan> in_turns(const std::vector<std::vector<LaunchPlan>>& lists);

/// The plan for a launch that only the driver can judge.
LaunchPlan unplanned(const Range& range, const Options& options);

/// Whether the driver compiles each shape, and the kernel could be run on reusable shapes alone.
bool can_save_compiles(const Request& request);

}  // namespace ndfit::planner
