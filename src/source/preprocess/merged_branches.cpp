#include "source/preprocess/merged_branches.hpp"

namespace ndfit::source {
namespace {

bool looks_like_statements(Span tokens) {
  int depth = 0;
  for (const Token& token : tokens) {
    if (token.is("{") || token.is("(")) ++depth;
    if ((token.is("}") || token.is(")")) && --depth < 0) return false;
  }
  const Token& last = tokens[tokens.size() - 1];
  return depth == 0 && !tokens[0].is("else") && (last.is(";") || last.is("}"));
}

Token edge(std::string_view text, Token place) {
  place.text = text;
  place.kind = TokenKind::branch_edge;
  place.symbol = 0;
  return place;
}

}  // namespace

std::vector<Passage> merge_branches(std::vector<Passage> passages, std::size_t first,
                                    Budget& budget, std::deque<Tokens>& storage) {
  budget.spend(passages.size());
  for (std::size_t i = first; i < passages.size(); ++i) {
    Passage& passage = passages[i];
    if (is_always(*passage.where)) continue;
    budget.spend(passage.tokens.size());
    if (!looks_like_statements(passage.tokens)) continue;
    Tokens& tokens = storage.emplace_back(1, edge(kBranchStart, passage.tokens[0]));
    tokens.insert(tokens.end(), passage.tokens.begin(), passage.tokens.end());
    tokens.push_back(edge(kBranchEnd, tokens.back()));
    passage = {tokens, nullptr, passage.moment};
  }
  return passages;
}

}  // namespace ndfit::source
