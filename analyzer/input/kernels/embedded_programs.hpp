// Finds the OpenCL programs that a C or C++ file holds as strings.
#pragma once

#include <set>

#include "input/kernels/host_strings.hpp"

namespace ndfit::analyzer {

struct EmbeddedProgram {
  /// The host file's line for a line of `text`.
  unsigned host_line(unsigned line) const;

  /// It has the tokens that the driver would get. Lines are broken with backslashes wherever the
  /// host file goes on to another line.
  std::string text;
  std::vector<unsigned> host_lines;
  std::vector<host_source::Gap> gaps;
  std::set<std::string> borrowed_kernels;  ///< Those of the strings that were put before its own.
};

/// One for each string that has a kernel. Other strings of the file are put before it if they
/// define a name that it uses. Empty if the file is itself OpenCL C.
std::vector<EmbeddedProgram> find_embedded_programs(std::string_view file);

/// The line of the first kernel that is written as code, whatever #if is around it. Zero if none
/// is.
unsigned line_of_first_kernel(std::string_view source);

}  // namespace ndfit::analyzer
