// The rules that turn what a kernel can reach into its verdict.
#pragma once

#include "source/analyze/call_graph.hpp"

namespace ndfit::source {

/// Gives a function its safety, reason and range, and the warnings about its guard.
KernelScan judge(const Function& function, const Unit& unit, const Program& program,
                 const Reach& reach);

/// A return that some work-items could take while others go on to a barrier, or null.
const Token* return_before_barrier(const Definition& definition, const Unit& unit,
                                   const Program& program, const Reach& reach);

}  // namespace ndfit::source
