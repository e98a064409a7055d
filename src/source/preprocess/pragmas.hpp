#pragma once

#include "source/translation_unit.hpp"

namespace ndfit::source {

/// False if the pragma may change a macro, or what a name refers to. `words` is
/// what follows "#pragma".
bool take_harmless_pragma(Span words, TranslationUnit& unit);

}  // namespace ndfit::source
