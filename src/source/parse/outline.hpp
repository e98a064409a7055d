// A function's tokens after its macros are expanded, and the advice that is read from them.
#pragma once

#include <optional>
#include <unordered_map>

#include "model/kernel.hpp"
#include "source/built_ins.hpp"
#include "source/tokenize/token.hpp"

namespace ndfit::source {

struct Definition {
  const Token* name = nullptr;
  bool is_kernel = false;
  Span header;      ///< Everything before the body.
  Span parameters;  ///< With their parentheses.
  Span body;        ///< With its braces.
  Span
      preceding{};  ///< The file-scope tokens between the previous function's body and this header.
};

/// Finds what looks like functions, in tokens that the parser did not understand.
std::vector<Definition> find_definitions(Span tokens);

std::size_t count_parameters(Span parameters);

/// The extents of its reqd_work_group_size if they are plain numbers, or zeros.
Extent required_local(const Definition& definition);

/// The value of an integer literal.
std::optional<std::size_t> integer_of(const Token& token);

}  // namespace ndfit::source
