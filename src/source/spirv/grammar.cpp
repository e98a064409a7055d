#include "source/spirv/grammar.hpp"

#include <spirv/unified1/OpenCL.std.h>

namespace ndfit::source::spirv {
namespace {

// One opcode, or all from the first to the last.
struct Forms {
  constexpr Forms(Op only, Form its_form) : Forms(only, only, its_form) {}
  constexpr Forms(Op from, Op to, Form their_form) : first(from), last(to), form(their_form) {}

  Op first;
  Op last;
  Form form;
};

constexpr Form ignored() { return {Place::ignored}; }
constexpr Form annotation() { return {Place::annotation}; }
constexpr Form defines(std::string_view operands) { return {Place::module, operands}; }
constexpr Form computes(std::string_view operands) { return {Place::function, operands}; }
constexpr Form collective(std::string_view name) {
  return {Place::function, "", Feature::collective, name};
}

// In the order of the opcodes.
constexpr Forms kForms[] = {
    {Op::OpNop, ignored()},
    {Op::OpUndef, {Place::anywhere, "tr"}},
    {Op::OpSourceContinued, Op::OpSourceExtension, ignored()},
    {Op::OpName, annotation()},
    {Op::OpMemberName, Op::OpLine, ignored()},
    {Op::OpExtension, ignored()},
    {Op::OpExtInstImport, annotation()},
    {Op::OpExtInst, {Place::anywhere, "tr"}},
    {Op::OpMemoryModel, Op::OpExecutionMode, annotation()},
    {Op::OpCapability, ignored()},
    {Op::OpTypeVoid, Op::OpTypeFloat, defines("r")},
    {Op::OpTypeVector, defines("ri")},
    {Op::OpTypeImage, defines("ri")},
    {Op::OpTypeSampler, defines("r")},
    {Op::OpTypeSampledImage, Op::OpTypeArray, defines("r*")},
    {Op::OpTypeStruct, defines("r*")},
    {Op::OpTypeOpaque, defines("r")},
    {Op::OpTypePointer, defines("r-i")},
    {Op::OpTypeFunction, defines("r*")},
    {Op::OpTypeEvent, defines("r")},
    {Op::OpTypeDeviceEvent,
     Op::OpTypePipe,
     {Place::module, "r", Feature::opaque, "a pipe or a device's queue"}},
    {Op::OpTypeForwardPointer, annotation()},
    {Op::OpConstantTrue, Op::OpConstant, defines("tr")},
    {Op::OpConstantComposite, defines("tr*")},
    {Op::OpConstantSampler, Op::OpConstantNull, defines("tr")},
    {Op::OpSpecConstantTrue, Op::OpSpecConstant, defines("tr")},
    {Op::OpSpecConstantComposite, defines("tr*")},
    {Op::OpSpecConstantOp, defines("tr-*")},
    {Op::OpFunction, computes("tr-i")},
    {Op::OpFunctionParameter, computes("tr")},
    {Op::OpFunctionEnd, computes("")},
    {Op::OpFunctionCall, computes("tr-*")},  // The reader follows its callee.
    {Op::OpVariable, {Place::anywhere, "tr-*"}},
    {Op::OpLoad, computes("tri")},
    {Op::OpStore, Op::OpCopyMemory, computes("ii")},
    {Op::OpCopyMemorySized, computes("iii")},
    {Op::OpAccessChain, Op::OpPtrAccessChain, computes("tr*")},
    {Op::OpGenericPtrMemSemantics, Op::OpInBoundsPtrAccessChain, computes("tr*")},
    {Op::OpDecorate, Op::OpMemberDecorate, annotation()},
    {Op::OpDecorationGroup, ignored()},
    {Op::OpGroupDecorate, annotation()},
    {Op::OpVectorExtractDynamic, Op::OpVectorInsertDynamic, computes("tr*")},
    {Op::OpVectorShuffle, computes("trii")},
    {Op::OpCompositeConstruct, computes("tr*")},
    {Op::OpCompositeExtract, computes("tri")},
    {Op::OpCompositeInsert, computes("trii")},
    {Op::OpCopyObject, computes("tr*")},
    {Op::OpSampledImage, computes("tr*")},
    {Op::OpImageSampleExplicitLod, computes("trii-*")},
    {Op::OpImageRead, computes("trii-*")},
    {Op::OpImageWrite, computes("iii-*")},
    {Op::OpImage, Op::OpImageQuerySize, computes("tr*")},
    {Op::OpImageQueryLevels, Op::OpImageQuerySamples, computes("tr*")},
    {Op::OpConvertFToU, Op::OpBitcast, computes("tri")},
    {Op::OpSNegate, Op::OpVectorTimesScalar, computes("tr*")},
    {Op::OpDot, Op::OpSMulExtended, computes("tr*")},
    {Op::OpAny, Op::OpFUnordGreaterThanEqual, computes("tr*")},
    {Op::OpShiftRightLogical, Op::OpBitCount, computes("tr*")},
    {Op::OpControlBarrier, collective("OpControlBarrier")},
    {Op::OpMemoryBarrier, computes("si")},
    {Op::OpAtomicLoad, computes("tris*")},
    {Op::OpAtomicStore, computes("is*")},
    {Op::OpAtomicExchange, Op::OpAtomicXor, computes("tris*")},
    {Op::OpPhi, computes("tr*")},
    {Op::OpLoopMerge, Op::OpSelectionMerge, computes("i")},
    {Op::OpLabel, computes("r")},
    {Op::OpBranch, Op::OpSwitch, computes("i")},
    {Op::OpReturn, Op::OpUnreachable, computes("*")},
    {Op::OpLifetimeStart, Op::OpLifetimeStop, computes("i")},
    {Op::OpGroupAsyncCopy, Op::OpGroupSMax, collective("an OpGroup instruction")},
    {Op::OpNoLine, ignored()},
    {Op::OpAtomicFlagTestAndSet, computes("tris*")},
    {Op::OpAtomicFlagClear, computes("is*")},
    {Op::OpModuleProcessed, ignored()},
    {Op::OpExecutionModeId, Op::OpDecorateId, annotation()},
    {Op::OpGroupNonUniformElect, Op::OpGroupNonUniformQuadSwap,
     collective("an OpGroupNonUniform instruction")},
    {Op::OpCopyLogical, Op::OpPtrDiff, computes("tr*")},
    {Op::OpSDot, Op::OpSUDot, computes("trii")},
    {Op::OpSDotAccSat, Op::OpSUDotAccSat, computes("triii")},
    {Op::OpSubgroupShuffleINTEL, Op::OpSubgroupImageBlockWriteINTEL,
     collective("an OpSubgroup instruction")},
    {Op::OpConstantFunctionPointerINTEL,
     {Place::module, "tr", Feature::opaque, "a pointer to a function"}},
    {Op::OpAsmTargetINTEL, ignored()},
    {Op::OpAsmINTEL, {Place::module, "tr", Feature::assembly, "asm"}},
    {Op::OpAsmCallINTEL, {Place::function, "tr*", Feature::assembly, "asm"}},
    {Op::OpAtomicFMinEXT, Op::OpAtomicFMaxEXT, computes("tris*")},
    {Op::OpAssumeTrueKHR, computes("i")},
    {Op::OpExpectKHR, computes("tr*")},
    {Op::OpDecorateString, Op::OpMemberDecorateString, annotation()},
    {Op::OpAliasDomainDeclINTEL, Op::OpAliasScopeListDeclINTEL, ignored()},
    {Op::OpAtomicFAddEXT, computes("tris*")},
};

struct BuiltInVariable {
  spv::BuiltIn built_in;
  std::string_view name;
  std::optional<Feature> feature;
};

constexpr BuiltInVariable kBuiltIns[] = {
    {spv::BuiltIn::NumWorkgroups, "NumWorkgroups", Feature::group_count},
    {spv::BuiltIn::WorkgroupSize, "WorkgroupSize", Feature::group},
    {spv::BuiltIn::WorkgroupId, "WorkgroupId", Feature::group},
    {spv::BuiltIn::LocalInvocationId, "LocalInvocationId", Feature::group},
    {spv::BuiltIn::GlobalInvocationId, "GlobalInvocationId", std::nullopt},
    {spv::BuiltIn::LocalInvocationIndex, "LocalInvocationIndex", Feature::group},
    {spv::BuiltIn::WorkDim, "WorkDim", std::nullopt},
    {spv::BuiltIn::GlobalSize, "GlobalSize", Feature::size},
    {spv::BuiltIn::EnqueuedWorkgroupSize, "EnqueuedWorkgroupSize", Feature::group},
    {spv::BuiltIn::GlobalOffset, "GlobalOffset", Feature::offset},
    {spv::BuiltIn::GlobalLinearId, "GlobalLinearId", Feature::size},
    {spv::BuiltIn::SubgroupSize, "SubgroupSize", Feature::group},
    {spv::BuiltIn::SubgroupMaxSize, "SubgroupMaxSize", Feature::group},
    {spv::BuiltIn::NumSubgroups, "NumSubgroups", Feature::group},
    {spv::BuiltIn::NumEnqueuedSubgroups, "NumEnqueuedSubgroups", Feature::group},
    {spv::BuiltIn::SubgroupId, "SubgroupId", Feature::group},
    {spv::BuiltIn::SubgroupLocalInvocationId, "SubgroupLocalInvocationId", Feature::group},
};

const BuiltInVariable* find_variable(spv::BuiltIn built_in) {
  const auto* found = std::find_if(std::begin(kBuiltIns), std::end(kBuiltIns),
                                   [&](const auto& each) { return each.built_in == built_in; });
  return found != std::end(kBuiltIns) ? found : nullptr;
}

template <typename Enum>
Limit unknown(const char* kind, Enum value) {
  const auto number = static_cast<Word>(value);
  return {Feature::opaque, std::string("SPIR-V's ") + kind + ' ' + std::to_string(number)};
}

}  // namespace

Form form_of(Op opcode) {
  const auto* row = std::partition_point(std::begin(kForms), std::end(kForms),
                                         [&](const Forms& each) { return each.last < opcode; });
  return row != std::end(kForms) && row->first <= opcode ? row->form : Form{};
}

std::string_view name_of(spv::BuiltIn built_in) {
  const BuiltInVariable* variable = find_variable(built_in);
  return variable != nullptr ? variable->name : "";
}

std::optional<Limit> limit_of(spv::BuiltIn built_in) {
  const BuiltInVariable* variable = find_variable(built_in);
  if (variable == nullptr) return unknown("built-in", built_in);
  if (!variable->feature) return std::nullopt;
  return Limit{*variable->feature, std::string(variable->name)};
}

std::optional<Limit> limit_of(spv::StorageClass storage_class) {
  switch (storage_class) {
    case spv::StorageClass::UniformConstant:
    case spv::StorageClass::Input:
    case spv::StorageClass::CrossWorkgroup:
    case spv::StorageClass::Function:
    case spv::StorageClass::Generic: return std::nullopt;
    case spv::StorageClass::Workgroup: return Limit{Feature::group, "local memory"};
    default: return unknown("storage class", storage_class);
  }
}

std::optional<Limit> limit_of(spv::ExecutionMode mode) {
  switch (mode) {
    case spv::ExecutionMode::LocalSizeHint:
    case spv::ExecutionMode::VecTypeHint:
    case spv::ExecutionMode::ContractionOff:
    case spv::ExecutionMode::LocalSizeHintId:
    case spv::ExecutionMode::DenormPreserve:
    case spv::ExecutionMode::DenormFlushToZero:
    case spv::ExecutionMode::SignedZeroInfNanPreserve:
    case spv::ExecutionMode::RoundingModeRTE:
    case spv::ExecutionMode::RoundingModeRTZ: return std::nullopt;
    case spv::ExecutionMode::LocalSize:
    case spv::ExecutionMode::SubgroupSize:
    case spv::ExecutionMode::SubgroupsPerWorkgroup:
    case spv::ExecutionMode::SubgroupsPerWorkgroupId:
    case spv::ExecutionMode::LocalSizeId:
    case spv::ExecutionMode::MaxWorkgroupSizeINTEL:
      return Limit{Feature::required_size, "a required size of groups or sub-groups"};
    default: return unknown("execution mode", mode);
  }
}

std::optional<Limit> limit_of(spv::Decoration decoration) {
  switch (decoration) {
    case spv::Decoration::SpecId:
    case spv::Decoration::CPacked:
    case spv::Decoration::Restrict:
    case spv::Decoration::Aliased:
    case spv::Decoration::Volatile:
    case spv::Decoration::Constant:
    case spv::Decoration::Coherent:
    case spv::Decoration::SaturatedConversion:
    case spv::Decoration::FuncParamAttr:
    case spv::Decoration::FPRoundingMode:
    case spv::Decoration::FPFastMathMode:
    case spv::Decoration::NoContraction:
    case spv::Decoration::MaxByteOffset:
    case spv::Decoration::NoSignedWrap:
    case spv::Decoration::NoUnsignedWrap:
    case spv::Decoration::UserSemantic:
    case spv::Decoration::AliasScopeINTEL:
    case spv::Decoration::NoAliasINTEL: return std::nullopt;
    default: return unknown("decoration", decoration);
  }
}

// All of OpenCL.std works within one work-item.
std::string_view operands_of_library_call(Word instruction) {
  switch (instruction) {
    case OpenCLLIB::Vloadn:
    case OpenCLLIB::Vload_halfn:
    case OpenCLLIB::Vloada_halfn: return "tr--ii";  // They end with a literal width.
    case OpenCLLIB::Vstore_half_r:
    case OpenCLLIB::Vstore_halfn_r:
    case OpenCLLIB::Vstorea_halfn_r: return "tr--iii";  // They end with a rounding mode.
    default: break;
  }
  const bool is_known = instruction <= OpenCLLIB::Fast_normalize ||
                        (instruction >= OpenCLLIB::SAbs && instruction <= OpenCLLIB::Select) ||
                        (instruction >= OpenCLLIB::UAbs && instruction <= OpenCLLIB::UMad_hi);
  return is_known ? "tr--*" : "";
}

bool may_call_built_in(Op opcode) {
  const auto is_in = [&](Op first, Op last) { return opcode >= first && opcode <= last; };
  return opcode == Op::OpExtInst || is_in(Op::OpConvertFToU, Op::OpSatConvertUToS) ||
         is_in(Op::OpFRem, Op::OpFMod) || is_in(Op::OpDot, Op::OpUnordered) ||
         is_in(Op::OpBitFieldInsert, Op::OpBitCount);
}

bool is_independent_of_groups(spv::Scope scope) {
  return scope == spv::Scope::CrossDevice || scope == spv::Scope::Device ||
         scope == spv::Scope::Invocation;
}

}  // namespace ndfit::source::spirv
