// Which memory a function can touch, so that a rehearsal copies all that it may write and no more.
#pragma once

#include <bitset>

#include "source/parse/tree.hpp"
#include "source/translation_unit.hpp"

namespace ndfit::source {

/// A set of a function's parameters, by position. Any later one counts as read and written.
inline constexpr std::size_t kMaxFollowedParameters = 64;
using ParameterSet = std::bitset<kMaxFollowedParameters>;

/// The parameters whose memory or image may be read, and written.
struct Accesses {
  ParameterSet read;
  ParameterSet written;
};

struct ArgumentUse {
  /// An argument of a call that may point into the memory of some parameters.
  struct Passing {
    Symbol callee;
    unsigned position;
    ParameterSet parameters;
  };

  Accesses own;  ///< Without what its callees do.
  std::vector<Passing> passings;
};

/// It proves by recognising. A pointer that goes anywhere but into a private variable, an access, a
/// comparison or a call counts as read and written.
ArgumentUse argument_use_of(const Tree& function, const TranslationUnit& unit);

/// On a device that shares all of the host's memory, a kernel can reach memory that is in none of
/// its arguments, through a pointer that it loads or makes from a number. It errs towards true.
bool may_hide_pointers(const Tree& function);

}  // namespace ndfit::source
