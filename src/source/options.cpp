#include "source/options.hpp"

#include <algorithm>
#include <array>

#include "source/built_ins.hpp"
#include "source/scan.hpp"

namespace ndfit::source {
namespace {

constexpr std::array<std::string_view, 10> kHarmlessPrefixes{
    "-cl-", "-w", "-W", "-g", "-O", "-nv-", "-fbin-", "-fno-bin-", "-ffp-", "-ffast-math"};

// With these a compiler may regroup arithmetic, and how it does depends on the loops that a driver
// or a twin puts around the kernel.
constexpr std::string_view kRegroupingOptions =
    "-cl-fast-relaxed-math -cl-unsafe-math-optimizations -ffast-math -ffp-*";

bool is_harmless(std::string_view word) {
  if (starts_with(word, "-cl-std=")) return word.find('+') == std::string_view::npos;
  if (starts_with(word, "-Wp,")) return false;  // passes options on to the preprocessor
  return std::any_of(kHarmlessPrefixes.begin(), kHarmlessPrefixes.end(),
                     [&](std::string_view prefix) { return starts_with(word, prefix); });
}

bool only_informs(std::string_view word) {
  return word == "-cl-kernel-arg-info" || word == "-cl-nv-verbose" || word == "-w" ||
         starts_with(word, "-W");
}

constexpr bool is_quote(char c) { return c == '"' || c == '\''; }

std::string unquoted(std::string word) {
  word.erase(std::remove_if(word.begin(), word.end(), is_quote), word.end());
  return word;
}

std::string as_directive(std::string definition) {
  const std::size_t equals = definition.find('=');
  if (equals == std::string::npos) return "#define " + definition + " 1";
  definition[equals] = ' ';
  return "#define " + definition;
}

}  // namespace

std::vector<std::string> split_options(std::string_view options) {
  std::vector<std::string> words(1);
  char open_quote = 0;
  for (const char c : options) {
    if (is_quote(c) && (open_quote == 0 || open_quote == c)) open_quote ^= c;
    if (open_quote != 0 || std::string_view(" \t\r\n").find(c) == std::string_view::npos) {
      words.back() += c;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

BuildOptions::BuildOptions(const std::vector<std::string>& words) {
  bool forces_uniform = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    std::string value;
    const auto is_option = [&](std::string_view flag) {
      if (!starts_with(word, flag)) return false;
      value = word.size() == flag.size() && i + 1 < words.size() ? words[++i]
                                                                 : word.substr(flag.size());
      return true;
    };

    if (is_option("-D")) {
      directives.push_back({as_directive(unquoted(value))});
      if (value != unquoted(value)) directives.back().line_with_quotes = as_directive(value);
    } else if (is_option("-I")) {
      include_dirs.push_back(unquoted(value));
    } else if (is_option("-include")) {
      directives.push_back({"#include \"" + unquoted(value) + '"'});
    } else if (is_option("-U")) {
      code_options.push_back("-U" + value);
      directives.push_back({"#undef " + unquoted(value)});
    } else if (!is_harmless(word)) {
      unknown = word;
    } else if (!only_informs(word)) {
      code_options.push_back(word);
    }
    // A driver that ignores quotes would find one more option in here.
    for (const std::string_view hidden : {" -D", " -I", " -U", " -i", " -x"}) {
      if (words[i].find(hidden) != std::string::npos) unknown = words[i];
    }
    if (words[i].find_first_of("\r\n") != std::string::npos) unknown = words[i];

    if (starts_with(word, "-cl-std=")) non_uniform_groups = !starts_with(word, "-cl-std=CL1");
    if (word == "-cl-arm-non-uniform-work-group-size") arm_non_uniform_groups = true;
    relaxes_maths = relaxes_maths || lists(kRegroupingOptions, word);
    disables_optimizer = disables_optimizer || word == "-cl-opt-disable" || word == "-O0";
    forces_uniform = forces_uniform || word == "-cl-uniform-work-group-size";
  }
  if (forces_uniform) non_uniform_groups = arm_non_uniform_groups = false;
}

}  // namespace ndfit::source
