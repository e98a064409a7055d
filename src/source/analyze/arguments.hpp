// What a function does to the memory of its arguments, so that a rehearsal copies all that it may
// write and no more.
#pragma once

#include "source/parse/tree.hpp"
#include "source/translation_unit.hpp"

namespace ndfit::source {

/// The parameters whose memory or image may be read, and written.
struct ReadsAndWrites {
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

  ReadsAndWrites own;  ///< Without what its callees do.
  std::vector<Passing> passings;
};

/// It proves by recognising. A pointer that goes anywhere but into a private variable, an access, a
/// comparison or a call counts as read and written.
ArgumentUse argument_use_of(const Tree& function, const TranslationUnit& unit);

}  // namespace ndfit::source
