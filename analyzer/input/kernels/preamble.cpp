#include "input/kernels/preamble.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "input/error.hpp"
#include "input/files.hpp"
#include "input/kernels/host_tokens.hpp"
#include "source/spirv/reader.hpp"

namespace ndfit::analyzer {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string without_quotes(const std::string& text) {
  std::string inside;
  unsigned line = 1;
  for (const host_source::Token& token : host_source::lex(text)) {
    if (token.kind != host_source::Token::Kind::string) return text;
    for (; line < token.line && (inside.empty() || inside.back() == '\n'); ++line) inside += '\n';
    inside += token.value.text;
    line += std::count(token.value.text.begin(), token.value.text.end(), '\n');
  }
  return inside;
}

}  // namespace

std::string read_source(const std::string& path) {
  std::string text = read_file(path == "-" ? "/dev/stdin" : path);
  if (!source::is_spirv(text) && text.find('\0') != std::string::npos) {
    refuse("{} is binary or UTF-16, not UTF-8", path);
  }
  if (text.rfind(kByteOrderMark, 0) == 0) text.erase(0, kByteOrderMark.size());
  return text;
}

Preamble::Preamble(const std::vector<std::string>& paths, const std::string& source) {
  static std::map<std::string, std::string> texts;  // A pipe can be read only once.
  for (const std::string& path : paths) {
    std::error_code is_missing;
    if (std::filesystem::equivalent(path, source, is_missing)) break;
    std::string& text = texts[path];
    if (text.empty()) text = without_quotes(read_source(path)) + '\n';
    parts_.push_back(
        {path, text, static_cast<unsigned>(std::count(text.begin(), text.end(), '\n'))});
  }
}

std::string Preamble::text() const {
  std::string text;
  for (const Part& part : parts_) text += part.text;
  return text;
}

std::string Preamble::text_for_compiler() const {
  std::string text;
  for (const Part& part : parts_) text += fmt::format("#line 1 {:?}\n{}", part.path, part.text);
  return text;
}

bool Preamble::has_line(unsigned line) const {
  unsigned lines = 0;
  for (const Part& part : parts_) lines += part.lines;
  return line != 0 && line <= lines;
}

void Preamble::move_to_own_file(source::Finding& finding) const {
  if (finding.line == 0) return;
  for (const Part& part : parts_) {
    if (finding.line <= part.lines) {
      finding.file = part.path;
      return;
    }
    finding.line -= part.lines;
  }
}

}  // namespace ndfit::analyzer
