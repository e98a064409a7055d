// What must be known of a kernel's text to write its twin.
#pragma once

#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace ndfit::twin {

/// A kernel's list of parameters, after its macros are expanded.
struct Signature {
  bool operator==(const Signature& other) const { return parameters == other.parameters; }

  std::string parameters;  ///< Without the parentheses, and with the twin's own names for them.
  std::size_t parameter_count = 0;
  std::set<std::string> names;  ///< The other names in it that the program has declared.
};

/// "for (start; condition; index += stride)". Each place is in bytes from the start of the source.
struct GridLoop {
  auto fields() const { return std::tie(index, stride, has_start, start_end, condition_end); }
  bool operator==(const GridLoop& other) const { return fields() == other.fields(); }

  std::string index;
  std::string stride;  ///< After its macros are expanded.
  bool has_start = false;
  std::size_t start_end = 0;  ///< These two are the places of the semicolons.
  std::size_t condition_end = 0;
};

/// Where a looping twin edits its copy of the kernel.
struct EditSites {
  auto fields() const { return std::tie(keyword, keyword_place, list_place, loops); }
  bool operator==(const EditSites& other) const { return fields() == other.fields(); }

  std::string keyword;  ///< "kernel" or "__kernel".
  std::size_t keyword_place = 0;
  std::size_t list_place = 0;     ///< Of the parenthesis that opens the parameters.
  std::vector<GridLoop> loops{};  ///< Empty unless the kernel's passes may be taken apart.
};

}  // namespace ndfit::twin
