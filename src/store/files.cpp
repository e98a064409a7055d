#include "store/files.hpp"

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>

namespace ndfit::store {

namespace fs = std::filesystem;

void write_atomically(const fs::path& path, const std::string& bytes, fs::perms permissions) {
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  fs::create_directories(folder);
  remove_abandoned_drafts(folder);
  system::replace_file(path, bytes, permissions);
}

void remove_abandoned_drafts(const fs::path& folder) {
  const fs::path prefix = system::kDraftPrefix;
  for (const fs::path& path : paths_in(folder)) {
    if (path.filename().native().rfind(prefix.native(), 0) == 0) system::remove_if_abandoned(path);
  }
}

std::vector<fs::path> paths_in(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != end(entry); entry.increment(error)) {
    paths.push_back(entry->path());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::string hex(std::uint64_t digest) {
  std::array<char, 17> text{};
  std::snprintf(text.data(), text.size(), "%016" PRIx64, digest);
  return text.data();
}

}  // namespace ndfit::store
