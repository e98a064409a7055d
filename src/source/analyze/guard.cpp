#include "source/analyze/guard.hpp"

#include <algorithm>

#include "source/built_ins.hpp"

namespace ndfit::source {
namespace {

// "(int)get_global_id(0)" and the like: no load, no store and no division.
bool is_harmless_value(Span value) {
  return std::all_of(value.begin(), value.end(), [](const Token& token) {
    return token.kind == Kind::number || is_type_word(token.text) ||
           lists("( ) + - get_global_id get_local_id get_group_id", token.text) ||
           (token.kind == Kind::guard && !as_guard(token));
  });
}

// "const int x = get_global_id(0), y = get_global_id(1)" or "local float tile[N + 2]".
bool is_harmless_declaration(Span statement) {
  if (!is_type_word(statement[0].text)) return false;
  std::size_t brackets = 0;
  for (std::size_t i = 1; i < statement.size(); ++i) {
    const Token& token = statement[i];
    if (token.is("=")) {
      const std::size_t start = i + 1;
      while (i < statement.size() && !statement[i].is(",")) ++i;
      if (!is_harmless_value(statement.up_to(i).from(start))) return false;
      continue;
    }
    if (token.is("[")) ++brackets;
    if (token.is("]")) --brackets;
    // An array's length must be constant, so only there may an expression stand.
    const bool is_allowed = brackets > 0 || token.is_name() || token.is("]") || token.is(",");
    if (!is_allowed || token.is("{")) return false;
  }
  return true;
}

}  // namespace

std::optional<GuardLine> as_guard(const Token& token) {
  if (token.kind != Kind::guard) return std::nullopt;
  for (const std::string_view prefix : {"NDFIT_GUARD_", "NDFIT_MASK_"}) {
    if (!starts_with(token.text, prefix)) continue;
    const auto dims = static_cast<unsigned>(token.text[prefix.size()] - '0');
    return GuardLine{token, dims, prefix == "NDFIT_MASK_"};
  }
  return std::nullopt;
}

// The macro's own name is left where guard.cl is missing from what the scan was given.
bool ends_with_range(Span parameters) {
  const Token& last = parameters[parameters.size() - 2];
  return last.is("NDFIT_RANGE") ||
         (last.is(kRangeName) && parameters[parameters.size() - 3].is("uint16"));
}

std::optional<GuardLine> leading_guard(Span body) {
  for (Span rest = body.from(1); !rest.empty();) {
    if (const auto guard = as_guard(rest[0])) return guard;
    const Token* end =
        std::find_if(rest.begin(), rest.end(), [](const Token& token) { return token.is(";"); });
    if (!is_harmless_declaration({rest.begin(), end})) break;
    rest = Span(end, rest.end()).from(1);
  }
  return std::nullopt;
}

}  // namespace ndfit::source
