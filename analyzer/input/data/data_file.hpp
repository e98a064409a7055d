// An argument's data, from a file of raw bytes or from NumPy's .npy format, versions 1 to 3.
#pragma once

#include "measuring/parameters.hpp"

namespace ndfit::analyzer {

struct DataFile {
  /// `option` is such as "--arg x", for the errors.
  DataFile(const std::string& option, const std::string& path);

  /// `text` is what the file at `path` holds.
  DataFile(const std::string& option, const std::string& path, std::string_view text);

  /// Whole elements of the parameter's type. An array's numbers are converted to that type, and one
  /// that does not fit is refused.
  Bytes elements_for(const Parameter& parameter) &&;

  std::string context;  ///< The option and the path, with which an error starts.
  Bytes bytes;
  const Scalar* scalar = nullptr;  ///< Null for raw bytes, and for an array of records.
  std::optional<std::vector<std::size_t>> shape;  ///< Of an array, with the slowest index first.
};

}  // namespace ndfit::analyzer
