// The functions that a program looks up by name, which do not pass through the layer's table.
#pragma once

#include "layer/layer.hpp"

namespace ndfit::layer {

/// Hooks the two look-ups. Through them the library also finds the layer, and is then given
/// `profiling_info`.
void hook_extensions(runtime::OpenCl& table, Layer& layer,
                     decltype(runtime::OpenCl::clGetEventProfilingInfo) profiling_info);

}  // namespace ndfit::layer
