#include "source/parse/tree.hpp"

namespace ndfit::source {

std::size_t Node::child_count() const {
  std::size_t count = 0;
  for (std::uint32_t behind = 1; behind < size_; behind += (this - behind)->size_) ++count;
  return count;
}

Node& TreeBuilder::add(const Mark& mark, const Token* end, Syntax syntax, const Token& token) {
  const std::size_t place = nodes_.size();
  std::uint32_t next_size = 0;
  for (std::size_t after = place; after > mark.node; after -= next_size) {
    Node& child = nodes_[after - 1];
    child.to_parent_ = static_cast<std::uint32_t>(place - (after - 1));
    child.to_sibling_ = next_size;
    next_size = child.size_;
    nodes_.back().to_sibling_ = child.to_parent_ - 1;
  }
  Node& node = nodes_.emplace_back();
  node.syntax = syntax;
  node.size_ = static_cast<std::uint32_t>(place - mark.node + 1);
  node.first_token_ = mark.token;
  node.token_count_ = static_cast<std::uint32_t>(end - mark.token);
  node.token_offset_ = static_cast<std::int32_t>(&token - mark.token);
  return node;
}

void TreeBuilder::widen_last(Span tokens) {
  Node& node = nodes_.back();
  node.token_offset_ = static_cast<std::int32_t>(&node.token() - tokens.begin());
  node.first_token_ = tokens.begin();
  node.token_count_ = static_cast<std::uint32_t>(tokens.size());
}

}  // namespace ndfit::source
