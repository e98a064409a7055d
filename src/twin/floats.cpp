#include "twin/floats.hpp"

#include <algorithm>

#include "source/parse/queries.hpp"

namespace ndfit::twin {
namespace {

using namespace source;

class Flows {
 public:
  explicit Flows(const Tree& function) : is_float_(function) {
    // The scan does not know the result of most built-in functions.
    for (const Node& node : function.nodes) {
      const bool is_typed = node.type->is_known();
      is_float_[node] = is_typed ? leads_to_floats(*node.type)
                                 : (node.is_expression() || node.is(Syntax::initializer_list)) &&
                                       has_float_child(node);
    }
  }

  bool has_float_child(const Node& node) const {
    bool has_one = false;
    for (const Node& child : node.children()) has_one = has_one || is_float_[child];
    return has_one;
  }

  // Floats must stay floats, and memory must be read as what was written to it.
  bool may_pass(const Node& value, const Type& to) const {
    if (is_float_[value])
      return leads_to_floats(to) && (value.type->is_address() || !to.is_address());
    return !leads_to_floats(to) || !to.is_address();
  }

  bool is_harmless(const Node& node) const {
    switch (node.syntax) {
      case Syntax::function:
      case Syntax::declaration:
      case Syntax::type:
      case Syntax::expression_statement:
      case Syntax::return_statement:  // The call's type says what becomes of the value.
      case Syntax::measure: return true;
      case Syntax::index:
        return !is_float_[node.last()] && (node.first().type->is_address() || !is_float_[node]);
      case Syntax::member: return !is_float_[node] || !node.first().type->is(Type::Kind::record);
      case Syntax::declarator: {
        const Node* value = initializer_of(node);
        return value == nullptr ||
               (value->is(Syntax::initializer_list) ? is_float_[node] || !is_float_[*value]
                                                    : may_pass(*value, *node.type));
      }
      case Syntax::cast: return may_pass(node.last(), *node.type);
      case Syntax::assignment:
        return node.type->is_address() && !node.token().is("=") ? !is_float_[node.last()]
                                                                : may_pass(node.last(), *node.type);
      case Syntax::binary:
        if (!has_float_child(node)) return true;
        if (node.first().type->is_address()) return is_float_[node] && !is_float_[node.last()];
        return is_float_[node] && !node.last().type->is_address() &&
               node.token().text.size() == 1 &&
               std::string_view("+-*/").find(node.token().text) != std::string_view::npos;
      case Syntax::conditional:
        return !is_float_[node.first()] &&
               (!has_float_child(node) || (is_float_[node] && !node.type->is_address()));
      default: return !has_float_child(node) || is_float_[node];
    }
  }

  bool is_harmless_call(const Node& call, const Tree& callee) const {
    const std::vector<const Node*> parameters = parameters_of(callee);
    std::size_t count = 0;
    for (const Node& argument : arguments_of(call)) {
      if (count == parameters.size() || !may_pass(argument, *parameters[count]->type)) return false;
      ++count;
    }
    return !has_float_child(call) || call.type->is(Type::Kind::opaque) ||
           (is_float_[call] && !call.type->is_address());
  }

  bool is_harmless_call(const Node& call, Family family) const {
    if (!has_float_child(call)) return true;
    if (family == Family::vector_load || family == Family::vector_store) {
      if (call.child_count() < 3) return false;
      const Node* offset = family == Family::vector_load ? &call.second() : call.second().next();
      return offset != nullptr && is_float_[call.last()] && !is_float_[*offset];
    }
    bool has_only_numbers = is_float_[call];
    for (const Node& argument : arguments_of(call)) {
      has_only_numbers &=
          argument.type->is_arithmetic() || argument.type->is(Type::Kind::any_value);
    }
    return has_only_numbers;
  }

 private:
  NodeMap<bool> is_float_;
};

}  // namespace

bool leads_to_floats(const Type& type) {
  return type.is_address() ? leads_to_floats(*type.element) : type.lane().is(Type::Kind::real);
}

bool multiplies_floats(const Tree& function) {
  return std::any_of(function.nodes.begin(), function.nodes.end(), [](const Node& node) {
    return (node.is(Syntax::binary) || node.is(Syntax::assignment)) &&
           (node.token().text[0] == '*' || node.token().text[0] == '/') &&
           !node.type->lane().is(Type::Kind::integer);
  });
}

bool keeps_floats_apart(const Tree& function, const TranslationUnit& unit,
                        const std::function<const Tree*(const Token&)>& definition_of) {
  const Flows flows(function);
  return std::all_of(function.nodes.begin(), function.nodes.end(), [&](const Node& node) {
    if (!node.is(Syntax::call)) return flows.is_harmless(node);
    const Tree* callee = definition_of(node.token());
    return callee != nullptr
               ? flows.is_harmless_call(node, *callee)
               : flows.is_harmless_call(node, unit.built_in(node.token().symbol).family);
  });
}

}  // namespace ndfit::twin
