// Gets the layer into the processes of a run, whichever loader they use.
#pragma once

#include <set>
#include <string>

namespace ndfit::analyzer {

/// Names the layer in this process's environment. If the loader that `program` would get ignores
/// layers, it adds the adapter too. Returns the paths of such loaders that are left without it.
std::set<std::string> arrange_for_layer(const std::string& program, bool with_adapter);

}  // namespace ndfit::analyzer
