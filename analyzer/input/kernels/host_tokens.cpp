#include "input/kernels/host_tokens.hpp"

#include <algorithm>
#include <charconv>

#include "source/word_list.hpp"

namespace ndfit::analyzer::host_source {
namespace {

using source::lists;
using source::starts_with;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_name_char(char c) {
  return ((c | ' ') >= 'a' && (c | ' ') <= 'z') || is_digit(c) || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) > 0x7f;
}

// Every line ends in a plain newline afterwards.
LocatedText with_lines(std::string_view text, unsigned line) {
  LocatedText located;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (starts_with(text.substr(i), "\r\n")) continue;
    located.text += text[i] == '\r' ? '\n' : text[i];
    located.lines.push_back(line);
    if (located.text.back() == '\n') ++line;
  }
  return located;
}

class Lexer {
 public:
  Lexer(std::string_view text, unsigned line) : file_(with_lines(text, line)), text_(file_.text) {}

  Tokens run() && {
    bool starts_line = true;
    for (bool follows_space = false; at_ < text_.size();) {
      if (text_[at_] == '\n') starts_line = true;
      if (skip_splice()) continue;
      if (skip_space()) {
        follows_space = true;
        continue;
      }
      Token token{Token::Kind::other, "", file_.lines[at_], follows_space};
      starts_line&& text_[at_] == '#' ? read_directive(token) : read_token(token);
      tokens_.push_back(std::move(token));
      starts_line = follows_space = false;
    }
    return std::move(tokens_);
  }

 private:
  char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }

  bool skip_splice() {
    if (peek() != '\\') return false;
    const std::size_t end = text_.find_first_not_of(" \t", at_ + 1);
    if (end == std::string_view::npos || text_[end] != '\n') return false;
    at_ = end + 1;
    return true;
  }

  bool skip_space() {
    if (is_space(peek())) {
      ++at_;
    } else if (peek() == '/' && peek(1) == '*') {
      at_ = std::min(text_.find("*/", at_ + 2), text_.size() - 2) + 2;
    } else if (peek() == '/' && peek(1) == '/') {
      while (at_ < text_.size() && peek() != '\n') at_ += skip_splice() ? 0 : 1;
    } else {
      return false;
    }
    return true;
  }

  // Its spelling keeps the line ends, so that a macro's body can be cut into tokens with lines.
  void read_directive(Token& token) {
    const std::size_t start = at_;
    std::vector<std::string> words;
    while (at_ < text_.size() && peek() != '\n') {
      if (skip_splice() || skip_space()) continue;
      Token word;
      read_token(word);
      if (words.size() < 2) words.push_back(word.spelling);
    }
    token.spelling = text_.substr(start, at_ - start);
    const bool is_conditional = lists("if ifdef ifndef elif else endif", words.back());
    token.kind = is_conditional ? Token::Kind::conditional : Token::Kind::directive;
  }

  void read_token(Token& token) {
    const std::size_t start = at_;
    if (is_name_char(peek())) {
      const bool is_number = is_digit(peek());
      while (is_name_char(peek()) ||
             (is_number && (peek() == '.' || (peek() == '\'' && is_digit(peek(1)))))) {
        ++at_;
      }
      token.spelling = text_.substr(start, at_ - start);
      if (peek() == '"' && lists("R u8R LR uR UR", token.spelling) && read_raw_string(token)) {
        token.spelling = text_.substr(start, at_ - start);
      } else if (peek() == '"' && lists("u8 L u U", token.spelling)) {
        read_quoted(token);
      } else if (!is_number) {
        token.kind = Token::Kind::name;
      }
    } else if (peek() == '"' || peek() == '\'') {
      read_quoted(token);
    } else {
      at_ += lists("<< += ++ == ## :: ->", text_.substr(at_, 2)) ? 2 : 1;
      token.spelling = text_.substr(start, at_ - start);
    }
  }

  // One that is not closed, as in the prose of an "#if 0", runs to the end of its line.
  void read_quoted(Token& token) {
    const char quote = text_[at_++];
    LocatedText inside;
    bool is_escaped = false;
    while (at_ < text_.size() && peek() != '\n' && (is_escaped || peek() != quote)) {
      if (skip_splice()) continue;
      is_escaped = !is_escaped && peek() == '\\';
      inside.append(text_.substr(at_, 1), file_.lines[at_]);
      ++at_;
    }
    if (peek() == quote) ++at_;
    if (quote == '"') token.kind = Token::Kind::string;
    token.spelling = quote + inside.text + quote;
    token.value = unescaped(inside);
  }

  bool read_raw_string(Token& token) {
    constexpr std::size_t kMaxDelimiterLength = 16;
    const std::size_t length = text_.substr(at_ + 1, kMaxDelimiterLength + 1).find('(');
    if (length == std::string_view::npos) return false;
    const std::string closing = ')' + std::string(text_.substr(at_ + 1, length)) + '"';
    const std::size_t start = at_ + length + 2;
    const std::size_t end = std::min(text_.find(closing, start), text_.size());
    token.kind = Token::Kind::string;
    for (std::size_t i = start; i < end; ++i)
      token.value.append(text_.substr(i, 1), file_.lines[i]);
    at_ = std::min(end + closing.size(), text_.size());
    return true;
  }

  const LocatedText file_;
  const std::string_view text_;
  std::size_t at_ = 0;
  Tokens tokens_;
};

// In the argument of a macro, a line of the kernel's source is ended by writing "\n". The limit
// keeps a search of all tokens linear.
std::size_t past_attributes_and_line_ends(const Tokens& tokens, std::size_t at) {
  constexpr std::size_t kMaxTokens = 256;
  const std::size_t end = std::min(tokens.size(), at + kMaxTokens);
  while (at < end) {
    if (tokens[at].is("\\")) {
      at += 2;
      continue;
    }
    if (!lists("__attribute__ __attribute", tokens[at].spelling)) break;
    std::size_t depth = 0;
    while (++at < end) {
      if (tokens[at].is("(")) ++depth;
      if (tokens[at].is(")") && --depth == 0) break;
    }
    ++at;
  }
  return at;
}

}  // namespace

void LocatedText::append(std::string_view more, unsigned line) {
  text += more;
  lines.resize(text.size(), line);
}

void LocatedText::append(const LocatedText& more) {
  text += more.text;
  lines.insert(lines.end(), more.lines.begin(), more.lines.end());
}

Tokens lex(std::string_view text, unsigned line) { return Lexer(text, line).run(); }

Tokens words_of(const Token& directive) {
  return lex(directive.spelling.substr(1), directive.line);
}

LocatedText unescaped(const LocatedText& spelling) {
  constexpr std::string_view kLetters = "ntrvfab";
  constexpr std::string_view kMeanings = "\n\t\r\v\f\a\b";
  const std::string& text = spelling.text;
  LocatedText value;
  for (std::size_t i = 0; i < text.size();) {
    const unsigned line = spelling.lines[i];
    char c = text[i++];
    if (c == '\\' && i < text.size()) {
      const bool is_hexadecimal = text[i] == 'x';
      const char* const digits = &text[i + (is_hexadecimal ? 1 : 0)];
      const char* const last = &text[std::min(i + 3, text.size())];
      unsigned code = 0;
      const auto number = std::from_chars(digits, last, code, is_hexadecimal ? 16 : 8);
      if (number.ec == std::errc()) {
        c = static_cast<char>(code);
        i = static_cast<std::size_t>(number.ptr - text.data());
      } else {
        const std::size_t letter = kLetters.find(text[i]);
        c = letter != std::string_view::npos ? kMeanings[letter] : text[i];
        ++i;
      }
    }
    if (c != '\0') value.append({&c, 1}, line);  // A zero only ever ends such a string.
  }
  return value;
}

std::vector<std::size_t> pair_brackets(const Tokens& tokens) {
  constexpr std::string_view kOpening = "([{";
  constexpr std::string_view kClosing = ")]}";
  std::vector<std::size_t> partners(tokens.size(), tokens.size());
  std::vector<std::size_t> open[kOpening.size()];
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].spelling.size() != 1) continue;
    const char c = tokens[i].spelling[0];
    if (const std::size_t kind = kOpening.find(c); kind < kOpening.size()) open[kind].push_back(i);
    if (const std::size_t kind = kClosing.find(c); kind < kClosing.size() && !open[kind].empty()) {
      partners[i] = open[kind].back();
      partners[partners[i]] = i;
      open[kind].pop_back();
    }
  }
  return partners;
}

std::size_t kernel_name_after(const Tokens& tokens, std::size_t at) {
  if (!tokens[at].is("kernel") && !tokens[at].is("__kernel")) return 0;
  const std::size_t type = past_attributes_and_line_ends(tokens, at + 1);
  if (type >= tokens.size() || !tokens[type].is("void")) return 0;
  const std::size_t name = past_attributes_and_line_ends(tokens, type + 1);
  const std::size_t open = past_attributes_and_line_ends(tokens, name + 1);
  return open < tokens.size() && tokens[open].is("(") && tokens[name].kind == Token::Kind::name
             ? name
             : 0;
}

}  // namespace ndfit::analyzer::host_source
