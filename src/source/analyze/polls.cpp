#include "source/analyze/polls.hpp"

namespace ndfit::source {
namespace {

using Kind = Type::Kind;

// After a fence a plain read is made again, and a compare-exchange also stores what it has read in
// its second argument.
bool polls_even_if_unused(const Node& node, Family family) {
  return family == Family::fence ||
         (family == Family::atomic && starts_with(node.token().text, "atomic_compare_exchange"));
}

// Whether the node only says where its parent's object lies, or passes its own value on.
bool only_leads_to_parent(const Node& node, Family family_of_parent) {
  const Node& parent = *node.parent();
  switch (parent.syntax) {
    case Syntax::dereference:
    case Syntax::address:
    case Syntax::member:
    case Syntax::cast: return true;
    case Syntax::index: return node.type->is_address();
    case Syntax::binary: return node.type->is_address() && parent.type->is_address();
    case Syntax::call:
      return family_of_parent == Family::atomic && !node.is_first_child() &&
             &parent.second() == &node;
    default: return false;
  }
}

bool is_volatile(const Node& node, const Types& types) {
  if (node.type->leads_to_volatile) return true;
  // No other work-item can change a private number.
  if (node.is(Syntax::name) && node.entity->is_private_variable()) {
    const Type* type = node.type->is(Kind::array) ? node.type->element : node.type;
    if (type->is_arithmetic()) return false;
  }
  if (node.qualifiers.is_volatile && !node.is(Syntax::index)) return true;

  // Whatever a pointer of unknown type leads to has an unknown type too.
  const bool is_unknown_record = node.type->is(Kind::record) && node.type->record == nullptr;
  if (node.type->is(Kind::unknown) || is_unknown_record) return types.has_volatile();
  // A copy of a record reads its volatile members without naming them.
  return node.type->is(Kind::record) && node.type->has_volatile_member &&
         !node.parent()->is(Syntax::member);
}

}  // namespace

NodeMap<bool> find_polls(const Tree& tree, const TranslationUnit& unit, const Types& types) {
  const auto family_of = [&](const Node& node) {
    return node.is(Syntax::call) ? unit.built_in(node.token().symbol).family : Family::other;
  };
  NodeMap<bool> is_unused(tree);  // Nothing can wait on a value that is thrown away.
  NodeMap<bool> polls(tree);
  for (auto node = tree.nodes.rbegin(); node != tree.nodes.rend(); ++node) {
    if (!node->is_expression()) continue;
    const Node& parent = *node->parent();
    const bool is_stored_to =
        parent.is(Syntax::assignment) && parent.token().is("=") && node->is_first_child();
    is_unused[*node] = parent.is(Syntax::expression_statement) || is_stored_to ||
                       (is_unused[parent] && only_leads_to_parent(*node, family_of(parent)));
    const Family family = family_of(*node);
    polls[*node] = polls_even_if_unused(*node, family) ||
                   (!is_unused[*node] && (family == Family::atomic || is_volatile(*node, types)));
  }
  return polls;
}

}  // namespace ndfit::source
