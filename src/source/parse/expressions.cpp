// The parser's part for expressions. It follows types and values only as far as sizes,
// struct arguments and volatile reads need them.
#include <algorithm>
#include <utility>

#include "source/parse/parser.hpp"
#include "twin/obstacles.hpp"

namespace ndfit::source {
namespace {

using Form = Type::Form;

constexpr std::string_view kFences =
    "mem_fence read_mem_fence write_mem_fence atomic_work_item_fence";

constexpr std::string_view kEightLanes = "xyxyxyxy";

bool is_assignment(const Token& token) {
  return token.kind == Kind::punctuator && !token.text.empty() && token.text.back() == '=' &&
         binding_of(token) == 0;
}

bool is_string(const Token& token) { return token.kind == Kind::literal && token.text[0] == '"'; }

Constant count_of(std::size_t count) { return Number{static_cast<std::int64_t>(count), true}; }

// The built-in constants that make sense as the length of an array.
Constant value_of_built_in(std::string_view name) {
  static constexpr std::array<std::pair<std::string_view, int>, 9> kValues{{{"false", 0},
                                                                            {"true", 1},
                                                                            {"MAX_WORK_DIM", 3},
                                                                            {"CHAR_BIT", 8},
                                                                            {"CHAR_MAX", 127},
                                                                            {"SCHAR_MAX", 127},
                                                                            {"UCHAR_MAX", 255},
                                                                            {"SHRT_MAX", 32767},
                                                                            {"USHRT_MAX", 65535}}};
  for (const auto& [known, value] : kValues) {
    if (name == known) return Number{value};
  }
  return std::nullopt;
}

}  // namespace

Parser::Operand Parser::expression() {
  Operand operand = assignment();
  while (accept(",")) operand = temporary(assignment().type);
  return operand;
}

Parser::Operand Parser::assignment() {
  const Nesting nesting(depth_, kMaxDepth);
  const Operand left = binary(1);
  if (accept("?")) {
    const Operand if_true = peek().is(":") ? left : expression();
    expect(":");
    const Operand if_false = assignment();
    const bool is_record = if_true.type->form == Form::record;
    if (is_record) return temporary(types_.either(if_true.type, if_false.type));
    const bool is_pointer = if_true.type->form == Form::pointer;
    return {is_pointer ? if_true.type : types_.any_value(),
            choose(left.value, if_true.value, if_false.value)};
  }
  if (!is_assignment(peek())) return left;
  if (take().is("=")) polls_ -= left.own_polls;  // A store reads nothing.
  written(left);
  assignment();
  // The value of an assignment is seldom used, and only then does it need room.
  return peek().is(";") ? Operand{left.type} : temporary(left.type);
}

Parser::Operand Parser::binary(int min_binding) {
  Operand left = unary();
  for (int binding = 0; (binding = binding_of(peek())) >= min_binding;) {
    const Nesting nesting(depth_, kMaxDepth);
    const Token& operation = take();
    const Operand right = binary(binding + 1);
    const bool moves_pointer =
        (operation.is("+") || operation.is("-")) &&
        (left.type->form == Form::pointer || left.type->form == Form::array) &&
        right.type->form == Form::scalar;
    if (!moves_pointer) {
      left = {types_.any_value(), apply_binary(operation.text, left.value, right.value)};
    } else {
      left = left.leading_to(left.type->form == Form::array ? types_.pointer_to(left.type->element)
                                                            : left.type);
    }
  }
  return left;
}

Parser::Operand Parser::unary() {
  const Nesting nesting(depth_, kMaxDepth);
  const Token& token = peek();
  if (token.is_name()) {
    if (accept("__extension__")) return unary();
    return built_in(token).role == Role::keyword ? measure() : postfix(name());
  }
  if (token.is("(") && starts_type(1)) return cast_or_literal();
  if (accept("&")) {
    const Operand target = unary();
    return target.leading_to(types_.pointer_to(written(target).type));
  }
  if (accept("*")) {
    const Operand pointer = unary();
    note_width(element_of(pointer.type));
    return read_whole(pointer.leading_to(element_of(pointer.type)));
  }
  if (accept("++") || accept("--")) return written(unary());
  if (accept("+") || accept("-") || accept("~") || accept("!")) {
    return {types_.any_value(), apply_unary(token.text, unary().value)};
  }
  return postfix(primary());
}

// "(int)x", "(float2)(x, y)" or "(struct pair){x, y}".
Parser::Operand Parser::cast_or_literal() {
  expect("(");
  const std::size_t polls_before = polls_;
  const Type* type = type_name();
  const std::size_t polls_of_type = polls_ - polls_before;
  expect(")");
  if (peek().is("{")) {
    // At file scope this is a variable with no name, which a constant pointer may lead to.
    const bool outlives_launch = names_.depth() == 0 && type->form != Form::vector;
    if (outlives_launch && !program_.shared_variable) program_.shared_variable = peek();
    type = braced_initializer(type).type;
    add_to_frame(type);
    return postfix({type});
  }
  const Operand operand = unary();
  note_width(type);
  // In "(float2)(x, y).x" the component is taken last, so the value may be narrower than the type.
  const bool has_component = type->form == Form::vector && tokens_[at_ - 2].is(".");
  Operand result = operand.leading_to(has_component ? types_.any_value() : temporary(type).type);
  result.value = type->convert(operand.value);
  result.own_polls += polls_of_type;
  return result;
}

// sizeof and its like. Their operands do not run, but count as if they did.
Parser::Operand Parser::measure() {
  const Token& word = peek();
  const Type* size_type = types_.built_in({sizeof(void*), 1, true, true});
  if (accept("__builtin_offsetof")) {
    skip_parentheses();
    return {size_type};
  }
  if (accept("_Generic")) {
    expect("(");
    assignment();
    while (accept(",")) {
      if (!accept("default")) type_name();
      expect(":");
      written(assignment());  // The choice can be assigned to.
    }
    expect(")");
    return postfix({types_.unbounded()});
  }
  if (!lists("sizeof vec_step _Alignof __alignof __alignof__", word.text)) fail();
  take();
  const Type* type = peek().is("(") && starts_type(1) ? type_or_expression() : unary().type;
  if (!type->is_exact || !type->size) return {size_type};
  if (word.is("vec_step")) return {size_type, count_of(type->lanes)};
  return {size_type, count_of(word.is("sizeof") ? *type->size : type->alignment)};
}

Parser::Operand Parser::postfix(Operand operand) {
  for (note_width(operand.type); peek().kind == Kind::punctuator; note_width(operand.type)) {
    // What a pointer leads to is no part of the struct that holds the pointer.
    const Token* const whole =
        operand.type->form == Form::pointer ? nullptr : operand.struct_argument;
    const auto part = [&](const Type* type) {
      return Operand{type, {}, {}, whole, operand.own_polls};
    };
    const auto member = [&](const Type* record) {
      const Token& name = take_name();
      // A swizzle such as ".s01010101" can be wider than its vector.
      const bool is_swizzle = record->form == Form::vector || record == types_.any_value();
      if (is_swizzle && name.text.size() >= kEightLanes.size())
        note_width(types_.built_in({8, 16}));
      return polled(part(types_.member_of(record, name)),
                    volatile_members_.count(name.symbol) != 0);
    };
    if (accept("[")) {
      expression();
      expect("]");
      operand = part(element_of(operand.type));
    } else if (peek().is("(")) {
      operand = call(operand);
    } else if (accept(".")) {
      operand = member(operand.type);
    } else if (accept("->")) {
      operand = member(element_of(operand.type));
    } else if (accept("++") || accept("--")) {
      operand = written(operand);
    } else {
      break;
    }
  }
  // An array that is not indexed here becomes a pointer, through which anyone could write.
  if (operand.type->form == Form::array || operand.type == types_.unbounded()) written(operand);
  return read_whole(operand);
}

Parser::Operand Parser::call(const Operand& callee) {
  if (!callee.call) fail();  // It goes through a pointer, so it could lead anywhere.
  const Token name = current_->calls[*callee.call].name;
  const bool is_built_in = built_in(name).role == Role::function;
  const bool is_atomic = is_built_in && lists("atom_* atomic_*", name.text);
  const bool is_fence = is_built_in && lists(kFences, name.text);
  std::size_t polls_of_address = 0;
  const std::size_t widest_outside = std::exchange(widest_, 0);
  const Type* last_argument = types_.unbounded();
  unsigned position = 0;
  expect("(");
  for (; !accept(")"); ++position) {
    if (position > 0) expect(",");
    if (peek().is(kRangeName) && (peek(1).is(",") || peek(1).is(")"))) {
      current_->calls[*callee.call].range_argument = position;
    }
    if (starts_type()) {  // as in __builtin_astype(x, float)
      note_width(type_name());
    } else {
      const Operand argument = assignment();
      last_argument = argument.type;
      if (position == 0) polls_of_address = argument.own_polls;
    }
  }
  if (is_built_in) {
    note_width_of_result(name, last_argument);
    const bool is_optimized = !unit_.options.disables_optimizer;
    // as_float8 and its like compile to no call.
    if (!starts_with(name.text, "as_")) {
      current_->own_bytes =
          sum(current_->own_bytes, stack_of_built_in(position, widest_, is_optimized));
    }
  }
  widest_ = std::max(widest_, widest_outside);

  const Function* function = program_.find_function(name.symbol);
  Operand result{types_.any_value()};
  if (function != nullptr && function->result != nullptr) {
    result.type = is_built_in ? types_.either(function->result, result.type) : function->result;
    // Its overloads, or its definitions for several compilers, return different types.
    if (result.type == types_.any_value()) note_width(types_.unbounded());
  }
  // These two poll even if their result is thrown away. After a fence a plain read is made again,
  // and a compare-exchange also stores what it has read in its second argument.
  if (is_fence || (is_atomic && starts_with(name.text, "atomic_compare_exchange"))) {
    ++polls_;
    return result;
  }
  if (is_atomic) result.own_polls = polls_of_address;
  return polled(result, is_atomic || (function != nullptr && function->returns_volatile));
}

Parser::Operand Parser::primary() {
  if (is_string(peek())) return string_literal();
  if (peek().kind == Kind::number || peek().kind == Kind::literal) {
    return {types_.any_value(), value_of(take())};
  }
  if (peek().kind == Kind::guard && !as_guard(peek())) {
    use_guard(take(), Feature::guard_size);
    type_or_expression();
    return {types_.any_value()};
  }
  expect("(");
  Operand inner{types_.unbounded()};
  if (peek().is("{")) {  // GNU's statement in an expression
    ++statement_expressions_;
    block();
    --statement_expressions_;
  } else {
    inner = expression();
  }
  expect(")");
  return inner;
}

Parser::Operand Parser::string_literal() {
  std::size_t length = 1;
  bool has_escape = false;
  while (is_string(peek())) {
    if (holds_work_item_function(peek().text)) {
      program_.quoted_work_item_function = peek();
    }
    const std::string_view text = take().text;
    length += std::max<std::size_t>(text.size(), 2) - 2;
    has_escape = has_escape || text.find('\\') != std::string_view::npos;
  }
  return {types_.array_of(types_.built_in({1, 1, true}), length, !has_escape)};
}

Parser::Operand Parser::name() {
  const Token& token = peek();
  const Entity* entity = names_.find(token.symbol);
  if (entity != nullptr && entity->sort == Entity::Sort::type) fail();
  take();
  if (entity != nullptr && entity->sort == Entity::Sort::value) {
    use(*entity);
    // Its type was inferred from an expression that the parser did not follow.
    if (entity->type == types_.any_value()) note_width(types_.unbounded());
    return polled({entity->type, entity->value, {}, entity->is_struct_argument ? &token : nullptr},
                  entity->is_volatile);
  }

  const Role role = built_in(token).role;
  if (role != Role::none) note_built_in(token);
  if (role == Role::constant || role == Role::enumerator) {
    return {types_.any_value(), value_of_built_in(token.text)};
  }
  // Whether a function is defined is known only when the whole program has been read.
  if (role == Role::function || peek().is("(") || program_.find_function(token.symbol) != nullptr) {
    current_->calls.push_back({token});
    return {types_.any_value(), std::nullopt, current_->calls.size() - 1};
  }
  note_undeclared(token);
  return {types_.unbounded()};
}

// PoCL gives all the work-items of a group the same copy of a struct that a kernel takes by value,
// so a kernel that changes it sees how large its groups are.
Parser::Operand Parser::written(const Operand& operand) {
  if (operand.struct_argument != nullptr) {
    note(Feature::written_struct, *operand.struct_argument, Cause::may_write_struct);
  }
  return {operand.type};
}

// An operator makes no vector that is wider than its operands, so it is enough to look at those.
void Parser::note_width(const Type* type) {
  if (type == types_.unbounded()) widest_ = std::max(widest_, types_.widest_vector());
  if (type->form == Form::vector) widest_ = std::max(widest_, type->size.value_or(0));
}

// A conversion, a load or upsample may return a vector that is wider than its arguments.
void Parser::note_width_of_result(const Token& name, const Type* last_argument) {
  if (name.is("upsample")) widest_ *= widest_ < kWidestValueBytes ? 2 : 1;
  Layout result = built_in(name).layout;
  if (result.lanes == 1 || starts_with(name.text, "vstore")) return;
  if (result.lane_bytes == 0) {
    // A load's lanes are those that its pointer leads to, but vload_half makes floats of them.
    const bool is_narrow = element_of(last_argument)->size.value_or(8) <= 4;
    result.lane_bytes = is_narrow ? 4 : 8;
  }
  note_width(types_.built_in(result));
}

Parser::Operand Parser::polled(Operand operand, bool polls) {
  if (polls) {
    ++polls_;
    ++operand.own_polls;
  }
  return operand;
}

// A copy of a record reads its volatile members without naming them.
Parser::Operand Parser::read_whole(const Operand& operand) {
  const bool may_be_record =
      operand.type->form == Form::record || operand.type == types_.unbounded();
  return polled(operand, may_be_record && !volatile_members_.empty());
}

const Type* Parser::element_of(const Type* type) const {
  return type->element != nullptr ? type->element : types_.unbounded();
}

// A record or a wide vector that is a value lives in memory, and so does any vector literal if the
// optimizer is off. Other values stay in registers.
Parser::Operand Parser::temporary(const Type* type) {
  const bool is_stored_vector = type->form == Form::vector &&
                                (type->size > kRegisterBytes || unit_.options.disables_optimizer);
  if (type->form == Form::record || is_stored_vector) add_to_frame(type);
  return {type->form == Form::array ? types_.pointer_to(type->element) : type};
}

}  // namespace ndfit::source
