#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ndfit::analyzer::clinfo {

/// Turns the output of `clinfo --json` into the lines of `clinfo --raw`, as far as it is whole.
/// Other text may stand around it. Nothing if there is no such output in the text.
std::optional<std::vector<std::string>> lines_of_json(const std::string& text);

}  // namespace ndfit::analyzer::clinfo
