// Reads the functions of a SPIR-V module. link() then follows their calls.
#include "source/spirv/reader.hpp"

#include <spirv/unified1/OpenCL.std.h>

#include <charconv>
#include <unordered_set>

#include "source/digest.hpp"
#include "source/options.hpp"
#include "source/preprocess/compiler_macros.hpp"
#include "source/spirv/module.hpp"

namespace ndfit::source {
namespace {

using namespace spirv;

constexpr auto kVolatileAccess = static_cast<Word>(spv::MemoryAccessMask::Volatile);

using Positions = std::unordered_map<Id, std::size_t>;

// "get_global_id" for "_Z13get_global_idj". Any other name stays as it is.
std::string_view unmangled(std::string_view name) {
  if (!starts_with(name, "_Z")) return name;
  std::size_t length = 0;
  const auto [rest, error] = std::from_chars(name.data() + 2, name.data() + name.size(), length);
  if (error != std::errc()) return name;
  return name.substr(static_cast<std::size_t>(rest - name.data()), length);
}

// Drivers that are built on LLVM turn built-ins into calls of OpenCL C's functions, and so would
// call a function of the module that has such a name.
bool may_replace_a_built_in(std::string_view name) {
  const std::string_view plain = unmangled(name);
  const bool is_mangled = plain.size() != name.size();
  return is_driver_symbol(plain) || starts_with(name, "llvm.") ||
         (find_built_in(plain).role == Role::function && (is_mangled || starts_with(name, "get_")));
}

KernelScan harmless_function(const std::string& name, const std::string& path) {
  KernelScan scan;
  scan.name = name;
  scan.safety = model::Safety::of(Verdict::splittable);
  scan.reason = {Cause::ids_only, name, path};
  return scan;
}

// Finds what one function does by itself, and whom it calls.
class FunctionReader {
 public:
  FunctionReader(const Module& module, const Positions& functions, const Input& input,
                 bool is_optimized)
      : module_(module),
        functions_(functions),
        path_(input.path),
        driver_(input.driver),
        is_optimized_(is_optimized) {}

  PartFunction read(const std::vector<Instruction>& instructions) && {
    const Entity& function = module_[instructions.front()[1]];
    for (const Instruction& instruction : instructions) take(instruction);
    // Where such a struct is written is not followed.
    if (function.is_entry_point && takes_struct_ && may_be_pocl(driver_)) {
      note({Feature::written_struct, ""});
    }
    if (block_ == 0) {
      take_import(function.linkage_name);
    } else if (!function.is_imported) {
      result_.exported_name = function.linkage_name;
    } else {
      note({Feature::opaque, "an imported SPIR-V function with a body"});
    }
    judge();
    find_waits();
    return std::move(result_);
  }

 private:
  struct Value {
    std::size_t block;
    Bytes uncounted_size;
    Id type;
  };
  struct Poll {
    std::size_t block;
    std::optional<Id> result;  // Set if it counts only where that is used.
  };

  void note(const Limit& limit) {
    sees_padding_ = sees_padding_ || limit.feature == Feature::size;
    has_assembly_ = has_assembly_ || limit.feature == Feature::assembly;
    if (!worst_ || limit.feature < worst_->feature) worst_ = limit;
  }

  // Some compilers leave the work-item functions as calls.
  void take_import(const std::string& name) {
    const std::string_view plain = unmangled(name);
    const BuiltIn built_in = find_built_in(plain);
    const bool is_drivers = starts_with(name, "_Z") && built_in.role == Role::function &&
                            (built_in.feature || lists("get_global_id get_work_dim", plain));
    if (is_drivers && built_in.feature)
      note({*built_in.feature, std::string(plain.substr(0, kMaxSubjectLength))});
    // What a name of the driver's own does is not known, even if another part defines it too.
    if (!is_drivers && built_in.feature && !starts_with(plain, "_Z")) {
      note({Feature::opaque, "the call of " + name.substr(0, kMaxSubjectLength)});
    }
    result_.references.push_back({{Cause::undefined_function, name, path_}, !is_drivers});
  }

  void take(const Instruction& instruction) {
    const Op opcode = instruction.opcode();
    Form form = form_of(opcode);
    if (opcode == Op::OpExtInst) {
      const Entity& set = module_[instruction[2]];
      const bool is_set = set.defined_by == Op::OpExtInstImport;
      if (is_set && is_informative_set(set.name)) return;
      form.operands =
          is_set && set.name == "OpenCL.std" ? operands_of_library_call(instruction[3]) : "";
      if (form.operands.empty()) return note({Feature::opaque, "an extended SPIR-V instruction"});
      prints_ = prints_ || instruction[3] == OpenCLLIB::Printf;
    }
    if (form.place == Place::nowhere) return note({Feature::opaque, instruction.describe()});
    if (form.feature) note({*form.feature, std::string(form.name)});
    if (opcode == Op::OpLabel) blocks_[instruction[0]] = ++block_;
    take_poll(instruction, form);
    take_branch(instruction);
    if (opcode == Op::OpFunctionCall) take_call(instruction[2]);
    instruction.for_each_id(form.operands, [&](char letter, Id id) { take_id(letter, id); });
    if (starts_with(form.operands, "tr") && opcode != Op::OpFunction) count_result(instruction);
    if (opcode == Op::OpFunctionCall || may_call_built_in(opcode)) count_slots(instruction, form);
  }

  void take_call(Id callee) {
    const auto found = functions_.find(callee);
    if (found == functions_.end()) return note({Feature::opaque, "a call of no SPIR-V function"});
    result_.calls.push_back(found->second);
    blocks_of_calls_.push_back(block_);
  }

  // An empty entity if the value is not defined yet.
  const Entity& type_of(Id id) const {
    const auto value = values_.find(id);
    return module_[value != values_.end() ? value->second.type : module_[id].type];
  }

  void take_poll(const Instruction& instruction, const Form& form) {
    const auto is_volatile_in = [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < std::min(end, instruction.operand_count()); ++i) {
        if ((instruction[i] & kVolatileAccess) != 0) return true;
      }
      return module_.declares_volatile();
    };
    bool polls = false;
    switch (instruction.opcode()) {
      case Op::OpMemoryBarrier: polls = true; break;
      case Op::OpLoad:
        polls = is_volatile_in(3, 4) && !type_of(instruction[2]).points_to_private;
        break;
      // A copy may have a second set of memory operands, for its source.
      case Op::OpCopyMemory: polls = is_volatile_in(2, instruction.operand_count()); break;
      case Op::OpCopyMemorySized: polls = is_volatile_in(3, instruction.operand_count()); break;
      default:
        // Only an atomic has both a result and a scope.
        if (starts_with(form.operands, "tris")) polls_.push_back({block_, instruction[1]});
    }
    if (polls) polls_.push_back({block_, std::nullopt});
  }

  // Every block that can run twice lies between the two ends of a branch that leads backwards.
  void take_branch(const Instruction& instruction) {
    const auto jump_to = [&](Id label) {
      const auto earlier = blocks_.find(label);
      if (earlier != blocks_.end()) loop_ends_[earlier->second] = block_;
    };
    const Op opcode = instruction.opcode();
    if (opcode == Op::OpBranch) jump_to(instruction[0]);
    if (opcode == Op::OpBranchConditional) {
      jump_to(instruction[1]);
      jump_to(instruction[2]);
    }
    if (opcode != Op::OpSwitch) return;
    // Before each label but the first stands a literal that is as wide as the selector. If that
    // width is not known, any operand may be a label.
    const Bytes width = type_of(instruction[0]).size;
    const std::size_t step = width ? 1 + (*width + sizeof(Word) - 1) / sizeof(Word) : 1;
    for (std::size_t i = 1; i < instruction.operand_count(); i += step) jump_to(instruction[i]);
  }

  void find_waits() {
    std::vector<bool> is_in_loop(block_ + 1);
    for (std::size_t block = 1, end = 0; block <= block_; ++block) {
      const auto loop = loop_ends_.find(block);
      if (loop != loop_ends_.end()) end = std::max(end, loop->second);
      is_in_loop[block] = block <= end;
    }
    const Finding loop{Cause::may_wait, "", path_};
    for (std::size_t i = 0; i < result_.calls.size(); ++i) {
      if (is_in_loop[blocks_of_calls_[i]]) result_.looped_calls.push_back({result_.calls[i], loop});
    }
    KernelScan& scan = result_.scan;
    for (const auto& [block, result] : polls_) {
      if (result && used_.count(*result) == 0) continue;
      scan.polls = true;
      if (!is_in_loop[block] || scan.safety.verdict == Verdict::unknown) continue;
      scan.safety.verdict = Verdict::group_dependent;
      scan.safety.sees_groups = true;
      scan.reason = loop;
    }
  }

  void take_id(char letter, Id id) {
    const Entity& entity = module_[id];
    if (entity.limit) note(*entity.limit);
    if (letter == 'r') {
      if (entity.defined_by) throw Unreadable{"a SPIR-V id that is defined twice"};
      return;
    }
    used_.insert(id);
    if (functions_.count(id) != 0) note({Feature::opaque, "a pointer to a function"});
    if (letter == 's' && !(entity.value && is_independent_of_groups(spv::Scope{*entity.value}))) {
      note({Feature::group, "an atomic or a fence whose scope may be a group"});
    }
    const auto value = values_.find(id);
    if (value != values_.end() && value->second.block != block_) count(value->second);
  }

  // A CPU driver may give each work-item a copy of its variables, and of each value that outlives
  // its block. The latter are what an optimizer has made of the source's other variables.
  void count_result(const Instruction& instruction) {
    const Op opcode = instruction.opcode();
    const Entity& type = module_[instruction[0]];
    Value& value =
        values_.insert_or_assign(instruction[1], Value{block_, type.size, instruction[0]})
            .first->second;
    const bool is_struct_argument = opcode == Op::OpFunctionParameter && points_to_struct(type);
    takes_struct_ = takes_struct_ || is_struct_argument;
    if (opcode == Op::OpVariable || is_struct_argument) {
      const Entity& stored = module_[type.pointee];
      const std::size_t alignment = std::max(stored.alignment, module_[instruction[1]].alignment);
      value.uncounted_size = rounded_up(stored.size, alignment);
    }
    const bool is_aggregate =
        type.defined_by == Op::OpTypeArray || type.defined_by == Op::OpTypeStruct;
    if (opcode == Op::OpVariable || opcode == Op::OpFunctionParameter || opcode == Op::OpPhi ||
        is_aggregate) {
      count(value);
    }
  }

  // Wide vectors go to a call and come back from it through the stack. See kRegisterBytes.
  void count_slots(const Instruction& instruction, const Form& form) {
    std::size_t arguments = 0;
    std::size_t widest = 0;
    instruction.for_each_id(form.operands, [&](char letter, Id id) {
      if (letter == 'i') ++arguments;
      const Entity& type = type_of(id);
      if (type.defined_by == Op::OpTypeVector) widest = std::max(widest, type.size.value_or(0));
    });
    // The variables of the module's own functions are counted with or without the optimizer.
    const bool is_own = instruction.opcode() == Op::OpFunctionCall;
    private_bytes_ =
        sum(private_bytes_, stack_of_built_in(arguments, widest, is_optimized_ || is_own));
  }

  // A struct that is passed by value comes as a pointer to a private copy.
  bool points_to_struct(const Entity& type) const {
    return type.points_to_private && module_[type.pointee].defined_by == Op::OpTypeStruct;
  }

  void count(Value& value) {
    private_bytes_ = sum(private_bytes_, value.uncounted_size);
    value.uncounted_size = 0;
  }

  void judge() {
    KernelScan& scan = result_.scan = harmless_function("", path_);
    if (worst_) {
      const Feature feature = worst_->feature;
      scan.safety = model::Safety::of(feature == Feature::opaque  ? Verdict::unknown
                                      : feature <= Feature::group ? Verdict::group_dependent
                                                                  : Verdict::size_dependent);
      const Cause cause = feature == Feature::opaque           ? Cause::not_understood
                          : feature == Feature::written_struct ? Cause::may_write_struct
                                                               : Cause::uses;
      scan.reason = {cause, worst_->subject, path_};
    }
    scan.safety.sees_padding = sees_padding_;
    scan.safety.has_side_effects |= prints_ || has_assembly_;
    scan.safety.private_bytes = has_assembly_ ? std::nullopt : private_bytes_;
  }

  const Module& module_;
  const Positions& functions_;
  const std::string& path_;
  const std::string& driver_;
  bool is_optimized_;
  PartFunction result_;
  std::optional<Limit> worst_;
  bool sees_padding_ = false;
  bool has_assembly_ = false;
  bool takes_struct_ = false;
  bool prints_ = false;
  std::size_t block_ = 0;  // Counts the labels so far.
  std::unordered_map<Id, Value> values_;
  Bytes private_bytes_ = 0;
  std::unordered_map<Id, std::size_t> blocks_;              // by label
  std::unordered_map<std::size_t, std::size_t> loop_ends_;  // by the loop's first block
  std::vector<std::size_t> blocks_of_calls_;
  std::vector<Poll> polls_;
  std::unordered_set<Id> used_;
};

// Reads each function, and then adds one for each entry point, which calls its function.
class ModuleReader {
 public:
  ModuleReader(const Module& module, const Input& input) : module_(module), input_(input) {}

  std::vector<PartFunction> read() && {
    for (const auto& instructions : module_.functions()) {
      if (!functions_.emplace(instructions.front()[1], functions_.size()).second) {
        throw Unreadable{"a SPIR-V id that is defined twice"};
      }
    }
    const bool is_optimized = !BuildOptions(input_.options).disables_optimizer;
    for (const auto& instructions : module_.functions()) {
      results_.push_back(
          FunctionReader(module_, functions_, input_, is_optimized).read(instructions));
    }
    for (const auto& instructions : module_.functions()) take_names(instructions);
    for (const EntryPoint& entry : module_.entry_points()) add_entry_point(entry);
    return std::move(results_);
  }

 private:
  // A driver that is built on LLVM may take two functions of one name for the same function.
  void take_names(const std::vector<Instruction>& instructions) {
    const Id id = instructions.front()[1];
    const Entity& function = module_[id];
    const std::string& name = function.linkage_name.empty() ? function.name : function.linkage_name;
    if (!function.is_imported &&
        (may_replace_a_built_in(function.name) || may_replace_a_built_in(name))) {
      throw Unreadable{"a SPIR-V module that defines " + name};
    }
    if (name.empty() || (function.linkage_name.empty() && function.is_entry_point)) return;
    const auto [first, is_new] = by_name_.emplace(name, functions_.at(id));
    if (is_new) return;
    if (!function.linkage_name.empty()) throw Unreadable{"several SPIR-V functions named " + name};
    for (const std::size_t position : {first->second, functions_.at(id)}) {
      results_[position].scan.safety = {};
      results_[position].scan.reason = {Cause::not_understood, "functions of one name",
                                        input_.path};
    }
  }

  void add_entry_point(const EntryPoint& entry) {
    const auto function = functions_.find(entry.function);
    if (function == functions_.end()) throw Unreadable{"a SPIR-V entry point with no function"};
    if (may_replace_a_built_in(entry.name)) throw Unreadable{"a kernel named " + entry.name};
    PartFunction kernel{harmless_function(entry.name, input_.path)};
    kernel.may_be_launched = true;
    kernel.scan.required_local = module_[entry.function].required_local;
    kernel.calls = {function->second};
    // The entry point is often a wrapper of a function with its name, which LLVM then runs instead.
    const auto namesake = by_name_.find(entry.name);
    if (namesake != by_name_.end() && namesake->second != function->second &&
        results_[function->second].calls != std::vector{namesake->second}) {
      kernel.calls.push_back(namesake->second);
    }
    results_.push_back(std::move(kernel));
  }

  const Module& module_;
  const Input& input_;
  Positions functions_;
  std::unordered_map<std::string_view, std::size_t> by_name_;
  std::vector<PartFunction> results_;
};

}  // namespace

bool is_spirv(std::string_view bytes) {
  return starts_with(bytes, "\x03\x02\x23\x07") || starts_with(bytes, "\x07\x23\x02\x03");
}

Part read_spirv(const Input& input) {
  const BuildOptions options(input.options);
  Part part;
  part.digest = digest(input.text);
  for (const std::string& option : options.code_options) part.digest = digest(option, part.digest);
  if (input.text.size() > kMaxSourceBytes) {
    part.obstacle = {Cause::too_large, "", input.path};
    return part;
  }
  if (options.unknown) part.obstacle = {Cause::unknown_option, *options.unknown, input.path};
  try {
    const Module module(input.text);
    part.functions = ModuleReader(module, input).read();
    part.keeps_state = module.keeps_state();
    part.has_relaxed_maths = options.relaxes_maths || module.has_relaxed_maths();
  } catch (const Unreadable& fault) {
    part.obstacle = {Cause::not_understood, fault.what.substr(0, kMaxSubjectLength), input.path};
  }
  return part;
}

}  // namespace ndfit::source
