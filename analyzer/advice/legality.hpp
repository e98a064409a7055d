// Why a launch would be refused, or go wrong, because of its shape.
#pragma once

#include <string>

#include "planner/rules.hpp"

namespace ndfit::analyzer {

struct Problem {
  std::string limit;  ///< It follows "The local size", as in "64 does not divide 1000".
  std::string error;  ///< "CL_INVALID_WORK_GROUP_SIZE (-54)"
  std::string outcome = "clEnqueueNDRangeKernel would return " + error;
  std::optional<Extent> legal_local{};  ///< The best that the plain call accepts as it stands.
  bool padding_mends_it = false;
  /// The kernel requires a size, and no local size was named.
  bool only_needs_passing = false;
};

/// Judges the plain call with request.options.local, which is unset for NULL. If a driver has
/// refused that call, a limit which drivers usually understate counts too.
std::optional<Problem> find_problem(const planner::Request& request, bool was_refused = false);

/// "makes 70,000 groups in y, which exceeds the limit of 65,535", if the hardware has that limit
/// and the driver is known to be bound by it.
std::optional<std::string> excess_of_groups(const model::Device& device, const Piece& piece);

}  // namespace ndfit::analyzer
