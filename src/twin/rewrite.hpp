// Writes a kernel's twin: its program between a few added lines, and a wrapper kernel that takes
// the range as written in further arguments. Text goes in and text comes out. docs/twins.md
// describes the whole.
#pragma once

#include <string>
#include <string_view>

#include "model/extent.hpp"
#include "source/scan.hpp"

namespace ndfit::twin {

/// All that tells one twin of a kernel from another.
struct Spec {
  /// The twin that runs this range in this form.
  static Spec of(const model::Safety& safety, TwinForm form, const Range& range);

  bool operator==(const Spec& other) const {
    return form == other.form && dims == other.dims && size == other.size;
  }

  TwinForm form = TwinForm::guarded;
  unsigned dims = 1;
  /// Zeros if it serves every size. If the kernel reads its size where no argument can reach, as in
  /// a helper function, the size is written into the twin.
  Extent size{};
};

/// The kernel to launch in a twin's program.
std::string kernel_name(TwinForm form);

/// The scan must allow the form. The result must be built with the options of the original. Throws
/// if `program` is not the text that was scanned.
std::string source_of(std::string_view program, const source::KernelScan& kernel, const Spec& spec);

}  // namespace ndfit::twin
