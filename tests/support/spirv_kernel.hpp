// A small SPIR-V module that tests add to. Opcodes and other numbers are the specification's.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace ndfit::test::spirv {

using Word = std::uint32_t;
using Words = std::vector<Word>;

enum Opcode : Word {
  kName = 5,
  kExtInstImport = 11,
  kExtInst = 12,
  kMemoryModel = 14,
  kEntryPoint = 15,
  kExecutionMode = 16,
  kCapability = 17,
  kTypeVoid = 19,
  kTypeInt = 21,
  kTypeVector = 23,
  kTypeArray = 28,
  kTypeStruct = 30,
  kTypePointer = 32,
  kTypeFunction = 33,
  kConstant = 43,
  kConstantNull = 46,
  kSpecConstant = 50,
  kFunction = 54,
  kFunctionParameter = 55,
  kFunctionEnd = 56,
  kFunctionCall = 57,
  kVariable = 59,
  kLoad = 61,
  kStore = 62,
  kInBoundsPtrAccessChain = 70,
  kDecorate = 71,
  kCompositeExtract = 81,
  kUConvert = 113,
  kIAdd = 128,
  kControlBarrier = 224,
  kMemoryBarrier = 225,
  kAtomicIIncrement = 232,
  kLabel = 248,
  kBranch = 249,
  kBranchConditional = 250,
  kSwitch = 251,
  kReturn = 253,
};

enum BuiltIn : Word { kLocalInvocationId = 27, kGlobalInvocationId = 28, kGlobalSize = 31 };
enum Decoration : Word { kBuiltIn = 11, kLinkage = 41 };
enum Linkage : Word { kExport = 0, kImport = 1 };
enum StorageClass : Word { kInput = 1, kWorkgroup = 4, kCrossWorkgroup = 5, kOfFunction = 7 };

/// Those of the module. A test's own ids start at kFree.
enum Id : Word {
  kGlobalIds = 1,
  kOtherBuiltIn,
  kVoid,
  kUint,
  kUlong,
  kUlong3,
  kInputPointer,
  kUintPointer,
  kKernelType,
  kHelperType,
  kOne,
  kKernel,
  kOut,
  kStart,
  kIds,
  kX,
  kPlace,
  kOthers,
  kOtherX,
  kOther,
  kOld,
  kNew,
  kFree,
  kBound = 200,
};

inline Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

inline Words op(Word opcode, const Words& operands = {}) {
  return Words{static_cast<Word>(operands.size() + 1) << 16 | opcode} + operands;
}

inline Words text(const std::string& characters) {
  Words words(characters.size() / sizeof(Word) + 1);
  std::memcpy(words.data(), characters.data(), characters.size());
  return words;
}

inline Words linkage(Word id, const std::string& name, Linkage kind) {
  return op(kDecorate, Words{id, kLinkage} + text(name) + Words{kind});
}

/// A function with no parameters. It uses the ids `id` and `id + 1`.
inline Words helper(Word id, const Words& body) {
  return op(kFunction, {kVoid, id, 0, kHelperType}) + op(kLabel, {id + 1}) + body + op(kReturn) +
         op(kFunctionEnd);
}

/// kernel void k(global uint* out) { ++out[get_global_id(0)]; }
struct Kernel {
  /// The kernel adds the first component of this built-in, and not 1.
  static Kernel adding(Word built_in, const std::string& name) {
    Kernel kernel;
    kernel.other_built_in = built_in;
    kernel.other_name = name;
    kernel.body = op(kLoad, {kUlong3, kOthers, kOtherBuiltIn}) +
                  op(kCompositeExtract, {kUlong, kOtherX, kOthers, 0}) +
                  op(kUConvert, {kUint, kOther, kOtherX});
    kernel.added = kOther;
    return kernel;
  }

  std::string bytes() const {
    constexpr Word kAddresses = 4, kLinkageCapability = 5, kKernelCapability = 6, kInt64 = 11;
    constexpr Word kPhysical64 = 2, kOpenCl = 2, kKernelModel = 6, kAligned = 2;
    const Words all =
        Words{0x07230203, 0x00010000, 0, kBound, 0} + op(kCapability, {kAddresses}) +
        op(kCapability, {kLinkageCapability}) + op(kCapability, {kKernelCapability}) +
        op(kCapability, {kInt64}) + op(kMemoryModel, {kPhysical64, kOpenCl}) +
        op(kEntryPoint,
           Words{kKernelModel, kKernel} + text("k") + Words{kGlobalIds, kOtherBuiltIn}) +
        annotations + linkage(kGlobalIds, "__spirv_BuiltInGlobalInvocationId", kImport) +
        linkage(kOtherBuiltIn, "__spirv_BuiltIn" + other_name, kImport) +
        op(kDecorate, {kGlobalIds, kBuiltIn, kGlobalInvocationId}) +
        op(kDecorate, {kOtherBuiltIn, kBuiltIn, other_built_in}) + op(kTypeVoid, {kVoid}) +
        op(kTypeInt, {kUint, 32, 0}) + op(kTypeInt, {kUlong, 64, 0}) +
        op(kTypeVector, {kUlong3, kUlong, 3}) + op(kTypePointer, {kInputPointer, kInput, kUlong3}) +
        op(kTypePointer, {kUintPointer, kCrossWorkgroup, kUint}) +
        op(kTypeFunction, {kKernelType, kVoid, kUintPointer}) +
        op(kTypeFunction, {kHelperType, kVoid}) + op(kConstant, {kUint, kOne, 1}) +
        op(kVariable, {kInputPointer, kGlobalIds, kInput}) +
        op(kVariable, {kInputPointer, kOtherBuiltIn, kInput}) + definitions + functions +
        op(kFunction, {kVoid, kKernel, 0, kKernelType}) +
        op(kFunctionParameter, {kUintPointer, kOut}) + parameters + op(kLabel, {kStart}) + body +
        op(kLoad, {kUlong3, kIds, kGlobalIds}) + op(kCompositeExtract, {kUlong, kX, kIds, 0}) +
        op(kInBoundsPtrAccessChain, {kUintPointer, kPlace, kOut, kX}) +
        op(kLoad, {kUint, kOld, kPlace, kAligned, 4}) + op(kIAdd, {kUint, kNew, kOld, added}) +
        op(kStore, {kPlace, kNew, kAligned, 4}) + op(kReturn) + op(kFunctionEnd);
    return {reinterpret_cast<const char*>(all.data()), all.size() * sizeof(Word)};
  }

  Words annotations;
  Words definitions;
  Words functions;
  Words parameters;  ///< After `out`. Only for a scan, since the kernel's type lacks them.
  Words body;        ///< At the start of the kernel.
  Word added = kOne;

  // The module declares a second built-in, whether or not the kernel reads it.
  Word other_built_in = kLocalInvocationId;
  std::string other_name = "LocalInvocationId";
};

}  // namespace ndfit::test::spirv
