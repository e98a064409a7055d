#include "running/places.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "source/word_list.hpp"
#include "store/files.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtensions = ".cl .ocl .c .cc .cpp .cxx .h .hpp .inc .m .mm .py .rs";

// The folder may be a whole home, so the search is kept to a fraction of a second.
constexpr std::size_t kMostEntries = 5000;
constexpr std::size_t kMostBytesOfFile = std::size_t{1} << 20;

}  // namespace

Places::Places(const std::vector<const ledger::Definition*>& definitions) {
  for (const ledger::Definition* each : definitions) {
    if (!each->text.get().empty()) found_[trimmed(each->text.get())];
  }
  if (found_.empty()) return;
  std::error_code error;
  fs::recursive_directory_iterator entry(".", fs::directory_options::skip_permission_denied, error);
  for (std::size_t count = 0; !error && entry != end(entry) && count < kMostEntries; ++count) {
    const fs::path& path = entry->path();
    if (path.filename().string()[0] == '.') entry.disable_recursion_pending();
    if (source::lists(kExtensions, lower_case(path.extension()))) look_in(path.lexically_normal());
    entry.increment(error);
  }
}

void Places::look_in(const std::string& path) {
  const std::string text = store::read_file(path, kMostBytesOfFile).value_or("");
  for (auto& [line, places] : found_) {
    for (auto at = text.find(line); at != std::string::npos; at = text.find(line, at + 1)) {
      const auto number = 1 + std::count(text.data(), text.data() + at, '\n');
      places.push_back(fmt::format("{}:{}", path, number));
    }
  }
}

std::string Places::of(const ledger::Definition& definition) const {
  if (!definition.file.get().empty()) {
    return fmt::format("{}:{}", definition.file.get(), definition.line);
  }
  const auto found = found_.find(trimmed(definition.text.get()));
  if (found != found_.end() && found->second.size() == 1) return found->second.front();
  return fmt::format("line {} of its source", definition.line);
}

}  // namespace ndfit::analyzer
