// Gives verdicts to a program that is linked from parts, each of which was scanned by itself.
#pragma once

#include <memory>

#include "source/scan.hpp"

namespace ndfit::source {

/// A name in a reason is cut off here, since every kernel may get a copy of it.
inline constexpr std::size_t kMaxSubjectLength = 256;

/// A call by name, which a function of another part may answer.
struct Reference {
  Finding if_missing;  ///< Its subject is the name.
  bool is_needed;      ///< Neither its own part nor the driver is known to have that function.
  std::optional<Finding> loop{};  ///< Set if a loop repeats the call.
};

/// A call within one part that a loop repeats.
struct LoopedCall {
  std::size_t callee;
  Finding loop;
};

/// One function of a part.
struct PartFunction {
  KernelScan scan;  ///< As it would be if all that the other parts hold were harmless.
  bool may_be_launched = false;
  std::string exported_name{};    ///< Empty if other parts cannot call it.
  bool is_always_defined = true;  ///< False if a compiler's own macro could leave it out.
  bool takes_range = false;       ///< Its last parameter is NDFIT_RANGE.
  std::vector<std::size_t>
      calls{};  ///< Positions of functions in the same part, one for each call.
  std::vector<LoopedCall> looped_calls{};  ///< These are among `calls` too.
  std::vector<Reference> references{};
};

/// What one clCompileProgram makes.
struct Part {
  std::vector<PartFunction> functions;
  /// Whether each function's scan already covers the functions that it calls in this part.
  bool has_followed_calls = false;
  std::optional<Finding> obstacle;  ///< Why no kernel that is linked with it can have a verdict.
  std::uint64_t digest = 0;
  bool keeps_state = false;  ///< It has a variable that outlives a launch and can change.
  bool has_relaxed_maths = false;
};

using Parts = std::vector<std::shared_ptr<const Part>>;

/// Like scan(), but a function that is only declared is left for link() to find.
Part scan_part(const Input& input);

/// It does not recurse, so it may run on a small stack.
ProgramScan link(const Parts& parts);

}  // namespace ndfit::source
