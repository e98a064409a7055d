#include "source/analyze/hidden_pointers.hpp"

#include <algorithm>
#include <set>

#include "source/word_list.hpp"

namespace ndfit::source {
namespace {

constexpr std::string_view kQualifiers =
    "const volatile restrict __restrict __restrict__ global __global local __local constant "
    "__constant private __private generic __generic";

// A number that comes from the host and is wide enough for an address has one of these types.
constexpr std::string_view kWideTypes = "long* ulong* intptr_t uintptr_t as_long* as_ulong*";

class Finder {
 public:
  void read(const Tokens& tokens) {
    bool is_in_directive = false;
    bool is_in_typedef = false;
    bool awaits_members = false;
    unsigned record_depth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (token.starts_line) is_in_directive = token.is("#");
      if (token.is("typedef") || token.is(";")) is_in_typedef = token.is("typedef");
      if (token.is("struct") || token.is("union")) awaits_members = true;
      if (token.is("{") && (awaits_members || record_depth > 0)) ++record_depth;
      if (token.is("}") && record_depth > 0) --record_depth;
      if (token.is("{") || token.is(";") || token.is("*")) awaits_members = false;
      if (token.is_name() && lists(kWideTypes, token.text)) {
        has_wide_numbers_ = true;
        numbers_.insert(text_at(tokens, i + 1));
      }
      if (!token.is("*")) continue;

      std::size_t next = i + 1;
      while (next < tokens.size() && lists(kQualifiers, tokens[next].text)) ++next;
      const bool ends_macro =
          is_in_directive && (next == tokens.size() || tokens[next].starts_line);
      if (record_depth > 0 || is_in_typedef || ends_macro || text_at(tokens, next) == "*") {
        may_store_pointers_ = true;
      }
      if (i > 0 && tokens[i - 1].is("size_t")) has_wide_numbers_ = true;
      if (text_at(tokens, next) == ")") {
        note_cast_of(tokens, next + 1);
      } else {
        pointers_.insert(text_at(tokens, next));
      }
    }
  }

  bool result() const {
    const auto may_be_number = [&](std::string_view name) {
      return pointers_.count(name) == 0 || numbers_.count(name) != 0;
    };
    return may_store_pointers_ ||
           (has_wide_numbers_ && std::any_of(cast_.begin(), cast_.end(), may_be_number));
  }

 private:
  static std::string_view text_at(const Tokens& tokens, std::size_t i) {
    return i < tokens.size() ? tokens[i].text : std::string_view();
  }

  // What starts with an address, or with a cast of its own, is a pointer already.
  void note_cast_of(const Tokens& tokens, std::size_t i) {
    while (text_at(tokens, i) == "(") ++i;
    const std::string_view first = text_at(tokens, i);
    if (first.empty() || lists("& ; , ) {", first) || lists(kQualifiers, first)) return;
    const bool is_part = lists("[ -> . (", text_at(tokens, i + 1));
    cast_.insert(is_part ? "an element" : first);
  }

  bool may_store_pointers_ = false;
  bool has_wide_numbers_ = false;
  std::set<std::string_view> pointers_;  // Names that follow a star.
  std::set<std::string_view> numbers_;   // Names that follow a wide type.
  std::set<std::string_view> cast_;      // What is cast to a pointer.
};

}  // namespace

bool may_hide_pointers(const Unit& unit) {
  Finder finder;
  for (const File& file : unit.files()) finder.read(file.tokens);
  return finder.result();
}

}  // namespace ndfit::source
