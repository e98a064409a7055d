// Sorts a kernel's body into the loops that its work-items can run in step, the branches that lead
// to them, and the plain code in between.
//
// A loop that has a `break` or a `return` counts as plain code, which each work-item runs alone.
#pragma once

#include "source/parse/tree.hpp"

namespace ndfit::twin {

struct Step;
using Steps = std::vector<Step>;

struct Step {
  enum class Kind { plain, branch, loop };

  Kind kind = Kind::plain;
  /// Of plain code, its statements. Of a loop, the loop itself. Of a branch, all that it leads to.
  std::vector<const source::Node*> nodes{};
  /// Plain code that has a `continue` or a `return`. Both skip only the rest of this step.
  bool jumps = false;
  bool ends_scope = false;  ///< No later step sees the variables that this plain code declares.

  const source::Node* condition = nullptr;  ///< Null for a loop that has none.
  Steps first{};                            ///< What runs if the condition holds.
  Steps second{};                           ///< What runs otherwise, or the last clause of a `for`.
};

/// The first token of the kernel's body that keeps it from being taken apart, or null.
const source::Token* find_obstacle_to_steps(const source::Tree& kernel);

/// Empty if no loop can run in step.
Steps steps_of(const source::Tree& kernel);

}  // namespace ndfit::twin
