// Finds the file that a kernel's source came from. OpenCL is only ever given the text.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ledger/ledger.hpp"

namespace ndfit::analyzer {

struct Place {
  std::string file;  ///< Empty if it is not known. The line is then that of the program's text.
  unsigned line = 0;
};

class Places {
 public:
  /// Looks for each kernel's first line in the source files under the current folder, and beside
  /// the files that the command names. It takes only a small share of the run's time.
  Places(const ledger::Ledger& ledger, const std::vector<std::string>& command, double run_ms);

  /// Its line is zero if the kernel has no source.
  Place of(std::uint64_t kernel_id) const;

  /// "blur.cl:12", or else empty.
  std::string file_and_line(std::uint64_t kernel_id) const;

  /// The same, or else "line 12 of its source", or else empty.
  std::string text_for(std::uint64_t kernel_id) const;

 private:
  void look_in(const std::string& path);

  std::map<std::uint64_t, const ledger::Definition*> definitions_;
  std::map<std::string, std::vector<Place>> found_;  // By the text of the line.
};

}  // namespace ndfit::analyzer
