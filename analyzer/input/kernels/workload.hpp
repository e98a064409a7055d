// The kernel that a command is about, as the user named it.
#pragma once

#include "input/kernels/build_flags.hpp"

namespace ndfit::analyzer {

struct KernelChoice {
  std::string path;
  std::string name;
  BuildFlags flags;
};

/// A kernel of the user's, and what to run it with.
struct Workload {
  KernelChoice kernel;
  std::string device;
  std::vector<std::string> arguments;
  std::vector<std::string> types;
  std::string integers_below;
  std::string local;
  std::string flops;
  std::string bytes;
  unsigned timeout_s = 30;
};

}  // namespace ndfit::analyzer
