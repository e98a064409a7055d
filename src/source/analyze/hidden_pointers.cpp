#include "source/analyze/hidden_pointers.hpp"

#include <algorithm>

#include "source/parse/queries.hpp"

namespace ndfit::source {
namespace {

using Kind = Type::Kind;

// Whether the node is, or points to, something that may have a pointer in it.
bool may_store_pointer(const Node& node) {
  if (!node.is_expression() && !node.is(Syntax::declarator)) return false;
  if (node.is(Syntax::statement_expression)) return false;  // Its value has a node of its own.
  const Type& stored = node.type->is(Kind::pointer) ? *node.type->element : *node.type;
  return stored.holds_pointer || stored.is(Kind::unknown);
}

bool passes_number_as_pointer(const Node& call, const Program& program) {
  const Function* callee = program.find_function(call.token().symbol);
  if (callee == nullptr) return false;
  ParameterSet pointers = callee->pointer_parameters;
  for (const Node& argument : arguments_of(call)) {
    if (pointers[0] && !argument.type->is_address()) return true;
    pointers >>= 1;
  }
  return false;
}

// Even a null pointer leads anywhere once a number is added to it.
bool makes_pointer_of_number(const Node& node, const Tree& tree, const Program& program) {
  const bool is_pointer = node.type->is(Kind::pointer);
  switch (node.syntax) {
    case Syntax::cast: {
      const Node& parent = *node.parent();
      const bool is_only_compared = parent.is(Syntax::binary) && gives_truth(parent.token().text);
      return is_pointer && !is_only_compared && !node.last().type->is_address();
    }
    case Syntax::assignment:
      return is_pointer && node.token().is("=") && !node.last().type->is_address();
    case Syntax::declarator:
      return is_pointer && initializer_of(node) != nullptr && !node.last().type->is_address();
    case Syntax::conditional:
      return is_pointer && !(node.second().type->is_address() && node.last().type->is_address());
    case Syntax::return_statement:
      return node.has_children() && tree.function != nullptr &&
             tree.function->result->holds_pointer && !node.last().type->is_address();
    case Syntax::call: return passes_number_as_pointer(node, program);
    default: return false;
  }
}

}  // namespace

bool may_hide_pointers(const Tree& tree, const Program& program) {
  return std::any_of(tree.nodes.begin(), tree.nodes.end(), [&](const Node& node) {
    return may_store_pointer(node) || makes_pointer_of_number(node, tree, program);
  });
}

}  // namespace ndfit::source
