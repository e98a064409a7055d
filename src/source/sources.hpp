#pragma once

#include <map>

#include "source/scan.hpp"

namespace ndfit::source {

/// Everything that the scan of one program reads.
struct Sources {
  /// `driver` is the id of the driver that compiles them, or empty if it could be any.
  ProgramScan scan(const std::string& driver = "") const {
    Input input{text};
    input.options = options;
    input.driver = driver;
    input.read_file = [this](const std::string& path) {
      const auto file = includes.find(path);
      return file != includes.end() ? std::optional(file->second) : std::nullopt;
    };
    return source::scan(input);
  }

  std::string options_text() const {
    std::string line;
    for (const std::string& word : options) line += (line.empty() ? "" : " ") + word;
    return line;
  }

  bool operator==(const Sources& other) const {
    return text == other.text && options == other.options && includes == other.includes;
  }

  std::string text;
  std::vector<std::string> options;
  std::map<std::string, std::string> includes;  ///< By the path that the scan asks for.
};

}  // namespace ndfit::source
