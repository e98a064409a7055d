// Recognises the loops that step by the global size.
#pragma once

#include "source/parse/tree.hpp"

namespace ndfit::source {

/// "index += stride", or the same as "index = index + stride" or "index = stride + index".
struct LoopStep {
  const Node* index;
  const Node* stride;
};

std::optional<LoopStep> as_loop_step(const Node& expression);

/// The line where a loop in the function's own body steps its counter by the global size, as in
/// `for (i = get_global_id(0); i < n; i += get_global_size(0))`. Zero if there is none. It is
/// advice, and has no bearing on a verdict.
unsigned find_grid_stride_loop(const Tree& function);

}  // namespace ndfit::source
