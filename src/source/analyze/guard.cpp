#include "source/analyze/guard.hpp"

#include <algorithm>

#include "source/parse/queries.hpp"

namespace ndfit::source {
namespace {

// A part of "(int)get_global_id(0) + 1" and the like: no load, no store and no division.
bool is_harmless(const Node& node) {
  switch (node.syntax) {
    case Syntax::literal:
    case Syntax::cast:
    case Syntax::type:
    case Syntax::type_name:
    case Syntax::call:
    case Syntax::guard_size: return true;
    case Syntax::unary:
    case Syntax::binary: return node.token().is("+") || node.token().is("-");
    case Syntax::function_name:
      return lists("get_global_id get_local_id get_group_id", node.token().text);
    default: return false;
  }
}

// "const int x = get_global_id(0), y = get_global_id(1)" or "local float tile[N + 2]".
bool is_harmless_declaration(const Node& statement) {
  if (!statement.is(Syntax::declaration)) return false;
  for (const Node& child : statement.children()) {
    const Node* value = child.is(Syntax::declarator) ? initializer_of(child) : nullptr;
    if (value == nullptr) continue;
    if (!std::all_of(value->subtree().begin(), value->subtree().end(), is_harmless)) return false;
  }
  return true;
}

}  // namespace

std::optional<Guard> leading_guard(const Tree& function) {
  if (!function.root().is(Syntax::function)) return std::nullopt;
  for (const Node& statement : function.root().last().children()) {
    if (statement.is(Syntax::guard)) return as_guard(statement.token());
    if (!is_harmless_declaration(statement)) break;
  }
  return std::nullopt;
}

}  // namespace ndfit::source
