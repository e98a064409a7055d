#include "twin/sums_in_buffers.hpp"

#include <algorithm>

#include "source/parse/queries.hpp"

namespace ndfit::twin {
namespace {

using namespace source;

// The room on a thread's stack is reckoned without these variables.
constexpr std::size_t kMostBytesOfElement = 16;

// As in "c[...]", with no address taken, so that no other pointer leads to the buffer.
bool is_only_indexed(const Node& name) {
  const Node& element = *name.parent();
  const Node* user = element.is(Syntax::index) ? element.parent() : nullptr;
  return user != nullptr && name.is_first_child() && (&name.token())[1].is("[") &&
         !user->is(Syntax::address) && !user->is(Syntax::index) && !user->is(Syntax::member);
}

bool is_in(const Node& node, const Node& loop) {
  return &node >= &*loop.subtree().begin() && &node <= &loop;
}

// An inner variable may have the name of an outer one.
bool are_same(const Node& a, const Node& b, const Printer& kernel) {
  const auto means_same = [](const Node& x, const Node& y) {
    return !x.is(Syntax::name) || x.entity == y.entity;
  };
  return kernel.text(a.last().tokens()) == kernel.text(b.last().tokens()) &&
         std::equal(a.subtree().begin(), a.subtree().end(), b.subtree().begin(), b.subtree().end(),
                    means_same);
}

bool runs_in_every_pass(const Node& assignment, const Node& loop) {
  const Node* statement = assignment.parent();
  if (!statement->is(Syntax::expression_statement)) return false;
  while (statement->parent()->is(Syntax::block)) statement = statement->parent();
  const auto jumps = [](const Node& node) { return node.is(Syntax::jump); };
  return statement == &loop.last() &&
         std::none_of(loop.subtree().begin(), loop.subtree().end(), jumps);
}

bool stays_in_place(const Node& index, const Node& loop, const Variables& variables) {
  const std::vector<std::size_t> changed = variables.changed_in({&loop});
  const auto is_steady = [&](const Node& node) {
    if (!node.is(Syntax::name) || node.entity->is_at_file_scope) return true;
    return variables.value_of(node) != nullptr &&
           !std::binary_search(changed.begin(), changed.end(), node.entity->index);
  };
  return variables.is_computable(index) && !variables.is_uniform(index) &&
         std::all_of(index.subtree().begin(), index.subtree().end(), is_steady);
}

bool is_sum(const Node& element, const Node& loop, const Printer& kernel,
            const Variables& variables) {
  const Node& buffer = element.first();
  const auto is_other_use = [&](const Node& node) {
    if (!node.is(Syntax::name) || node.entity != buffer.entity) return false;
    return !is_only_indexed(node) ||
           (is_in(node, loop) &&
            (!is_in(node, loop.last()) || !are_same(*node.parent(), element, kernel)));
  };
  const auto& nodes = kernel.function().nodes;
  return element.type->is_arithmetic() &&
         element.type->size.value_or(SIZE_MAX) <= kMostBytesOfElement &&
         runs_in_every_pass(*element.parent(), loop) &&
         stays_in_place(element.last(), loop, variables) &&
         std::none_of(nodes.begin(), nodes.end(), is_other_use);
}

}  // namespace

std::vector<const Node*> sums_in_buffers(const Printer& kernel, const Variables& variables,
                                         const Node& loop, std::uint64_t restricted) {
  std::vector<const Node*> sums;
  for (const Node& node : loop.last().subtree()) {
    if (!node.is(Syntax::assignment) || !node.first().is(Syntax::index)) continue;
    const Node& buffer = node.first().first();
    if (!buffer.is(Syntax::name) || buffer.entity->kind != Entity::Kind::parameter ||
        !has_parameter(restricted, buffer.entity->index)) {
      continue;
    }
    restricted &= ~(std::uint64_t{1} << buffer.entity->index);
    if (is_sum(node.first(), loop, kernel, variables)) sums.push_back(&node.first());
  }
  return sums;
}

}  // namespace ndfit::twin
