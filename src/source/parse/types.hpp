// C's types, as far as their sizes go. They bound a kernel's private memory, and tell a struct
// argument's arrays from its other members.
#pragma once

#include <array>
#include <deque>
#include <map>

#include "source/built_ins.hpp"
#include "source/preprocess/constants.hpp"

namespace ndfit::source {

/// A size in bytes. Unset if there is no bound.
using Bytes = std::optional<std::size_t>;

/// Sizes past this count as having no bound, so that no sum or product of them overflows.
inline constexpr std::uint64_t kMaxBytes = std::uint64_t{1} << 31;

Bytes sum(Bytes a, Bytes b);
Bytes product(Bytes a, Bytes b);
Bytes larger(Bytes a, Bytes b);
Bytes rounded_up(Bytes size, std::size_t alignment);

inline constexpr std::size_t kWidestValueBytes = 128;  ///< A double16.

/// The widest vector that every CPU passes to a function in a register. A wider one may go through
/// a slot on the caller's stack, and PoCL gives each work-item its own copy of each call's slots.
inline constexpr std::size_t kRegisterBytes = 16;

/// The stack that one call of a built-in takes, if none of its values is wider than `widest`.
Bytes stack_of_built_in(std::size_t argument_count, std::size_t widest, bool is_optimized);

/// The value of a constant that is a length or a size.
Bytes as_count(const Constant& constant);

struct Type {
  enum class Form : std::uint8_t { scalar, vector, pointer, array, record, function };

  Form form = Form::scalar;
  Bytes size{};
  std::size_t alignment = 1;
  bool is_exact = false;          ///< Otherwise `size` and `alignment` are upper bounds.
  const Type* element = nullptr;  ///< What it holds, points to or returns.
  std::size_t lanes = 1;
  bool is_integer = false;
  bool is_unsigned = false;
  bool awaits_length = false;  ///< An array that its initializer sizes.
  bool is_defined = false;     ///< A record whose members were seen.

  /// Whether it is certain to be half, float or double, or a vector of one of them.
  bool is_floating_point() const;

  /// The value after a conversion to this type.
  Constant convert(const Constant& value) const;
};

/// What attributes say of a declaration's layout.
struct Attributes {
  std::size_t alignment = 1;
  std::size_t vector_lanes = 0;
  std::size_t vector_bytes = 0;
  bool is_packed = false;
  bool is_exact = true;
  bool is_bounded = true;
  bool is_overloadable = false;
};

struct Member {
  Symbol name = 0;
  const Type* type = nullptr;
};

/// Owns every type of a scan.
class Types {
 public:
  Types();

  const Type* unbounded() const { return &types_[0]; }
  /// Stands for any scalar, vector or pointer.
  const Type* any_value() const { return &types_[1]; }

  /// The size of the widest vector type so far, or zero. It bounds a vector of unknown type.
  std::size_t widest_vector() const { return widest_vector_; }

  const Type* built_in(const Layout& layout);
  const Type* pointer_to(const Type* target);
  const Type* array_of(const Type* element, Bytes length, bool is_exact = true);
  const Type* array_awaiting_length(const Type* element);
  const Type* function_returning(const Type* result);
  const Type* with(const Type* type, const Attributes& attributes);

  /// A type that bounds both.
  const Type* either(const Type* a, const Type* b);

  Type* new_record() { return &types_.emplace_back(Type{Type::Form::record}); }
  /// A record that was defined before, in another world, keeps the larger layout.
  void define(Type& record, const std::vector<Member>& members, bool is_union,
              const Attributes& attributes);
  const Type* member_of(const Type* type, const Token& name);

 private:
  const Type* add(const Type& type) { return &types_.emplace_back(type); }
  const Type* vector_of(const Type* lane, std::size_t lanes);

  std::deque<Type> types_;
  std::size_t widest_vector_ = 0;
  std::map<std::array<unsigned, 5>, const Type*> built_ins_;
  std::map<std::pair<const Type*, Symbol>, const Type*> members_;
};

}  // namespace ndfit::source
