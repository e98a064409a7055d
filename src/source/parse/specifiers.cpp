// The parser's part for specifiers, records, enumerations and attributes.
#include <algorithm>

#include "source/parse/parser.hpp"
#include "source/parse/queries.hpp"

namespace ndfit::source {
namespace {

// What "aligned" with no number gives is up to the compiler, which has no wider type than this.
constexpr std::size_t kLargestNaturalAlignment = 128;

// The words of a type such as "unsigned long int", in any order.
class IntegerWords {
 public:
  void add(const Token& word) {
    is_empty_ = false;
    if (word.is("unsigned")) layout_.is_unsigned = true;
    if (word.is("char")) layout_.lane_bytes = 1;
    if (word.is("short")) layout_.lane_bytes = 2;
    if (!word.is("long")) return;
    // Compilers give "long long" 8 bytes or 16.
    layout_.is_exact = layout_.lane_bytes < 8;
    layout_.lane_bytes = layout_.is_exact ? 8 : 16;
  }

  bool empty() const { return is_empty_; }
  const Layout& layout() const { return layout_; }

 private:
  Layout layout_{/*lane_bytes=*/4, /*lanes=*/1, /*is_integer=*/true};
  bool is_empty_ = true;
};

AddressSpace address_space_named(std::string_view word) {
  if (lists("global __global", word)) return AddressSpace::global;
  return lists("local __local", word) ? AddressSpace::local : AddressSpace::constant;
}

}  // namespace

Parser::Specifiers Parser::specifiers() {
  const Nesting nesting(depth_, kMaxDepth);
  const std::size_t start = at_;
  Specifiers result;
  IntegerWords integer;
  while (peek().is_name()) {
    if (built_in(peek()).keyword == Keyword::integer_word && result.type == nullptr) {
      integer.add(take());
    } else if (!take_qualifier(result)) {
      if (result.type != nullptr || !integer.empty()) break;
      const auto [type, qualifiers] = take_type(result);
      if (type == nullptr) break;
      result.type = type;
      result.qualifiers = result.qualifiers | qualifiers;
    }
  }
  if (at_ == start) fail();
  // With no type at all, as in "const n = 4", it is int.
  if (result.type == nullptr) result.type = types_.built_in(integer.layout());
  return result;
}

bool Parser::take_qualifier(Specifiers& specifiers) {
  const Token& word = peek();
  Qualifiers& qualifiers = specifiers.qualifiers;
  switch (built_in(word).keyword) {
    case Keyword::qualifier: break;
    case Keyword::const_word: qualifiers.is_const = true; break;
    case Keyword::volatile_word: qualifiers.is_volatile = true; break;
    case Keyword::address_space:
      qualifiers.space = address_space_named(word.text);
      if (qualifiers.space == AddressSpace::constant) qualifiers.is_const = true;
      break;
    case Keyword::static_word: specifiers.is_static = true; break;
    case Keyword::kernel_word: specifiers.is_kernel = true; break;
    case Keyword::typedef_word: specifiers.is_typedef = true; break;
    case Keyword::extern_word: specifiers.extern_word = &take(); return true;
    case Keyword::attribute: attributes(specifiers.attributes); return true;
    case Keyword::alignas_word: attribute(specifiers.attributes); return true;
    default: return false;
  }
  add_word(take());
  return true;
}

// The type is null if none starts here.
QualifiedType Parser::take_type(Specifiers& specifiers) {
  const Token& word = peek();
  const BuiltIn meaning = built_in(word);
  if (meaning.keyword == Keyword::tag_word) return {tagged_type()};
  if (meaning.keyword == Keyword::typeof_word) {
    take();
    type_or_expression();
    // Compilers differ on whether the address space comes along. Private memory is the careful
    // guess.
    Qualifiers qualifiers = last_node().qualifiers;
    qualifiers.space = AddressSpace::unnamed;
    return {last_node().type, qualifiers};
  }
  if (accept("__auto_type")) {
    specifiers.is_inferred = true;
    return {types_.unknown()};
  }
  if (const Entity* entity = names_.find(word.symbol)) {
    if (entity->kind != Entity::Kind::type) return {};
    add_leaf(Syntax::type_name, take()).entity = entity;
    return {entity->type, entity->qualifiers};
  }
  if (meaning.role == Role::type) {
    Qualifiers qualifiers;
    qualifiers.is_volatile = starts_with(take().text, "atomic_");
    return {types_.built_in(meaning.layout), qualifiers};
  }
  if (meaning.role != Role::none || !(peek(1).is_name() || peek(1).is("*"))) return {};
  // It can only be a type. Going on keeps the damage to what uses this declaration.
  add_undeclared(take());
  return {types_.unknown()};
}

const Type* Parser::tagged_type() {
  const Token& word = take();
  Attributes layout;
  attributes(layout);
  const Token* tag = peek().is("{") ? nullptr : &take_name();
  // Only a definition, or the tag alone, makes a new type that hides one of an outer scope.
  const bool is_new_here = peek().is("{") || peek().is(";");
  const Entity* known =
      tag != nullptr ? tags_.find(tag->symbol, is_new_here ? tags_.depth() : 0) : nullptr;
  if (known != nullptr) add_leaf(Syntax::type_name, *tag).entity = known;
  if (known != nullptr && !peek().is("{")) return known->type;

  Entity& entity = new_entity(Entity::Kind::type, {});
  if (word.is("enum")) {
    entity.type = peek().is("{") ? enumerator_list() : types_.any_value();
    if (tokens_[at_ - 1].is("}")) attributes(layout);
    entity.type = types_.with(entity.type, layout);
  } else {
    entity.record =
        known != nullptr && known->record != nullptr ? known->record : types_.new_record();
    entity.type = entity.record;
  }
  if (tag != nullptr) tags_.declare(tag->symbol, entity);
  if (entity.record == nullptr || !peek().is("{")) return entity.type;

  std::vector<Member> members = member_list();
  attributes(layout);
  layout.is_exact = layout.is_exact && !unit_.packs_records;
  types_.define(*entity.record, std::move(members), word.is("union"), layout);
  return entity.type;
}

std::vector<Member> Parser::member_list() {
  std::vector<Member> members;
  expect("{");
  while (!accept("}")) {
    if (accept(";")) continue;
    const Specifiers common = specifiers();
    do {
      const Declarator declared = declarator(common, /*needs_name=*/false);
      members.push_back({{declared.type, declared.qualifiers},
                         declared.name != nullptr ? declared.name->symbol : 0});
    } while (accept(","));
    if (!peek().is("}")) expect(";");
  }
  return members;
}

const Type* Parser::enumerator_list() {
  const Type* int_type = types_.integer(4, /*is_unsigned=*/false);
  bool fits_int = true;
  Constant next = Number{};
  expect("{");
  while (!accept("}")) {
    const Mark start = mark();
    const Token& name = take_declared_name();
    Attributes ignored;
    attributes(ignored);
    wrap_in_type(start);
    if (accept("=")) next = int_type->convert(constant_expression());
    Entity& entity =
        declare(name, Entity::Kind::enumerator, {next ? int_type : types_.any_value()});
    entity.value = next;
    add_declarator(start, name, entity);
    fits_int = fits_int && next;
    next = apply_binary("+", next, Number{1});
    if (!peek().is("}")) expect(",");
  }
  return fits_int ? int_type : types_.built_in({8, 1, true, false, false});
}

// The operand of typeof or sizeof, with its parentheses.
void Parser::type_or_expression() {
  expect("(");
  starts_type() ? type_name() : expression();
  expect(")");
}

void Parser::attributes(Attributes& attributes) {
  while (built_in(peek()).keyword == Keyword::attribute) {
    take();
    expect("(");
    expect("(");
    do {
      if (peek().is_name()) attribute(attributes);
    } while (accept(","));
    expect(")");
    expect(")");
  }
}

void Parser::attribute(Attributes& attributes) {
  const Nesting nesting(depth_, kMaxDepth);
  const Mark start = mark();
  const std::string_view name = attribute_name(take());
  const auto argument = [&]() -> std::size_t {
    type_or_expression();
    const Node& node = last_node();
    const Bytes value =
        node.is(Syntax::type) ? node.type->alignment : as_count(constant_value(node));
    if (!value) attributes.is_bounded = false;
    return value.value_or(1);
  };

  if (name == "aligned" || name == "_Alignas") {
    if (!peek().is("(")) attributes.is_exact = false;
    const std::size_t alignment = peek().is("(") ? argument() : kLargestNaturalAlignment;
    attributes.alignment = std::max(attributes.alignment, alignment);
  } else if (name == "ext_vector_type") {
    attributes.vector_lanes = argument();
  } else if (name == "vector_size") {
    attributes.vector_bytes = argument();
  } else if (name == "packed") {
    attributes.is_packed = true;
  } else if (name == "overloadable") {
    attributes.is_overloadable = true;
  } else if (lists("reqd_work_group_size intel_reqd_sub_group_size", name) && accept("(")) {
    arguments();
  }
  // The arguments of the others are constants, so nothing in them runs.
  if (peek().is("(")) skip_parentheses();
  add_node(start, Syntax::attribute, *start.token);
}

}  // namespace ndfit::source
