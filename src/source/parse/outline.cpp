#include "source/parse/outline.hpp"

#include "source/preprocess/constants.hpp"

namespace ndfit::source {

std::vector<Definition> find_definitions(Span tokens) {
  std::vector<Definition> definitions;
  Definition next;
  std::size_t start = 0;
  for (std::size_t i = 0; i < tokens.size();) {
    const Token& token = tokens[i];
    const std::size_t end = token.is("(") || token.is("{") ? tokens.past_group(i) : i + 1;
    const Span group = tokens.up_to(end).from(i);
    if (token.is("kernel") || token.is("__kernel")) next.is_kernel = true;
    if (token.is("(") && tokens[i - 1].is_word() && !is_attribute(tokens[i - 1].text)) {
      next.name = &tokens[i - 1];
      next.parameters = group;
    }
    if (token.is("{") && next.name != nullptr && tokens[i - 1].is(")")) {
      next.header = tokens.up_to(i).from(start);
      next.body = group;
      definitions.push_back(next);
    }
    if (token.is("{") || token.is(";")) {
      next = {};
      start = end;
    }
    i = end;
  }
  return definitions;
}

std::size_t count_parameters(Span parameters) {
  if (parameters.size() <= 2 || (parameters.size() == 3 && parameters[1].is("void"))) return 0;
  std::size_t count = 1;
  for (std::size_t i = 1; i < parameters.size();) {
    if (parameters[i].is(",")) ++count;
    i = parameters[i].is("(") || parameters[i].is("{") ? parameters.past_group(i) : i + 1;
  }
  return count;
}

std::optional<std::size_t> integer_of(const Token& token) {
  const Constant number = token.kind == Kind::number ? value_of(token) : std::nullopt;
  return number && !number->real ? std::optional<std::size_t>(number->value) : std::nullopt;
}

Extent required_local(const Definition& definition) {
  const Span header = definition.header;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (!header[i].is("reqd_work_group_size") || !header[i + 7].is(")")) continue;
    const auto extent = [&](std::size_t d) {
      return integer_of(header[i + 2 + 2 * d]).value_or(0);
    };
    const Extent local{extent(0), extent(1), extent(2)};
    if (volume(local) != 0) return local;
  }
  return {0, 0, 0};
}

}  // namespace ndfit::source
