// The kernel that advice is for: an assumed one, a file's as the scan sees it, or a file's as an
// installed driver builds it.
#pragma once

#include "input/devices/target.hpp"
#include "input/kernels/kernel_file.hpp"
#include "planner/tuned.hpp"

namespace ndfit::analyzer {

/// What the user says of the kernel. It overrides what ndfit finds.
struct Resources {
  std::optional<unsigned> registers_per_item;
  std::optional<std::size_t> local_mem_bytes;
  std::optional<std::size_t> max_items_per_group;
};

struct Subject {
  /// The file may be null.
  Subject(const Target& target, const KernelFile* file, const std::string& kernel_name,
          const Resources& resources);

  /// `facts` with the registers, which a launch never knows and so must not sway a plan.
  model::Kernel with_registers() const;

  std::optional<source::KernelScan> scan;
  model::Kernel facts;
  std::optional<unsigned> registers_per_item;
  bool is_built = false;
  planner::TunedShapes tuned;
};

}  // namespace ndfit::analyzer
