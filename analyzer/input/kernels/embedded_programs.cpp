#include "input/kernels/embedded_programs.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "input/error.hpp"
#include "input/kernels/host_macros.hpp"
#include "source/built_ins.hpp"
#include "source/scan.hpp"

namespace ndfit::analyzer {
namespace {

using namespace host_source;
using Kind = Token::Kind;
using Names = std::set<std::string>;

// What a string means if it is read as OpenCL C.
struct Outline {
  explicit Outline(const std::string& text) {
    const Tokens tokens = lex(text);
    const std::vector<std::size_t> partners = pair_brackets(tokens);
    std::size_t outside_from = 0;  // Tokens before this are inside brackets.
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (token.is_whole_line()) take_line(token);
      if (token.kind == Kind::name) used.insert(token.spelling);
      if (const std::size_t name = kernel_name_after(tokens, i))
        kernels.insert(tokens[name].spelling);
      if (i < outside_from) continue;
      if (partners[i] < tokens.size() && partners[i] > i) outside_from = partners[i];
      if (token.kind == Kind::name && is_defined_at(tokens, partners, i))
        defined.insert(token.spelling);
    }
  }

  void take_line(const Token& line) {
    const Tokens words = words_of(line);
    if (words.size() > 1 && words[0].is("define")) defined.insert(words[1].spelling);
    for (const Token& word : words) used.insert(word.spelling);
  }

  // A function with a body, a struct, a typedef or a variable, after its type.
  static bool is_defined_at(const Tokens& tokens, const std::vector<std::size_t>& partners,
                            std::size_t name) {
    const auto is = [&](std::size_t i, std::string_view word) {
      return i < tokens.size() && tokens[i].is(word);
    };
    const bool follows_type =
        name > 0 && (tokens[name - 1].kind == Kind::name || is(name - 1, "*") || is(name - 1, "}"));
    if (!follows_type || source::is_type_word(tokens[name].spelling)) return false;
    if (is(name + 1, "(")) {
      const std::size_t body = partners[name + 1] + 1;
      return is(body, "{") && partners[body] < tokens.size();
    }
    if (is(name + 1, "{")) return source::lists("struct union enum", tokens[name - 1].spelling);
    const bool is_variable = is(name + 1, "=") || is(name + 1, "[");
    if (!is_variable && !is(name + 1, ";")) return false;
    // This tells a declaration from a message such as "the size n = ".
    constexpr std::size_t kMostWordsOfType = 6;
    for (std::size_t i = name - std::min(name, kMostWordsOfType); i < name; ++i) {
      if (source::lists("typedef constant __constant const }", tokens[i].spelling)) return true;
    }
    return false;
  }

  Names kernels;
  Names defined;
  Names used;
};

// Finds the strings that a string with kernels needs before it.
class Dependencies {
 public:
  explicit Dependencies(const std::vector<HostString>& strings) : strings_(strings) {
    for (const HostString& string : strings) {
      outlines_.emplace_back(string.value.text);
      for (const std::string& name : outlines_.back().defined) {
        definers_[name].push_back(outlines_.size() - 1);
      }
    }
  }

  const Outline& outline(std::size_t string) const { return outlines_[string]; }

  /// In the order of the file, without the string itself.
  std::set<std::size_t> of(std::size_t string) const {
    std::set<std::size_t> needed;
    Names defined = outlines_[string].defined;
    for (std::vector<std::size_t> open{string}; !open.empty();) {
      const std::size_t user = open.back();
      open.pop_back();
      for (const std::string& name : outlines_[user].used) {
        const auto definers = definers_.find(name);
        if (definers == definers_.end() || defined.count(name) != 0) continue;
        // The nearest before the user, or else the first.
        const auto later = std::lower_bound(definers->second.begin(), definers->second.end(), user);
        const std::size_t definer = later == definers->second.begin() ? *later : *(later - 1);
        if (!may_join(outlines_[definer], outlines_[string], name)) continue;
        defined.insert(outlines_[definer].defined.begin(), outlines_[definer].defined.end());
        needed.insert(definer);
        open.push_back(definer);
      }
    }
    return needed;
  }

  /// A name that the string uses, and for which the host program could choose between definitions.
  std::optional<std::string> ambiguous_name(std::size_t string) const {
    const auto is_choice = [&](std::size_t definer) {
      return definer == string ||
             (outlines_[definer].kernels.empty() && !strings_[definer].is_part_of_another);
    };
    for (const std::string& name : outlines_[string].used) {
      const auto found = definers_.find(name);
      if (found == definers_.end()) continue;
      if (std::count_if(found->second.begin(), found->second.end(), is_choice) > 1) return name;
    }
    return std::nullopt;
  }

 private:
  // A string is another program if it has a kernel of the same name. And where a kernel's name is
  // used, a variable is more likely meant.
  static bool may_join(const Outline& definer, const Outline& program, const std::string& name) {
    return std::none_of(definer.kernels.begin(), definer.kernels.end(), [&](const auto& kernel) {
      return kernel == name || program.kernels.count(kernel) != 0;
    });
  }

  const std::vector<HostString>& strings_;
  std::vector<Outline> outlines_;
  std::map<std::string, std::vector<std::size_t>> definers_;
};

// A backslash at a line's end joins it to the next, so it can be put anywhere but after another.
void lay_out(const LocatedText& source, EmbeddedProgram& program) {
  bool has_line = false;
  for (std::size_t i = 0; i < source.text.size(); ++i) {
    const char c = source.text[i];
    const bool moves_on = has_line && c > ' ' && source.lines[i] != program.host_lines.back();
    if (moves_on && program.text.back() != '\\') {
      program.text += "\\\n";
      has_line = false;
    }
    if (!has_line) program.host_lines.push_back(source.lines[i]);
    program.text += c;
    has_line = c != '\n' && (c != '\r' || source.text[i + 1] == '\n');
  }
}

// A conditional of the host that comes into a string still depends on the host's own macros.
class HostDefinitions {
 public:
  explicit HostDefinitions(const Tokens& file) {
    int depth = 0;
    for (const Token& line : file) {
      if (line.kind == Kind::conditional) conditionals_.insert(line.spelling);
      const Tokens words = line.is_whole_line() ? words_of(line) : Tokens();
      if (words.empty()) continue;
      if (source::starts_with(words[0].spelling, "if")) ++depth;
      if (words[0].is("endif")) --depth;
      if (words.size() < 2 || !source::lists("define undef", words[0].spelling)) continue;
      Definitions& own = by_name_[words[1].spelling];
      if (words[0].is("define")) own.lines.append(line.spelling + '\n', line.line);
      if (!own.uncertain_at && (words[0].is("undef") || depth > 0)) own.uncertain_at = line.line;
    }
  }

  /// The host's "#define NAME ..." for each name that such a conditional in `text` tests.
  LocatedText tested_in(const std::string& text, std::vector<Gap>& gaps) const {
    Names tested;
    for (const Token& line : lex(text)) {
      if (conditionals_.count(line.spelling) == 0) continue;
      for (const Token& word : words_of(line)) tested.insert(word.spelling);
    }
    LocatedText lines;
    for (const std::string& name : tested) {
      const auto found = by_name_.find(name);
      if (found == by_name_.end()) continue;
      lines.append(found->second.lines);
      if (const auto line = found->second.uncertain_at) {
        gaps.push_back(doubt("whether the host program defines " + name, *line));
      }
    }
    return lines;
  }

 private:
  struct Definitions {
    LocatedText lines;
    std::optional<unsigned> uncertain_at;  // The line of an #undef, or of a #define under an #if.
  };

  std::set<std::string> conditionals_;
  std::map<std::string, Definitions> by_name_;
};

unsigned line_of_first_kernel(const Tokens& tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (kernel_name_after(tokens, i) != 0) return tokens[i].line;
  }
  return 0;
}

// Most files of OpenCL C have a kernel outside all brackets, and need no further look.
bool has_bare_kernel(const Tokens& tokens) {
  const std::vector<std::size_t> partners = pair_brackets(tokens);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (kernel_name_after(tokens, i) != 0) return true;
    if (tokens[i].is("(") && partners[i] < tokens.size()) i = partners[i];
  }
  return false;
}

}  // namespace

unsigned EmbeddedProgram::host_line(unsigned line) const {
  return host_lines.at(std::clamp<std::size_t>(line, 1, host_lines.size()) - 1);
}

unsigned line_of_first_kernel(std::string_view source) { return line_of_first_kernel(lex(source)); }

std::vector<EmbeddedProgram> find_embedded_programs(std::string_view file) {
  if (file.find("kernel") == std::string_view::npos) return {};
  const Tokens written = lex(file);
  if (has_bare_kernel(written)) return {};
  const Tokens expanded = expand_macros(written);
  if (line_of_first_kernel(expanded) != 0) return {};

  const std::vector<HostString> strings = find_strings(expanded);
  const Dependencies dependencies(strings);
  const HostDefinitions definitions(written);
  std::vector<EmbeddedProgram> programs;
  // A macro that holds a program may be used many times.
  std::set<std::pair<std::string, unsigned>> seen;
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < strings.size(); ++i) {
    if (dependencies.outline(i).kernels.empty() || strings[i].is_part_of_another) continue;
    EmbeddedProgram program{"", {}, strings[i].gaps, {}};
    LocatedText source = definitions.tested_in(strings[i].value.text, program.gaps);
    if (const auto name = dependencies.ambiguous_name(i)) {
      program.gaps.push_back(doubt("which string's " + *name + " the host program uses",
                                   strings[i].value.lines.front()));
    }
    for (const std::size_t needed : dependencies.of(i)) {
      const Names& kernels = dependencies.outline(needed).kernels;
      program.borrowed_kernels.insert(kernels.begin(), kernels.end());
      source.append(strings[needed].value);
      source.append("\n", source.lines.back());
      program.gaps.insert(program.gaps.end(), strings[needed].gaps.begin(),
                          strings[needed].gaps.end());
    }
    source.append(strings[i].value);
    bytes += source.text.size();
    if (bytes > 2 * source::kMaxSourceBytes) refuse("its strings add up to too much text");
    lay_out(source, program);
    if (seen.emplace(program.text, source.lines.back()).second)
      programs.push_back(std::move(program));
  }
  return programs;
}

}  // namespace ndfit::analyzer
