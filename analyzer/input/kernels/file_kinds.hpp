// What a file's name says of its language, and the files of a folder that may hold kernels.
#pragma once

#include <string>
#include <vector>

namespace ndfit::analyzer {

enum class FileKind {
  opencl,          ///< OpenCL C or SPIR-V.
  header,          ///< It could be OpenCL C, C or C++.
  c_or_cpp,        ///< Its kernels are in strings.
  other_language,  ///< So are its kernels, but ndfit cannot read those strings.
  unknown,
};

FileKind kind_of_file(const std::string& path);

/// Those of a known kind, at any depth and sorted. Hidden folders and links to folders are left
/// out.
std::vector<std::string> source_files_in(const std::string& folder);

}  // namespace ndfit::analyzer
