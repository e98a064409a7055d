#pragma once

#include <optional>
#include <string>

#include "source/tokenize/token.hpp"

namespace ndfit::source {

/// Compilers skip it at the start of a file.
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct Lexed {
  Tokens tokens;
  /// The first text that compilers may cut into tokens in different ways, such as a trigraph.
  std::optional<Token> odd;
};

/// After a backslash, Clang takes LF CR for one line end. The program's digest takes it for two.
enum class LineEnds : std::uint8_t { as_clang, as_digest };

/// Joins the spliced lines of `text` in place and cuts it into tokens, which point into it.
/// Digraphs get their usual spelling. Symbols are left unset.
Lexed lex(std::string& text, std::uint16_t file, LineEnds line_ends = LineEnds::as_clang);

}  // namespace ndfit::source
