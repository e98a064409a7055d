#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace ndfit::source {

enum class TokenKind : std::uint8_t {
  name,
  number,
  literal,
  punctuator,
  parameter,    ///< A macro's parameter, inside its body.
  pasted_name,  ///< Built by ## from a compiler's own macro, so its true spelling is not known.
  fresh_name,   ///< A pasted name that ends in __LINE__, and that no other name can be equal to.
  guard,        ///< Stands for the whole expansion of one of guard.cl's macros.
  branch_edge,  ///< Opens or closes whole statements that only some compilers see.
};

/// A small number for each distinct name.
using Symbol = std::uint32_t;

/// Tokens are most of a scan's memory, so their flags are bits.
struct Token {
  constexpr Token()
      : starts_line(false),
        follows_space(false),
        never_expands(false),
        was_argument(false),
        is_usually_macro(false) {}

  std::string_view text;
  Symbol symbol = 0;  ///< Of a name. For a parameter, its position.
  /// Where it is spelt, which may be in a macro's definition.
  std::uint32_t line = 0;
  std::uint32_t offset = 0;  ///< In bytes, from the start of the file as it is stored.
  std::uint16_t file = 0;
  TokenKind kind = TokenKind::punctuator;
  bool starts_line : 1;
  bool follows_space : 1;
  bool never_expands : 1;  ///< It names a macro, and was met inside that macro's expansion.
  bool was_argument : 1;   ///< It went through the expansion of a macro's argument.
  /// It is no macro in this configuration, but would be one with a usual compiler.
  bool is_usually_macro : 1;
  /// The name of the outermost macro whose expansion made this token, or null.
  const Token* expanded_at = nullptr;

  // The first character settles most comparisons, and spares a call.
  bool is(std::string_view spelling) const {
    return text.size() == spelling.size() &&
           (text.empty() || (text[0] == spelling[0] && (text.size() == 1 || text == spelling)));
  }
  bool is_name() const { return kind == TokenKind::name; }
  bool is_pasted() const { return kind == TokenKind::pasted_name || kind == TokenKind::fresh_name; }
  bool is_word() const {
    return kind == TokenKind::name || is_pasted() || kind == TokenKind::guard;
  }

  /// Whether it stands in the source itself, and neither in an include nor in a macro's use.
  bool is_spelt_in_source() const { return file == 0 && expanded_at == nullptr && !was_argument; }

  /// The token of the program's text that this one is, or came from.
  const Token& site() const { return expanded_at != nullptr ? *expanded_at : *this; }
};

using Tokens = std::vector<Token>;

/// A borrowed run of tokens. Reading past either end gives an empty token.
class Span {
 public:
  Span() = default;
  Span(const Token* first, const Token* last) : first_(first), last_(last) {}
  Span(const Tokens& tokens) : Span(tokens.data(), tokens.data() + tokens.size()) {}

  const Token* begin() const { return first_; }
  const Token* end() const { return last_; }
  std::size_t size() const { return static_cast<std::size_t>(last_ - first_); }
  bool empty() const { return first_ == last_; }

  const Token& operator[](std::size_t i) const { return i < size() ? first_[i] : kNone; }
  Span from(std::size_t i) const { return {i < size() ? first_ + i : last_, last_}; }
  Span up_to(std::size_t i) const { return {first_, i < size() ? first_ + i : last_}; }

  /// The index just past the bracket that closes the one at `open`, or size().
  std::size_t past_group(std::size_t open) const {
    std::size_t depth = 0;
    for (std::size_t i = open; i < size(); ++i) {
      if (first_[i].kind != TokenKind::punctuator) continue;
      if (first_[i].is("(") || first_[i].is("{")) ++depth;
      if ((first_[i].is(")") || first_[i].is("}")) && --depth == 0) return i + 1;
    }
    return size();
  }

 private:
  static constexpr Token kNone{};

  const Token* first_ = nullptr;
  const Token* last_ = nullptr;
};

}  // namespace ndfit::source
