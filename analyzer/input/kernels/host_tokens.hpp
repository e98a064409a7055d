// Cuts C or C++ into tokens, and keeps the line that each character of a string came from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ndfit::analyzer::host_source {

/// Text in which each character knows its line in the host file.
struct LocatedText {
  void append(std::string_view more, unsigned line);
  void append(const LocatedText& more);

  std::string text;
  std::vector<unsigned> lines;
};

struct Token {
  enum class Kind {
    name,
    string,
    conditional,  ///< A whole line, such as "#ifdef X" or "#endif".
    directive,    ///< Any other whole line that starts with "#".
    other,
  };

  bool is(std::string_view word) const { return spelling == word; }
  bool is_whole_line() const { return kind == Kind::conditional || kind == Kind::directive; }

  Kind kind = Kind::other;
  std::string spelling;
  unsigned line = 0;
  bool follows_space = false;
  LocatedText value{};  ///< Of a string or a character, with its escapes resolved.
};

using Tokens = std::vector<Token>;

/// Comments are dropped. `line` is the number of the first line.
Tokens lex(std::string_view text, unsigned line = 1);

/// The tokens after the "#" of a directive or a conditional.
Tokens words_of(const Token& directive);

/// What the escapes in a string's spelling stand for.
LocatedText unescaped(const LocatedText& spelling);

/// For each opening bracket the position of its closing one, and the reverse. A bracket that has no
/// partner, and any other token, has the number of tokens.
std::vector<std::size_t> pair_brackets(const Tokens& tokens);

/// The position of a kernel's name, if "kernel void NAME(" starts at `at`, with any attributes.
/// Otherwise zero.
std::size_t kernel_name_after(const Tokens& tokens, std::size_t at);

}  // namespace ndfit::analyzer::host_source
