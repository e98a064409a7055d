// The parser's part for declarations, declarators and initializers.
#include <algorithm>

#include "source/parse/parser.hpp"

namespace ndfit::source {

using Form = Type::Form;

bool Parser::starts_type(std::size_t ahead) const {
  const Token& token = peek(peek(ahead).is("__extension__") ? ahead + 1 : ahead);
  if (!token.is_name()) return false;
  const BuiltIn& meaning = built_in(token);
  if (meaning.role == Role::keyword) return meaning.keyword <= Keyword::attribute;
  if (const Entity* entity = names_.find(token.symbol)) return entity->sort == Entity::Sort::type;
  return meaning.role == Role::type;
}

void Parser::declaration() {
  if (accept("_Static_assert")) {
    skip_parentheses();
    return expect(";");
  }
  const Specifiers common = specifiers();
  if (accept(";")) return;
  for (bool is_first = true; is_first || accept(","); is_first = false) {
    const Declarator declared = declarator(common, true);
    if (common.is_typedef) {
      Entity type{Entity::Sort::type, declared.type};
      type.is_shared = common.is_shared && !declared.has_pointer;
      type.is_const = common.is_const && !declared.has_pointer;
      type.is_volatile = declared.is_volatile;
      declare(*declared.name, type);
    } else if (declared.type->form == Form::function) {
      declare_function(common, declared);
      if (is_first && names_.depth() == 0 && peek().is("{"))
        return define_function(common, declared);
    } else {
      declare_variable(common, declared);
    }
  }
  expect(";");
}

void Parser::declare_variable(const Specifiers& specifiers, const Declarator& declarator) {
  const Token& name = *declarator.name;
  if (specifiers.extern_word != nullptr) note(Feature::opaque, *specifiers.extern_word);
  if (name.is(kRangeName)) note(Feature::foreign_range, name);
  const bool outlives_launch = names_.depth() == 0 || specifiers.is_static;
  const bool can_change =
      !(declarator.has_pointer ? declarator.pointer_is_const : specifiers.is_const);
  if (outlives_launch && can_change && !program_.shared_variable) program_.shared_variable = name;
  const Type* type = declarator.type;
  const auto declare_as = [&](const Constant& value, bool is_volatile) {
    const bool is_private = !outlives_launch && !specifiers.is_shared;
    Entity variable{Entity::Sort::value, type, value};
    variable.is_volatile = is_private ? may_be_shared_volatile(is_volatile, type) : is_volatile;
    declare(name, variable);
  };
  declare_as({}, declarator.is_volatile);
  if (accept("=")) {
    const std::size_t polls = polls_;
    const Operand initial = initializer(type);
    if (specifiers.is_inferred && declarator.steps.empty()) {
      const bool decays = initial.type->form == Form::array;
      type = types_.with(decays ? types_.pointer_to(initial.type->element) : initial.type,
                         declarator.attributes);
    }
    const bool is_fixed = specifiers.is_const && !declarator.has_pointer;
    const Constant value = is_fixed ? type->convert(initial.value) : std::nullopt;
    if (type->awaits_length) type = initial.type;
    const bool infers_volatile = specifiers.is_inferred && polls_ > polls;
    if (value || type != declarator.type || infers_volatile) {
      declare_as(value, declarator.is_volatile || infers_volatile);
    }
  }
  if (!specifiers.is_shared || declarator.has_pointer) add_to_frame(type);
}

// No other work-item can change a private number, so a private variable counts only if it may
// hold a pointer.
bool Parser::may_be_shared_volatile(bool is_volatile, const Type* type) {
  if (type->form == Form::array) type = type->element;
  const bool is_number =
      (type->form == Form::scalar || type->form == Form::vector) && type->is_exact;
  return is_volatile && !is_number;
}

// For an array that awaits its length, the result has the completed type.
Parser::Operand Parser::initializer(const Type* type) {
  if (peek().is("{")) return braced_initializer(type);
  Operand operand = assignment();
  if (!type->awaits_length) return operand;
  const bool is_string = operand.type->form == Form::array;
  return {types_.array_of(type->element, is_string ? operand.type->size : std::nullopt,
                          operand.type->is_exact)};
}

Parser::Operand Parser::braced_initializer(const Type* type) {
  const Nesting nesting(depth_, kMaxDepth);
  Bytes index = 0;
  Bytes length = 0;
  bool is_exact = true;
  expect("{");
  while (!accept("}")) {
    const std::size_t start = at_;
    while (peek().is(".") || peek().is("[")) {
      const bool is_outermost = at_ == start;
      if (take().is(".")) {
        take_name();
        continue;
      }
      Bytes designated = as_count(assignment().value);
      if (accept("...")) designated = as_count(assignment().value);
      expect("]");
      if (is_outermost) index = designated;
    }
    if (at_ != start) expect("=");

    const bool is_braced = peek().is("{");
    const Type* item = initializer(types_.unbounded()).type;
    const Form form = item->form;
    // Without braces, several items may fill one element, or one string many.
    const Form wanted = type->awaits_length ? type->element->form : form;
    const bool fills_characters = form == Form::array && wanted == Form::scalar && !is_braced;
    index = sum(index, fills_characters ? item->size : 1);
    is_exact =
        is_exact && !fills_characters && (is_braced || wanted == Form::pointer || wanted == form);
    length = larger(length, index);
    if (!peek().is("}")) expect(",");
  }
  return {type->awaits_length ? types_.array_of(type->element, length, is_exact) : type};
}

Parser::Declarator Parser::declarator(const Specifiers& specifiers, bool needs_name) {
  Declarator declared;
  declared.attributes = specifiers.attributes;
  declared.is_volatile = specifiers.is_volatile;
  declarator_steps(declared, needs_name);
  attributes(declared.attributes);
  if (built_in(peek()).keyword == Keyword::asm_word) {
    declared.label = &take();
    note(Feature::opaque, *declared.label);
    skip_parentheses();
    attributes(declared.attributes);
  }

  const Type* type = specifiers.type;
  for (const auto& [form, length, awaits_length] : declared.steps) {
    if (form == Form::pointer) type = types_.pointer_to(type);
    if (form == Form::function) type = types_.function_returning(type);
    if (form != Form::array) continue;
    type = awaits_length ? types_.array_awaiting_length(type) : types_.array_of(type, length);
  }
  declared.type = type->form == Form::function ? type : types_.with(type, declared.attributes);
  return declared;
}

// Appends the steps in the order in which they apply to the specifiers' type. In "*(*f)[4]" that
// is the first star, then the array, then the star inside the parentheses.
void Parser::declarator_steps(Declarator& declarator, bool needs_name) {
  const Nesting nesting(depth_, kMaxDepth);
  attributes(declarator.attributes);
  while (accept("*")) {
    declarator.steps.push_back({Form::pointer});
    declarator.has_pointer = true;
    Specifiers qualifiers;
    qualifiers.attributes = declarator.attributes;
    while (take_qualifier(qualifiers)) {
    }
    declarator.attributes = qualifiers.attributes;
    declarator.pointer_is_const = qualifiers.is_const;
    declarator.is_volatile = declarator.is_volatile || qualifiers.is_volatile;
  }

  const auto outer_steps = static_cast<std::ptrdiff_t>(declarator.steps.size());
  if (peek().is("(") && (needs_name || !(peek(1).is(")") || starts_type(1)))) {
    take();
    declarator_steps(declarator, needs_name);
    expect(")");
  } else if (needs_name || (peek().is_name() && built_in(peek()).role != Role::keyword)) {
    declarator.name = &take_declared_name();
  }

  while (peek().is("[") || peek().is("(")) {
    unit_.budget.spend(declarator.steps.size());
    const std::size_t start = at_;
    Step step{Form::function};
    if (peek().is("[")) {
      step = array_step();
    } else if (std::vector<Parameter> list = parameter_list();
               declarator.parameter_tokens.empty()) {
      declarator.parameters = std::move(list);
      declarator.parameter_tokens = tokens_.up_to(at_).from(start);
    }
    declarator.steps.insert(declarator.steps.begin() + outer_steps, step);
  }
}

Parser::Step Parser::array_step() {
  expect("[");
  for (Specifiers qualifiers; take_qualifier(qualifiers);) {
  }
  if (accept("]")) return {Form::array, std::nullopt, true};
  const Bytes length = as_count(assignment().value);
  expect("]");
  return {Form::array, length};
}

std::vector<Parser::Parameter> Parser::parameter_list() {
  std::vector<Parameter> parameters;
  expect("(");
  if (peek().is("void") && peek(1).is(")")) take();
  if (accept(")")) return parameters;
  open_scope();
  do {
    if (accept("...")) break;
    const Specifiers common = specifiers();
    const Declarator declared = declarator(common, false);
    const Type* type = declared.type;
    if (type->form == Form::array || type->form == Form::function) {
      type = types_.pointer_to(type->element);
    }
    if (declared.name != nullptr) declare(*declared.name, {Entity::Sort::value, type});
    parameters.push_back({declared.name, type, common.is_const, declared.is_volatile});
  } while (accept(","));
  close_scope();
  expect(")");
  return parameters;
}

const Type* Parser::type_name() {
  const Declarator declared = declarator(specifiers(), false);
  if (declared.name != nullptr) fail();
  if (declared.is_volatile) ++polls_;
  return declared.type;
}

}  // namespace ndfit::source
