// Finds the file that a kernel's source came from. OpenCL is only ever given the text.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ledger/rehearsed.hpp"

namespace ndfit::analyzer {

class Places {
 public:
  /// Looks for each kernel's first line in the source files under the current folder.
  explicit Places(const std::vector<const ledger::Definition*>& definitions);

  /// "blur.cl:12", or else "line 12 of its source".
  std::string of(const ledger::Definition& definition) const;

 private:
  void look_in(const std::string& path);

  std::map<std::string, std::vector<std::string>> found_;  // By the text of the line.
};

}  // namespace ndfit::analyzer
