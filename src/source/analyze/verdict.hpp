// The rules that turn what a kernel can reach into its verdict.
#pragma once

#include "source/analyze/call_graph.hpp"

namespace ndfit::source {

/// Gives a function its safety, reason and range, and the warnings about its guard.
KernelScan judge(const Function& function, const TranslationUnit& unit, const Program& program,
                 const Summaries& summaries, const CallGraph& graph);

}  // namespace ndfit::source
