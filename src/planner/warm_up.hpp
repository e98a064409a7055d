#pragma once

#include <vector>

#include "planner/tuned.hpp"

namespace ndfit::planner {

/// Whether `range` lies in the span of sizes from `least` to `most`, and has an offset in the same
/// dimensions as `least`.
bool is_in_span(const Range& range, const Range& least, const Range& most);

/// A few launches whose shapes can serve every size from request.range to `most`, once they are
/// given as Request::compiled. There are none if the span is empty, or if the kernel allows only
/// divisors, since each size would then need a shape of its own.
std::vector<LaunchPlan> warm_up_plans(const Request& request, const Range& most,
                                      const TunedShapes& tuned = {});

}  // namespace ndfit::planner
