// Cuts a preprocessed program into declarations, and has each parsed in every world that changes
// it.
#pragma once

#include "source/parse/program.hpp"
#include "source/preprocess/preprocessor.hpp"

namespace ndfit::source {

/// At a limit it gives up on the unit, and lists the remaining functions from their plain text.
void read_program(Unit& unit, const Preprocessor& preprocessor, Program& program);

}  // namespace ndfit::source
