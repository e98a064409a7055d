#include "source/analyze/grid_stride.hpp"

#include <algorithm>
#include <unordered_set>

namespace ndfit::source {
namespace {

using Names = std::unordered_set<std::string_view>;

// No stride or loop condition is longer, and the limit keeps the search linear.
constexpr std::size_t kMostExpressionTokens = 48;

// The tokens up to the `;`, `,` or `)` that ends the expression with which they start.
Span expression_at(Span tokens) {
  tokens = tokens.up_to(kMostExpressionTokens);
  std::size_t end = 0;
  while (end < tokens.size() && !tokens[end].is(";") && !tokens[end].is(",") &&
         !tokens[end].is(")")) {
    end = tokens[end].is("(") ? tokens.past_group(end) : end + 1;
  }
  return tokens.up_to(end);
}

bool mentions(Span expression, const Names& names) {
  return std::any_of(expression.begin(), expression.end(),
                     [&](const Token& token) { return names.count(token.text) != 0; });
}

// A size that is divided, as in `n / get_global_size(0)`, is a work-item's share and no stride.
bool is_multiple_of_any(Span expression, const Names& sizes) {
  const auto divides = [](const Token& token) { return token.is("/") || token.is("%"); };
  return mentions(expression, sizes) && std::none_of(expression.begin(), expression.end(), divides);
}

// `tokens` start at a loop's keyword.
Span condition_of(Span tokens) {
  const Span header = tokens.from(2).up_to(2 * kMostExpressionTokens);
  if (tokens[0].is("while")) return expression_at(header);
  const Token* end_of_first_clause =
      std::find_if(header.begin(), header.end(), [](const Token& token) { return token.is(";"); });
  return expression_at(Span(end_of_first_clause, header.end()).from(1));
}

}  // namespace

unsigned find_grid_stride_loop(const Definition& kernel) {
  Names sizes{"get_global_size", "ndfit_global_size", "get_num_groups"};
  Names counters;  // The names in the conditions of loops.
  const Span body = kernel.body;
  for (std::size_t i = 0; i < body.size(); ++i) {
    const Token& token = body[i];
    if (token.is("for") || token.is("while")) {
      for (const Token& tested : condition_of(body.from(i))) {
        if (tested.is_name()) counters.insert(tested.text);
      }
    }
    if (!token.is_name() || !(body[i + 1].is("=") || body[i + 1].is("+="))) continue;

    const Span value = expression_at(body.from(i + 2));
    if (!is_multiple_of_any(value, sizes)) continue;
    const bool is_a_step = body[i + 1].is("+=") || (value[0].is(token.text) && value[1].is("+"));
    if (is_a_step && counters.count(token.text) != 0) return token.site().line;
    sizes.insert(token.text);
  }
  return 0;
}

}  // namespace ndfit::source
