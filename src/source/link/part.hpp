// Gives the functions of a scanned source the form in which link() joins them.
#pragma once

#include "source/analyze/call_graph.hpp"
#include "source/link/link.hpp"

namespace ndfit::source {

/// `scans` has one entry for each function of the program, in order.
std::vector<PartFunction> functions_of_part(std::vector<KernelScan> scans, TranslationUnit& unit,
                                            const Program& program, const CallGraph& graph);

}  // namespace ndfit::source
