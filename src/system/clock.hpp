// The host's clock, in the milliseconds that all of ndfit counts in.
#pragma once

#include <chrono>

namespace ndfit::system {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

inline double ms_since(Clock::time_point start) {
  return Milliseconds(Clock::now() - start).count();
}

}  // namespace ndfit::system
