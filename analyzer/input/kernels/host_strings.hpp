// Finds the strings that a C or C++ file puts together, as far as its text shows them.
#pragma once

#include "input/kernels/host_tokens.hpp"

namespace ndfit::analyzer::host_source {

/// Text that the host program computes is stood in for by a name that starts with this.
inline constexpr std::string_view kGapPrefix = "HOST_";

/// A place where the host program adds text that cannot be read from the file.
struct Gap {
  std::string name;  ///< It stands in the string, in place of that text.
  std::string what;  ///< For messages, such as "the text that 'type_name' adds".
  unsigned line;
};

/// A gap that has no place in the string: the host program may build other text than was read.
inline constexpr std::string_view kDoubtName = "HOST_as_read";
inline Gap doubt(std::string what, unsigned line) {
  return {std::string(kDoubtName), std::move(what), line};
}

struct HostString {
  LocatedText value;
  std::vector<Gap> gaps;
  bool is_part_of_another = false;
};

/// Joins literals that stand side by side or in an array, those that are added with + or <<, and
/// those that are appended to one variable. `tokens` have had their macros expanded.
std::vector<HostString> find_strings(const Tokens& tokens);

}  // namespace ndfit::analyzer::host_source
