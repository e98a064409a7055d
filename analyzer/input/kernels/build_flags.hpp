#pragma once

#include <string>
#include <vector>

namespace ndfit::analyzer {

/// As a compiler takes them.
struct BuildFlags {
  std::vector<std::string> include_dirs;
  std::vector<std::string> defines;
  std::string others;
};

}  // namespace ndfit::analyzer
