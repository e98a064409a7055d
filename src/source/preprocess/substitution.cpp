// The part of the expander that puts arguments into a macro's body, with # and ##.
#include "source/preprocess/compiler_macros.hpp"
#include "source/preprocess/expander.hpp"

namespace ndfit::source {
namespace {

// Making a token's text and looking it up.
constexpr std::size_t kStepsPerNewToken = 8;

bool is_variadic_parameter(const Macro& macro, const Token& token) {
  return macro.is_variadic && token.kind == TokenKind::parameter &&
         token.symbol + 1 == macro.parameter_count;
}

}  // namespace

Tokens Expander::substitute(const Macro& macro, Span body, Arguments& arguments) {
  unit_.budget.spend(body.size());
  Tokens out;
  out.reserve(body.size());
  bool has_left_operand = false;  // An empty argument gives ## nothing to join.
  for (std::size_t i = 0; i < body.size();) {
    const bool pastes = body[i].is("##");
    if (pastes) ++i;
    // GNU's ", ## __VA_ARGS__" joins nothing, and drops the comma if no argument follows. In C99
    // Clang keeps it if the macro has no other parameter.
    const bool is_gnu_comma =
        pastes && has_left_operand && out.back().is(",") && is_variadic_parameter(macro, body[i]);
    const std::size_t start = out.size();
    i = append_operand(out, macro, body, i, arguments);
    const bool is_empty = out.size() == start;

    if (is_gnu_comma) {
      if (is_empty && macro.parameter_count > 1) out.pop_back();
      has_left_operand = !is_empty;
    } else if (pastes && has_left_operand) {
      if (is_empty) continue;
      out[start - 1] = pasted(out[start - 1], out[start]);
      out.erase(out.begin() + static_cast<std::ptrdiff_t>(start));
    } else {
      has_left_operand = !is_empty;
    }
  }
  return out;
}

// Appends what body[at] stands for, and returns the index that follows it.
std::size_t Expander::append_operand(Tokens& out, const Macro& macro, Span body, std::size_t at,
                                     Arguments& arguments) {
  const Token& token = body[at];
  if (token.kind == TokenKind::parameter) {
    Argument& argument = arguments[token.symbol];
    const bool is_pasted = body[at - 1].is("##") || body[at + 1].is("##");
    const Tokens& tokens = is_pasted ? argument.written : expanded(argument);
    unit_.budget.spend(tokens.size());
    const std::size_t start = out.size();
    out.insert(out.end(), tokens.begin(), tokens.end());
    if (!tokens.empty()) out[start].follows_space = token.follows_space;
    for (std::size_t i = start; !is_pasted && i < out.size(); ++i) out[i].was_argument = true;
    return at + 1;
  }
  if (macro.takes_arguments && token.is("#")) {
    if (body[at + 1].kind == TokenKind::parameter) {
      out.push_back(stringized(token, arguments[body[at + 1].symbol].written));
      return at + 2;
    }
    give_up(Cause::not_understood, token);
  }
  if (macro.is_variadic && token.is("__VA_OPT__") && body[at + 1].is("(")) {
    const Nesting nesting(depth_, kMaxNesting);
    const std::size_t end = body.past_group(at + 1);
    if (body[at - 1].is("##") || body[end].is("##")) give_up(Cause::not_understood, token);
    if (!expanded(arguments.back()).empty()) {
      const Tokens inner = substitute(macro, body.up_to(end - 1).from(at + 2), arguments);
      out.insert(out.end(), inner.begin(), inner.end());
    }
    return end;
  }
  if (at < body.size()) out.push_back(token);
  return at + 1;
}

Token Expander::stringized(const Token& hash, Span tokens) {
  std::string text = "\"";
  for (const Token& token : tokens) {
    unit_.budget.spend(token.text.size());
    if (token.follows_space && &token != tokens.begin()) text += ' ';
    for (const char c : token.text) {
      if (token.kind == TokenKind::literal && (c == '"' || c == '\\')) text += '\\';
      text += c;
    }
  }
  unit_.budget.spend(kStepsPerNewToken);
  Token literal = hash;
  literal.kind = TokenKind::literal;
  literal.text = unit_.keep(text + '"');
  return literal;
}

Token Expander::pasted(const Token& left, const Token& right) {
  std::string text = std::string(left.text).append(right.text);
  unit_.budget.spend(kStepsPerNewToken + text.size() / 4);
  Token result = left;
  result.never_expands = result.was_argument = false;
  const bool is_plain_name = left.is_word() && right.is_word();
  const Tokens lexed = is_plain_name ? Tokens() : lex(unit_.keep(text), 0).tokens;
  if (is_plain_name) {
    result.text = unit_.keep(std::move(text));
  } else if (lexed.size() == 1 && !lexed[0].follows_space) {
    result.kind = lexed[0].kind;
    result.text = lexed[0].text;
  } else {
    give_up(Cause::not_understood, left);
  }
  if (may_be_respelt(left, left, right) || may_be_respelt(right, left, right)) {
    result.kind = makes_fresh_name(left, right) ? TokenKind::fresh_name : TokenKind::pasted_name;
    // An #if or an #include could go either way by it.
    if (passages_ == &directive_) give_up(Cause::pasting, result);
  }
  result.symbol = result.is_name() ? unit_.intern(result.text) : 0;
  return result;
}

// A macro for static assertions makes up a name in this way. Whatever its number, it then expands
// to nothing else and hides nothing.
bool Expander::makes_fresh_name(const Token& left, const Token& right) {
  return left.is_name() && (right.is("__LINE__") || right.is("__COUNTER__")) &&
         unit_.built_in(left.symbol).role == Role::none && !may_be_respelt(left, left, right) &&
         !unit_.has_numbered_name(left.text);
}

// Whether the compiler may have replaced this operand of ## by a macro of its own, to an effect
// that the scan would miss.
bool Expander::may_be_respelt(const Token& operand, const Token& left, const Token& right) {
  if (operand.is_pasted()) return true;
  if (!operand.is_name() || !operand.was_argument) return false;
  const auto [known, is_new] = compilers_uses_.try_emplace(operand.symbol);
  if (is_new) {
    known->second = {may_be_replaced(operand.text, unit_.driver),
                     may_be_renamed(operand.text, unit_.driver)};
  }
  if (!known->second.may_rename) return known->second.may_replace;
  // PoCL makes x##max into x_cl_max, which matters in code only if the program has that name.
  const std::string prefix(kPoclPrefix);
  const std::string renamed = &operand == &left
                                  ? prefix + std::string(left.text).append(right.text)
                                  : std::string(left.text) + prefix + std::string(right.text);
  return passages_ == &directive_ || unit_.find_symbol(renamed).has_value();
}

}  // namespace ndfit::source
