#include "source/parse/outline.hpp"

#include "source/built_ins.hpp"

namespace ndfit::source {

bool DeclarationEnd::is_at(const Token& token) {
  const char c =
      token.kind == TokenKind::punctuator && token.text.size() == 1 ? token.text[0] : '\0';
  if (open_.empty()) take_outer(token, c);
  if (c == '(') open_ += ')';
  if (c == '[') open_ += ']';
  if (c == '{') open_ += '}';
  if (c == ')' || c == ']' || c == '}') {
    if (open_.empty() || open_.back() != c) is_paired_ = false;
    if (!open_.empty()) open_.pop_back();
  }
  return open_.empty() && (c == ';' || (c == '}' && in_body_));
}

void DeclarationEnd::take_outer(const Token& token, char punctuator) {
  if (punctuator == '{') in_body_ = !has_initializer_ && !after_tag_word_;
  if (punctuator == '=') has_initializer_ = true;
  const bool belongs_to_attribute =
      is_attribute(token.text) || (punctuator == '(' && after_attribute_);
  after_attribute_ = is_attribute(token.text);
  if (token.is("struct") || token.is("union") || token.is("enum")) {
    after_tag_word_ = true;
  } else if (!token.is_name() && !belongs_to_attribute) {
    after_tag_word_ = false;
  }
}

std::vector<Outline> find_outlines(Span tokens) {
  std::vector<Outline> outlines;
  Outline next;
  for (std::size_t i = 0; i < tokens.size();) {
    const Token& token = tokens[i];
    const std::size_t end = token.is("(") || token.is("{") ? tokens.past_group(i) : i + 1;
    if (token.is("kernel") || token.is("__kernel")) next.is_kernel = true;
    if (token.is("(") && tokens[i - 1].is_word() && !is_attribute(tokens[i - 1].text)) {
      next.name = &tokens[i - 1];
      next.parameters = tokens.up_to(end).from(i);
    }
    if (token.is("{") && next.name != nullptr && tokens[i - 1].is(")")) outlines.push_back(next);
    if (token.is("{") || token.is(";")) next = {};
    i = end;
  }
  return outlines;
}

std::size_t Outline::parameter_count() const {
  if (parameters.size() <= 2 || (parameters.size() == 3 && parameters[1].is("void"))) return 0;
  std::size_t count = 1;
  for (std::size_t i = 1; i < parameters.size();) {
    if (parameters[i].is(",")) ++count;
    i = parameters[i].is("(") || parameters[i].is("{") ? parameters.past_group(i) : i + 1;
  }
  return count;
}

}  // namespace ndfit::source
