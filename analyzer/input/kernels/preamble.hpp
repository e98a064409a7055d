// The files of --before, which a host program joins to the front of a kernel's source.
#pragma once

#include <string>
#include <vector>

#include "source/scan.hpp"

namespace ndfit::analyzer {

/// OpenCL C or SPIR-V, without a byte-order mark. "-" is the standard input.
std::string read_source(const std::string& path);

class Preamble {
 public:
  /// A file is OpenCL C, or nothing but that in C++ strings, as in R"(...)". If `source` is
  /// among them, only those before it count.
  Preamble(const std::vector<std::string>& paths, const std::string& source);

  std::string text() const;

  /// With #line directives, so that a compiler's messages name the files.
  std::string text_for_compiler() const;

  bool has_line(unsigned line) const;

  /// Gives a finding in text() and the source after it the line in its own file.
  void move_to_own_file(source::Finding& finding) const;

 private:
  struct Part {
    std::string path;
    std::string text;
    unsigned lines;
  };

  std::vector<Part> parts_;
};

}  // namespace ndfit::analyzer
