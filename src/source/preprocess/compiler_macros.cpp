#include "source/preprocess/compiler_macros.hpp"

#include <array>

#include "source/built_ins.hpp"
#include "source/word_list.hpp"

namespace ndfit::source {
namespace {

constexpr std::string_view kKnownDrivers = "pocl nvidia amd intel-gpu intel-cpu mesa oclgrind";

// Section "Preprocessor Directives and Macros" of the OpenCL C specification requires these.
constexpr std::string_view kAlways = "__OPENCL_VERSION__ __FILE__ __LINE__";

// These tell OpenCL C from the other languages that share a source with it.
constexpr std::string_view kOtherLanguages =
    "__cplusplus __OPENCL_CPP_VERSION__ __CUDACC* __NVCC__ __HIPCC* __HIP__ __HIP_DEVICE_COMPILE__ "
    "__HIP_PLATFORM_* __METAL* __SYCL_DEVICE_ONLY__ __OBJC__";

// Extensions, features and Clang's own headers, which any driver may have.
constexpr std::string_view kAnyDriver =
    "cl_* cles_* CL_* CLK_* FP_FAST_FMA* __opencl_c_* __OPENCL_* __ENDIAN_LITTLE__ "
    "__IMAGE_SUPPORT__ "
    "__FAST_RELAXED_MATH__ __EMBEDDED_PROFILE__ __clang* __llvm__ __GNUC* __STDC* __has_* "
    "_OPENCL_H_ _OPENCL_BASE_H_ __CLC_* kernel_exec __kernel_exec";

// From PoCL's command line and its headers. tests/oracle compares this file with those headers.
constexpr std::string_view kOfPocl =
    "POCL_* __POCL* cl_pocl_* _CL_* _KERNEL_C_H _KERNEL_RENAMES_H _KERNEL_CONSTANTS_H "
    "__X86_IMAGE_H__ __USE_CLANG_OPENCL_C_H CLANG_MAJOR CLANG_HAS_RW_IMAGES IMG_RO_AQ IMG_RW_AQ "
    "IMG_WO_AQ INTTYPE LLVM_* SPIR_ADDRESS_SPACE_* ALIGN4 ALIGN8 MAX_KERNEL_ARGS "
    "MAX_KERNEL_NAME_LENGTH";

// PoCL renames these as it does the built-in functions, though OpenCL C has no such functions.
constexpr std::string_view kRenamedStems = "vload vstore";

// Clang defines these for some hosts. Other names of their form are more often a program's
// suffixes.
constexpr std::string_view kOfHosts = "_WIN32 _WIN64 _LP64 _ILP32";

// The extension specification gives each of these a macro, in every version of the language. That
// is not so of cl_khr_subgroups, for one, which Clang defines only from OpenCL C 2.0.
constexpr std::string_view kExtensionsWithMacros =
    "cl_khr_fp64 cl_khr_fp16 cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
    "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
    "cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics";

struct VendorMacros {
  std::string_view names;
  std::string_view drivers;  // the only known drivers that may define them
};

// The first row that has a name counts. Clang defines every extension that it knows when it
// compiles for SPIR, as Intel's drivers, Mesa and Oclgrind do. PoCL and Mesa can also compile for
// other vendors' GPUs.
constexpr std::array<VendorMacros, 10> kVendors{{
    {"cl_nv_device_attribute_query __NVPTX__ __PTX__ __CUDA_ARCH__", "nvidia pocl mesa"},
    {"__NV_* cl_nv_*", "nvidia"},
    {"__AMD* __amdgcn* __gfx* __GFX* __R600__ __HAS_FMAF__ __HAS_LDEXPF__ __HAS_FP64__",
     "amd mesa"},
    {"cl_amd_*", "amd mesa intel-gpu intel-cpu oclgrind"},
    {"cl_intel_*", "intel-gpu intel-cpu mesa pocl oclgrind"},
    {"cl_arm_* cl_img_* cl_qcom_*", "mesa intel-gpu intel-cpu oclgrind"},
    {kOfPocl, "pocl"},
    // Older releases of AMD's driver define these.
    {"ATI_OS_LINUX ATI_OS_WIN __ATI_* __GPU__ __CPU__", "amd"},
    {"INTEL_* __IGC_* __INTEL_*", "intel-gpu intel-cpu"},
    // Clang defines these for a host's target, unless it is told to keep to the standard.
    {"linux unix i386 WIN32 WIN64 WINNT", "pocl intel-cpu amd"},
}};

// Every driver of Rusticl has the one compiler, which translates to SPIR-V.
bool is_among(std::string_view drivers, std::string_view driver) {
  return lists(drivers, lists("mesa* llvmpipe*", driver) ? "mesa" : driver);
}

bool is_reserved(std::string_view name) {
  return name.size() > 1 && name[0] == '_' &&
         (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z'));
}

const VendorMacros* vendor_of(std::string_view name) {
  for (const VendorMacros& vendor : kVendors) {
    if (lists(vendor.names, name)) return &vendor;
  }
  return nullptr;
}

// Such as "__read_" or "cl_float". An extension's name has a vendor in it, as cl_khr_fp64 does.
bool is_only_a_fragment(std::string_view name) {
  const bool has_open_end = name.back() == '_' && name.find_last_not_of('_') + 2 == name.size();
  return name == "__" || (has_open_end && !names_a_header(name)) ||
         (starts_with(name, "cl_") && name.find('_', 3) == std::string_view::npos);
}

}  // namespace

bool may_be_pocl(std::string_view driver) {
  return driver == "pocl" || !is_among(kKnownDrivers, driver);
}

Predefined is_predefined(std::string_view name, std::string_view driver) {
  if (lists(kAlways, name)) return Predefined::always;
  if (lists(kOtherLanguages, name)) return Predefined::never;
  if (const VendorMacros* vendor = vendor_of(name)) {
    const bool is_other_vendor =
        is_among(kKnownDrivers, driver) && !is_among(vendor->drivers, driver);
    return is_other_vendor ? Predefined::never : Predefined::maybe;
  }
  if (is_known_compiler_macro(name)) return Predefined::maybe;
  return is_reserved(name) && !names_a_header(name) ? Predefined::maybe : Predefined::never;
}

bool has_macro(std::string_view extension, std::string_view driver) {
  return is_among(kKnownDrivers, driver) && lists(kExtensionsWithMacros, extension);
}

std::optional<int> usual_value(std::string_view name) {
  // A test for a version that is still to come must count as passed.
  constexpr int kNewestVersion = 9990;
  static constexpr std::array<std::pair<std::string_view, int>, 8> kValues{
      {{"__OPENCL_VERSION__", kNewestVersion},
       {"__OPENCL_C_VERSION__", kNewestVersion},
       {"__ENDIAN_LITTLE__", 1},
       {"CL_VERSION_1_0", 100},
       {"CL_VERSION_1_1", 110},
       {"CL_VERSION_1_2", 120},
       {"CL_VERSION_2_0", 200},
       {"CL_VERSION_3_0", 300}}};
  for (const auto& [known, value] : kValues) {
    if (name == known) return value;
  }
  return std::nullopt;
}

bool looks_like_a_compilers_name(std::string_view name) {
  return starts_with(name, "_") || find_built_in(name).feature || is_known_compiler_macro(name);
}

std::optional<std::string_view> driver_without(std::string_view name) {
  const VendorMacros* vendor = vendor_of(name);
  for (std::string_view drivers = kKnownDrivers; vendor != nullptr && !drivers.empty();) {
    const std::string_view driver = take_word(drivers);
    if (!lists(vendor->drivers, driver)) return driver;
  }
  return std::nullopt;
}

// Any built-in function, type or constant may be a macro.
bool is_known_compiler_macro(std::string_view name) {
  return lists(kAnyDriver, name) || vendor_of(name) != nullptr || lists(kRenamedStems, name) ||
         find_built_in(name).role != Role::none;
}

bool names_a_header(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find_last_not_of('_') + 1);
  const std::string_view last_word = stem.substr(stem.rfind('_') + 1);
  return stem.find_first_not_of('_') < stem.size() - last_word.size() &&
         lists("H h HH HPP CL cl CLH INC INCLUDE INCLUDED GUARD HEADER", last_word);
}

bool varies_by_place(std::string_view name) {
  return lists("__LINE__ __COUNTER__ __INCLUDE_LEVEL__", name);
}

bool may_be_renamed(std::string_view name, std::string_view driver) {
  const bool is_function = find_built_in(name).role == Role::function || lists(kRenamedStems, name);
  return is_function && may_be_pocl(driver);
}

bool may_be_replaced(std::string_view name, std::string_view driver) {
  if (name == "inline") return may_be_pocl(driver);  // PoCL defines it as nothing.
  const Role role = find_built_in(name).role;
  if (role != Role::none || lists(kRenamedStems, name)) return role == Role::constant;
  if (is_predefined(name, driver) == Predefined::never || is_only_a_fragment(name)) return false;
  return is_known_compiler_macro(name) || starts_with(name, "__") || lists(kOfHosts, name);
}

bool may_override_option(std::string_view name, std::string_view driver) {
  const Role role = find_built_in(name).role;
  return role == Role::constant || role == Role::function || may_be_renamed(name, driver) ||
         (lists(kOfPocl, name) && may_be_pocl(driver));
}

}  // namespace ndfit::source
