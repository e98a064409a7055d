// Why a launch cannot be rehearsed.
#pragma once

#include <stdexcept>

namespace ndfit::tuning {

enum class Obstacle {
  side_effects,
  shared_memory,
  unknown_arguments,
  unusual_memory,
  too_little_memory,
  may_deadlock,
  cannot_compile,
  uniform_output,
  budget_spent,
  refused,
};

/// It completes "it could not be rehearsed, because".
constexpr const char* describe(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::side_effects:
      return "it may call printf, or its program has a variable that outlives a launch";
    case Obstacle::shared_memory: return "it may use SVM, or memory that is shared with graphics";
    case Obstacle::unknown_arguments:
      return "an argument is released, is not set, or is set in a way that ndfit cannot follow";
    case Obstacle::unusual_memory:
      return "its arguments overlap in the host's memory, or one is an image that cannot be copied";
    case Obstacle::too_little_memory: return "there is too little memory for copies of its data";
    case Obstacle::may_deadlock:
      return "a pending user event, callback or native kernel could have made its wait a deadlock";
    case Obstacle::cannot_compile:
      return "the driver can compile no new shape once a process ignores SIGCHLD or changes its "
             "user";
    case Obstacle::uniform_output:
      return "another shape or a twin may round differently, and its output is too uniform to show "
             "that";
    case Obstacle::budget_spent: return "the kernel's budget was spent on its other launches";
    case Obstacle::refused: break;
  }
  return "the driver refused the launch as written, or a copy of its data";
}

struct Obstructed : std::runtime_error {
  explicit Obstructed(Obstacle cause) : std::runtime_error(describe(cause)), obstacle(cause) {}

  Obstacle obstacle;
};

/// For any error that ends a rehearsal.
inline Obstacle obstacle_in(const std::exception& error) {
  if (const auto* known = dynamic_cast<const Obstructed*>(&error)) return known->obstacle;
  const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  return lacks_memory ? Obstacle::too_little_memory : Obstacle::refused;
}

}  // namespace ndfit::tuning
