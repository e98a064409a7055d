#include "source/interpret/value.hpp"

#include <algorithm>
#include <cstring>

namespace ndfit::source::interpreter {
namespace {

using Kind = Type::Kind;

template <typename Operation>
Value lane_by_lane(const Value& a, const Value& b, Operation operation) {
  const std::size_t lanes = std::max(a.size(), b.size());
  if (std::min(a.size(), b.size()) != 1 && a.size() != b.size()) {
    return {mixed(blurred(a), blurred(b))};
  }
  Value result(lanes);
  for (std::size_t i = 0; i < lanes; ++i) result[i] = operation(cell(a, i), cell(b, i));
  return result;
}

// A real number has no constant here, since it would be folded as an integer. A cast of a private
// pointer changes what its offset counts.
std::optional<std::int64_t> converted_constant(std::int64_t value, const Type& from,
                                               const Type& to) {
  if (from.is_address() || to.is_address()) {
    return from.element == to.element ? std::optional(value) : std::nullopt;
  }
  if (!to.is_arithmetic()) return value;
  const Constant fitted = to.lane().convert(Number{value});
  return fitted && !fitted->real ? std::optional(fitted->value) : std::nullopt;
}

// In the host's byte order, as clSetKernelArg takes it.
template <typename Integer>
std::int64_t integer_at(const char* bytes) {
  Integer value = 0;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// Appends a cell for each scalar of the type. `bytes` is null if they are not known.
void append_cells(const Type& type, const char* bytes, const Scalar& unknown, Value& cells,
                  std::size_t depth = 0) {
  if (type.scalars > 1 && type.element != nullptr && depth < kMaxCells) {
    const std::size_t count = type.scalars / type.element->scalars;
    for (std::size_t i = 0; i < count; ++i) {
      const char* own = bytes != nullptr ? bytes + i * *type.element->size : nullptr;
      append_cells(*type.element, own, unknown, cells, depth + 1);
    }
  } else if (type.scalars > 1 && type.record != nullptr && depth < kMaxCells) {
    for (const Member& member : type.record->members) {
      append_cells(*member.type, bytes != nullptr ? bytes + *member.offset : nullptr, unknown,
                   cells, depth + 1);
    }
  } else if (!type.is(Kind::integer)) {
    cells.emplace_back();
  } else if (bytes == nullptr) {
    cells.push_back(unknown);
  } else {
    const std::int64_t value = type.size == 1U   ? integer_at<std::int8_t>(bytes)
                               : type.size == 2U ? integer_at<std::int16_t>(bytes)
                               : type.size == 4U ? integer_at<std::int32_t>(bytes)
                                                 : integer_at<std::int64_t>(bytes);
    cells.push_back(type.convert(Number{value}) ? constant(value) : Scalar{});
  }
}

}  // namespace

Scalar blurred(const Value& value) {
  Scalar result;
  for (const Scalar& each : value) result = mixed(result, each);
  return result;
}

Scalar scalar_of(const Value& value) { return value.size() == 1 ? value[0] : blurred(value); }

Value converted(Value value, const Type& from, const Type& to) {
  if (to.is_known() && value.size() != 1 && value.size() != to.scalars) value = {blurred(value)};
  // A narrow integer wraps around, and a truth has only two values.
  const bool wraps = to.is_arithmetic() && to.lane().size < sizeof(std::int32_t);
  for (Scalar& each : value) {
    if (each.constant) each.constant = converted_constant(*each.constant, from, to);
    if (!wraps) continue;
    for (Step& step : each.steps)
      step.is_exact = step.kind != Step::Kind::constant && step.is_exact;
  }
  return value;
}

Scalar advanced(const Scalar& address, const Type& element, const Scalar& count) {
  const Bytes size = address.target >= 0 ? element.scalars : element.size;
  const bool is_size_known = size && element.is_known();
  const Scalar distance =
      applied("*", count, is_size_known ? constant(static_cast<std::int64_t>(*size)) : Scalar{});
  Scalar offset = address;
  offset.target = kGlobalMemory;
  Scalar result = applied("+", offset, distance);
  result.target = address.target;
  return result;
}

Value applied(std::string_view operation, const Value& a, const Value& b) {
  return lane_by_lane(a, b,
                      [&](const Scalar& x, const Scalar& y) { return applied(operation, x, y); });
}

Value either(const Value& a, const Value& b, const Deciders& deciders) {
  return lane_by_lane(
      a, b, [&](const Scalar& x, const Scalar& y) { return chosen_by(either(x, y), deciders); });
}

Value value_of_argument(const Entity& parameter, std::string_view bytes) {
  const Type& type = *parameter.type;
  Scalar unknown;
  if (type.is(Kind::pointer) && type.target.space == AddressSpace::local) {
    unknown.target = kLocalMemory;
    return {unknown};
  }
  if (type.scalars > kMaxCells || !type.is_exact || !type.size) return {Scalar{}};
  if (parameter.index < unknown.arguments.size()) unknown.arguments.set(parameter.index);
  Value cells;
  append_cells(type, bytes.size() == *type.size ? bytes.data() : nullptr, unknown, cells);
  return cells.size() == type.scalars ? cells : Value{Scalar{}};
}

}  // namespace ndfit::source::interpreter
