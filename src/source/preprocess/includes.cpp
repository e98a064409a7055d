#include "source/preprocess/includes.hpp"

#include <algorithm>

#include "source/embedded.hpp"

namespace ndfit::source {
namespace {

namespace fs = std::filesystem;

bool have_same_text(const File& a, const File& b, Budget& budget) {
  constexpr std::size_t kBytesPerStep = 256;
  if (&a == &b) return true;
  budget.spend(1 + std::min(a.text.size(), b.text.size()) / kBytesPerStep);
  return a.text == b.text;
}

}  // namespace

std::vector<Copies> Includes::find(const std::string& name, const Copies& includer) {
  std::vector<fs::path> paths;
  for (const File* file : includer) paths.push_back(fs::path(file->path).parent_path() / name);
  for (fs::path& path : unit_.search_paths(name)) paths.push_back(std::move(path));

  std::vector<Copies> texts;
  for (const fs::path& path : paths) {
    const File* file = unit_.open(path);
    if (file == nullptr) continue;
    const auto same = std::find_if(texts.begin(), texts.end(), [&](const Copies& copies) {
      return have_same_text(*copies.front(), *file, unit_.budget);
    });
    if (same == texts.end()) {
      texts.push_back({file});
    } else if (std::find(same->begin(), same->end(), file) == same->end()) {
      same->push_back(file);
    }
  }
  if (texts.empty() && name == kGuardIncludeName) {
    if (guard_ == nullptr) guard_ = &unit_.add_file(guard_source(), name);
    texts.push_back({guard_});
  }
  return texts;
}

void Includes::mark_once(const Copies& copies, const Condition& where) {
  marks_[copies.front()->text.size()].push_back({copies, where});
}

bool Includes::is_kept_out(const Copies& copies) {
  const File& file = *copies.front();
  for (const Mark& mark : marks_[file.text.size()]) {
    const File& marked = *mark.copies.front();
    if (!have_same_text(file, marked, unit_.budget) || !unit_.configurations.holds(mark.where))
      continue;
    if (&file == &marked) return true;
    // The compiler goes by the file and not by its text, and two paths may lead to one file.
    if (unit_.configurations.ask(unit_.configurations.question(file.path + " is " + marked.path)))
      return true;
  }
  return false;
}

}  // namespace ndfit::source
