// What the interpreter knows of an expression's value: a scalar for each lane, member or element.
#pragma once

#include "source/interpret/scalar.hpp"

namespace ndfit::source::interpreter {

/// Up to this many scalars of a type are followed one by one, which is enough for any vector and
/// for a struct that describes a tensor.
inline constexpr std::size_t kMaxCells = 32;

/// Never empty. A single cell stands for each of its type's scalars.
using Value = std::vector<Scalar>;

inline const Scalar& cell(const Value& value, std::size_t i) {
  return value[value.size() == 1 ? 0 : i];
}

/// A scalar that could have been made in any way from the value's cells.
Scalar blurred(const Value& value);

/// The value as one scalar. It is blurred if it has several cells.
Scalar scalar_of(const Value& value);

/// The value after a cast or an assignment.
Value converted(Value value, const Type& from, const Type& to);

/// The address that lies `count` elements on. Addresses in memory count bytes, and those of private
/// variables count cells.
Scalar advanced(const Scalar& address, const Type& element, const Scalar& count);

/// The result of a binary operator on numbers, lane by lane.
Value applied(std::string_view operation, const Value& a, const Value& b);

/// One of the two values, lane by lane.
Value either(const Value& a, const Value& b, const Deciders& deciders = {});

/// What a kernel's parameter holds. Its integers are constants if `bytes` has the type's size.
Value value_of_argument(const Entity& parameter, std::string_view bytes);

}  // namespace ndfit::source::interpreter
