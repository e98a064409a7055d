// The kernel that advice is for: an assumed one, a file's as the scan sees it, or a file's as an
// installed driver builds it.
#pragma once

#include "input/devices/target.hpp"
#include "input/kernels/kernel_file.hpp"
#include "planner/tuned.hpp"

namespace ndfit::analyzer {

struct AdvisedKernel {
  /// The file may be null.
  AdvisedKernel(const Target& target, const KernelFile* file, const std::string& kernel_name,
                const Resources& resources);

  /// With what one launch adds: the order in memory that the values of --arg give, and a warning
  /// of an id that outgrows its type.
  AdvisedKernel at(const Range& range, const std::vector<std::string>& arguments) const;

  /// `facts` with the registers, which a launch never knows and so must not sway a plan.
  model::Kernel with_registers() const;

  std::optional<source::KernelScan> scan;
  std::map<std::string, std::string> macros;  ///< Of its program.
  model::Kernel facts;
  std::optional<unsigned> registers_per_item;
  std::vector<std::string> missing_arguments;  ///< Those that could settle the order in memory.
  std::optional<std::string> refusal;  ///< Why the kernel cannot run on the device in any shape.
  bool is_built = false;
  planner::TunedShapes tuned;
};

}  // namespace ndfit::analyzer
