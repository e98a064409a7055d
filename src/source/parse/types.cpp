#include "source/parse/types.hpp"

#include <algorithm>

namespace ndfit::source {
namespace {

using Form = Type::Form;

Bytes limited(std::uint64_t bytes) { return bytes <= kMaxBytes ? Bytes(bytes) : std::nullopt; }

}  // namespace

Bytes sum(Bytes a, Bytes b) { return a && b ? limited(std::uint64_t{*a} + *b) : std::nullopt; }
Bytes product(Bytes a, Bytes b) { return a && b ? limited(std::uint64_t{*a} * *b) : std::nullopt; }
Bytes larger(Bytes a, Bytes b) { return a && b ? std::max(a, b) : std::nullopt; }

Bytes rounded_up(Bytes size, std::size_t alignment) {
  return size ? product((*size + alignment - 1) / alignment, alignment) : std::nullopt;
}

// A scalar argument may be widened to match the others, and the result may need a slot too. With
// the optimizer off, PoCL 7.1 also copies the built-in's own variables, which for one pow() of a
// double16 are over 100 KiB.
Bytes stack_of_built_in(std::size_t argument_count, std::size_t widest, bool is_optimized) {
  if (widest <= kRegisterBytes) return 0;
  return is_optimized ? product(argument_count + 1, widest) : std::nullopt;
}

Bytes as_count(const Constant& constant) {
  if (!constant || constant->real || constant->value < 0) return std::nullopt;
  return limited(static_cast<std::uint64_t>(constant->value));
}

// The other scalars that are no integers are bool, of one byte, and those of no exact size.
bool Type::is_floating_point() const {
  const Type& lane = form == Form::vector ? *element : *this;
  return lane.form == Form::scalar && !lane.is_integer && lane.is_exact && lane.size > 1U;
}

Constant Type::convert(const Constant& value) const {
  if (!value || form != Form::scalar || !is_exact || value->has_wrapped()) return std::nullopt;
  if (!is_integer)
    return size >= sizeof(float) ? apply_binary("*", value, {{0, false, 1}}) : Constant();
  const auto whole = value->real ? static_cast<std::int64_t>(*value->real) : value->value;
  const std::size_t bits = 8 * std::min<std::size_t>(*size, 4) - (is_unsigned ? 0 : 1);
  const std::int64_t limit = std::int64_t{1} << bits;
  if (whole >= limit || whole < (is_unsigned ? 0 : -limit)) return std::nullopt;
  return Number{whole, is_unsigned};
}

Types::Types() {
  add({});
  add({Form::scalar, kWidestValueBytes, kWidestValueBytes});
}

const Type* Types::built_in(const Layout& layout) {
  const Type*& known = built_ins_[{layout.lane_bytes, layout.lanes, layout.is_integer,
                                   layout.is_unsigned, layout.is_exact}];
  if (known != nullptr) return known;
  Type lane{Form::scalar, layout.lane_bytes, layout.lane_bytes, layout.is_exact};
  lane.is_integer = layout.is_integer;
  lane.is_unsigned = layout.is_unsigned;
  known = add(lane);
  if (layout.lanes > 1) known = vector_of(known, layout.lanes);
  return known;
}

// A vector wider than any of OpenCL's has no bound here, since any_value() would not cover it.
const Type* Types::vector_of(const Type* lane, std::size_t lanes) {
  if (lane->form != Form::scalar || !lane->is_exact || lanes > kWidestValueBytes)
    return unbounded();
  std::size_t stored_lanes = 1;
  while (stored_lanes < lanes) stored_lanes *= 2;
  const std::size_t size = *lane->size * stored_lanes;
  if (size > kWidestValueBytes) return unbounded();
  widest_vector_ = std::max(widest_vector_, size);
  return add({Form::vector, size, size, true, lane, stored_lanes});
}

const Type* Types::pointer_to(const Type* target) {
  return add({Form::pointer, sizeof(void*), sizeof(void*), true, target});
}

const Type* Types::array_of(const Type* element, Bytes length, bool is_exact) {
  const Bytes stride = rounded_up(element->size, element->alignment);
  return add({Form::array, product(stride, length), element->alignment,
              is_exact && element->is_exact && stride == element->size, element});
}

const Type* Types::array_awaiting_length(const Type* element) {
  Type array{Form::array, std::nullopt, element->alignment, false, element};
  array.awaits_length = true;
  return add(array);
}

const Type* Types::function_returning(const Type* result) {
  return add({Form::function, std::nullopt, 1, false, result});
}

const Type* Types::with(const Type* type, const Attributes& attributes) {
  if (!attributes.is_bounded) return unbounded();
  if (attributes.vector_lanes != 0) type = vector_of(type, attributes.vector_lanes);
  if (attributes.vector_bytes != 0) {
    type =
        vector_of(type, attributes.vector_bytes / std::max<std::size_t>(type->size.value_or(1), 1));
  }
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
  const bool is_record = a->form == Form::record || b->form == Form::record;
  if (!is_record) return a == unbounded() || b == unbounded() ? unbounded() : any_value();
  return add({Form::record, larger(a->size, b->size), std::max(a->alignment, b->alignment)});
}

void Types::define(Type& record, const std::vector<Member>& members, bool is_union,
                   const Attributes& attributes) {
  Type layout{Form::record, 0, attributes.alignment, attributes.is_exact};
  layout.is_defined = true;
  for (const auto& [name, type] : members) {
    const Bytes size = type->awaits_length ? Bytes(0) : type->size;
    layout.size =
        is_union ? larger(layout.size, size) : sum(rounded_up(layout.size, type->alignment), size);
    layout.alignment = std::max(layout.alignment, type->alignment);
    // Packing only shrinks a record, so its natural layout is a bound.
    layout.is_exact = layout.is_exact && type->is_exact && !attributes.is_packed;
    const auto [known, is_new] = members_.try_emplace({&record, name}, type);
    if (!is_new && (known->second->size != type->size || type->form != Form::scalar)) {
      known->second = unbounded();
    }
  }
  layout.size = attributes.is_bounded ? rounded_up(layout.size, layout.alignment) : std::nullopt;
  if (record.is_defined) {
    layout.is_exact = layout.is_exact && record.is_exact && layout.size == record.size &&
                      layout.alignment == record.alignment;
    layout.size = larger(layout.size, record.size);
    layout.alignment = std::max(layout.alignment, record.alignment);
  }
  record = layout;
}

const Type* Types::member_of(const Type* type, const Token& name) {
  if (type->form == Form::vector && name.text.size() == 1) return type->element;
  if (type->form == Form::vector || type == any_value()) return any_value();
  const auto found = members_.find({type, name.symbol});
  return found != members_.end() ? found->second : unbounded();
}

}  // namespace ndfit::source
