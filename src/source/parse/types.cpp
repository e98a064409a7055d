#include "source/parse/types.hpp"

#include <algorithm>

namespace ndfit::source {
namespace {

using Kind = Type::Kind;

// It stands for any larger number of scalars, and for one that is not known.
constexpr std::size_t kCountless = std::size_t{1} << 31;

Kind kind_of(const Layout& layout) {
  if (layout.is_integer) return Kind::integer;
  if (!layout.is_exact) return Kind::opaque;
  return layout.lane_bytes == 1 ? Kind::boolean : Kind::real;
}

bool involves_volatile(const QualifiedType& object) {
  return object.qualifiers.is_volatile || object.type->leads_to_volatile ||
         object.type->has_volatile_member;
}

}  // namespace

Bytes as_count(const Constant& constant) {
  if (!constant || constant->real || constant->value < 0) return std::nullopt;
  return bounded(static_cast<std::uint64_t>(constant->value));
}

const Member* Type::find_member(Symbol name) const {
  if (record == nullptr) return nullptr;
  const auto found = record->positions.find(name);
  return found != record->positions.end() ? &record->members[found->second] : nullptr;
}

Constant Type::convert(const Constant& value) const {
  if (!value || !is_exact || value->has_wrapped()) return std::nullopt;
  if (is(Kind::boolean)) return Number{value->is_true() ? 1 : 0};
  if (is(Kind::real) && size >= sizeof(float)) return apply_binary("*", value, {{0, false, 1}});
  if (!is(Kind::integer)) return std::nullopt;
  const auto whole = value->real ? static_cast<std::int64_t>(*value->real) : value->value;
  const std::size_t bits = 8 * std::min<std::size_t>(*size, 4) - (is_unsigned ? 0 : 1);
  const std::int64_t limit = std::int64_t{1} << bits;
  if (whole >= limit || whole < (is_unsigned ? 0 : -limit)) return std::nullopt;
  return Number{whole, is_unsigned};
}

std::string integer_name(const Type& type) {
  const Type& lane = type.lane();
  if (!lane.is(Kind::integer)) return "";
  std::string name = lane.is_unsigned ? "u" : "";
  name += lane.size == 1U ? "char" : lane.size == 2U ? "short" : lane.size == 4U ? "int" : "long";
  return type.is(Kind::vector) ? name + std::to_string(type.scalars) : name;
}

Types::Types() {
  add({});
  add({Kind::any_value, kWidestValueBytes, kWidestValueBytes});
  add({Kind::real, sizeof(double), sizeof(double)});
}

const Type* Types::built_in(const Layout& layout) {
  const unsigned key = layout.lane_bytes * 8U + (layout.is_integer ? 4 : 0) +
                       (layout.is_unsigned ? 2 : 0) + (layout.is_exact ? 1 : 0);
  const Type*& lane = scalars_[key];
  if (lane == nullptr) {
    Type scalar{kind_of(layout), layout.lane_bytes, layout.lane_bytes, layout.is_exact};
    scalar.is_unsigned = layout.is_unsigned;
    lane = add(scalar);
  }
  return vector_of(lane, layout.lanes);
}

const Type* Types::integer(std::size_t bytes, bool is_unsigned) {
  return built_in(
      {static_cast<std::uint8_t>(bytes), /*lanes=*/1, /*is_integer=*/true, is_unsigned});
}

// A vector wider than any of OpenCL's is unknown, since any_value() would not cover it.
const Type* Types::vector_of(const Type* lane, std::size_t lanes) {
  if (lanes == 1) return lane;
  const bool is_scalar = lane->is_arithmetic() && !lane->is(Kind::vector);
  if (!is_scalar || !lane->is_exact || lanes == 0 || lanes > kWidestValueBytes) return unknown();
  std::size_t size = *lane->size;
  while (size < *lane->size * lanes) size *= 2;
  if (size > kWidestValueBytes) return unknown();
  widest_vector_ = std::max(widest_vector_, size);
  const Type*& vector = vectors_[{lane, lanes}];
  if (vector == nullptr) vector = add({Kind::vector, size, size, true, lane, {}, lanes});
  return vector;
}

const Type* Types::pointer_to(const QualifiedType& target) {
  const auto& [space, is_const, is_volatile] = target.qualifiers;
  const Type*& known = pointers_[{target.type, space, is_const, is_volatile}];
  if (known != nullptr) return known;
  Type pointer{Kind::pointer, sizeof(void*), sizeof(void*), true, target.type, target.qualifiers};
  pointer.holds_pointer = true;
  pointer.leads_to_volatile = is_volatile || target.type->leads_to_volatile;
  has_volatile_ = has_volatile_ || is_volatile;
  return known = add(pointer);
}

const Type* Types::array_of(const Type* element, Bytes length, bool is_exact) {
  const Bytes stride = rounded_up(element->size, element->alignment);
  Type array{Kind::array, product(stride, length), element->alignment,
             is_exact && element->is_exact && stride == element->size, element};
  array.scalars = length > 0U ? product(element->scalars, length).value_or(kCountless) : kCountless;
  array.holds_pointer = element->holds_pointer;
  array.has_volatile_member = element->has_volatile_member;
  array.leads_to_volatile = element->leads_to_volatile;
  return add(array);
}

const Type* Types::array_awaiting_length(const Type* element) {
  const Type* array = array_of(element, std::nullopt, /*is_exact=*/false);
  types_.back().awaits_length = true;
  return array;
}

const Type* Types::function_returning(const Type* result) {
  return add({Kind::function, std::nullopt, 1, false, result});
}

const Type* Types::with(const Type* type, const Attributes& attributes) {
  if (attributes.vector_lanes != 0) type = vector_of(type, attributes.vector_lanes);
  if (attributes.vector_bytes != 0) {
    const std::size_t lane_bytes = std::max<std::size_t>(type->size.value_or(1), 1);
    type = vector_of(type, attributes.vector_bytes / lane_bytes);
  }
  if (!attributes.is_bounded) return unknown();
  if (attributes.alignment == 1 && !attributes.is_packed) return type;
  Type changed = *type;
  changed.alignment = std::max(type->alignment, attributes.alignment);
  // Whether it can lower the alignment depends on what it is attached to.
  changed.is_exact = type->is_exact && attributes.is_exact && !attributes.is_packed &&
                     attributes.alignment >= type->alignment;
  return add(changed);
}

const Type* Types::either(const Type* a, const Type* b) {
  if (a == b) return a;
  if (!a->is(Kind::record) && !b->is(Kind::record)) {
    return a->is(Kind::unknown) || b->is(Kind::unknown) ? unknown() : any_value();
  }
  Type record{Kind::record, larger(a->size, b->size), std::max(a->alignment, b->alignment)};
  record.holds_pointer = a->holds_pointer || b->holds_pointer;
  return add(record);
}

void Types::define(Type& type, std::vector<Member> members, bool is_union,
                   const Attributes& attributes) {
  Record& record = records_.emplace_back(Record{std::move(members), {}, is_union});
  Type layout{Kind::record, 0, attributes.alignment, attributes.is_exact};
  layout.record = &record;
  std::size_t scalars = 0;
  for (Member& member : record.members) {
    const Type& own = *member.type;
    member.offset = is_union ? 0 : rounded_up(layout.size, own.alignment);
    member.first_scalar = scalars;
    scalars = sum(scalars, own.scalars).value_or(kCountless);
    layout.size = larger(layout.size, sum(member.offset, own.awaits_length ? 0 : own.size));
    layout.alignment = std::max(layout.alignment, own.alignment);
    // Packing only shrinks a record, so its natural layout is a bound.
    layout.is_exact = layout.is_exact && own.is_exact && !attributes.is_packed;
    layout.holds_pointer = layout.holds_pointer || own.holds_pointer;
    layout.has_volatile_member = layout.has_volatile_member || involves_volatile(member);
    record.positions.emplace(member.name, &member - record.members.data());
    const Member* earlier = type.find_member(member.name);
    if (earlier == nullptr) continue;
    member.qualifiers = member.qualifiers | earlier->qualifiers;
    if (member.type != earlier->type) member.type = unknown();
  }
  if (!is_union && scalars > 0) layout.scalars = scalars;
  layout.size = attributes.is_bounded ? rounded_up(layout.size, layout.alignment) : std::nullopt;
  if (type.record != nullptr) {
    layout.is_exact = layout.is_exact && type.is_exact && layout.size == type.size &&
                      layout.alignment == type.alignment;
    layout.size = larger(layout.size, type.size);
    layout.alignment = std::max(layout.alignment, type.alignment);
    layout.holds_pointer = layout.holds_pointer || type.holds_pointer;
    layout.has_volatile_member = layout.has_volatile_member || type.has_volatile_member;
  }
  has_volatile_ = has_volatile_ || layout.has_volatile_member;
  type = layout;
}

}  // namespace ndfit::source
