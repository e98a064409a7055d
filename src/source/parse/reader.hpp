// Cuts a preprocessed program into declarations, and has each parsed in every configuration that
// changes it.
#pragma once

#include "source/parse/program.hpp"
#include "source/preprocess/preprocessor.hpp"

namespace ndfit::source {

/// It sees every tree, of which most are dropped afterwards. The unit's current configuration is
/// the tree's.
using TreeVisitor = std::function<void(const Tree&)>;

/// At a limit it gives up on the unit, and lists the remaining functions from their plain text.
void read_program(TranslationUnit& unit, const Preprocessor& preprocessor, Program& program,
                  const TreeVisitor& visit);

}  // namespace ndfit::source
