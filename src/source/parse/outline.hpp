// Finds declarations and functions by their brackets alone: before the parser has read them, or
// where it could not.
#pragma once

#include <string>

#include "source/tokenize/token.hpp"

namespace ndfit::source {

/// A declaration ends at a semicolon outside all brackets, or with a function's body.
class DeclarationEnd {
 public:
  /// Give it each token in turn.
  bool is_at(const Token& token);

  bool is_paired() const { return is_paired_ && open_.empty(); }

 private:
  void take_outer(const Token& token, char punctuator);

  std::string open_;  // the brackets that must still close
  bool is_paired_ = true;
  bool in_body_ = false;
  bool has_initializer_ = false;
  bool after_tag_word_ = false;
  bool after_attribute_ = false;
};

/// What looks like a function's definition.
struct Outline {
  const Token* name = nullptr;
  bool is_kernel = false;
  Span parameters;  ///< With their parentheses.

  std::size_t parameter_count() const;
};

std::vector<Outline> find_outlines(Span tokens);

}  // namespace ndfit::source
