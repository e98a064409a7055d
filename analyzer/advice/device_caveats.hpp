#pragma once

#include "input/devices/target.hpp"

namespace ndfit::analyzer {

/// What is assumed, guessed or unknown of a device's own figures, whatever runs on it.
std::vector<std::string> device_caveats(const Target& target);

}  // namespace ndfit::analyzer
