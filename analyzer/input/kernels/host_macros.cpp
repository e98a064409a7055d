#include "input/kernels/host_macros.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "input/error.hpp"
#include "source/scan.hpp"

namespace ndfit::analyzer::host_source {
namespace {

using Kind = Token::Kind;

// Expansion may copy this many characters of tokens.
constexpr std::size_t kMaxGrowth = source::kMaxSourceBytes;

// A short token costs far more than its characters, so their number has a limit too. It leaves room
// for a whole file that passes through several macros.
constexpr std::size_t kBaseTokens = 1000000;
constexpr std::size_t kCopiesOfEachToken = 8;

struct Macro {
  bool takes_arguments = false;
  bool is_variadic = false;
  std::vector<std::string> parameters;
  Tokens body;
  bool is_ambiguous = false;  // An #if chooses between several definitions.
  bool is_expanding = false;
  bool was_used = false;
};

// As the operator # does. A backslash outside a literal is left to act as an escape.
Token stringified(const Tokens& argument, unsigned line) {
  Token result{Kind::string, "\"\"", argument.empty() ? line : argument[0].line};
  LocatedText pending;
  for (const Token& token : argument) {
    if (token.follows_space && &token != argument.data()) pending.append(" ", token.line);
    const bool is_literal = token.kind == Kind::string || token.spelling[0] == '\'';
    if (!is_literal && !token.is_whole_line()) {
      pending.append(token.spelling, token.line);
      continue;
    }
    result.value.append(unescaped(std::exchange(pending, {})));
    if (is_literal) {
      result.value.append(token.spelling, token.line);
    } else {  // Compilers differ on a directive in an argument. Either way it takes effect.
      LocatedText directive;
      directive.append('\n' + token.spelling + '\n', token.line);
      const bool has_escaped_end = token.spelling.find("\\n") != std::string::npos;
      result.value.append(has_escaped_end ? unescaped(directive) : directive);
    }
  }
  result.value.append(unescaped(pending));
  return result;
}

// The names that have a kernel directly inside the parentheses after them.
std::set<std::string> names_around_kernels(const Tokens& tokens) {
  std::set<std::string> names;
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is("(")) open.push_back(i);
    if (tokens[i].is(")") && !open.empty()) open.pop_back();
    if (!open.empty() && open.back() > 0 && kernel_name_after(tokens, i) != 0) {
      names.insert(tokens[open.back() - 1].spelling);
    }
  }
  return names;
}

class Expander {
 public:
  explicit Expander(const Tokens& file)
      : presumed_stringifiers_(names_around_kernels(file)),
        max_tokens_(kBaseTokens + kCopiesOfEachToken * file.size()) {}

  Tokens run(const Tokens& file) {
    Tokens out = expand(file);
    // A header may only define a string, for other files to use.
    for (auto& [name, macro] : macros_) {
      if (macro.was_used || macro.takes_arguments) continue;
      const auto is_string = [](const Token& token) { return token.kind == Kind::string; };
      const Tokens body = expand(Tokens(macro.body));
      if (std::none_of(body.begin(), body.end(), is_string)) continue;
      out.push_back({Kind::other, ";"});
      out.insert(out.end(), body.begin(), body.end());
    }
    return out;
  }

 private:
  Tokens expand(const Tokens& tokens) {
    if (++depth_ > source::kMaxNesting) refuse("its macros nest over {} deep", source::kMaxNesting);
    const std::vector<std::size_t> partners = pair_brackets(tokens);
    Tokens out;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (token.kind == Kind::directive) {
        if (depth_ == 1) take_directive(token);
        if (depth_ > 1) out.push_back(token);  // It is in an argument, and may become a string.
        continue;
      }
      const bool is_call =
          i + 1 < tokens.size() && tokens[i + 1].is("(") && partners[i + 1] < tokens.size();
      const auto argument = [&] {
        return Tokens(tokens.begin() + i + 2, tokens.begin() + partners[i + 1]);
      };
      Macro* const macro = find(token);
      if (macro != nullptr && (is_call || !macro->takes_arguments)) {
        Tokens made = call(*macro, macro->takes_arguments ? argument() : Tokens(), token.line);
        if (!made.empty()) made[0].follows_space = token.follows_space;
        std::move(made.begin(), made.end(), std::back_inserter(out));
        if (macro->takes_arguments) i = partners[i + 1];
      } else if (is_call && presumed_stringifiers_.count(token.spelling) != 0) {
        out.push_back(stringified(argument(), token.line));
        i = partners[i + 1];
      } else {
        out.push_back(token);
      }
    }
    --depth_;
    return out;
  }

  Macro* find(const Token& token) {
    const auto found = token.kind == Kind::name ? macros_.find(token.spelling) : macros_.end();
    if (found == macros_.end()) return nullptr;
    Macro& macro = found->second;
    return macro.is_ambiguous || macro.is_expanding ? nullptr : &macro;
  }

  void take_directive(const Token& directive) {
    const Tokens words = words_of(directive);
    if (words.size() < 2) return;
    if (words[0].is("undef")) macros_.erase(words[1].spelling);
    if (!words[0].is("define")) return;
    Macro macro;
    auto word = words.begin() + 2;
    macro.takes_arguments = word != words.end() && word->is("(") && !word->follows_space;
    for (; macro.takes_arguments && word != words.end() && !(word - 1)->is(")"); ++word) {
      if (word->kind == Kind::name) macro.parameters.push_back(word->spelling);
      if (!word->is(".") || macro.is_variadic) continue;
      macro.is_variadic = true;
      if ((word - 1)->kind != Kind::name) macro.parameters.emplace_back("__VA_ARGS__");
    }
    macro.body.assign(word, words.end());
    const auto [known, is_new] = macros_.try_emplace(words[1].spelling, macro);
    const auto is_same = [](const Token& a, const Token& b) { return a.spelling == b.spelling; };
    const Tokens& earlier = known->second.body;
    if (!std::equal(earlier.begin(), earlier.end(), macro.body.begin(), macro.body.end(),
                    is_same)) {
      known->second.is_ambiguous = true;
    }
  }

  // The last parameter takes all that is left. So do Microsoft's compilers, for a stringifier.
  static std::vector<Tokens> split_arguments(const Tokens& tokens, std::size_t count) {
    std::vector<Tokens> arguments(std::max<std::size_t>(count, 1));
    std::size_t current = 0;
    std::size_t depth = 0;
    for (const Token& token : tokens) {
      if (token.is("(")) ++depth;
      if (token.is(")")) --depth;
      if (token.is(",") && depth == 0 && current + 1 < arguments.size()) {
        ++current;
      } else {
        arguments[current].push_back(token);
      }
    }
    return arguments;
  }

  Tokens call(Macro& macro, const Tokens& argument_tokens, unsigned line) {
    spend(argument_tokens);
    const auto arguments = split_arguments(argument_tokens, macro.parameters.size());
    const Tokens& body = macro.body;
    const auto argument_at = [&](std::size_t at) -> const Tokens* {
      const auto& names = macro.parameters;
      const auto name =
          at < body.size() ? std::find(names.begin(), names.end(), body[at].spelling) : names.end();
      return name != names.end() ? &arguments[name - names.begin()] : nullptr;
    };
    Tokens made;
    for (std::size_t i = 0; i < body.size(); ++i) {
      if (body[i].is("##")) continue;
      const bool follows_paste = i > 0 && body[i - 1].is("##");
      const bool is_pasted = follows_paste || (i + 1 < body.size() && body[i + 1].is("##"));
      const bool follows_space = body[i].follows_space;
      Tokens piece{body[i]};
      if (body[i].is("#") && argument_at(i + 1) != nullptr) {
        piece = {stringified(*argument_at(++i), line)};
      } else if (const Tokens* argument = argument_at(i)) {
        piece = is_pasted ? *argument : expand(*argument);
      } else if (body[i].kind != Kind::string) {
        piece[0].line = line;
      }
      spend(piece);
      if (piece.empty()) continue;
      piece[0].follows_space = follows_space;
      const bool joins = follows_paste && !made.empty() && made.back().kind == Kind::name;
      if (joins) made.back().spelling += piece[0].spelling;
      std::move(piece.begin() + (joins ? 1 : 0), piece.end(), std::back_inserter(made));
    }
    macro.was_used = macro.is_expanding = true;
    made = expand(made);
    macro.is_expanding = false;
    return made;
  }

  void spend(const Tokens& tokens) {
    for (const Token& token : tokens) growth_ += token.spelling.size() + token.value.text.size();
    if (growth_ > kMaxGrowth) refuse("its macros expand to over {} MiB", kMaxGrowth >> 20);
    tokens_ += 1 + tokens.size();
    if (tokens_ > max_tokens_) refuse("its macros expand to too many tokens");
  }

  const std::set<std::string> presumed_stringifiers_;
  const std::size_t max_tokens_;
  std::map<std::string, Macro> macros_;
  unsigned depth_ = 0;
  std::size_t growth_ = 0;
  std::size_t tokens_ = 0;
};

}  // namespace

Tokens expand_macros(const Tokens& tokens) { return Expander(tokens).run(tokens); }

}  // namespace ndfit::analyzer::host_source
