// Adds to each kernel's scan all that is advice: its work, its warnings and what the advisor shows.
#pragma once

#include "source/analyze/call_graph.hpp"

namespace ndfit::source {

/// `scans` has the verdict of each of the program's functions. `owner` keeps the unit and the
/// program alive for as long as a MemoryOrder needs them.
void add_advice(const TranslationUnit& unit, const Program& program, const CallGraph& graph,
                const std::shared_ptr<const void>& owner, std::vector<KernelScan>& scans);

}  // namespace ndfit::source
