// Runs a kernel's tree as one work-item would, but on values that say only how they differ between
// the work-items of a group: an abstract interpretation. One walk finds what is the same for all of
// them, and how each address moves. All that it gives is advice, and no verdict rests on it.
#pragma once

#include "source/parse/program.hpp"
#include "source/translation_unit.hpp"

namespace ndfit::source {

struct Behaviour {
  model::Work work;
  /// Those whose values could settle the order in memory. Empty if it is certain already.
  ParameterSet order_arguments;
  /// A barrier that only some work-items of a group may reach, or the return that others take.
  std::optional<Finding> divergence;
  std::vector<IdLimit> id_limits;
};

struct Launch {
  const Tree& kernel;
  /// The bytes of those arguments that are known, by position.
  std::vector<std::string> values{};
  /// Which tree to take of a function that has one in each of several configurations.
  std::size_t configuration = 0;
};

/// A step of the budget is about one node. When half of it is spent, only short calls are followed.
/// When all is, the result says what was found until then, with no stride.
Behaviour interpret(const Launch& launch, const TranslationUnit& unit, const Program& program,
                    Budget& budget);

}  // namespace ndfit::source
