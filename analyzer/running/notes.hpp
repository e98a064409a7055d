#pragma once

#include "running/report.hpp"

namespace ndfit::analyzer {

/// What the reader should know beside the headline, and which flags would help.
std::vector<std::string> notes(const Report& report);

}  // namespace ndfit::analyzer
