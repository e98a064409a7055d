#include "running/places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "source/word_list.hpp"
#include "store/files.hpp"
#include "text/strings.hpp"
#include "tuning/timing.hpp"

namespace ndfit::analyzer {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtensions = ".cl .ocl .c .cc .cpp .cxx .h .hpp .inc .m .mm .py .rs";

// The folder may be a whole home, so the search has a time, and takes the nearest files first.
constexpr double kShareOfRun = 0.003;
constexpr double kLeastSearchMs = 3;
constexpr double kMostSearchMs = 300;
constexpr std::size_t kLeastEntries = 100;  // So that a small project always gets the same answer.
constexpr std::size_t kMostBytesOfFile = std::size_t{1} << 20;

std::deque<fs::path> first_folders(const std::vector<std::string>& command) {
  std::deque<fs::path> folders{"."};
  std::error_code error;
  for (const fs::path word : command) {
    if (word.has_parent_path() && is_regular_file(word, error))
      folders.push_back(word.parent_path());
  }
  return folders;
}

}  // namespace

Places::Places(const ledger::Ledger& ledger, const std::vector<std::string>& command,
               double run_ms) {
  for (const ledger::Definition& each : ledger.definitions) {
    if (each.kernel_id == 0) continue;
    definitions_[each.kernel_id] = &each;
    if (!each.text.get().empty()) found_[trimmed(each.text.get())];
  }
  if (found_.empty()) return;

  const auto elapsed_ms = tuning::started_clock();
  const double budget_ms = std::clamp(kShareOfRun * run_ms, kLeastSearchMs, kMostSearchMs);
  std::set<fs::path> seen;
  std::size_t entries = 0;
  std::error_code error;
  for (auto folders = first_folders(command); !folders.empty(); folders.pop_front()) {
    if (!seen.insert(canonical(folders.front(), error)).second) continue;
    for (fs::directory_iterator entry(folders.front(), error); entry != end(entry);
         entry.increment(error)) {
      if (++entries > kLeastEntries && elapsed_ms() > budget_ms) return;
      const fs::path& path = entry->path();
      if (path.filename().string()[0] == '.') continue;
      if (entry->is_directory(error)) {
        folders.push_back(path);
      } else if (source::lists(kExtensions, lower_case(path.extension()))) {
        look_in(path.lexically_normal());
      }
    }
  }
}

void Places::look_in(const std::string& path) {
  const std::string text = store::read_file(path, kMostBytesOfFile).value_or("");
  for (auto& [line, places] : found_) {
    for (auto at = text.find(line); at != std::string::npos; at = text.find(line, at + 1)) {
      const auto number = 1 + std::count(text.data(), text.data() + at, '\n');
      places.push_back({path, static_cast<unsigned>(number)});
    }
  }
}

Place Places::of(std::uint64_t kernel_id) const {
  const auto known = definitions_.find(kernel_id);
  if (known == definitions_.end()) return {};
  const ledger::Definition& definition = *known->second;
  Place own{definition.file.get(), definition.line};
  const auto found = found_.find(trimmed(definition.text.get()));
  if (found == found_.end()) return own;

  // Of several places, only one on the very line can be told from the others.
  const std::vector<Place>& places = found->second;
  const auto is_on_its_line = [&](const Place& place) { return place.line == own.line; };
  if (places.size() == 1) return places.front();
  if (std::count_if(places.begin(), places.end(), is_on_its_line) != 1) return own;
  return *std::find_if(places.begin(), places.end(), is_on_its_line);
}

std::string Places::file_and_line(std::uint64_t kernel_id) const {
  const Place place = of(kernel_id);
  return place.file.empty() ? "" : fmt::format("{}:{}", place.file, place.line);
}

std::string Places::text_for(std::uint64_t kernel_id) const {
  const Place place = of(kernel_id);
  if (place.line == 0 || !place.file.empty()) return file_and_line(kernel_id);
  return fmt::format("line {} of its source", place.line);
}

}  // namespace ndfit::analyzer
