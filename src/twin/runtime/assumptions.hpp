// Whether what a specialised twin assumes is true of a launch. What a launch asks allocates
// nothing.
#pragma once

#include "runtime/arguments.hpp"
#include "twin/rewrite.hpp"

namespace ndfit::runtime {

twin::Constants constants_of(const ArgumentList& arguments);

/// Of the parameters in `set`, those whose arguments have these values.
std::uint64_t with_values(std::uint64_t set, const twin::Constants& values,
                          const ArgumentList& arguments);

/// The parameters whose memory may overlap that of another, while the kernel may write to either.
/// `accesses` has an element for each argument.
std::uint64_t overlapping(const ArgumentList& arguments,
                          const std::vector<source::ArgumentAccess>& accesses);

/// Whether the buffer of each parameter in `set` starts at a multiple of kAssumedAlignment. One
/// whose place is not known is left to `overlapping`, which refuses it.
bool are_aligned(std::uint64_t set, const ArgumentList& arguments);

/// All that a twin could assume for this one launch.
Assumptions assumptions_for(const model::Safety& safety,
                            const std::vector<source::ArgumentAccess>& accesses,
                            const ArgumentList& arguments, const Range& range);

/// What has been true of every launch of a kernel so far.
class SteadyFacts {
 public:
  /// `now` is what a twin could assume for this launch alone.
  void add(const Assumptions& now, const ArgumentList& arguments, const Range& range,
           const Extent& given_local);

  const Assumptions& assumptions() const { return assumptions_; }
  const twin::Constants& constants() const { return constants_; }

 private:
  Assumptions assumptions_;
  // These are of the first launch.
  twin::Constants constants_;
  std::optional<Range> range_;
  Extent given_local_{};
  unsigned changes_of_constants_ = 0;
};

}  // namespace ndfit::runtime
