// What ndfit knows of the instructions, built-ins and decorations of SPIR-V 1.6.
#pragma once

#include <spirv/unified1/spirv.hpp11>
#include <string>

#include "source/built_ins.hpp"

namespace ndfit::source::spirv {

using spv::Op;
using Word = std::uint32_t;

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
std::optional<Limit> limit_of(spv::BuiltIn built_in);
std::optional<Limit> limit_of(spv::StorageClass storage_class);
std::optional<Limit> limit_of(spv::ExecutionMode mode);
std::optional<Limit> limit_of(spv::Decoration decoration);

/// Such as "GlobalInvocationId". Empty if it is not known.
std::string_view name_of(spv::BuiltIn built_in);

/// The operands of an OpExtInst of the set OpenCL.std, as in Form. Empty if it is not known.
std::string_view operands_of_library_call(Word instruction);

/// Whether a driver may turn the instruction into a call of one of OpenCL C's built-in functions.
bool may_call_built_in(Op opcode);

/// Whether a memory scope is a single work-item, or else holds every work-item of a launch.
bool is_independent_of_groups(spv::Scope scope);

}  // namespace ndfit::source::spirv
