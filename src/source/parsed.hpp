#pragma once

#include "source/parse/program.hpp"
#include "source/translation_unit.hpp"

namespace ndfit::source {

/// All that a tree points into. It outlives the scan if a kernel's order in memory needs it, or if
/// a twin is to be written.
struct Parsed {
  explicit Parsed(const Input& input) : options(input.options), unit(input, options) {}

  const BuildOptions options;
  TranslationUnit unit;
  Program program;
  std::unordered_set<Symbol> macro_names;  ///< Set only if the input asks to keep the trees.
};

}  // namespace ndfit::source
