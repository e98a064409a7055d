// What the interpreter knows of one number or address: how it moves when an id grows by one.
#pragma once

#include <array>

#include "source/interpret/interpret.hpp"

namespace ndfit::source::interpreter {

/// The ids in which two work-items of a group can differ: x, y, z and their sub-group's.
inline constexpr unsigned kIdCount = 4;
inline constexpr unsigned kSubGroupId = 3;
using Ids = std::bitset<kIdCount>;
inline constexpr Ids kAllDims{0b111};

/// How far a scalar moves when one id grows by one.
struct Step {
  enum class Kind : std::uint8_t {
    none,
    constant,
    multiple,   ///< Of something that all work-items share, such as an argument.
    unsettled,  ///< It is not known, but would be if some arguments were.
    unknown,
  };

  bool is_followed() const { return kind < Kind::unsettled; }

  Kind kind = Kind::none;
  bool is_exact = true;      ///< Otherwise it holds only on average, or away from a border.
  bool is_global = false;    ///< It goes on from group to group, as a global id does.
  std::uint8_t factors = 0;  ///< How many shared values a multiple is the product of.
  double length = 0;         ///< Of a constant step.
};

/// What an address points into: the index of a private variable, or one of these.
using Target = int;
inline constexpr Target kGlobalMemory = -1;  ///< Also for a scalar that is no address.
inline constexpr Target kLocalMemory = -2;
inline constexpr Target kLostTarget = -3;  ///< It could be any of several.

/// How a scalar lines up with the groups along one dimension.
struct Alignment {
  enum class Kind : std::uint8_t {
    none,
    id,          ///< The local id, and any number of whole groups.
    group_size,  ///< A multiple of the local size, as the global size is.
    group_id,
    group_start,  ///< The group's id times its size.
    sub_group_size,
  };

  Kind kind = Kind::none;
  std::uint8_t dim = 0;
};

/// The default is a value that all work-items of a group share, but that is not known.
struct Scalar {
  std::array<Step, kIdCount> steps{};
  /// For the address of a variable, the offset of a cell in it.
  std::optional<std::int64_t> constant{};
  /// Those that decide its steps if it moves, and otherwise its value.
  ParameterSet arguments{};
  Target target = kGlobalMemory;
  Alignment alignment{};

  /// The ids that it may move with. With none it is uniform.
  Ids ids() const;
  /// Set if it is a known number, and no address.
  std::optional<std::int64_t> number() const {
    return target == kGlobalMemory ? constant : std::nullopt;
  }
  bool operator==(const Scalar& other) const;
};

/// What decides a branch.
struct Deciders {
  static Deciders of(const Scalar& condition) { return {condition.ids(), condition.arguments}; }
  Deciders operator|(const Deciders& other) const {
    return {ids | other.ids, arguments | other.arguments};
  }

  Ids ids;
  ParameterSet arguments{};
};

Scalar constant(std::int64_t value);

/// A scalar that may move with these ids in any way.
Scalar unknown_in(Ids ids);

/// A scalar that was made from these two in a way that is not followed.
Scalar mixed(const Scalar& a, const Scalar& b);

/// The result of one of C's binary operators.
Scalar applied(std::string_view operation, const Scalar& a, const Scalar& b);

/// A scalar that is one of these two. Steps on which they differ become unsettled. One that does
/// not move at all is taken for a border or an initial value, and leaves the other's steps as they
/// are.
Scalar either(const Scalar& a, const Scalar& b);

/// The scalar, once it is known that a branch chose it.
Scalar chosen_by(Scalar scalar, const Deciders& deciders);

}  // namespace ndfit::source::interpreter
