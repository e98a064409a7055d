// The parser's part for expressions.
#include "source/parse/guard_macros.hpp"
#include "source/parse/parser.hpp"
#include "source/parse/queries.hpp"

namespace ndfit::source {
namespace {

bool is_assignment(const Token& token) {
  return token.kind == TokenKind::punctuator && !token.text.empty() && token.text.back() == '=' &&
         binding_of(token) == 0;
}

bool is_string(const Token& token) {
  return token.kind == TokenKind::literal && token.text[0] == '"';
}

std::optional<Syntax> prefix_syntax(const Token& token) {
  if (token.is("&")) return Syntax::address;
  if (token.is("*")) return Syntax::dereference;
  if (token.is("++") || token.is("--")) return Syntax::increment;
  if (token.is("+") || token.is("-") || token.is("~") || token.is("!")) return Syntax::unary;
  return std::nullopt;
}

}  // namespace

void Parser::expression() {
  const Mark start = mark();
  assignment();
  const Token& comma = peek();
  while (accept(",")) assignment();
  if (comma.is(",")) add_node(start, Syntax::comma, comma);
}

void Parser::in_parentheses() {
  expect("(");
  expression();
  expect(")");
}

Constant Parser::constant_expression() {
  assignment();
  return constant_value(last_node());
}

void Parser::assignment() {
  const Nesting nesting(depth_, kMaxDepth);
  const Mark start = mark();
  binary(1);
  const Token& operation = peek();
  if (accept("?")) {
    if (!peek().is(":")) expression();
    expect(":");
    assignment();
    add_node(start, Syntax::conditional, operation);
  } else if (is_assignment(operation)) {
    take();
    assignment();
    add_node(start, Syntax::assignment, operation);
  }
}

void Parser::binary(int min_binding) {
  const Mark start = mark();
  unary();
  for (int binding = 0; (binding = binding_of(peek())) >= min_binding;) {
    const Nesting nesting(depth_, kMaxDepth);
    const Token& operation = take();
    binary(binding + 1);
    add_node(start, Syntax::binary, operation);
  }
}

void Parser::unary() {
  const Nesting nesting(depth_, kMaxDepth);
  const Mark start = mark();
  const Token& token = peek();
  if (token.is_name()) {
    if (accept("__extension__")) return unary();
    if (built_in(token).role == Role::keyword) return measure();
    name();
  } else if (token.is("(") && starts_type(1)) {
    return cast_or_literal();
  } else if (const auto syntax = prefix_syntax(token)) {
    take();
    unary();
    add_node(start, *syntax, token);
    return;
  } else {
    primary();
  }
  postfix(start);
}

// "(int)x", "(float2)(x, y)" or "(struct pair){x, y}".
void Parser::cast_or_literal() {
  const Mark start = mark();
  type_or_expression();
  const QualifiedType given{last_node().type, last_node().qualifiers};
  if (peek().is("{")) {
    const Type* type = initializer_list(given.type);
    Node& literal = add_node(start, Syntax::compound_literal, *start.token);
    literal.type = type;
    literal.qualifiers = given.qualifiers;
    return postfix(start);
  }
  if (given.type->is(Type::Kind::vector) && peek().is("(") && !peek(1).is("{") && !starts_type(1)) {
    return vector_cast_or_literal(start);
  }
  unary();
  add_node(start, Syntax::cast, *start.token);
}

void Parser::vector_cast_or_literal(const Mark& start) {
  const Nesting nesting(depth_, kMaxDepth);
  const Mark operand = mark();
  take();
  assignment();
  if (accept(",")) {
    arguments();
    add_node(start, Syntax::vector_literal, *start.token);
    return postfix(start);
  }
  expect(")");
  // In "(int2)(p).x", compilers differ on whether the cast or the selector applies first.
  const std::size_t end = at_;
  postfix(operand);
  Node& cast = add_node(start, Syntax::cast, *start.token);
  if (at_ != end) cast.type = types_.any_value();
}

// sizeof and its like, and _Generic.
void Parser::measure() {
  const Mark start = mark();
  const Token& word = peek();
  if (accept("_Generic")) {
    expect("(");
    assignment();
    while (accept(",")) {
      if (!accept("default")) type_name();
      expect(":");
      assignment();
    }
    expect(")");
    add_node(start, Syntax::generic_selection, word);
    return postfix(start);
  }
  if (accept("__builtin_offsetof")) {
    offsetof_operands();
  } else {
    if (!lists("sizeof vec_step _Alignof __alignof __alignof__", word.text)) fail();
    take();
    peek().is("(") && starts_type(1) ? type_or_expression() : unary();
  }
  add_node(start, Syntax::measure, word);
}

// Clang lets an index in it be any expression, and runs that.
void Parser::offsetof_operands() {
  expect("(");
  type_name();
  expect(",");
  take_name();
  while (!accept(")")) {
    if (accept("[")) {
      expression();
      expect("]");
    } else {
      expect(".");
      take_name();
    }
  }
}

void Parser::postfix(const Mark& start) {
  while (peek().kind == TokenKind::punctuator) {
    const Token& operation = peek();
    if (accept("[")) {
      expression();
      expect("]");
      add_node(start, Syntax::index, operation);
    } else if (operation.is("(")) {
      // A call through a pointer could lead anywhere.
      if (!last_node().is(Syntax::function_name)) fail();
      const Token& name = last_node().token();
      take();
      arguments();
      add_node(start, Syntax::call, name);
    } else if (accept(".") || accept("->")) {
      if (operation.is("->")) add_node(start, Syntax::dereference, operation);
      const Token& selector = take_name();
      add_node(start, Syntax::member, selector);
    } else if (accept("++") || accept("--")) {
      add_node(start, Syntax::increment, operation);
    } else {
      return;
    }
  }
}

// Leaves a node for each, and takes the closing parenthesis.
void Parser::arguments() {
  if (accept(")")) return;
  do {
    starts_type() ? type_name() : assignment();  // A type, as in __builtin_astype(x, float).
  } while (accept(","));
  expect(")");
}

void Parser::primary() {
  const Mark start = mark();
  if (is_string(peek())) {
    while (is_string(peek())) take();
    add_node(start, Syntax::string, *start.token);
  } else if (peek().kind == TokenKind::number || peek().kind == TokenKind::literal) {
    add_leaf(Syntax::literal, take());
  } else if (peek().kind == TokenKind::guard && !as_guard(peek())) {
    take();
    in_parentheses();
    add_guard(start, Syntax::guard_size);
  } else if (peek().is("(") && peek(1).is("{")) {
    take();
    ++statement_expressions_;
    block();
    --statement_expressions_;
    expect(")");
    add_node(start, Syntax::statement_expression, *start.token);
  } else {
    in_parentheses();
    builder_.widen_last({start.token, mark().token});
  }
}

void Parser::name() {
  const Token& token = peek();
  const Entity* entity = names_.find(token.symbol);
  if (entity != nullptr && entity->kind == Entity::Kind::type) fail();
  take();
  const Role role = built_in(token).role;
  if (entity != nullptr && entity->kind != Entity::Kind::function) {
    Node& node = add_leaf(Syntax::name, token);
    node.entity = entity;
    node.type = entity->type;
    node.qualifiers = entity->qualifiers;
  } else if (role == Role::constant || role == Role::enumerator) {
    add_leaf(Syntax::built_in_constant, token);
  } else if (role == Role::function || peek().is("(") ||
             program_.find_function(token.symbol) != nullptr) {
    // Whether a function is defined is known only when the whole program has been read.
    add_leaf(Syntax::function_name, token);
  } else {
    add_undeclared(token);
  }
}

}  // namespace ndfit::source
