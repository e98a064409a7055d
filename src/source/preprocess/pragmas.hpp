#pragma once

#include "source/translation_unit.hpp"

namespace ndfit::source {

/// False if the pragma may change a macro, or what a name refers to. `words` is
/// what follows "#pragma".
/// `place_after_code` is its place, or null if no code comes before it.
bool take_harmless_pragma(Span words, const Token* place_after_code, TranslationUnit& unit);

}  // namespace ndfit::source
