// Turns the offsets of the scan's findings into columns.
#pragma once

#include <map>

#include "runtime/program_scan.hpp"

namespace ndfit::analyzer {

class Columns {
 public:
  /// Takes the text that was scanned. Includes are read as they are needed.
  Columns(const std::string& path, std::string_view text) { line_starts_[path] = starts_in(text); }

  /// Counted in bytes from 1, as Clang does. Zero if the finding has no place in a file.
  unsigned of(const source::Finding& finding) {
    const auto [file, is_new] = line_starts_.try_emplace(finding.file);
    std::vector<std::size_t>& starts = file->second;
    if (is_new) starts = starts_in(runtime::read_source_file(finding.file).value_or(""));
    if (finding.line == 0 || finding.line >= starts.size()) return 0;
    const std::size_t start = starts[finding.line - 1];
    const bool is_on_line = finding.offset >= start && finding.offset < starts[finding.line];
    return is_on_line ? static_cast<unsigned>(finding.offset - start) + 1 : 0;
  }

 private:
  // The last one is the end of the text.
  static std::vector<std::size_t> starts_in(std::string_view text) {
    std::vector<std::size_t> starts{0};
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (text[i] == '\n') starts.push_back(i + 1);
    }
    starts.push_back(text.size());
    return starts;
  }

  std::map<std::string, std::vector<std::size_t>> line_starts_;
};

}  // namespace ndfit::analyzer
