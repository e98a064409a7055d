// Runs a kernel's tree as one work-item would, but on values that say only how they differ between
// the work-items of a group: an abstract interpretation. One walk finds what is the same for all of
// them, and how each address moves. All that it gives is advice, and no verdict rests on it.
#pragma once

#include <bitset>

#include "source/parse/program.hpp"
#include "source/translation_unit.hpp"

namespace ndfit::source {

/// A set of a kernel's arguments, by position. The values of later ones are never asked for.
using ArgumentSet = std::bitset<64>;

struct Behaviour {
  model::Work work;
  /// Those whose values could settle the order in memory. Empty if it is certain already.
  ArgumentSet order_arguments;
  /// A barrier that only some work-items of a group may reach, or the return that others take.
  std::optional<Finding> divergence;
  std::vector<IdLimit> id_limits;
};

/// The extents of the kernel's reqd_work_group_size, or zeros.
Extent required_local(const Tree& kernel);

/// `values` has the bytes of those arguments that are known, by position. A step of the budget is
/// about one node. When it is spent, the result says what was found until then, with no stride.
Behaviour interpret(const Tree& kernel, const TranslationUnit& unit, const Program& program,
                    Budget& budget, const std::vector<std::string>& values = {});

}  // namespace ndfit::source
