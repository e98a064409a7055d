#include "twin/plain_code.hpp"

#include <algorithm>
#include <utility>

#include "source/analyze/grid_stride.hpp"
#include "source/parse/queries.hpp"
#include "twin/lines.hpp"

namespace ndfit::twin {
namespace {

using namespace source;
using Kind = Value::Kind;

// Each value may repeat the texts of earlier ones, so without a limit they could double each time.
constexpr std::size_t kMaxComputedBytes = 4000;

bool reads_no_memory(const Node& code) {
  return std::none_of(code.subtree().begin(), code.subtree().end(), [](const Node& node) {
    return node.is(Syntax::index) || node.is(Syntax::dereference) || node.is(Syntax::assignment) ||
           node.is(Syntax::increment);
  });
}

bool leaves(const Node& jump, const Node& statement) {
  if (jump.is(Syntax::return_statement)) return true;
  if (!jump.is(Syntax::jump) || !jump.token().is("continue")) return false;
  const Node* loop = &jump;
  while (!loop->is_loop()) loop = loop->parent();
  return loop > &statement;
}

}  // namespace

void PlainCode::add_shared(const std::string& text) {
  if (!for_each_lane_.empty()) {
    done_ += filled("$each_lane {\n") + std::exchange(for_each_lane_, "") + "}\n";
  }
  done_ += text;
}

std::string PlainCode::take() {
  add_shared("");
  return std::exchange(done_, "");
}

std::string PlainCode::text_of(Span tokens) const {
  return printer_.text(tokens, [&](const Node& node) { return variables_.spelling(node); });
}

std::string PlainCode::text_of(const Step& step) {
  const std::string label = filled("$next_") + std::to_string(++name_count_);
  std::string text;
  for (const Node* statement : step.nodes) {
    // The last clause of a for loop ends with a parenthesis.
    const bool is_clause = statement->tokens().end()[-1].is(")");
    if (statement->is(Syntax::empty)) continue;
    text +=
        printer_.text((is_clause ? statement->last() : *statement).tokens(), [&](const Node& node) {
          return leaves(node, *statement) ? "goto " + label : variables_.spelling(node);
        });
    if (is_clause) text += ";\n";
  }
  return step.jumps ? "{\n" + text + "}\n" + label + ":;\n" : text;
}

void PlainCode::store(const std::vector<std::size_t>& indices) {
  for (const std::size_t index : indices) {
    if (variables_.values.at(index).kind == Kind::stored) continue;
    const std::string value = variables_.read(index);
    variables_.values[index] = {};
    add_to_each_lane(variables_.read(index) + " = " + value + ";\n");
  }
}

void PlainCode::add(const Step& step) {
  const std::vector<std::size_t> changed = variables_.changed_in(step.nodes);
  const auto is_stored = [&](std::size_t index) {
    return variables_.values.at(index).kind == Kind::stored;
  };
  // Then the step's own variables need no arrays.
  if (step.jumps || (step.ends_scope && std::all_of(changed.begin(), changed.end(), is_stored))) {
    store(changed);
    return add_to_each_lane(text_of(step));
  }
  for (const Node* statement : step.nodes) add_part(*statement);
}

void PlainCode::add_part(const Node& node) {
  if (node.is(Syntax::empty) || node.is(Syntax::type)) return;
  if (node.is(Syntax::declarator)) return add_variable(node);
  if (node.is(Syntax::declaration) || node.is(Syntax::expression_statement) ||
      node.is(Syntax::comma)) {
    for (const Node& child : node.children()) add_part(child);
    return;
  }
  const char* end = node.is_expression() ? ";\n" : "";
  if (variables_.is_uniform(node)) return add_shared(text_of(node) + end);
  if (add_assignment(node)) return;
  store(variables_.changed_in({&node}));
  add_to_each_lane(text_of(node) + end);
}

void PlainCode::add_parameter(const Node& declarator) {
  const std::size_t index = declarator.entity->index;
  const Variables::Facts& facts = variables_.facts(index);
  variables_.values[index] = {Kind::shared};
  if (!facts.is_assigned) return;
  add_declaration(filled(lines::kTypeOfValue, {{"@name", facts.name}, {"@value", facts.name}}) +
                  filled(lines::kPlacesOfVariable, {{"@name", facts.name}}));
  if (facts.has_address) store({index});
}

std::string PlainCode::specifiers_of(const Node& declarator) const {
  const Node& declaration = *declarator.parent();
  const Node& first =
      declaration.first().is(Syntax::declarator) ? declaration.first() : declaration.second();
  std::string text;
  for (const Token& token : Span(declaration.tokens().begin(), first.tokens().begin())) {
    // An array's elements must be assigned, and a type has no storage class.
    const bool is_of_elements =
        declarator.type->is(Type::Kind::array) && !declarator.type->holds_pointer;
    if (is_of_elements && token.is("const") && variables_.value_of(declarator) != nullptr) continue;
    if (!token.is("register") && !token.is("auto")) text += text_of({&token, &token + 1}) + ' ';
  }
  return text;
}

void PlainCode::declare_type(const Node& declarator) {
  const std::string& name = variables_.facts(declarator.entity->index).name;
  const Type& type = *declarator.type;
  const Node* initializer = initializer_of(declarator);
  const Token* end =
      initializer != nullptr ? initializer->tokens().begin() - 1 : declarator.tokens().end();
  const bool is_array = type.is(Type::Kind::array);
  Span after_name(&declarator.token() + 1, end);
  std::string length;
  if (after_name[1].is("]")) {  // The initializer has set the length.
    length = '[' + std::to_string(*type.size / *type.element->size) + ']';
    after_name = after_name.from(2);
  }
  add_declaration("typedef " + specifiers_of(declarator) +
                  text_of({declarator.tokens().begin(), &declarator.token()}) + ' ' + name +
                  (is_array ? "_type" : "_declared") + length + text_of(after_name) + ";\n");
  if (!is_array) {
    add_declaration(
        filled(lines::kTypeOfValue, {{"@name", name}, {"@value", "*(" + name + "_declared*)0"}}));
  }
  if (type.is(Type::Kind::vector))
    add_declaration(filled(lines::kFieldsOfVector, {{"@name", name}}));
  add_declaration(name + "_type " + name + ";\n" +
                  filled(lines::kPlacesOfVariable, {{"@name", name}}));
}

void PlainCode::add_variable(const Node& declarator) {
  const std::size_t index = declarator.entity->index;
  const Variables::Facts& facts = variables_.facts(index);
  const Node* initializer = initializer_of(declarator);
  const auto add_once = [&](const std::string& text) {
    reads_no_memory(*initializer) ? add_declaration(text) : add_shared(text);
    variables_.values[index] = {Kind::shared};
  };
  // A constant stays one, since it may be the length of an array.
  if (initializer != nullptr && !facts.is_assigned && variables_.is_uniform(*initializer)) {
    return add_once(specifiers_of(declarator) + text_of(declarator) + ";\n");
  }

  variables_.values[index] = {};
  declare_type(declarator);
  if (initializer == nullptr) return;
  const bool is_whole = !facts.has_address && !initializer->is(Syntax::initializer_list) &&
                        !declarator.type->is(Type::Kind::array);
  if (is_whole && variables_.is_uniform(*initializer)) {
    return add_once(facts.name + " = " + text_of(*initializer) + ";\n");
  }
  if (is_whole && compute(declarator, "", *initializer)) return;
  store(variables_.changed_in({initializer}));
  const bool has_parts =
      declarator.type->is(Type::Kind::array) || declarator.type->is(Type::Kind::record);
  add_to_each_lane(filled(has_parts ? lines::kFirstValueByBytes : lines::kFirstValue,
                          {{"@name", facts.name}, {"@value", text_of(*initializer)}}));
}

// False unless the node gives a variable a value that needs no array.
bool PlainCode::add_assignment(const Node& node) {
  if (!node.is(Syntax::assignment) && !node.is(Syntax::increment)) return false;
  const Node& target = node.first();
  const Value* value = variables_.value_of(target);
  if (value == nullptr) return false;
  const Variables::Facts& facts = variables_.facts(target.entity->index);
  if (facts.has_address) return false;

  // The offset wraps around just as the variable does, since no integer is wider.
  const std::optional<LoopStep> step = as_loop_step(node);
  const Node* stride = step ? step->stride : node.token().is("-=") ? &node.last() : nullptr;
  if (value->kind == Kind::computed && node.is(Syntax::increment)) {
    add_shared(std::string(node.token().text) + facts.name + "_offset;\n");
    return true;
  }
  if (value->kind == Kind::computed && stride != nullptr && stride->type->is(Type::Kind::integer) &&
      variables_.is_uniform(*stride) && variables_.changed_in({stride}).empty()) {
    add_shared(facts.name + (step ? "_offset += " : "_offset -= ") + text_of(*stride) + ";\n");
    return true;
  }
  if (node.is(Syntax::increment)) return false;

  const std::string_view operation = node.token().text.substr(0, node.token().text.size() - 1);
  if (operation.empty() && variables_.is_uniform(node.last())) {
    add_shared(facts.name + " = " + text_of(node.last()) + ";\n");
    variables_.values[target.entity->index] = {Kind::shared};
    return true;
  }
  return (operation.empty() || (value->kind != Kind::stored && !lists("/ %", operation))) &&
         compute(target, operation, node.last());
}

// Makes the variable a computed one, if it can be. The operation is empty for a plain assignment.
bool PlainCode::compute(const Node& variable, std::string_view operation, const Node& value) {
  const bool is_index =
      variable.type->is(Type::Kind::integer) || variable.type->is(Type::Kind::pointer);
  if (!is_index || !variables_.is_computable(value)) return false;
  const std::size_t index = variable.entity->index;
  const Variables::Facts& facts = variables_.facts(index);
  const Variables::Keep keep = [&](const std::string& name) {
    std::string kept = filled("$kept_") + std::to_string(++name_count_);
    add_declaration("__typeof__(" + name + ") " + kept + " = " + name + ";\n");
    return kept;
  };
  std::string text = printer_.text(
      value.tokens(), [&](const Node& node) { return variables_.spelling(node, keep); });
  if (!operation.empty())
    text = variables_.read(index, keep) + ' ' + std::string(operation) + " (" + text + ')';
  if (text.size() > kMaxComputedBytes) return false;

  if (variable.is(Syntax::name)) add_shared(facts.name + "_offset = 0;\n");
  variables_.values[index] = {Kind::computed, "((" + facts.name + "_type)(" + text + "))"};
  return true;
}

}  // namespace ndfit::twin
