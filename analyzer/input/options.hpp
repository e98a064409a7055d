// The options that several commands share, as the user gave them.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ndfit::analyzer {

/// As a compiler takes them.
struct BuildFlags {
  std::vector<std::string> include_dirs;
  std::vector<std::string> defines;
  std::string others;
  std::vector<std::string> files_before{};
};

struct KernelChoice {
  std::string path;
  std::string name;
  BuildFlags flags;
};

/// What the user says of the kernel. It overrides what ndfit finds.
struct Resources {
  std::optional<unsigned> registers_per_item;
  std::optional<std::size_t> local_mem_bytes;
  std::optional<std::size_t> max_items_per_group;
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
