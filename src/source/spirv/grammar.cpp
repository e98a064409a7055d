#include "source/spirv/grammar.hpp"

namespace ndfit::source::spirv {
namespace {

struct Forms {
  std::uint16_t first;
  std::uint16_t last;
  Form form;
};

constexpr Form ignored() { return {Place::ignored}; }
constexpr Form annotation() { return {Place::annotation}; }
constexpr Form defines(std::string_view operands) { return {Place::module, operands}; }
constexpr Form computes(std::string_view operands) { return {Place::function, operands}; }
constexpr Form collective(std::string_view name) {
  return {Place::function, "", Feature::collective, name};
}

// In the order of the opcodes. Each comment names the first instruction of its row and the last.
// clang-format off
constexpr Forms kForms[] = {
    {0, 0, ignored()},                    // Nop
    {1, 1, {Place::anywhere, "tr"}},      // Undef
    {2, 4, ignored()},                    // SourceContinued, SourceExtension
    {5, 5, annotation()},                 // Name
    {6, 8, ignored()},                    // MemberName, Line
    {10, 10, ignored()},                  // Extension
    {11, 11, annotation()},               // ExtInstImport
    {12, 12, {Place::anywhere, "tr"}},    // ExtInst
    {14, 16, annotation()},               // MemoryModel, ExecutionMode
    {17, 17, ignored()},                  // Capability
    {19, 22, defines("r")},               // TypeVoid, TypeFloat
    {23, 23, defines("ri")},              // TypeVector
    {25, 25, defines("ri")},              // TypeImage
    {26, 26, defines("r")},               // TypeSampler
    {27, 28, defines("r*")},              // TypeSampledImage, TypeArray
    {30, 30, defines("r*")},              // TypeStruct
    {31, 31, defines("r")},               // TypeOpaque
    {32, 32, defines("r-i")},             // TypePointer
    {33, 33, defines("r*")},              // TypeFunction
    {34, 34, defines("r")},               // TypeEvent
    {35, 38, {Place::module, "r", Feature::opaque, "a pipe or a device's queue"}},
    {39, 39, annotation()},               // TypeForwardPointer
    {41, 43, defines("tr")},              // ConstantTrue, Constant
    {44, 44, defines("tr*")},             // ConstantComposite
    {45, 46, defines("tr")},              // ConstantSampler, ConstantNull
    {48, 50, defines("tr")},              // SpecConstantTrue, SpecConstant
    {51, 51, defines("tr*")},             // SpecConstantComposite
    {52, 52, defines("tr-*")},            // SpecConstantOp
    {54, 54, computes("tr-i")},           // Function
    {55, 55, computes("tr")},             // FunctionParameter
    {56, 56, computes("")},               // FunctionEnd
    {57, 57, computes("tr-*")},           // FunctionCall, whose callee the reader follows
    {59, 59, {Place::anywhere, "tr-*"}},  // Variable
    {61, 61, computes("tri")},            // Load
    {62, 63, computes("ii")},             // Store, CopyMemory
    {64, 64, computes("iii")},            // CopyMemorySized
    {65, 67, computes("tr*")},            // AccessChain, PtrAccessChain
    {69, 70, computes("tr*")},            // GenericPtrMemSemantics, InBoundsPtrAccessChain
    {71, 72, annotation()},               // Decorate, MemberDecorate
    {73, 73, ignored()},                  // DecorationGroup
    {74, 74, annotation()},               // GroupDecorate
    {77, 78, computes("tr*")},            // VectorExtractDynamic, VectorInsertDynamic
    {79, 79, computes("trii")},           // VectorShuffle
    {80, 80, computes("tr*")},            // CompositeConstruct
    {81, 81, computes("tri")},            // CompositeExtract
    {82, 82, computes("trii")},           // CompositeInsert
    {83, 83, computes("tr*")},            // CopyObject
    {86, 86, computes("tr*")},            // SampledImage
    {88, 88, computes("trii-*")},         // ImageSampleExplicitLod
    {98, 98, computes("trii-*")},         // ImageRead
    {99, 99, computes("iii-*")},          // ImageWrite
    {100, 104, computes("tr*")},          // Image, ImageQuerySize
    {106, 107, computes("tr*")},          // ImageQueryLevels, ImageQuerySamples
    {109, 124, computes("tri")},          // ConvertFToU, Bitcast
    {126, 142, computes("tr*")},          // SNegate, VectorTimesScalar
    {148, 152, computes("tr*")},          // Dot, SMulExtended
    {154, 191, computes("tr*")},          // Any, FUnordGreaterThanEqual
    {194, 205, computes("tr*")},          // ShiftRightLogical, BitCount
    {224, 224, collective("OpControlBarrier")},
    {225, 225, computes("si")},           // MemoryBarrier
    {227, 227, computes("tris*")},        // AtomicLoad
    {228, 228, computes("is*")},          // AtomicStore
    {229, 242, computes("tris*")},        // AtomicExchange, AtomicXor
    {245, 245, computes("tr*")},          // Phi
    {246, 247, computes("i")},            // LoopMerge, SelectionMerge
    {248, 248, computes("r")},            // Label
    {249, 251, computes("i")},            // Branch, Switch
    {253, 255, computes("*")},            // Return, Unreachable
    {256, 257, computes("i")},            // LifetimeStart, LifetimeStop
    {259, 271, collective("an OpGroup instruction")},
    {317, 317, ignored()},                // NoLine
    {318, 318, computes("tris*")},        // AtomicFlagTestAndSet
    {319, 319, computes("is*")},          // AtomicFlagClear
    {330, 330, ignored()},                // ModuleProcessed
    {331, 332, annotation()},             // ExecutionModeId, DecorateId
    {333, 366, collective("an OpGroupNonUniform instruction")},
    {400, 403, computes("tr*")},          // CopyLogical, PtrDiff
    {4450, 4452, computes("trii")},       // SDot, SUDot
    {4453, 4455, computes("triii")},      // SDotAccSat, SUDotAccSat
    {5571, 5578, collective("an OpSubgroup instruction")},
    {5600, 5600, {Place::module, "tr", Feature::opaque, "a pointer to a function"}},
    {5609, 5609, ignored()},              // AsmTargetINTEL
    {5610, 5610, {Place::module, "tr", Feature::assembly, "asm"}},
    {5611, 5611, {Place::function, "tr*", Feature::assembly, "asm"}},
    {5614, 5615, computes("tris*")},      // AtomicFMinEXT, AtomicFMaxEXT
    {5630, 5630, computes("i")},          // AssumeTrueKHR
    {5631, 5631, computes("tr*")},        // ExpectKHR
    {5632, 5633, annotation()},           // DecorateString, MemberDecorateString
    {5911, 5913, ignored()},              // AliasDomainDeclINTEL, AliasScopeListDeclINTEL
    {6035, 6035, computes("tris*")},      // AtomicFAddEXT
};
// clang-format on

struct BuiltInVariable {
  Word number;
  std::string_view name;
  std::optional<Feature> feature;
};

constexpr BuiltInVariable kBuiltIns[] = {
    {24, "NumWorkgroups", Feature::group_count},
    {25, "WorkgroupSize", Feature::group},
    {26, "WorkgroupId", Feature::group},
    {27, "LocalInvocationId", Feature::group},
    {28, "GlobalInvocationId", std::nullopt},
    {29, "LocalInvocationIndex", Feature::group},
    {30, "WorkDim", std::nullopt},
    {31, "GlobalSize", Feature::size},
    {32, "EnqueuedWorkgroupSize", Feature::group},
    {33, "GlobalOffset", Feature::offset},
    {34, "GlobalLinearId", Feature::size},
    {36, "SubgroupSize", Feature::group},
    {37, "SubgroupMaxSize", Feature::group},
    {38, "NumSubgroups", Feature::group},
    {39, "NumEnqueuedSubgroups", Feature::group},
    {40, "SubgroupId", Feature::group},
    {41, "SubgroupLocalInvocationId", Feature::group},
};

const BuiltInVariable* find_variable(Word number) {
  const auto* found = std::find_if(std::begin(kBuiltIns), std::end(kBuiltIns),
                                   [&](const auto& each) { return each.number == number; });
  return found != std::end(kBuiltIns) ? found : nullptr;
}

Limit unknown(const char* kind, Word number) {
  return {Feature::opaque, std::string("SPIR-V's ") + kind + ' ' + std::to_string(number)};
}

}  // namespace

Form form_of(Op opcode) {
  const auto number = static_cast<std::uint16_t>(opcode);
  const auto* row = std::partition_point(std::begin(kForms), std::end(kForms),
                                         [&](const Forms& each) { return each.last < number; });
  return row != std::end(kForms) && row->first <= number ? row->form : Form{};
}

std::string_view name_of_built_in(Word built_in) {
  const BuiltInVariable* variable = find_variable(built_in);
  return variable != nullptr ? variable->name : "";
}

std::optional<Limit> limit_of_built_in(Word built_in) {
  const BuiltInVariable* variable = find_variable(built_in);
  if (variable == nullptr) return unknown("built-in", built_in);
  if (!variable->feature) return std::nullopt;
  return Limit{*variable->feature, std::string(variable->name)};
}

std::optional<Limit> limit_of_storage_class(Word storage_class) {
  switch (storage_class) {
    case 0:  // UniformConstant
    case 1:  // Input
    case 5:  // CrossWorkgroup
    case 7:  // Function
    case 8:  // Generic
      return std::nullopt;
    case 4:  // Workgroup
      return Limit{Feature::group, "local memory"};
    default: return unknown("storage class", storage_class);
  }
}

std::optional<Limit> limit_of_execution_mode(Word mode) {
  switch (mode) {
    case 18:    // LocalSizeHint
    case 30:    // VecTypeHint
    case 31:    // ContractionOff
    case 39:    // LocalSizeHintId
    case 4459:  // DenormPreserve
    case 4460:  // DenormFlushToZero
    case 4461:  // SignedZeroInfNanPreserve
    case 4462:  // RoundingModeRTE
    case 4463:  // RoundingModeRTZ
      return std::nullopt;
    case 17:    // LocalSize
    case 35:    // SubgroupSize
    case 36:    // SubgroupsPerWorkgroup
    case 37:    // SubgroupsPerWorkgroupId
    case 38:    // LocalSizeId
    case 5893:  // MaxWorkgroupSizeINTEL
      return Limit{Feature::required_size, "a required size of groups or sub-groups"};
    default: return unknown("execution mode", mode);
  }
}

std::optional<Limit> limit_of_decoration(Word decoration) {
  switch (decoration) {
    case 1:     // SpecId
    case 10:    // CPacked
    case 19:    // Restrict
    case 20:    // Aliased
    case 21:    // Volatile
    case 22:    // Constant
    case 23:    // Coherent
    case 28:    // SaturatedConversion
    case 38:    // FuncParamAttr
    case 39:    // FPRoundingMode
    case 40:    // FPFastMathMode
    case 42:    // NoContraction
    case 45:    // MaxByteOffset
    case 4469:  // NoSignedWrap
    case 4470:  // NoUnsignedWrap
    case 5635:  // UserSemantic
    case 5914:  // AliasScopeINTEL
    case 5915:  // NoAliasINTEL
      return std::nullopt;
    default: return unknown("decoration", decoration);
  }
}

// All of OpenCL.std works within one work-item.
std::string_view operands_of_library_call(Word instruction) {
  switch (instruction) {
    case 171:  // vloadn, vload_halfn and vloada_halfn end with a literal width.
    case 174:
    case 179: return "tr--ii";
    case 176:  // vstore_half_r, vstore_halfn_r and vstorea_halfn_r end with a rounding mode.
    case 178:
    case 181: return "tr--iii";
    default: break;
  }
  const bool is_known = instruction <= 110 ||                          // acos to fast_normalize
                        (instruction >= 141 && instruction <= 187) ||  // s_abs to select
                        (instruction >= 201 && instruction <= 204);    // u_abs to u_mad_hi
  return is_known ? "tr--*" : "";
}

bool may_call_built_in(Op opcode) {
  const auto number = static_cast<std::uint16_t>(opcode);
  return opcode == Op::ext_inst ||
         (number >= 109 && number <= 119) ||  // ConvertFToU, SatConvertUToS
         (number >= 140 && number <= 141) ||  // FRem, FMod
         (number >= 148 && number <= 163) ||  // Dot, Unordered
         (number >= 201 && number <= 205);    // BitFieldInsert, BitCount
}

bool is_independent_of_groups(Word scope) {
  constexpr Word kCrossDevice = 0;
  constexpr Word kDevice = 1;
  constexpr Word kInvocation = 4;
  return scope == kCrossDevice || scope == kDevice || scope == kInvocation;
}

}  // namespace ndfit::source::spirv
