// Finds what would make a twin compute something else than its kernel. A twin is a second build of
// the program, with the lines that src/twin puts before and after it.
#pragma once

#include "source/analyze/call_graph.hpp"
#include "source/parse/program.hpp"
#include "source/preprocess/macros.hpp"

namespace ndfit::source {

/// One of the functions for ids and sizes, whose answers a twin gives in the driver's place.
bool is_work_item_function(std::string_view name);

/// Whether the name of such a function is part of this text.
bool holds_work_item_function(std::string_view text);

/// Whether the token stands in the source itself, and neither in an include nor in a macro's use.
inline bool is_spelt_in_source(const Token& token) {
  return token.file == 0 && token.expanded_at == nullptr && !token.was_argument;
}

/// Nothing unless a few edits can make an ordinary function of this kernel. It finds no loops.
std::optional<EditSites> edit_sites_of(const Definition& kernel);

/// Sets what each function's `safety` says of twins, and the facts that a twin is written from.
/// `scans` has the verdict of each of the program's functions.
void allow_twins(const Unit& unit, const Macros& macros, const Program& program, const Reach& reach,
                 std::vector<KernelScan>& scans);

}  // namespace ndfit::source
