#include "input/kernels/file_kinds.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "input/error.hpp"
#include "source/word_list.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {

namespace fs = std::filesystem;

FileKind kind_of_file(const std::string& path) {
  const auto is_among = [extension = lower_case(fs::path(path).extension())](const char* list) {
    return source::lists(list, extension);
  };
  if (is_among(".cl .clc .clcpp .ocl .opencl .spv")) return FileKind::opencl;
  if (is_among(".h .clh .inc .inl")) return FileKind::header;
  if (is_among(".c .cc .cpp .cxx .hh .hpp .hxx .m .mm")) return FileKind::c_or_cpp;
  if (is_among(
          ".py .pyx .ipynb .rs .go .java .kt .scala .cs .fs .js .ts .jl .rb .lua .swift .hs .r")) {
    return FileKind::other_language;
  }
  return FileKind::unknown;
}

std::vector<std::string> source_files_in(const std::string& folder) try {
  std::vector<std::string> paths;
  std::set<fs::path> seen_folders{fs::canonical(folder)};
  const auto follows_links = fs::directory_options::follow_directory_symlink;
  for (fs::recursive_directory_iterator entry(folder, follows_links), end; entry != end; ++entry) {
    std::error_code is_broken_link;  // Such a file is listed, and then reported as unread.
    const fs::file_status status = entry->status(is_broken_link);
    const bool is_hidden = entry->path().filename().string().front() == '.';
    if (is_hidden || fs::is_directory(status)) {
      if (is_hidden || !seen_folders.insert(fs::canonical(*entry)).second)
        entry.disable_recursion_pending();
    } else if (kind_of_file(entry->path()) != FileKind::unknown && !fs::is_other(status)) {
      paths.push_back(entry->path());
    }
  }
  std::sort(paths.begin(), paths.end());
  return paths;
} catch (const fs::filesystem_error& error) {
  refuse("cannot read all of the folder {}: {}", folder, error.code().message());
}

}  // namespace ndfit::analyzer
