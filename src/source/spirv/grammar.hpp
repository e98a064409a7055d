// What ndfit knows of SPIR-V. The numbers are those of the SPIR-V specification, version 1.6, and
// of its machine-readable grammar, spirv.core.grammar.json.
#pragma once

#include <string>

#include "source/built_ins.hpp"

namespace ndfit::source::spirv {

using Word = std::uint32_t;

/// The instructions that the reader treats individually.
enum class Op : std::uint16_t {
  name = 5,
  ext_inst_import = 11,
  ext_inst = 12,
  memory_model = 14,
  entry_point = 15,
  execution_mode = 16,
  type_void = 19,
  type_bool = 20,
  type_int = 21,
  type_float = 22,
  type_vector = 23,
  type_image = 25,
  type_sampler = 26,
  type_sampled_image = 27,
  type_array = 28,
  type_struct = 30,
  type_pointer = 32,
  type_event = 34,
  type_forward_pointer = 39,
  constant = 43,
  constant_null = 46,
  function = 54,
  function_parameter = 55,
  function_end = 56,
  function_call = 57,
  variable = 59,
  load = 61,
  copy_memory = 63,
  copy_memory_sized = 64,
  decorate = 71,
  member_decorate = 72,
  group_decorate = 74,
  memory_barrier = 225,
  phi = 245,
  label = 248,
  branch = 249,
  branch_conditional = 250,
  switch_branch = 251,
  execution_mode_id = 331,
  decorate_id = 332,
  decorate_string = 5632,
  member_decorate_string = 5633,
};

/// Where an instruction may stand.
enum class Place : std::uint8_t {
  nowhere,     ///< It is not known.
  ignored,     ///< It only informs, as a source line does, or only enables other instructions.
  annotation,  ///< It says something of an id that is defined elsewhere.
  module,      ///< It defines a type or a constant, outside any function.
  function,
  anywhere,
};

struct Form {
  Place place = Place::nowhere;
  /// A letter for each operand: 't' for the result's type, 'r' for the result, 'i' for an id that
  /// it uses, 's' for the id of a memory scope, and '-' for a literal. A final '*' stands for any
  /// number of ids. Without it, further operands are literals.
  std::string_view operands{};
  std::optional<Feature> feature{};
  std::string_view name{};  ///< For messages. Set if it has a feature.
};

Form form_of(Op opcode);

/// What the use of something limits, and what to call that thing in a message.
struct Limit {
  Feature feature;
  std::string subject;
};

/// Nothing, in each of these, means that it is known to be harmless.
std::optional<Limit> limit_of_built_in(Word built_in);
std::optional<Limit> limit_of_storage_class(Word storage_class);
std::optional<Limit> limit_of_execution_mode(Word mode);
std::optional<Limit> limit_of_decoration(Word decoration);

/// Such as "GlobalInvocationId". Empty if it is not known.
std::string_view name_of_built_in(Word built_in);

/// The operands of an OpExtInst of the set OpenCL.std, as in Form. Empty if it is not known.
std::string_view operands_of_library_call(Word instruction);

/// Whether a driver may turn the instruction into a call of one of OpenCL C's built-in functions.
bool may_call_built_in(Op opcode);

/// Whether a memory scope is a single work-item, or else holds every work-item of a launch.
bool is_independent_of_groups(Word scope);

}  // namespace ndfit::source::spirv
