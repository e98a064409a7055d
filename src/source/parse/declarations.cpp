// The parser's part for declarations, declarators and initializers.
#include <algorithm>

#include "source/parse/parser.hpp"
#include "source/parse/queries.hpp"
#include "source/parse/typing.hpp"

namespace ndfit::source {

using Kind = Type::Kind;

bool Parser::starts_type(std::size_t ahead) const {
  const Token& token = peek(peek(ahead).is("__extension__") ? ahead + 1 : ahead);
  if (!token.is_name()) return false;
  const BuiltIn& meaning = built_in(token);
  if (meaning.role == Role::keyword) return meaning.keyword <= Keyword::attribute;
  if (const Entity* entity = names_.find(token.symbol)) return entity->kind == Entity::Kind::type;
  return meaning.role == Role::type;
}

void Parser::declaration() {
  const Mark start = mark();
  if (accept("_Static_assert")) {
    skip_parentheses();
  } else {
    const Specifiers common = specifiers();
    wrap_in_type(start);
    for (bool is_first = true; is_first ? !peek().is(";") : accept(","); is_first = false) {
      const Mark own = mark();
      const Declarator declared = declarator(common, /*needs_name=*/true);
      const bool is_function = declared.type->is(Kind::function) && !common.is_typedef;
      if (is_function) {
        declare_function(common, declared);
      } else if (common.extern_word != nullptr) {
        add_word(*common.extern_word);
      }
      wrap_in_type(own);
      if (common.is_typedef) {
        add_declarator(own, *declared.name, declare(*declared.name, Entity::Kind::type, declared));
      } else if (!is_function) {
        variable(own, common, declared);
      } else if (is_first && names_.depth() == 0 && peek().is("{")) {
        return define_function(start, common, declared);
      }
    }
  }
  expect(";");
  add_node(start, Syntax::declaration, *start.token);
}

// Most specifiers and declarators leave no node, and then they get none around it.
void Parser::wrap_in_type(const Mark& start) {
  if (tree_.nodes.size() > start.node) add_node(start, Syntax::type, *start.token);
}

void Parser::variable(const Mark& start, const Specifiers& specifiers,
                      const Declarator& declarator) {
  Entity& entity = declare(*declarator.name, Entity::Kind::variable, declarator);
  entity.outlives_launch = entity.outlives_launch || specifiers.is_static;
  if (accept("=")) {
    entity.type = initializer(declarator.type);
    if (declarator.type->awaits_length) {
      entity.type = types_.with(entity.type, {declarator.type->alignment});
    }
    if (specifiers.is_inferred && declarator.derivations.empty()) {
      entity.type = types_.with(value_type_of(last_node(), types_), declarator.attributes);
    }
    if (entity.qualifiers.is_const && !entity.qualifiers.is_volatile) {
      entity.value = entity.type->convert(constant_value(last_node()));
    }
  }
  add_declarator(start, *declarator.name, entity);
}

// Gives the type, which it completes if that is an array that awaits its length.
const Type* Parser::initializer(const Type* type) {
  if (peek().is("{")) return initializer_list(type);
  assignment();
  if (!type->awaits_length) return type;
  const Type& given = *last_node().type;
  const bool is_string = given.is(Kind::array);
  return types_.array_of(type->element, is_string ? given.size : std::nullopt, given.is_exact);
}

const Type* Parser::initializer_list(const Type* type) {
  const Nesting nesting(depth_, kMaxDepth);
  const Mark start = mark();
  Bytes index = 0;
  Bytes length = 0;
  bool is_exact = true;
  expect("{");
  while (!accept("}")) {
    const Mark own = mark();
    const bool is_designated = peek().is(".") || peek().is("[");
    if (is_designated) designators(index);
    const bool is_braced = peek().is("{");
    initializer(types_.unknown());
    if (type->awaits_length) {
      // Without braces, several items may fill one element, or one string many.
      const Type& item = *last_node().type;
      const Type& wanted = *type->element;
      const bool is_scalar = !wanted.is(Kind::vector) && wanted.is_arithmetic();
      const bool fills_characters = item.is(Kind::array) && is_scalar;
      const bool fills_one = is_braced || (is_scalar && item.is_known()) ||
                             wanted.is(Kind::pointer) || &wanted == &item;
      index = sum(index, fills_characters ? item.size : 1);
      is_exact = is_exact && fills_one && !fills_characters;
      length = larger(length, index);
    }
    if (is_designated) add_node(own, Syntax::designation, *own.token);
    if (!peek().is("}")) expect(",");
  }
  add_node(start, Syntax::initializer_list, *start.token);
  return type->awaits_length ? types_.array_of(type->element, length, is_exact) : type;
}

// Reads up to the "=". An outermost "[4]" sets the index.
void Parser::designators(Bytes& index) {
  for (bool is_outermost = true; peek().is(".") || peek().is("["); is_outermost = false) {
    const Mark start = mark();
    if (take().is(".")) {
      add_leaf(Syntax::designator, take_name());
      continue;
    }
    Bytes designated = as_count(constant_expression());
    if (accept("...")) designated = as_count(constant_expression());
    expect("]");
    add_node(start, Syntax::designator, *start.token);
    if (is_outermost) index = designated;
  }
  expect("=");
}

Parser::Declarator Parser::declarator(const Specifiers& specifiers, bool needs_name) {
  Declarator declared;
  declared.attributes = specifiers.attributes;
  derivations(declared, needs_name);
  attributes(declared.attributes);
  if (built_in(peek()).keyword == Keyword::asm_word) {
    declared.label = &take();
    add_leaf(Syntax::asm_label, *declared.label);
    skip_parentheses();
    attributes(declared.attributes);
  }

  QualifiedType derived = specifiers;
  for (const auto& [kind, qualifiers, length, awaits_length] : declared.derivations) {
    if (kind == Kind::pointer) derived = {types_.pointer_to(derived), qualifiers};
    if (kind == Kind::function) derived = {types_.function_returning(derived.type)};
    if (kind != Kind::array) continue;
    derived.type = awaits_length ? types_.array_awaiting_length(derived.type)
                                 : types_.array_of(derived.type, length);
  }
  const bool is_function = derived.type->is(Kind::function);
  declared.type = is_function ? derived.type : types_.with(derived.type, declared.attributes);
  declared.qualifiers = derived.qualifiers;
  return declared;
}

// Appends them in the order in which they apply to the specifiers' type. In "*(*f)[4]" that is the
// first star, then the array, then the star inside the parentheses.
void Parser::derivations(Declarator& declarator, bool needs_name) {
  const Nesting nesting(depth_, kMaxDepth);
  attributes(declarator.attributes);
  while (accept("*")) {
    Specifiers own;
    own.attributes = declarator.attributes;
    while (take_qualifier(own)) {
    }
    declarator.attributes = own.attributes;
    declarator.derivations.push_back({Kind::pointer, own.qualifiers});
  }

  const auto outer_count = static_cast<std::ptrdiff_t>(declarator.derivations.size());
  if (peek().is("(") && (needs_name || !(peek(1).is(")") || starts_type(1)))) {
    take();
    derivations(declarator, needs_name);
    expect(")");
  } else if (needs_name || (peek().is_name() && built_in(peek()).role != Role::keyword)) {
    declarator.name = &take_declared_name();
  }

  while (peek().is("[") || peek().is("(")) {
    unit_.budget.spend(declarator.derivations.size());
    const std::size_t start = at_;
    Derivation derivation{Kind::function};
    if (peek().is("[")) {
      derivation = array_derivation();
    } else if (std::vector<Parameter> list = parameter_list();
               declarator.parameter_tokens.empty()) {
      declarator.parameters = std::move(list);
      declarator.parameter_tokens = tokens_.up_to(at_).from(start);
    }
    declarator.derivations.insert(declarator.derivations.begin() + outer_count, derivation);
  }
}

Parser::Derivation Parser::array_derivation() {
  expect("[");
  for (Specifiers ignored; take_qualifier(ignored);) {
  }
  if (accept("]")) return {Kind::array, {}, std::nullopt, /*awaits_length=*/true};
  const Bytes length = as_count(constant_expression());
  expect("]");
  return {Kind::array, {}, length};
}

std::vector<Parser::Parameter> Parser::parameter_list() {
  std::vector<Parameter> parameters;
  expect("(");
  if (peek().is("void") && peek(1).is(")")) take();
  if (accept(")")) return parameters;
  open_scope();
  do {
    if (accept("...")) break;
    const std::size_t start = at_;
    const Declarator declared = declarator(specifiers(), /*needs_name=*/false);
    QualifiedType type = declared;
    if (type.type->is(Kind::array) || type.type->is(Kind::function)) {
      type = {types_.pointer_to({type.type->element, type.qualifiers})};
    }
    // Compilers let an image stand in the global space, but the parameter itself is private.
    type.qualifiers.space = AddressSpace::unnamed;
    if (declared.name != nullptr) declare(*declared.name, Entity::Kind::variable, type);
    parameters.push_back({type, declared.name, tokens_.up_to(at_).from(start)});
  } while (accept(","));
  close_scope();
  expect(")");
  return parameters;
}

void Parser::type_name() {
  const Mark start = mark();
  const Declarator declared = declarator(specifiers(), /*needs_name=*/false);
  if (declared.name != nullptr) fail();
  Node& node = add_node(start, Syntax::type, *start.token);
  node.type = declared.type;
  node.qualifiers = declared.qualifiers;
}

}  // namespace ndfit::source
