#include "source/tokenize/lexer.hpp"

#include <algorithm>
#include <array>

namespace ndfit::source {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\v' || c == '\f'; }
constexpr bool is_newline(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_name_char(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) > 0x7f;
}

struct Splice {
  std::size_t place;          // in the joined text
  std::size_t bytes_removed;  // by this splice and all before it
};

// The length of the backslash, blanks and line end at `at`, or zero if no splice starts there.
std::size_t splice_length(const std::string& text, std::size_t at, LineEnds line_ends) {
  if (text[at] != '\\') return 0;
  std::size_t end = at + 1;
  while (is_blank(text[end])) ++end;  // Clang allows blanks before the line's end.
  if (!is_newline(text[end])) return 0;
  const bool is_pair = is_newline(text[end + 1]) && text[end + 1] != text[end] &&
                       (text[end] == '\r' || line_ends == LineEnds::as_clang);
  return end + (is_pair ? 2 : 1) - at;
}

std::vector<Splice> join_lines(std::string& text, LineEnds line_ends) {
  std::vector<Splice> splices;
  std::size_t out = std::min(text.find('\\'), text.size());
  for (std::size_t in = out; in < text.size();) {
    if (const std::size_t length = splice_length(text, in, line_ends)) {
      in += length;
      splices.push_back({out, in - out});
    } else {
      text[out++] = text[in++];
    }
  }
  text.resize(out);
  return splices;
}

// Growing the list of tokens would cost more than this pass does.
std::size_t most_tokens_in(std::string_view text) {
  std::size_t count = 0;
  bool in_word = false;
  for (const char c : text) {
    if (c > ' ' && !(in_word && is_name_char(c))) ++count;
    in_word = is_name_char(c);
  }
  return count;
}

struct Punctuator {
  std::string_view written;
  std::string_view meant = written;
};

// clang-format off
constexpr std::array<Punctuator, 29> kLongPunctuators{{
    {"%:%:", "##"}, {"%:", "#"}, {"<%", "{"}, {"%>", "}"}, {"<:", "["}, {":>", "]"},
    {"..."}, {"<<="}, {">>="}, {"##"}, {"<<"}, {">>"}, {"<="}, {">="}, {"=="}, {"!="}, {"&&"},
    {"||"}, {"++"}, {"--"}, {"->"}, {"+="}, {"-="}, {"*="}, {"/="}, {"%="}, {"&="}, {"|="}, {"^="},
}};
// clang-format on

class Lexer {
 public:
  Lexer(std::string& text, std::uint16_t file, LineEnds line_ends)
      : splices_(join_lines(text, line_ends)), text_(text) {
    if (text_.substr(0, kByteOrderMark.size()) == kByteOrderMark) at_ = kByteOrderMark.size();
    next_.file = file;
    next_.line = 1;
    next_.starts_line = true;
  }

  Lexed run() && {
    result_.tokens.reserve(most_tokens_in(text_));
    if (text_.find('\0') != std::string_view::npos) note_odd("a NUL byte");
    while (at_ < text_.size()) step();
    return std::move(result_);
  }

 private:
  char peek(std::size_t ahead) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }

  void step() {
    while (splices_passed_ < splices_.size() && splices_[splices_passed_].place <= at_) {
      bytes_removed_ = splices_[splices_passed_++].bytes_removed;
      ++next_.line;
    }
    const char c = text_[at_];
    if (is_newline(c) || is_blank(c)) return skip_space(1);
    if (c == '/' && (peek(1) == '/' || peek(1) == '*')) return skip_comment();
    if (is_digit(c) || (c == '.' && is_digit(peek(1))))
      return emit(TokenKind::number, number_length());
    if (continues_name(0)) return emit(TokenKind::name, name_length());
    if (c == '"' || c == '\'') return emit_literal();
    emit_punctuator();
  }

  void skip_space(std::size_t length) {
    if (is_newline(peek(0))) next_.starts_line = true;
    for (std::size_t i = 0; i < length; ++i) {
      if (peek(i) == '\n' || (peek(i) == '\r' && peek(i + 1) != '\n')) ++next_.line;
    }
    next_.follows_space = true;
    at_ += length;
  }

  std::size_t end_of_line() const {
    return static_cast<std::size_t>(std::find_if(text_.begin() + at_, text_.end(), is_newline) -
                                    text_.begin());
  }

  void skip_comment() {
    const bool is_block = peek(1) == '*';
    const std::size_t end = is_block ? text_.find("*/", at_ + 2) : end_of_line();
    if (end == std::string_view::npos) note_odd("a comment that never ends");
    const std::string_view comment = text_.substr(at_, end - at_);
    // As a backslash, this trigraph could move the comment's end.
    if (comment.find("?\?/") != std::string_view::npos) note_odd("a trigraph");
    if (is_raw_line_ && !next_.starts_line &&
        std::any_of(comment.begin(), comment.end(), is_newline)) {
      note_odd("a comment that starts in a message and runs on");
    }
    skip_space(std::min(comment.size() + (is_block ? 2 : 0), text_.size() - at_));
  }

  // A name may hold a character that is written as a backslash, a u and its number.
  bool continues_name(std::size_t ahead) const {
    return is_name_char(peek(ahead)) || (peek(ahead) == '\\' && (peek(ahead + 1) | ' ') == 'u');
  }

  std::size_t name_length() const {
    std::size_t length = 1;
    while (continues_name(length)) ++length;
    return length;
  }

  std::size_t number_length() const {
    for (std::size_t length = 1;; ++length) {
      const char c = peek(length);
      const char before = static_cast<char>(peek(length - 1) | ' ');  // in lower case
      const bool is_exponent_sign = (c == '+' || c == '-') && (before == 'e' || before == 'p');
      if (!is_name_char(c) && c != '.' && !is_exponent_sign) return length;
    }
  }

  // A literal that is not closed, as in the prose of an "#if 0", runs to the end of its line.
  void emit_literal() {
    std::size_t length = 1;
    while (at_ + length < text_.size() && !is_newline(peek(length))) {
      const char c = peek(length++);
      if (c == peek(0)) break;
      if (c == '\\' && !is_newline(peek(length)) && at_ + length < text_.size()) ++length;
    }
    const std::string_view literal = text_.substr(at_, length);
    for (const std::string_view trigraph : {"?\?/", "?\?'"}) {
      if (literal.find(trigraph) != std::string_view::npos) note_odd("a trigraph");
    }
    emit(TokenKind::literal, length);
  }

  void emit_punctuator() {
    constexpr std::string_view kTrigraphEnds = "=/'()!<>-";
    if (peek(0) == '?' && peek(1) == '?' && kTrigraphEnds.find(peek(2)) != std::string_view::npos) {
      note_odd("a trigraph");
    }
    if (peek(0) == '\x1a') note_odd("an end-of-file character");

    if (!is_name_char(peek(1)) && !is_blank(peek(1))) {
      for (const auto& [written, meant] : kLongPunctuators) {
        if (written[0] != peek(0) || text_.compare(at_, written.size(), written) != 0) continue;
        emit(TokenKind::punctuator, written.size());
        result_.tokens.back().text = meant;
        return;
      }
    }
    emit(TokenKind::punctuator, 1);
  }

  void emit(TokenKind kind, std::size_t length) {
    next_.kind = kind;
    next_.text = text_.substr(at_, length);
    next_.offset = static_cast<std::uint32_t>(at_ + bytes_removed_);
    if (next_.starts_line) is_directive_ = next_.is("#") || next_.is("%:");
    is_raw_line_ = is_directive_ && !next_.starts_line &&
                   (is_raw_line_ || next_.is("warning") || next_.is("error") || next_.is("mark"));
    result_.tokens.push_back(next_);
    next_.starts_line = next_.follows_space = false;
    at_ += length;
  }

  void note_odd(std::string_view what) {
    if (result_.odd) return;
    result_.odd = next_;
    result_.odd->text = what;
  }

  std::vector<Splice> splices_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t splices_passed_ = 0;
  std::size_t bytes_removed_ = 0;
  Token next_;
  bool is_directive_ = false;
  bool is_raw_line_ = false;  // In a message, the compiler may see no comments.
  Lexed result_;
};

}  // namespace

Lexed lex(std::string& text, std::uint16_t file, LineEnds line_ends) {
  return Lexer(text, file, line_ends).run();
}

}  // namespace ndfit::source
