// Writes a kernel's twin: its program, and after that a kernel which is written from the syntax
// tree and takes the range as written in further arguments. docs/internals/twins.md describes the
// whole.
#pragma once

#include <string>
#include <string_view>

#include "model/extent.hpp"
#include "source/scan.hpp"

namespace ndfit::twin {

/// The values of a launch's integer arguments, by position. Any other argument counts as zero.
using Constants = std::vector<std::int64_t>;

/// All that tells one twin of a kernel from another, but for its constant arguments.
struct Spec {
  /// The twin that runs this plan.
  static Spec of(const LaunchPlan& plan, const model::Safety& safety);

  bool operator==(const Spec& other) const {
    return form == other.form && dims == other.dims && along == other.along &&
           assumptions == other.assumptions && size == other.size && groups == other.groups;
  }

  TwinForm form = TwinForm::guarded;
  unsigned dims = 1;
  unsigned along = 0;  ///< See dimension_of_lanes.
  Assumptions assumptions{};
  Extent size{};    ///< Zeros unless the range is constant.
  Extent groups{};  ///< Likewise, and unless the kernel sees them.
};

/// The kernel to launch in a twin's program.
std::string kernel_name(TwinForm form);

/// The scan must have kept its trees. The result must be built with the options of the original.
/// Throws if the kernel cannot have this twin.
std::string source_of(const source::ProgramScan& scan, std::string_view kernel, const Spec& spec,
                      const Constants& constants);

}  // namespace ndfit::twin
