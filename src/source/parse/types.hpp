// The types of OpenCL C. Where compilers differ on a size, it is an upper bound.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <tuple>
#include <unordered_map>

#include "source/built_ins.hpp"
#include "source/bytes.hpp"
#include "source/preprocess/constants.hpp"

namespace ndfit::source {

inline constexpr std::size_t kWidestValueBytes = 128;  ///< A double16.

/// The value of a constant that is a length or a size.
Bytes as_count(const Constant& constant);

enum class AddressSpace : std::uint8_t {
  unnamed,  ///< Private, or generic where a pointer leads to it.
  global,
  constant,
  local,
};

/// They belong to an object and not to its type. Those of an array are its elements'.
struct Qualifiers {
  AddressSpace space = AddressSpace::unnamed;
  bool is_const = false;
  bool is_volatile = false;  ///< Or atomic.

  Qualifiers operator|(const Qualifiers& other) const {
    return {std::max(space, other.space), is_const || other.is_const,
            is_volatile || other.is_volatile};
  }
};

struct Type;

struct QualifiedType {
  const Type* type = nullptr;
  Qualifiers qualifiers{};
};

struct Member : QualifiedType {
  Symbol name = 0;
  Bytes offset{};
  std::size_t first_scalar = 0;  ///< How many of the record's scalars come before it.
};

/// The body of a struct or a union.
struct Record {
  std::vector<Member> members;
  std::unordered_map<Symbol, std::size_t> positions;
  bool is_union = false;
};

struct Type {
  enum class Kind : std::uint8_t {
    unknown,
    any_value,  ///< A scalar, a vector or a pointer, but it is not known which.
    opaque,     ///< void, an image, a sampler, an event or an atomic.
    boolean,
    integer,
    real,
    vector,
    pointer,
    array,
    record,
    function,
  };

  Kind kind = Kind::unknown;
  Bytes size{};
  std::size_t alignment = 1;
  bool is_exact = false;          ///< Otherwise `size` and `alignment` are upper bounds.
  const Type* element = nullptr;  ///< What it holds, points to or returns.
  Qualifiers target{};            ///< Of what a pointer points to.
  /// How many numbers and pointers it holds, so for a vector its lanes. A union counts as one.
  std::size_t scalars = 1;
  const Record* record = nullptr;  ///< Null until its members are seen.
  bool is_unsigned = false;
  bool awaits_length = false;  ///< An array that its initializer sizes.
  bool holds_pointer = false;  ///< It is one, or has one among its elements or members.
  bool leads_to_volatile = false;
  bool has_volatile_member = false;  ///< Or one that leads to something volatile, at any depth.

  bool is(Kind other) const { return kind == other; }
  bool is_known() const { return kind > Kind::any_value; }
  bool is_arithmetic() const { return kind >= Kind::boolean && kind <= Kind::vector; }
  /// Whether its value is an address, as an array's is.
  bool is_address() const { return is(Kind::pointer) || is(Kind::array); }
  /// Itself, or the type of its lanes.
  const Type& lane() const { return is(Kind::vector) ? *element : *this; }

  /// Null unless it is a record with such a member.
  const Member* find_member(Symbol name) const;

  /// The value after a conversion to this type.
  Constant convert(const Constant& value) const;
};

/// Such as "uint2". Empty unless it is an integer, or a vector of them.
std::string integer_name(const Type& type);

/// What attributes say of a declaration.
struct Attributes {
  std::size_t alignment = 1;
  std::size_t vector_lanes = 0;
  std::size_t vector_bytes = 0;
  bool is_packed = false;
  bool is_exact = true;
  bool is_bounded = true;
  bool is_overloadable = false;
};

/// Owns every type of a scan.
class Types {
 public:
  Types();

  const Type* unknown() const { return &types_[0]; }
  const Type* any_value() const { return &types_[1]; }
  /// That of "1.0", which is float on a device with no double.
  const Type* real_literal() const { return &types_[2]; }

  /// These two are of all the types so far. They bound what a value of unknown type can be.
  std::size_t widest_vector() const { return widest_vector_; }
  bool has_volatile() const { return has_volatile_; }

  const Type* built_in(const Layout& layout);
  const Type* integer(std::size_t bytes, bool is_unsigned);
  /// One lane gives the lane's own type.
  const Type* vector_of(const Type* lane, std::size_t lanes);
  const Type* pointer_to(const QualifiedType& target);
  const Type* array_of(const Type* element, Bytes length, bool is_exact = true);
  const Type* array_awaiting_length(const Type* element);
  const Type* function_returning(const Type* result);
  const Type* with(const Type* type, const Attributes& attributes);

  /// A type that bounds both.
  const Type* either(const Type* a, const Type* b);

  Type* new_record() { return &types_.emplace_back(Type{Type::Kind::record}); }
  /// A record that was defined before, in another configuration, keeps the larger layout.
  void define(Type& type, std::vector<Member> members, bool is_union, const Attributes& attributes);

 private:
  const Type* add(const Type& type) { return &types_.emplace_back(type); }

  std::deque<Type> types_;
  std::deque<Record> records_;
  std::size_t widest_vector_ = 0;
  bool has_volatile_ = false;
  std::unordered_map<unsigned, const Type*> scalars_;
  std::map<std::pair<const Type*, std::size_t>, const Type*> vectors_;
  std::map<std::tuple<const Type*, AddressSpace, bool, bool>, const Type*> pointers_;
};

}  // namespace ndfit::source
