// Finds where a declaration ends: at a semicolon outside all brackets, or with a function's body.
#pragma once

#include <string>

#include "source/built_ins.hpp"
#include "source/tokenize/token.hpp"

namespace ndfit::source {

class Cutter {
 public:
  bool is_last(const Token& token) {
    const char c = token.kind == Kind::punctuator && token.text.size() == 1 ? token.text[0] : '\0';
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

  bool is_paired() const { return is_paired_ && open_.empty(); }

 private:
  void take_outer(const Token& token, char c) {
    if (c == '{') in_body_ = !has_initializer_ && !after_tag_word_;
    if (c == '=') has_initializer_ = true;
    const bool belongs_to_attribute = is_attribute(token.text) || (c == '(' && after_attribute_);
    after_attribute_ = is_attribute(token.text);
    if (token.is("struct") || token.is("union") || token.is("enum")) {
      after_tag_word_ = true;
    } else if (!token.is_name() && !belongs_to_attribute) {
      after_tag_word_ = false;
    }
  }

  std::string open_;  // the brackets that must still close
  bool is_paired_ = true;
  bool in_body_ = false;
  bool has_initializer_ = false;
  bool after_tag_word_ = false;
  bool after_attribute_ = false;
};

}  // namespace ndfit::source
