// The walker's part that reads types and declares variables.
#include <array>

#include "source/built_ins.hpp"
#include "source/hint_walker.hpp"

namespace ndfit::source::hints {
namespace {

// OpenCL C spells most of its keywords both with and without two leading underscores.
std::string_view keyword_of(const Token& token) {
  return starts_with(token.text, "__") ? token.text.substr(2) : token.text;
}

bool is_qualifier(const Token& token) {
  static constexpr std::array<std::string_view, 22> kQualifiers{
      "const",    "volatile", "restrict", "restrict__", "static",     "extern",
      "register", "inline",   "inline__", "kernel",     "global",     "local",
      "constant", "private",  "generic",  "read_only",  "write_only", "read_write",
      "signed",   "unsigned", "typedef",  "pipe"};
  return std::find(kQualifiers.begin(), kQualifiers.end(), keyword_of(token)) != kQualifiers.end();
}

bool is_tag_keyword(const Token& token) {
  return token.is("struct") || token.is("union") || token.is("enum");
}

// The part of an aggregate that the initializer's item at this position fills.
std::optional<Member> part_at(const Type& type, std::size_t position) {
  if (type.is_array() || type.is_vector()) {
    return Member{/*name=*/{}, type.element, position * type.element->cells};
  }
  if (position < type.members.size()) return type.members[position];
  return std::nullopt;
}

}  // namespace

void Walker::file_scope(Span tokens) {
  // Each token is read twice at most, and a variable costs no more than its cells.
  cursor_ = Cursor(tokens.size() * 2 + kMaxCells * kMaxCells);
  for (cursor_.move_to(tokens); !cursor_.at_end();) {
    const Span start = cursor_.position();
    cursor_.skip_past(";");
    const Span rest = cursor_.position();
    cursor_.move_to({start.begin(), rest.begin()});
    if (starts_declaration()) declaration();
    cursor_.move_to(rest);
  }
}

bool Walker::starts_type(std::size_t ahead) {
  const Token& token = cursor_.peek(ahead);
  if (!token.is_word() || variables_.find(token.text)) return false;
  return is_qualifier(token) || is_tag_keyword(token) || types_.find(token.text) != nullptr;
}

// Two words in a row are a declaration even if the type is not known, as in `sampler_t s`.
bool Walker::starts_declaration() {
  return starts_type(0) || (cursor_.peek().is_word() && cursor_.peek(1).is_word());
}

void Walker::declaration() {
  const Specifiers specified = specifiers();
  do {
    const Declarator declared = declarator(*specified.type);
    if (specified.is_typedef) {
      types_.add_typedef(declared.name, *declared.type);
    } else if (cursor_.accept("(")) {  // a function's prototype
      cursor_.skip_past(")");
    } else if (!declared.name.empty()) {
      declare(specified, declared);
    }
  } while (cursor_.accept(","));
  cursor_.expect(";");
}

void Walker::declare(const Specifiers& specified, Declarator declared) {
  const Type& type = *declared.type;
  if (type.is_array() && (specified.is_local || specified.is_constant)) {
    // Such an array is in memory, so the variable holds only its address.
    Number address;
    if (specified.is_local) address.target = kLocalMemory;
    variables_.declare(declared.name, {&types_.pointer_to(*type.element), {address}});
    if (cursor_.accept("=") && cursor_.take().is("{")) cursor_.skip_past("}");
    return;
  }
  variables_.declare(declared.name, cursor_.accept("=") ? initializer(type) : Value{&type});
}

void Walker::parameters(const std::vector<Value>& arguments) {
  cursor_.expect("(");
  for (std::size_t i = 0; !cursor_.at_end() && !cursor_.accept(")"); ++i) {
    const Specifiers specified = specifiers();
    const auto [name, written_type] = declarator(*specified.type);
    const Type& type =
        written_type->is_array() ? types_.pointer_to(*written_type->element) : *written_type;
    Value value = converted(i < arguments.size() ? arguments[i] : Value{}, type);
    if (specified.is_local) value.cells[0].target = kLocalMemory;
    variables_.declare(name, value);
    if (!cursor_.peek().is(")") && !cursor_.take().is(",")) cursor_.lose_track();
  }
}

Walker::Specifiers Walker::specifiers() {
  Specifiers result;
  bool has_sign = false;
  for (skip_attributes(); cursor_.peek().is_word(); skip_attributes()) {
    const Token& token = cursor_.peek();
    const std::string_view keyword = keyword_of(token);
    if (is_qualifier(token)) {
      result.is_typedef = result.is_typedef || keyword == "typedef";
      result.is_local = result.is_local || keyword == "local";
      result.is_constant = result.is_constant || keyword == "constant";
      has_sign = has_sign || keyword == "signed" || keyword == "unsigned";
    } else if (result.type != nullptr) {
      // Only `short int` and `long long` have a second word. Any other is the declared name.
      if (!token.is("int") && !token.is("long")) break;
    } else if (is_tag_keyword(token)) {
      result.type = &record();
      continue;
    } else if (const Type* named = types_.find(token.text)) {
      result.type = named;
    } else if (has_sign) {
      break;
    } else {
      result.type = &opaque_type();
    }
    cursor_.take();
  }
  if (result.type == nullptr) result.type = has_sign ? &integer_type() : &opaque_type();
  return result;
}

// Reads a struct, a union or an enum, with its body if it has one.
const Type& Walker::record() {
  const Cursor::Level level(cursor_);
  const Token& keyword = cursor_.take();
  skip_attributes();
  const std::string_view tag = cursor_.peek().is_word() ? cursor_.take().text : "";
  const bool has_body = cursor_.accept("{");
  if (keyword.is("enum")) {
    if (has_body) cursor_.skip_past("}");
    return integer_type();
  }
  if (!has_body) return types_.tagged(tag);

  Type type{Type::Kind::record, /*bytes=*/0};
  double largest_bytes = 0;
  while (!cursor_.at_end() && !cursor_.accept("}")) {
    const Type& base = *specifiers().type;
    do {
      const Declarator member = declarator(base);
      type.add_member(member.name, *member.type);
      largest_bytes = std::max(largest_bytes, member.type->bytes.value_or(0));
    } while (cursor_.accept(","));
    cursor_.skip_past(";");
  }
  if (keyword.is("union")) type = {Type::Kind::opaque, largest_bytes};
  return types_.define(tag, type);
}

Walker::Declarator Walker::declarator(const Type& base) {
  const Type* type = &base;
  for (skip_attributes(); cursor_.peek().is("*") || is_qualifier(cursor_.peek());
       skip_attributes()) {
    if (cursor_.take().is("*")) type = &types_.pointer_to(*type);
  }
  // In `(*rows)[16]` the star applies after the brackets.
  const bool points_to_array = cursor_.peek(1).is("*") && cursor_.accept("(");
  if (points_to_array) cursor_.take();
  while (is_qualifier(cursor_.peek())) cursor_.take();
  const std::string_view name = cursor_.peek().is_word() ? cursor_.take().text : "";
  if (points_to_array) cursor_.expect(")");
  type = &array_suffixes(*type);
  skip_attributes();
  return {name, points_to_array ? &types_.pointer_to(*type) : type};
}

const Type& Walker::array_suffixes(const Type& element) {
  const Cursor::Level level(cursor_);
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): Types owns every type
  if (!cursor_.accept("[")) return element;
  std::optional<double> length;
  if (!cursor_.peek().is("]")) length = number_of(load(assignment())).constant;
  cursor_.expect("]");
  return types_.array_of(array_suffixes(element), length);
}

// Reads the type in a cast or a sizeof, and the parenthesis that closes it.
const Type& Walker::type_name() {
  const Type& type = *declarator(*specifiers().type).type;
  cursor_.expect(")");
  return type;
}

Value Walker::initializer(const Type& type) {
  const Cursor::Level level(cursor_);
  if (!cursor_.accept("{")) return converted(load(assignment()), type);

  std::vector<Number> cells(type.cells, constant(0));
  Number any_item;
  bool is_laid_out = true;  // Each item so far has gone to a known part.
  std::size_t position = 0;
  for (; !cursor_.at_end() && !cursor_.accept("}"); ++position) {
    if (cursor_.accept(".")) {
      const Member* named = type.find_member(cursor_.take().text);
      position = named != nullptr ? static_cast<std::size_t>(named - type.members.data())
                                  : type.members.size();
      cursor_.expect("=");
    }
    const std::optional<Member> part = part_at(type, position);
    const Type& part_type = part ? *part->type : opaque_type();
    const Value item = cursor_.peek().is("{") ? initializer(part_type) : load(assignment());
    any_item = mixed(any_item, blurred(item));
    is_laid_out = is_laid_out && part && item.type->cells == part_type.cells &&
                  part->first_cell + part_type.cells <= std::min(type.cells, kMaxCells);
    if (is_laid_out) {
      const Value fitted = converted(item, part_type);
      for (std::size_t i = 0; i < part_type.cells; ++i)
        cells[part->first_cell + i] = fitted.cell(i);
    }
    if (!cursor_.peek().is("}")) cursor_.expect(",");
  }

  // An array such as `int at[] = {x, y}` takes its length from its items.
  const bool is_unsized = type.is_array() && !type.bytes && is_laid_out;
  const Type& whole =
      is_unsized ? types_.array_of(*type.element, static_cast<double>(position)) : type;
  if (!is_laid_out || whole.is_too_large()) return {&whole, {any_item}};
  cells.resize(whole.cells);
  return {&whole, cells};
}

void Walker::skip_attributes() {
  while (is_attribute(cursor_.peek().text)) {
    cursor_.take();
    cursor_.expect("(");
    cursor_.skip_past(")");
  }
}

}  // namespace ndfit::source::hints
