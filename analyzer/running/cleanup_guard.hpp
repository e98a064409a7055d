#pragma once

#include <sys/types.h>

#include <functional>

#include "system/linux/descriptor.hpp"

namespace ndfit::analyzer {

/// Cleans up when it is destroyed, and also if this process or its whole group is killed first.
class CleanupGuard {
 public:
  /// The action may run twice, once of them in a process of its own. It must not throw.
  explicit CleanupGuard(std::function<void()> clean_up);
  CleanupGuard(const CleanupGuard&) = delete;
  CleanupGuard& operator=(const CleanupGuard&) = delete;
  ~CleanupGuard();

 private:
  std::function<void()> clean_up_;
  system::Descriptor lifeline_;  // The helper waits for the last copy of this to close.
  pid_t helper_ = -1;
};

}  // namespace ndfit::analyzer
