// Recognises a grid-stride loop, for the report's advice. It has no bearing on a verdict.
#pragma once

#include "source/parse/outline.hpp"

namespace ndfit::source {

/// The line where a loop in the kernel's own body steps its counter by the global size, as in
/// `for (i = get_global_id(0); i < n; i += get_global_size(0))`. Zero if there is none.
unsigned find_grid_stride_loop(const Definition& kernel);

}  // namespace ndfit::source
