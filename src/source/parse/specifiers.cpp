// The parser's part for specifiers, records, enumerations and attributes.
#include <algorithm>

#include "source/parse/parser.hpp"

namespace ndfit::source {
namespace {

constexpr std::string_view kHarmlessAttributes =
    "always_inline noinline flatten gnu_inline optnone minsize hot cold const pure nothrow "
    "noreturn convergent noduplicate unused maybe_unused used deprecated warn_unused_result "
    "fallthrough may_alias nonnull noescape align_value format visibility nodebug annotate endian "
    "nosvm vec_type_hint work_group_size_hint opencl_unroll_hint opencl_global opencl_constant "
    "opencl_private opencl_generic internal_linkage artificial leaf nomerge not_tail_called "
    "disable_tail_calls returns_nonnull assume_aligned no_sanitize no_stack_protector "
    "no_instrument_function";
constexpr std::string_view kSizeAttributes =
    "reqd_work_group_size max_work_group_size intel_reqd_* amdgpu_* qcom_reqd_*";
constexpr std::string_view kLocalMemoryAttributes = "opencl_local address_space";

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

std::string_view without_underscores(std::string_view name) {
  const bool has_them =
      name.size() > 4 && starts_with(name, "__") && name.substr(name.size() - 2) == "__";
  return has_them ? name.substr(2, name.size() - 4) : name;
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
      if (result.type != nullptr || !integer.empty() || !take_type(result)) break;
    }
  }
  if (at_ == start) fail();
  // With no type at all, as in "const n = 4", it is int.
  if (result.type == nullptr) result.type = types_.built_in(integer.layout());
  return result;
}

bool Parser::take_qualifier(Specifiers& specifiers) {
  const Token& word = peek();
  switch (built_in(word).keyword) {
    case Keyword::qualifier:
      if (word.is("static")) specifiers.is_static = true;
      if (lists("volatile __volatile __volatile__", word.text)) specifiers.is_volatile = true;
      break;
    case Keyword::const_word: specifiers.is_const = true; break;
    case Keyword::shared_space:
      specifiers.is_shared = true;
      if (word.is("constant") || word.is("__constant")) specifiers.is_const = true;
      break;
    case Keyword::kernel_word: specifiers.is_kernel = true; break;
    case Keyword::typedef_word: specifiers.is_typedef = true; break;
    case Keyword::extern_word: specifiers.extern_word = &word; break;
    case Keyword::attribute: attributes(specifiers.attributes); return true;
    case Keyword::alignas_word: attribute(specifiers.attributes); return true;
    default: return false;
  }
  note_built_in(take());
  return true;
}

bool Parser::take_type(Specifiers& specifiers) {
  const Token& word = peek();
  const BuiltIn meaning = built_in(word);
  if (meaning.keyword == Keyword::tag_word) {
    specifiers.type = tagged_type();
  } else if (meaning.keyword == Keyword::typeof_word) {
    take();
    const std::size_t polls = polls_;
    specifiers.type = type_or_expression();
    specifiers.is_volatile = specifiers.is_volatile || polls_ > polls;
  } else if (meaning.keyword == Keyword::auto_type_word) {
    take();
    specifiers.type = types_.unbounded();
    specifiers.is_inferred = true;
  } else if (const Entity* entity = names_.find(word.symbol)) {
    if (entity->sort != Entity::Sort::type) return false;
    use(*entity);
    specifiers.type = entity->type;
    specifiers.is_shared = specifiers.is_shared || entity->is_shared;
    specifiers.is_const = specifiers.is_const || entity->is_const;
    specifiers.is_volatile = specifiers.is_volatile || entity->is_volatile;
    take();
  } else if (meaning.role == Role::type) {
    specifiers.type = types_.built_in(meaning.layout);
    specifiers.is_volatile = specifiers.is_volatile || starts_with(word.text, "atomic_");
    take();
  } else if (meaning.role == Role::none && (peek(1).is_name() || peek(1).is("*"))) {
    // It can only be a type. Going on keeps the damage to what uses this declaration.
    note_undeclared(take());
    specifiers.type = types_.unbounded();
  }
  return specifiers.type != nullptr;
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
  if (known != nullptr) use(*known);
  if (known != nullptr && !peek().is("{")) return known->type;

  Entity entity{Entity::Sort::type};
  if (tags_.depth() == 0) entity.declaration = program_.declarations.size() - 1;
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

  const std::vector<Member> members = member_list();
  attributes(layout);
  layout.is_exact = layout.is_exact && !unit_.packs_records;
  types_.define(*entity.record, members, word.is("union"), layout);
  return entity.type;
}

std::vector<Member> Parser::member_list() {
  std::vector<Member> members;
  expect("{");
  while (!accept("}")) {
    if (accept(";")) continue;
    const Specifiers common = specifiers();
    do {
      const Declarator declared = declarator(common, false);
      members.push_back({declared.name != nullptr ? declared.name->symbol : 0, declared.type});
      if (declared.is_volatile) volatile_members_.insert(members.back().name);
    } while (accept(","));
    if (!peek().is("}")) expect(";");
  }
  return members;
}

const Type* Parser::enumerator_list() {
  const Type* int_type = types_.built_in({/*lane_bytes=*/4, /*lanes=*/1, /*is_integer=*/true});
  bool fits_int = true;
  Constant next = Number{};
  expect("{");
  while (!accept("}")) {
    const Token& name = take_declared_name();
    Attributes ignored;
    attributes(ignored);
    if (accept("=")) next = int_type->convert(assignment().value);
    declare(name, {Entity::Sort::value, next ? int_type : types_.any_value(), next});
    fits_int = fits_int && next;
    next = apply_binary("+", next, Number{1});
    if (!peek().is("}")) expect(",");
  }
  return fits_int ? int_type : types_.built_in({8, 1, true, false, false});
}

// The operand of typeof or sizeof, with its parentheses.
const Type* Parser::type_or_expression() {
  expect("(");
  const Type* type = starts_type() ? type_name() : expression().type;
  expect(")");
  return type;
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
  const Token& token = take();
  const std::string_view name = without_underscores(token.text);
  const auto argument = [&]() -> std::size_t {
    expect("(");
    const Bytes value = starts_type() ? type_name()->alignment : as_count(assignment().value);
    expect(")");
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
  } else if (lists(kSizeAttributes, name)) {
    note(Feature::required_size, token);
  } else if (lists(kLocalMemoryAttributes, name)) {
    note(Feature::group, token);
  } else if (!lists(kHarmlessAttributes, name)) {
    note(Feature::opaque, token, Cause::not_understood);
  }
  // The arguments of the others are constants, so nothing in them runs.
  if (peek().is("(")) skip_parentheses();
}

}  // namespace ndfit::source
