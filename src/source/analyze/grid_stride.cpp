#include "source/analyze/grid_stride.hpp"

#include <unordered_set>

#include "source/parse/queries.hpp"

namespace ndfit::source {
namespace {

using Entities = std::unordered_set<const Entity*>;

// The variables in the conditions of loops.
Entities counters_of(const Tree& function) {
  Entities counters;
  for (const Node& node : function.nodes) {
    if (!node.is_loop()) continue;
    for (const Node& tested : condition_of(node).subtree()) {
      if (tested.is(Syntax::name)) counters.insert(tested.entity);
    }
  }
  return counters;
}

}  // namespace

std::optional<LoopStep> as_loop_step(const Node& expression) {
  if (!expression.is(Syntax::assignment) || !expression.first().is(Syntax::name)) return {};
  const Node& index = expression.first();
  const Node& value = expression.last();
  if (expression.token().is("+=")) return LoopStep{&index, &value};
  if (!expression.token().is("=") || !value.is(Syntax::binary) || !value.token().is("+")) return {};
  const auto is_index = [&](const Node& term) {
    return term.is(Syntax::name) && term.entity == index.entity;
  };
  if (is_index(value.first())) return LoopStep{&index, &value.last()};
  if (is_index(value.last())) return LoopStep{&index, &value.first()};
  return {};
}

unsigned find_grid_stride_loop(const Tree& function) {
  const Entities counters = counters_of(function);
  if (counters.empty()) return 0;
  Entities sizes;
  NodeMap<bool> is_size(function);  // Or a multiple of one.
  for (const Node& node : function.nodes) {
    const Token& token = node.token();
    if (node.is(Syntax::call)) {
      is_size[node] = token.is("get_global_size") || token.is("get_num_groups");
    } else if (node.is(Syntax::guard_size) ||
               (node.is(Syntax::name) && sizes.count(node.entity) != 0)) {
      is_size[node] = true;
    }
    // A size that is divided, as in `n / get_global_size(0)`, is a work-item's share and no stride.
    if (node.is_expression() && !token.is("/") && !token.is("%")) {
      for (const Node& child : node.children()) is_size[node] = is_size[node] || is_size[child];
    }

    const bool assigns = node.is(Syntax::assignment) || node.is(Syntax::declarator);
    if (!assigns || !node.has_children() || !is_size[node.last()]) continue;
    const auto step = as_loop_step(node);
    if (step && is_size[*step->stride] && counters.count(step->index->entity) != 0) {
      return step->index->token().site().line;
    }
    sizes.insert(node.is(Syntax::declarator) ? node.entity : node.first().entity);
  }
  return 0;
}

}  // namespace ndfit::source
