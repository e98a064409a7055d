// Cuts a SPIR-V module into instructions, and reads all that stands outside its functions.
#pragma once

#include <unordered_map>

#include "source/link/link.hpp"
#include "source/parse/types.hpp"
#include "source/spirv/grammar.hpp"

namespace ndfit::source::spirv {

using spv::Id;

/// Ends the reading of a module that is damaged, or that is not understood as a whole.
struct Unreadable {
  std::string what;
};

/// A borrowed instruction.
class Instruction {
 public:
  explicit Instruction(const Word* first_word) : words_(first_word) {}

  Op opcode() const { return static_cast<Op>(words_[0] & spv::OpCodeMask); }
  std::size_t operand_count() const { return (words_[0] >> spv::WordCountShift) - 1; }

  /// These three throw Unreadable if the instruction ends too soon.
  Word operator[](std::size_t operand) const;
  std::string text_at(std::size_t operand) const;
  template <typename Enum>
  Enum as(std::size_t operand) const {
    return static_cast<Enum>((*this)[operand]);
  }

  /// Calls `visit` with the letter and the value of each operand that is an id. See Form::operands.
  template <typename Visit>
  void for_each_id(std::string_view letters, Visit visit) const {
    for (std::size_t i = 0; i < letters.size(); ++i) {
      if (letters[i] == '*') {
        for (std::size_t rest = i; rest < operand_count(); ++rest) visit('i', (*this)[rest]);
      } else if (letters[i] != '-') {
        visit(letters[i], (*this)[i]);
      }
    }
  }

  /// "SPIR-V's opcode 300"
  std::string describe() const;

 private:
  const Word* words_;
};

/// What is known of an id.
struct Entity {
  /// Keeps the more limiting of the two.
  void add_limit(const std::optional<Limit>& other);

  std::optional<Op> defined_by;  ///< Set if it is defined outside any function.
  std::optional<Limit> limit;    ///< Of its own, and of all that its definition uses.

  std::string name;          ///< From OpName.
  std::string linkage_name;  ///< The name that a linker sees.
  bool is_imported = false;
  std::optional<spv::BuiltIn> built_in;
  std::optional<Word> value;  ///< Of a constant that fits a word and cannot be specialized.

  Id type = 0;  ///< Of a constant or a variable.

  Bytes size;  ///< Of a type.
  std::size_t alignment = 1;
  Id pointee = 0;
  bool points_to_private = false;
  bool is_declared_ahead = false;  ///< It is a pointer type that may be used before its definition.

  bool is_entry_point = false;
  Extent required_local{0, 0, 0};
};

struct EntryPoint {
  std::string name;
  Id function;
};

class Module {
 public:
  /// Throws Unreadable.
  explicit Module(std::string_view bytes);
  Module(const Module&) = delete;  // Instructions point into it.
  Module& operator=(const Module&) = delete;

  /// An empty entity if nothing is known of the id.
  const Entity& operator[](Id id) const;

  const std::vector<EntryPoint>& entry_points() const { return entry_points_; }

  /// Whether a variable outside the functions outlives a launch and can change.
  bool keeps_state() const { return keeps_state_; }
  bool has_relaxed_maths() const { return has_relaxed_maths_; }
  /// Whether a decoration makes some object or member volatile.
  bool declares_volatile() const { return declares_volatile_; }

  /// For each function, its instructions from OpFunction on.
  const std::vector<std::vector<Instruction>>& functions() const { return functions_; }

 private:
  void cut_into_instructions();
  void annotate(const Instruction& instruction);
  void decorate(const Instruction& instruction);
  void apply_group(const Instruction& instruction);
  void define(const Instruction& instruction);
  void lay_out(const Instruction& instruction, Entity& type) const;
  bool only_informs(const Instruction& instruction) const;

  std::vector<Word> words_;
  std::vector<Instruction> annotations_;
  std::vector<Instruction> definitions_;
  std::vector<std::vector<Instruction>> functions_;
  std::vector<EntryPoint> entry_points_;
  std::unordered_map<Id, Entity> entities_;
  bool is_for_opencl_ = false;
  bool keeps_state_ = false;
  bool declares_volatile_ = false;
  bool has_relaxed_maths_ = false;
};

/// Whether an extended instruction set, such as one for debuggers, has no effect on a program.
bool is_informative_set(std::string_view name);

}  // namespace ndfit::source::spirv
