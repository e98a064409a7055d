// Turns the functions of a scanned source into the routines that link() joins.
#pragma once

#include "source/analyze/call_graph.hpp"
#include "source/link/link.hpp"

namespace ndfit::source {

/// `scans` has one entry for each function of the program, in order.
std::vector<Routine> routines_of(std::vector<KernelScan> scans, TranslationUnit& unit,
                                 const Program& program, const CallGraph& graph);

}  // namespace ndfit::source
