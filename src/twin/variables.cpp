#include "twin/variables.hpp"

#include <algorithm>
#include <set>

#include "source/parse/queries.hpp"
#include "twin/lines.hpp"

namespace ndfit::twin {
namespace {

using namespace source;

constexpr std::size_t kMaxComputedNodes = 100;

bool is_variable(const Node& node) {
  return (node.is(Syntax::name) || node.is(Syntax::declarator)) && !node.entity->is_at_file_scope &&
         node.entity->is_private_variable();
}

// For a use that may change the variable: whether it is the target of an assignment, in whole or in
// part, which gives no pointer away.
bool is_only_assigned(const Node& name) {
  const Node* object = &name;
  while (!object->type->is(Type::Kind::pointer) && object->is_first_child() &&
         (object->parent()->is(Syntax::member) || object->parent()->is(Syntax::index))) {
    object = object->parent();
  }
  const Node& user = *object->parent();
  return (user.is(Syntax::assignment) || user.is(Syntax::increment)) && object->is_first_child();
}

}  // namespace

Variables::Variables(const Printer& printer, unsigned along)
    : printer_(printer), along_(along), is_number_(printer.function()) {
  for (const Node& node : printer.function().nodes) {
    // The scan does not know the type of most built-in functions, but none makes a pointer of a
    // number.
    bool is_made_of_numbers = node.type->is(Type::Kind::any_value);
    for (const Node& child : node.children()) is_made_of_numbers &= is_number_[child];
    is_number_[node] = node.type->is_arithmetic() || is_made_of_numbers;

    if (!is_variable(node)) continue;
    const std::size_t index = node.entity->index;
    facts_.resize(std::max(facts_.size(), index + 1));
    Facts& facts = facts_[index];
    if (node.is(Syntax::declarator)) {
      facts.name = filled("$@index_@name",
                          {{"@index", std::to_string(index)}, {"@name", node.token().text}});
    } else if (may_change(node)) {
      facts.is_assigned = true;
      facts.has_address = facts.has_address || !is_only_assigned(node);
    }
  }
}

const Value* Variables::value_of(const Node& node) const {
  const auto found = is_variable(node) ? values.find(node.entity->index) : values.end();
  return found != values.end() ? &found->second : nullptr;
}

std::string Variables::read(std::size_t index, const Keep& keep) const {
  const Facts& facts = facts_[index];
  const Value& value = values.at(index);
  const auto kept = [&](const std::string& name) {
    return keep && facts.is_assigned ? keep(name) : name;
  };
  if (value.kind == Value::Kind::shared) return kept(facts.name);
  if (value.kind == Value::Kind::stored) return facts.name + filled("_lanes[$lane]");
  if (!facts.is_assigned) return value.start;
  return "((" + facts.name + "_type)(" + value.start + " + " + kept(facts.name + "_offset") + "))";
}

std::optional<std::string> Variables::spelling(const Node& node, const Keep& keep) const {
  if (node.is(Syntax::index) && is_variable(node.first()) &&
      has_parameter(held, node.first().entity->index)) {
    return facts_[node.first().entity->index].name + filled("_held[$lane]");
  }
  if (!is_variable(node)) return std::nullopt;
  const Facts& facts = facts_[node.entity->index];
  const Value* value = value_of(node);
  if (value == nullptr) return facts.name;
  const std::string text = read(node.entity->index, keep);
  const bool is_component = node.is(Syntax::name) && node.entity->kind != Entity::Kind::parameter &&
                            node.type->is(Type::Kind::vector) &&
                            node.parent()->is(Syntax::member) &&
                            lists("x y z w", node.parent()->tokens().end()[-1].text);
  return is_component && value->kind == Value::Kind::stored
             ? "(*(" + facts.name + "_fields*)&" + text + ')'
             : text;
}

std::vector<std::size_t> Variables::changed_in(const std::vector<const Node*>& code) const {
  std::set<std::size_t> changed;
  for (const Node* part : code) {
    for (const Node& node : part->subtree()) {
      if (node.is(Syntax::name) && value_of(node) != nullptr && may_change(node)) {
        changed.insert(node.entity->index);
      }
    }
  }
  return {changed.begin(), changed.end()};
}

// With no printf and no variable at program scope, a function can reach only what it is given.
bool Variables::is_pure(const Node& call) const {
  const ProgramScan& scan = printer_.scan();
  if (scan.may_hide_pointers &&
      scan.parsed->program.find_function(call.token().symbol) != nullptr) {
    return false;
  }
  for (const Node& argument : arguments_of(call)) {
    if (!is_number_[argument]) return false;
  }
  return true;
}

bool Variables::reads_lane(const Node& call) const {
  if (!printer_.calls_work_item_function(call.first())) {
    return printer_.helper_with_ids(call.first()) != nullptr;
  }
  if (lists(lines::kSizeFunctions, call.token().text)) return false;
  const Constant dim = call.child_count() == 2 ? constant_value(call.last()) : std::nullopt;
  return !dim || dim->value == along_;
}

// All lanes may read one address at the same moment, since OpenCL allows any order of work-items.
bool Variables::is_uniform(const Node& code) const {
  const auto is_same_in_all = [&](const Node& node) {
    switch (node.syntax) {
      case Syntax::name:
        return value_of(node) == nullptr || value_of(node)->kind == Value::Kind::shared;
      case Syntax::assignment:
      case Syntax::increment: return node.first().is(Syntax::name);
      case Syntax::call: return is_pure(node) && !reads_lane(node);
      default: return true;
    }
  };
  return std::all_of(code.subtree().begin(), code.subtree().end(), is_same_in_all);
}

bool Variables::is_computable(const Node& expression) const {
  const auto is_repeatable = [&](const Node& node) {
    if (node.type->lane().is(Type::Kind::real)) return false;
    switch (node.syntax) {
      case Syntax::name:
        return value_of(node) == nullptr || value_of(node)->kind != Value::Kind::stored;
      case Syntax::assignment:
      case Syntax::increment:
      case Syntax::initializer_list: return false;
      case Syntax::call: return is_pure(node);
      case Syntax::binary:
        return !lists("/ %", node.token().text) || constant_value(node.last()) || is_uniform(node);
      default: return true;
    }
  };
  // To take the address of an element reads nothing.
  const auto is_allowed = [&](const Node& node) {
    if (!node.is(Syntax::index) && !node.is(Syntax::dereference)) return is_repeatable(node);
    return node.parent()->is(Syntax::address);
  };
  return expression.size() <= kMaxComputedNodes &&
         std::all_of(expression.subtree().begin(), expression.subtree().end(), is_allowed);
}

}  // namespace ndfit::twin
