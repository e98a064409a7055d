#pragma once

#include "source/translation_unit.hpp"

namespace ndfit::source {

/// False unless the pragma is known to change neither macros nor what a name refers to. `words` is
/// what follows "#pragma".
bool take_harmless_pragma(Span words, Unit& unit);

}  // namespace ndfit::source
