#include "source/parse/typing.hpp"

#include <limits>

#include "source/parse/queries.hpp"

namespace ndfit::source {
namespace {

using Kind = Type::Kind;

constexpr std::size_t kIntBytes = 4;
constexpr std::size_t kLongBytes = 8;

const Type* int_type(Types& types) { return types.integer(kIntBytes, /*is_unsigned=*/false); }
const Type* size_type(Types& types) { return types.integer(sizeof(void*), /*is_unsigned=*/true); }

const Type* type_of_literal(const Token& token, Types& types) {
  const std::string_view text = token.text;
  if (token.kind == TokenKind::literal) return int_type(types);
  const auto has = [&](std::string_view letters) {
    return text.find_first_of(letters) != std::string_view::npos;
  };
  if (has(has("xX") ? ".pP" : ".eE")) {
    if (text.back() == 'f' || text.back() == 'F') return types.built_in({sizeof(float)});
    return text.back() <= '9' ? types.real_literal() : types.any_value();  // It has another suffix.
  }
  // The type of a large one depends on its base, and compilers differ on "long long".
  const Constant value = value_of(token);
  const bool is_small = value && value->value <= std::numeric_limits<std::int32_t>::max();
  if (!is_small || text.find_first_of("lL") != text.find_last_of("lL")) {
    return types.built_in({2 * kLongBytes, 1, /*is_integer=*/true, false, /*is_exact=*/false});
  }
  return types.integer(has("lL") ? kLongBytes : kIntBytes, has("uU"));
}

const Type* type_of_string(Span pieces, Types& types) {
  std::size_t length = 1;
  bool has_escape = false;
  for (const Token& piece : pieces) {
    length += std::max<std::size_t>(piece.text.size(), 2) - 2;
    has_escape = has_escape || piece.text.find('\\') != std::string_view::npos;
  }
  return types.array_of(types.integer(1, /*is_unsigned=*/false), length, !has_escape);
}

const Type* promoted(const Type* type, Types& types) {
  if (!type->is_arithmetic()) return types.any_value();
  const bool is_narrow =
      type->is(Kind::boolean) || (type->is(Kind::integer) && type->size < kIntBytes);
  return is_narrow ? int_type(types) : type;
}

// C's usual arithmetic conversions. A scalar widens to the vector beside it.
const Type* common_type(const Type* a, const Type* b, Types& types) {
  if (a->is(Kind::vector) || b->is(Kind::vector)) return a->is(Kind::vector) ? a : b;
  if (!a->is_arithmetic() || !b->is_arithmetic()) return types.any_value();
  const auto rank = [](const Type* type) {
    return std::tuple(type->kind, type->size, type->is_unsigned);
  };
  a = promoted(a, types);
  b = promoted(b, types);
  return rank(a) >= rank(b) ? a : b;
}

// Of a comparison, or of a logical operator, whose operands have this type in common.
const Type* truth_type(const Type* operands, Types& types) {
  if (!operands->is(Kind::vector)) return operands->is_known() ? int_type(types) : operands;
  return types.vector_of(types.integer(*operands->element->size, false), operands->scalars);
}

const Type* type_of_binary(const Node& node, Types& types) {
  const Type* left = value_type_of(node.first(), types);
  const Type* right = value_type_of(node.last(), types);
  const Token& operation = node.token();
  if (left->is(Kind::pointer) || right->is(Kind::pointer)) {
    if (!operation.is("+") && !operation.is("-")) return int_type(types);
    if (left->kind == right->kind) return types.integer(sizeof(void*), /*is_unsigned=*/false);
    return left->is(Kind::pointer) ? left : right;
  }
  if (operation.is("<<") || operation.is(">>")) return promoted(left, types);
  const Type* common = common_type(left, right, types);
  return gives_truth(operation.text) ? truth_type(common, types) : common;
}

const Type* type_of_conditional(const Node& node, Types& types) {
  const Node& condition = node.first();
  const Type* a = value_type_of(node.child_count() == 3 ? node.second() : condition, types);
  const Type* b = value_type_of(node.last(), types);
  if (a->is(Kind::pointer) && !b->leads_to_volatile) return a;
  if (b->is(Kind::pointer)) return b;
  if (!a->is_arithmetic() || !b->is_arithmetic()) return types.either(a, b);
  // A condition that is a vector chooses lane by lane, and makes vectors of two scalars.
  const Type* common = common_type(a, b, types);
  const bool may_widen = condition.type->is(Kind::vector) || !condition.type->is_known();
  return may_widen && !common->is(Kind::vector) ? types.any_value() : common;
}

QualifiedType element_of(const Node& node, const Types& types) {
  if (node.type->is(Kind::pointer)) return {node.type->element, node.type->target};
  const bool has_elements = node.type->is(Kind::array) || node.type->is(Kind::vector);
  return {has_elements ? node.type->element : types.unknown(), node.qualifiers};
}

QualifiedType type_of_member(const Node& node, Types& types) {
  const Node& whole = node.last();
  if (const Member* member = whole.type->find_member(node.token().symbol)) {
    return {member->type, whole.qualifiers | member->qualifiers};
  }
  if (!whole.type->is(Kind::vector)) {
    return {whole.type->is(Kind::any_value) ? whole.type : types.unknown(), whole.qualifiers};
  }
  const std::size_t lanes = swizzled_lanes(node.token().text, whole.type->scalars).size();
  return {types.vector_of(whole.type->element, lanes), whole.qualifiers};
}

const Type* result_of_built_in(const Node& call, const BuiltIn& built_in, Types& types) {
  switch (built_in.family) {
    case Family::work_item: return size_type(types);
    case Family::conversion:
    case Family::reinterpretation: return types.built_in(built_in.layout);
    case Family::vector_load: {
      const bool loads_halves = call.token().text.find("half") != std::string_view::npos;
      const Type* lane =
          loads_halves ? types.built_in({sizeof(float)}) : element_of(call.last(), types).type;
      // Where the lanes' type is not known, the widest stands in for it.
      const Type* vector = types.vector_of(lane, built_in.layout.lanes);
      if (vector->is_known()) return vector;
      return types.built_in({kLongBytes, built_in.layout.lanes});
    }
    default: return types.any_value();
  }
}

const Type* type_of_call(const Node& call, const TranslationUnit& unit, Program& program) {
  const BuiltIn& built_in = unit.built_in(call.token().symbol);
  const Function* function = program.find_function(call.token().symbol);
  if (function == nullptr || function->result == nullptr) {
    return result_of_built_in(call, built_in, program.types);
  }
  if (built_in.role != Role::function) return function->result;
  return program.types.either(function->result, program.types.any_value());
}

}  // namespace

const Type* value_type_of(const Node& node, Types& types) {
  return node.type->is(Kind::array) ? types.pointer_to(element_of(node, types)) : node.type;
}

QualifiedType type_of(const Node& node, const TranslationUnit& unit, Program& program) {
  Types& types = program.types;
  switch (node.syntax) {
    case Syntax::literal: return {type_of_literal(node.token(), types)};
    case Syntax::string: return {type_of_string(node.tokens(), types)};
    case Syntax::unary: {
      const Type* operand = value_type_of(node.last(), types);
      return {node.token().is("!") ? truth_type(operand, types) : promoted(operand, types)};
    }
    case Syntax::dereference: return element_of(node.last(), types);
    case Syntax::address: return {types.pointer_to({node.last().type, node.last().qualifiers})};
    case Syntax::increment:
    case Syntax::assignment: return {node.first().type};
    case Syntax::binary: return {type_of_binary(node, types)};
    case Syntax::conditional: return {type_of_conditional(node, types)};
    case Syntax::comma: return {value_type_of(node.last(), types)};
    case Syntax::index:
      return element_of(node.last().type->is_address() ? node.last() : node.first(), types);
    case Syntax::member: return type_of_member(node, types);
    case Syntax::call: return {type_of_call(node, unit, program)};
    case Syntax::cast:
    case Syntax::vector_literal: return {node.first().type};
    case Syntax::measure: return {node.token().is("vec_step") ? int_type(types) : size_type(types)};
    case Syntax::guard_size: return {size_type(types)};
    case Syntax::built_in_constant:
    case Syntax::function_name: return {types.any_value()};
    case Syntax::statement_expression: {
      const Node& block = node.last();
      const bool has_value = block.has_children() && block.last().is(Syntax::value_statement);
      return {has_value ? value_type_of(block.last().last(), types) : types.unknown()};
    }
    default: return {types.unknown()};
  }
}

}  // namespace ndfit::source
