#include "source/parse/guard_macros.hpp"

#include <algorithm>

#include "source/embedded.hpp"
#include "source/preprocess/preprocessor.hpp"

namespace ndfit::source {
namespace {

constexpr std::string_view kArgument = "d";
constexpr std::string_view kUses =
    "NDFIT_GUARD_1D NDFIT_GUARD_2D NDFIT_GUARD_3D NDFIT_MASK_1D(d) NDFIT_MASK_2D(d) "
    "NDFIT_MASK_3D(d) ndfit_global_size(d)";
constexpr std::string_view kOfOlderGuard = " of an older guard.cl";
constexpr std::size_t kMaxArgumentTokens = 16;

struct Pattern {
  std::string name;
  Tokens expansion;
};

// What each macro of today's guard.cl expands to, for every driver.
class Patterns {
 public:
  Patterns() {
    ProgramDigest unused(unit_);
    Preprocessor preprocessor(unit_, unused);
    preprocessor.run();
    Expander expander(unit_, preprocessor.macros());
    unit_.configurations.for_each(kMaxConfigurations, [&] {
      expander.start(preprocessor.passages(), {});
      const Token* site = nullptr;
      for (Token token; expander.next(token); site = token.expanded_at) {
        if (token.expanded_at != site) all.push_back({std::string(token.site().text), {}});
        all.back().expansion.push_back(token);
      }
    });
    add_older_size();
    add_older_guards();
  }

  std::vector<Pattern> all;

 private:
  void add_older_size() {
    Pattern older = all.back();
    Tokens& tokens = older.expansion;
    const auto test = std::find_if(tokens.begin(), tokens.end(), [&](const Token& token) {
      return starts_with_neutral_test({&token, tokens.data() + tokens.size()});
    });
    tokens.erase(test, test + kNeutralTestLength);
    all.push_back(std::move(older));
  }

  // They have && where today's have &.
  void add_older_guards() {
    for (Pattern older : std::vector(all)) {
      const auto both = std::find_if(older.expansion.begin(), older.expansion.end(),
                                     [](const Token& token) { return token.is("&"); });
      if (both == older.expansion.end()) continue;
      both->text = "&&";
      older.name += kOfOlderGuard;
      all.push_back(std::move(older));
    }
  }

  const BuildOptions options_{{}};
  TranslationUnit unit_{{guard_source() + std::string(kUses)}, options_};
};

// Such as "0", "inside" or "(uint)i + 1". It holds no call, so it may be read once for all copies.
Span leading_argument(Span tokens) {
  std::size_t depth = 0;
  for (std::size_t i = 0; i < std::min(tokens.size(), kMaxArgumentTokens); ++i) {
    const Token& token = tokens[i];
    if (depth == 0 && (token.is(")") || token.is("="))) return tokens.up_to(i);
    if (token.is("{") || (token.is("(") && tokens[i - 1].is_word())) break;
    if (token.is("(")) ++depth;
    if (token.is(")")) --depth;
  }
  return {};
}

struct Match {
  std::size_t length = 0;
  Span argument;
};

std::optional<Match> match(const Pattern& pattern, Span tokens) {
  Match found;
  for (const Token& wanted : pattern.expansion) {
    if (!wanted.is(kArgument)) {
      if (!tokens[found.length++].is(wanted.text)) return std::nullopt;
      continue;
    }
    if (found.argument.empty()) found.argument = leading_argument(tokens.from(found.length));
    if (found.argument.empty()) return std::nullopt;
    for (const Token& token : found.argument) {
      if (!tokens[found.length++].is(token.text)) return std::nullopt;
    }
  }
  return found;
}

// Appends the folded form of the expansion that starts `tokens`, and returns its length, or zero.
std::size_t fold_one(Span tokens, Tokens& out) {
  static const auto& patterns = *new Patterns();
  for (const Pattern& pattern : patterns.all) {
    const auto found = match(pattern, tokens);
    if (!found) continue;
    const auto append = [&](std::string_view text, TokenKind kind) {
      Token& token = out.emplace_back(tokens[0].site());
      token.text = text;
      token.kind = kind;
      token.symbol = 0;
    };
    append(pattern.name, TokenKind::guard);
    if (!found->argument.empty()) {
      append("(", TokenKind::punctuator);
      out.insert(out.end(), found->argument.begin(), found->argument.end());
      append(")", TokenKind::punctuator);
    }
    return found->length;
  }
  return 0;
}

// Every expansion starts in one of these ways, and not as the arguments of a call.
bool may_start_expansion(Span tokens, const Token& before) {
  if (tokens[0].is("("))
    return tokens[2].is("size_t") && (!before.is_word() || before.is("return"));
  return tokens[0].is("do") || (tokens[0].is("const") && tokens[1].is("bool"));
}

}  // namespace

// The macro's own name is left where guard.cl is missing from what the scan was given.
bool ends_with_range(Span parameters) {
  const Token& last = parameters[parameters.size() - 2];
  return last.is("NDFIT_RANGE") ||
         (last.is(kRangeName) && parameters[parameters.size() - 3].is("uint16"));
}

std::optional<Guard> as_guard(const Token& token) {
  if (token.kind != TokenKind::guard) return std::nullopt;
  for (const std::string_view prefix : {"NDFIT_GUARD_", "NDFIT_MASK_"}) {
    if (!starts_with(token.text, prefix)) continue;
    const auto dims = static_cast<unsigned>(token.text[prefix.size()] - '0');
    return Guard{token, dims, prefix == "NDFIT_MASK_",
                 token.text.find(kOfOlderGuard) != std::string_view::npos};
  }
  return std::nullopt;
}

std::optional<Tokens> fold_guard_macros(Span tokens) {
  const auto is_range = [](const Token& token) { return token.is(kRangeName); };
  if (std::none_of(tokens.begin(), tokens.end(), is_range)) return std::nullopt;
  Tokens folded;
  for (std::size_t i = 0; i < tokens.size();) {
    const bool may_fold = may_start_expansion(tokens.from(i), tokens[i - 1]);
    const std::size_t length = may_fold ? fold_one(tokens.from(i), folded) : 0;
    if (length == 0) folded.push_back(tokens[i]);
    i += std::max<std::size_t>(length, 1);
  }
  return folded;
}

bool starts_with_neutral_test(Span tokens) {
  std::string_view words = "ndfit_range . sc ? get_global_size ( d ) :";
  for (std::size_t i = 0; i < kNeutralTestLength; ++i) {
    if (!tokens[i].is(take_word(words))) return false;
  }
  return true;
}

}  // namespace ndfit::source
