// Bounds the stack that one work-item takes. A CPU driver keeps a whole group's on one thread.
#pragma once

#include "source/parse/tree.hpp"
#include "source/translation_unit.hpp"

namespace ndfit::source {

/// A function's parameters, variables and temporaries, without those of the functions it calls.
Bytes private_bytes_of(const Tree& function, const TranslationUnit& unit, const Types& types);

}  // namespace ndfit::source
