// The names that OpenCL C and its drivers give a meaning to. A name that is neither here nor
// declared by the program is not understood.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "source/word_list.hpp"

namespace ndfit::source {

/// Something in the source that limits what may be done to a launch, the most limiting first.
enum class Feature : std::uint8_t {
  opaque,          ///< Is not understood, or leads to code that the scan cannot see.
  assembly,        ///< Can read any register.
  collective,      ///< Every work-item of a group must reach it.
  required_size,   ///< An attribute that fixes the local size.
  written_struct,  ///< Writes a struct argument, of which a whole group may share one copy.
  group_count,
  group,  ///< Local and group ids, or local memory.
  size,
  offset,
  work_item,  ///< Any id or size. It limits nothing, but a twin must answer it.
  // The guard's macros read the group's id and the global size, but the range that the launch sets
  // hides both. So these two count only with the third, a range from anywhere else.
  guard_group,
  guard_size,
  foreign_range,
  // The rest say nothing more of the launch's shape.
  prints,
  real_group,  ///< A use of `group` for which a twin has no answer, such as local memory.
  meets,       ///< An atomic, a fence or anything volatile, through which work-items may meet.
  polls,  ///< A volatile or atomic read, or a fence: it can see what another work-item has done.
  waits,  ///< A loop that polls. It may end only once another work-item has run.
};
inline constexpr std::size_t kFeatureCount = static_cast<std::size_t>(Feature::waits) + 1;

enum class Role : std::uint8_t {
  none,
  keyword,
  type,
  constant,    ///< A macro of the compiler.
  enumerator,  ///< A constant that is no macro.
  function,
};

enum class Keyword : std::uint8_t {
  none,
  // Those that can start a declaration.
  qualifier,  ///< One that the scan has no use for.
  const_word,
  volatile_word,
  static_word,
  address_space,  ///< One other than private and generic.
  kernel_word,
  typedef_word,
  extern_word,
  integer_word,  ///< It combines with others, as in "unsigned long int".
  tag_word,      ///< struct, union or enum.
  typeof_word,
  auto_type_word,
  alignas_word,
  attribute,
  // The rest.
  asm_word,
  other,
};

/// The built-in functions that an analysis tells from the rest.
enum class Family : std::uint8_t {
  other,
  work_item,  ///< Those of kWorkItemFunctions.
  atomic,
  fence,
  conversion,
  reinterpretation,  ///< as_int and its like, which compile to no call.
  vector_load,
  vector_store,
  image_read,
  image_write,
  image_query,
};

/// The functions for ids and sizes whose answers a twin gives in the driver's place.
inline constexpr std::string_view kWorkItemFunctions =
    "get_global_id get_global_size get_global_offset get_global_linear_id "
    "get_local_id get_local_size get_group_id get_num_groups";

/// The shape of a built-in type.
struct Layout {
  std::uint8_t lane_bytes = 0;
  std::uint8_t lanes = 1;
  bool is_integer = false;
  bool is_unsigned = false;
  bool is_exact = true;  ///< Otherwise compilers differ, and none makes it larger.
};

struct BuiltIn {
  Role role = Role::none;
  Keyword keyword = Keyword::none;
  /// What its use limits. With no role the name only looks like a driver's, and this counts unless
  /// the program defines it.
  std::optional<Feature> feature{};
  /// Of a type, or of the result of a conversion. Of a load's result it has only the lanes.
  Layout layout{};
  Family family = Family::other;
};

BuiltIn find_built_in(std::string_view name);

/// A name through which a driver's headers or library reach a built-in. A program that defines it
/// may change what any built-in does.
bool is_driver_symbol(std::string_view name);

/// A variable in which PoCL keeps the launch's shape.
bool is_driver_variable(std::string_view name);

/// A built-in type, or a keyword that can stand in a declaration before the declared name.
bool is_type_word(std::string_view name);

constexpr bool is_attribute(std::string_view name) {
  return name == "__attribute__" || name == "__attribute";
}

}  // namespace ndfit::source
