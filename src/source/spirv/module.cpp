#include "source/spirv/module.hpp"

#include <cstring>

namespace ndfit::source::spirv {
namespace {

using spv::Decoration;
using spv::StorageClass;

constexpr std::size_t kHeaderWords = 5;
constexpr Word kFirstVersion = 0x00010000;
constexpr Word kLastVersion = 0x00010600;

// No device has wider pointers, and an image, a sampler or an event is a handle of this size.
constexpr std::size_t kPointerBytes = 8;

// Drivers that are built on LLVM go by a variable's name as well as by its decoration.
bool has_misleading_name(const Entity& variable) {
  const std::string own_name =
      variable.built_in ? "__spirv_BuiltIn" + std::string(name_of(*variable.built_in)) : "";
  const auto misleads = [&](const std::string& name) {
    return name != own_name && is_driver_variable(name);
  };
  return misleads(variable.name) || misleads(variable.linkage_name);
}

void check_variable(const Instruction& instruction, Entity& variable) {
  const std::string name =
      (variable.name.empty() ? variable.linkage_name : variable.name).substr(0, kMaxSubjectLength);
  const auto storage_class = instruction.as<StorageClass>(2);
  variable.add_limit(limit_of(storage_class));
  if (!has_misleading_name(variable)) {
    const bool is_own = !variable.is_imported && storage_class != StorageClass::Input;
    if (variable.built_in || is_own) return;
  } else if (!variable.is_imported) {
    throw Unreadable{"the variable " + name};  // It may replace the driver's own.
  }
  variable.add_limit(Limit{Feature::opaque, "the external variable " + name});
}

}  // namespace

Word Instruction::operator[](std::size_t operand) const {
  if (operand >= operand_count()) throw Unreadable{describe() + " with too few operands"};
  return words_[1 + operand];
}

// The first character is in the lowest byte of a word, and a zero ends the text.
std::string Instruction::text_at(std::size_t operand) const {
  std::string text;
  for (std::size_t i = 0;; ++i) {
    const auto character = static_cast<char>((*this)[operand + i / 4] >> (i % 4 * 8));
    if (character == '\0') return text;
    text += character;
  }
}

std::string Instruction::describe() const {
  return "SPIR-V's opcode " + std::to_string(static_cast<unsigned>(opcode()));
}

void Entity::add_limit(const std::optional<Limit>& other) {
  if (other && (!limit || other->feature < limit->feature)) limit = other;
}

bool is_informative_set(std::string_view name) {
  return lists("NonSemantic.* OpenCL.DebugInfo.100 DebugInfo SPIRV.debug", name);
}

Module::Module(std::string_view bytes) : words_(bytes.size() / sizeof(Word)) {
  if (bytes.size() % sizeof(Word) != 0 || words_.size() < kHeaderWords) {
    throw Unreadable{"a SPIR-V module that is cut short"};
  }
  std::memcpy(words_.data(), bytes.data(), bytes.size());
  if (words_[0] != spv::MagicNumber) {
    throw Unreadable{"SPIR-V in another byte order than the host's"};
  }
  if (words_[1] < kFirstVersion || words_[1] > kLastVersion) {
    throw Unreadable{"a version of SPIR-V other than 1.0 to 1.6"};
  }
  cut_into_instructions();
  for (const Instruction& each : annotations_) {
    if (each.opcode() != Op::OpGroupDecorate) annotate(each);
  }
  for (const Instruction& each : annotations_) {
    if (each.opcode() == Op::OpGroupDecorate) apply_group(each);
  }
  if (!is_for_opencl_) throw Unreadable{"a SPIR-V module that is not for OpenCL"};
  for (const Instruction& each : definitions_) {
    if (!only_informs(each)) define(each);
  }
}

const Entity& Module::operator[](Id id) const {
  static const auto& nothing = *new Entity();  // A program may be built while the process exits.
  const auto found = entities_.find(id);
  return found != entities_.end() ? found->second : nothing;
}

void Module::cut_into_instructions() {
  bool is_in_function = false;
  for (std::size_t at = kHeaderWords; at < words_.size();) {
    const std::size_t length = words_[at] >> spv::WordCountShift;
    if (length == 0 || length > words_.size() - at) {
      throw Unreadable{"a SPIR-V module that is damaged or cut short"};
    }
    const Instruction instruction(&words_[at]);
    at += length;
    const Op opcode = instruction.opcode();
    const Place place = form_of(opcode).place;
    if (place == Place::ignored) continue;
    if (opcode == Op::OpFunction && !is_in_function) {
      functions_.push_back({instruction});
      is_in_function = true;
    } else if (is_in_function) {
      if (opcode == Op::OpFunction || place == Place::annotation || place == Place::module) {
        throw Unreadable{instruction.describe() + " inside a function"};
      }
      functions_.back().push_back(instruction);
      is_in_function = opcode != Op::OpFunctionEnd;
    } else if (place == Place::annotation) {
      annotations_.push_back(instruction);
    } else if (place == Place::module || place == Place::anywhere) {
      definitions_.push_back(instruction);
    } else {
      throw Unreadable{instruction.describe() + " outside a function"};
    }
  }
  if (is_in_function) throw Unreadable{"a SPIR-V module that is cut short"};
}

void Module::annotate(const Instruction& instruction) {
  const Op opcode = instruction.opcode();
  if (opcode == Op::OpMemoryModel) {
    is_for_opencl_ = instruction.as<spv::MemoryModel>(1) == spv::MemoryModel::OpenCL;
    return;
  }
  if (opcode == Op::OpEntryPoint) {
    if (instruction.as<spv::ExecutionModel>(0) != spv::ExecutionModel::Kernel) {
      throw Unreadable{"a SPIR-V module that is not for OpenCL"};
    }
    entry_points_.push_back({instruction.text_at(2), instruction[1]});
    entities_[instruction[1]].is_entry_point = true;
    return;
  }
  Entity& target = entities_[instruction[0]];
  switch (opcode) {
    case Op::OpName:
    case Op::OpExtInstImport:
      if (!target.name.empty() && target.name != instruction.text_at(1)) {
        throw Unreadable{"a SPIR-V id with two names"};
      }
      target.name = instruction.text_at(1);
      if (opcode == Op::OpExtInstImport) target.defined_by = opcode;
      break;
    case Op::OpExecutionMode:
    case Op::OpExecutionModeId:
      target.add_limit(limit_of(instruction.as<spv::ExecutionMode>(1)));
      if (instruction.as<spv::ExecutionMode>(1) == spv::ExecutionMode::LocalSize) {
        target.required_local = {instruction[2], instruction[3], instruction[4]};
      }
      break;
    case Op::OpTypeForwardPointer:
      target.add_limit(limit_of(instruction.as<StorageClass>(1)));
      target.is_declared_ahead = true;
      target.size = target.alignment = kPointerBytes;
      break;
    case Op::OpMemberDecorate:
    case Op::OpMemberDecorateString:
      target.add_limit(limit_of(instruction.as<Decoration>(2)));
      if (instruction.as<Decoration>(2) == Decoration::Volatile) declares_volatile_ = true;
      break;
    default: decorate(instruction);
  }
}

void Module::decorate(const Instruction& instruction) {
  Entity& target = entities_[instruction[0]];
  const auto decoration = instruction.as<Decoration>(1);
  declares_volatile_ = declares_volatile_ || decoration == Decoration::Volatile;
  has_relaxed_maths_ = has_relaxed_maths_ || decoration == Decoration::FPFastMathMode;
  if (decoration == Decoration::BuiltIn) {
    target.built_in = instruction.as<spv::BuiltIn>(2);
    target.add_limit(limit_of(*target.built_in));
  } else if (decoration == Decoration::LinkageAttributes) {
    if (!target.linkage_name.empty()) throw Unreadable{"a SPIR-V id with two names"};
    target.linkage_name = instruction.text_at(2);
    const auto linkage = instruction.as<spv::LinkageType>(instruction.operand_count() - 1);
    target.is_imported = linkage == spv::LinkageType::Import;
  } else if (decoration == Decoration::Alignment) {
    target.alignment = std::max<std::size_t>(target.alignment, instruction[2]);
  } else {
    target.add_limit(limit_of(decoration));
  }
}

void Module::apply_group(const Instruction& instruction) {
  const Entity& group = entities_[instruction[0]];
  if (group.built_in || group.is_imported || !group.linkage_name.empty()) {
    throw Unreadable{"a built-in or a linkage in a SPIR-V decoration group"};
  }
  for (std::size_t i = 1; i < instruction.operand_count(); ++i) {
    Entity& target = entities_[instruction[i]];
    target.add_limit(group.limit);
    target.alignment = std::max(target.alignment, group.alignment);
  }
}

bool Module::only_informs(const Instruction& instruction) const {
  if (instruction.opcode() != Op::OpExtInst) return false;
  const Entity& set = (*this)[instruction[2]];
  if (set.defined_by == Op::OpExtInstImport && is_informative_set(set.name)) return true;
  throw Unreadable{instruction.describe() + " outside a function"};
}

// Whatever uses the new id is limited by all that the id's definition uses.
void Module::define(const Instruction& instruction) {
  const Op opcode = instruction.opcode();
  const Form form = form_of(opcode);
  Entity& entity = entities_[instruction[form.operands.find('r')]];
  if (entity.defined_by) throw Unreadable{"a SPIR-V id that is defined twice"};
  if (form.feature) entity.add_limit(Limit{*form.feature, std::string(form.name)});
  instruction.for_each_id(form.operands, [&](char letter, Id id) {
    if (letter == 'r') return;
    const Entity& used = (*this)[id];
    entity.add_limit(used.defined_by || used.is_declared_ahead
                         ? used.limit
                         : Limit{Feature::opaque, "a SPIR-V id that is used before it is defined"});
  });
  entity.defined_by = opcode;
  if (starts_with(form.operands, "t")) entity.type = instruction[0];

  if (opcode == Op::OpVariable) {
    check_variable(instruction, entity);
    const auto space = instruction.as<StorageClass>(2);
    const bool is_state = space != StorageClass::UniformConstant && space != StorageClass::Input &&
                          space != StorageClass::Workgroup;
    keeps_state_ = keeps_state_ || (is_state && !entity.built_in);
  }
  if (opcode == Op::OpTypePointer) entity.add_limit(limit_of(instruction.as<StorageClass>(1)));
  if (opcode == Op::OpConstantNull) entity.value = 0;
  if (opcode == Op::OpConstant && (instruction.operand_count() == 3 || instruction[3] == 0)) {
    entity.value = instruction[2];
  }
  lay_out(instruction, entity);
}

// A packed struct is laid out like any other, which can only make it larger.
void Module::lay_out(const Instruction& instruction, Entity& type) const {
  const auto set_aligned_size = [&](Bytes size) {
    type.size = size;
    type.alignment = std::max(type.alignment, size.value_or(1));
  };
  switch (instruction.opcode()) {
    case Op::OpTypeVoid: return set_aligned_size(0);
    case Op::OpTypeBool: return set_aligned_size(1);
    case Op::OpTypeInt:
    case Op::OpTypeFloat: return set_aligned_size((std::size_t{instruction[1]} + 7) / 8);
    case Op::OpTypeVector: {
      const Word lanes = instruction[2] == 3 ? 4 : instruction[2];
      return set_aligned_size(product((*this)[instruction[1]].size, lanes));
    }
    case Op::OpTypePointer:
      type.points_to_private = instruction.as<StorageClass>(1) == StorageClass::Function;
      type.pointee = instruction[2];
      return set_aligned_size(kPointerBytes);
    case Op::OpTypeImage:
    case Op::OpTypeSampler:
    case Op::OpTypeEvent: return set_aligned_size(kPointerBytes);
    case Op::OpTypeSampledImage: return set_aligned_size(2 * kPointerBytes);
    case Op::OpTypeArray: {
      const Entity& element = (*this)[instruction[1]];
      const auto length = (*this)[instruction[2]].value;
      type.size = length ? product(element.size, *length) : std::nullopt;
      type.alignment = std::max(type.alignment, element.alignment);
      return;
    }
    case Op::OpTypeStruct: {
      Bytes size = 0;
      for (std::size_t i = 1; i < instruction.operand_count(); ++i) {
        const Entity& member = (*this)[instruction[i]];
        size = sum(rounded_up(size, member.alignment), member.size);
        type.alignment = std::max(type.alignment, member.alignment);
      }
      type.size = rounded_up(size, type.alignment);
      return;
    }
    default: return;
  }
}

}  // namespace ndfit::source::spirv
