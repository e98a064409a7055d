// The interpreter's part for operators and initializers.
#include <utility>

#include "source/interpret/interpreter.hpp"
#include "source/parse/queries.hpp"

namespace ndfit::source::interpreter {
namespace {

using Kind = Type::Kind;
using Position = std::optional<std::size_t>;

// The part of an aggregate that the initializer's item at this position fills. Its type is null if
// that is not known.
Member part_at(const Type& type, Position position) {
  if (!position) return {};
  if (type.is(Kind::array) || type.is(Kind::vector)) {
    return {{type.element}, /*name=*/0, /*offset=*/{}, *position * type.element->scalars};
  }
  const Record* record = type.record;
  if (record == nullptr || record->is_union || position >= record->members.size()) return {};
  return record->members[*position];
}

// The position that a designation such as ".x = " or "[2] = " gives. Unset if it is not followed.
Position designated_position(const Node& designation, const Type& type) {
  const Node& designator = designation.first();
  if (designation.child_count() != 2 || designator.child_count() > 1) return std::nullopt;
  if (designator.has_children()) return as_count(constant_value(designator.last()));
  const Member* member = type.find_member(designator.token().symbol);
  return member != nullptr ? Position(member - type.record->members.data()) : std::nullopt;
}

Value value_of(const Constant& value) {
  return {value && !value->real && !value->has_wrapped() ? constant(value->value) : Scalar{}};
}

}  // namespace

Value Interpreter::evaluate(const Node& node) {
  budget_.spend();
  const Nesting nesting(depth_, 2 * kMaxNesting);
  switch (node.syntax) {
    case Syntax::literal:
    case Syntax::built_in_constant:
    case Syntax::measure: return value_of(constant_value(node));
    case Syntax::name:
      if (node.entity->value || (node.entity->outlives_launch && !node.type->is(Kind::array))) {
        return value_of(node.entity->value);
      }
      [[fallthrough]];
    case Syntax::dereference:
    case Syntax::index:
    case Syntax::member:
    case Syntax::compound_literal:
      return node.type->is(Kind::array) ? Value{locate(node).address} : load(locate(node));
    case Syntax::address: return {locate(node.last()).address};
    case Syntax::unary: {
      // Each is a binary operator with a constant on its left.
      if (node.token().is("~")) return applied("-", {constant(-1)}, evaluate(node.last()));
      const std::string_view operation = node.token().is("!") ? "==" : node.token().text;
      return applied(operation, {constant(0)}, evaluate(node.last()));
    }
    case Syntax::increment:
    case Syntax::assignment: return assignment(node);
    case Syntax::binary: return binary_chain(node);
    case Syntax::conditional: return conditional(node);
    case Syntax::comma: {
      Value last;
      for (const Node& operand : node.children()) last = evaluate(operand);
      return last;
    }
    case Syntax::call: return call(node);
    case Syntax::cast: return evaluate_as(node.last(), *node.type);
    case Syntax::vector_literal: return vector_literal(node);
    case Syntax::statement_expression: execute(node.last()); return last_value_;
    case Syntax::generic_selection: lose_track(); return {Scalar{}};
    default: return {Scalar{}};
  }
}

Value Interpreter::evaluate_as(const Node& node, const Type& type) {
  Value value = evaluate(node);
  check_id_fits(value, node, type);
  return converted(std::move(value), *node.type, type);
}

// For an operand that a condition may skip.
Value Interpreter::maybe_evaluate(const Node& node, const Deciders& deciders) {
  const Variables::Mark start = variables_.mark();
  const Deciders outer = std::exchange(frame_.conditions, frame_.conditions | deciders);
  Value value = evaluate(node);
  frame_.conditions = outer;
  variables_.merge_since(start, deciders);
  return value;
}

Value Interpreter::initial_value(const Node& initializer, const Type& type) {
  if (!initializer.is(Syntax::initializer_list)) return evaluate_as(initializer, type);
  const Nesting nesting(depth_, 2 * kMaxNesting);
  bool is_laid_out = type.scalars <= kMaxCells;  // Each item so far has gone to a known part.
  Value cells(is_laid_out ? type.scalars : 0, constant(0));
  Scalar any_item;
  Position position = 0;
  for (const Node& child : initializer.children()) {
    const bool is_designated = child.is(Syntax::designation);
    const Node& item = is_designated ? child.last() : child;
    budget_.spend(1 + child.size() - item.size());
    if (is_designated) position = designated_position(child, type);
    const Member part = part_at(type, position);
    const std::size_t count = part.type != nullptr ? part.type->scalars : 0;
    // Without braces, several items may fill one part.
    const bool fills_part = count != 0 && part.first_scalar + count <= cells.size() &&
                            (item.is(Syntax::initializer_list) || item.type->scalars == count);
    const Value value = initial_value(item, fills_part ? *part.type : *program_.types.unknown());
    any_item = mixed(any_item, blurred(value));
    is_laid_out = is_laid_out && fills_part && (value.size() == 1 || value.size() == count);
    for (std::size_t i = 0; is_laid_out && i < count; ++i)
      cells[part.first_scalar + i] = cell(value, i);
    position = sum(position, 1);
  }
  return is_laid_out ? cells : Value{any_item};
}

// A long sum is a deep tree, so the operators along its left side are taken in a loop.
Value Interpreter::binary_chain(const Node& node) {
  const Node* left = &node.first();
  while (left->is(Syntax::binary)) left = &left->first();
  Value value = evaluate(*left);
  for (; left != &node; left = left->parent()) {
    const Node& parent = *left->parent();
    const std::string_view operation = parent.token().text;
    const bool may_skip_right = operation == "&&" || operation == "||";
    const Value right = may_skip_right ? maybe_evaluate(parent.last(), Deciders::of(blurred(value)))
                                       : evaluate(parent.last());
    value = binary(parent, operation, value, right);
    if (!value[0].constant) tally_.count(1);
  }
  return value;
}

// `node` is a binary operator, an assignment or an increment.
Value Interpreter::binary(const Node& node, std::string_view operation, const Value& left,
                          const Value& right) {
  if (node.type->is(Kind::pointer)) {
    const bool is_left_address = node.first().type->is_address();
    const Scalar count = applied(operation, constant(0), scalar_of(is_left_address ? right : left));
    return {advanced(scalar_of(is_left_address ? left : right), *node.type->element, count)};
  }
  const bool takes_address = node.first().type->is_address() || node.last().type->is_address();
  if (takes_address) {
    const Scalar difference = applied("-", scalar_of(left), scalar_of(right));
    const bool compares = node.first().type->is_address() && node.last().type->is_address();
    return {unknown_in(compares ? difference.ids() : blurred(left).ids() | blurred(right).ids())};
  }
  const bool is_scalar = left.size() == 1 && right.size() == 1;
  const auto aligned = is_scalar ? aligned_with_groups(operation, left[0], right[0]) : std::nullopt;
  Value result = aligned ? Value{*aligned} : applied(operation, left, right);
  check_id_fits(result, node, *node.type);
  return converted(std::move(result), *node.type, *node.type);
}

Value Interpreter::assignment(const Node& node) {
  const Node& target = node.first();
  const Place place = locate(target);
  const std::string_view operation = node.token().text;
  if (operation == "=") {
    Value value = evaluate_as(node.last(), *target.type);
    store(place, value);
    return value;
  }
  const bool is_increment = node.is(Syntax::increment);
  if (!is_increment) tally_.count(1);
  const Value right = is_increment ? Value{constant(1)} : evaluate(node.last());
  Value before = load(place);
  Value after = binary(node, operation.substr(0, operation.size() - 1), before, right);
  store(place, after);
  const bool is_postfix = is_increment && &node.token() > &target.token();
  return is_postfix ? before : after;
}

Value Interpreter::conditional(const Node& node) {
  const Value condition = evaluate(node.first());
  const Node& if_true = node.child_count() == 3 ? node.second() : node.first();
  if (const auto fixed = scalar_of(condition).number()) {
    return evaluate_as(*fixed != 0 ? if_true : node.last(), *node.type);
  }
  const Deciders deciders = Deciders::of(blurred(condition));
  const Value one = converted(maybe_evaluate(if_true, deciders), *if_true.type, *node.type);
  const Value other =
      converted(maybe_evaluate(node.last(), deciders), *node.last().type, *node.type);
  return either(one, other, deciders);
}

Value Interpreter::vector_literal(const Node& node) {
  Value lanes;
  for (const Node& part : Node::Siblings(node.first().next())) {
    const Value value = evaluate(part);
    // A part whose type is not known may count as one lane. If it had more, the sum falls short.
    const std::size_t count =
        std::max(value.size(), part.type->lane().is_arithmetic() ? part.type->scalars : 1);
    for (std::size_t i = 0; i < count; ++i) lanes.push_back(value[std::min(i, value.size() - 1)]);
  }
  check_id_fits(lanes, node, *node.type);
  return converted(std::move(lanes), *node.type, *node.type);
}

}  // namespace ndfit::source::interpreter
