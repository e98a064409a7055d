// The names by which people know the built-in devices and their relatives.
#pragma once

#include <optional>

#include "input/devices/target.hpp"

namespace ndfit::analyzer {

/// Only the letters and digits, in lower case. "Radeon HD 5750" and "radeon_hd_5750" are one name.
std::string bare_name(const std::string& name);

/// By a built-in device's id, name or family.
std::optional<Target> find_builtin(const std::string& name);

/// By any other name: with or without the brand, a chip's code name, or that of a generation. For
/// a chip that is not built in, one of its family stands in, with a note that says so.
std::optional<Target> find_builtin_by_other_name(const std::string& name);

/// What a mistyped name may have meant.
std::vector<std::string> builtin_names();

}  // namespace ndfit::analyzer
