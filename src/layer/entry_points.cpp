// What an ICD loader calls. Khronos' loader from 2026 on skips a layer without the newer entry
// point, and ocl-icd knows only the older one.
#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <ndfit/export.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "layer/layer.hpp"

namespace {

using ndfit::runtime::OpenCl;

constexpr std::size_t kEntries = sizeof(OpenCl) / sizeof(void*);

// The last function that the layer itself calls, so a loader with a shorter table cannot have it.
constexpr std::size_t kLeastEntries = offsetof(OpenCl, clGetKernelArgInfo) / sizeof(void*) + 1;

// ocl-icd cuts OPENCL_LAYERS at its colons in place, which would cost child processes their other
// layers. The loader goes on reading the old string.
void restore_list_of_layers(const std::string& layers) {
  const std::string cut = ndfit::runtime::environment("OPENCL_LAYERS");
  if (!cut.empty() && layers.rfind(cut + ':', 0) == 0) setenv("OPENCL_LAYERS", layers.c_str(), 1);
}

// The layer starts once, and keeps pointers into its loader. So that loader must outlive a dlclose,
// and a program that opens it again then gets the same one, with the layer still in it.
void keep_loaded(const void* code_of_loader) {
  Dl_info loader{};
  if (dladdr(code_of_loader, &loader) == 0) return;
  if (dlopen(loader.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) == nullptr) dlerror();
}

// Returns the layer's table. Only the first call in a process succeeds.
const OpenCl* start(const OpenCl& next) {
  static std::atomic<bool> has_started{false};
  if (has_started.exchange(true)) return nullptr;

  const auto settings = ndfit::runtime::Settings::from_environment();
  restore_list_of_layers(settings.layers);
  ndfit::ledger::Ledger* ledger = ndfit::ledger::map_ledger(settings.ledger_path);
  if (ledger != nullptr) ++ledger->processes;

  // Never destroyed, since a program may call OpenCL while it exits.
  static const OpenCl table = table_through(
      *new ndfit::layer::Layer(next, settings, ledger, [ledger] { return ledger->elapsed_ms(); }));
  return &table;
}

}  // namespace

extern "C" {

NDFIT_EXPORT cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                               void* param_value, size_t* param_value_size_ret) {
  const auto answer = [&](const auto& value) {
    if (param_value != nullptr && param_value_size < sizeof value) return CL_INVALID_VALUE;
    if (param_value != nullptr) std::memcpy(param_value, &value, sizeof value);
    if (param_value_size_ret != nullptr) *param_value_size_ret = sizeof value;
    return CL_SUCCESS;
  };
  if (param_name == CL_LAYER_API_VERSION)
    return answer(cl_layer_api_version{CL_LAYER_API_VERSION_100});
  return param_name == CL_LAYER_NAME ? answer("ndfit") : CL_INVALID_VALUE;
}

NDFIT_EXPORT cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const OpenCl* target_dispatch,
                                            cl_uint* num_entries_ret,
                                            const OpenCl** layer_dispatch_ret) {
  if (num_entries < kLeastEntries || target_dispatch == nullptr || num_entries_ret == nullptr ||
      layer_dispatch_ret == nullptr) {
    return CL_INVALID_VALUE;
  }
  keep_loaded(__builtin_return_address(0));
  const std::size_t entries = std::min<std::size_t>(num_entries, kEntries);
  OpenCl next{};
  std::memcpy(&next, target_dispatch, entries * sizeof(void*));
  *num_entries_ret = static_cast<cl_uint>(entries);
  *layer_dispatch_ret = ndfit::runtime::or_else([&] { return start(next); },
                                                []() -> const OpenCl* { return nullptr; });
  return *layer_dispatch_ret != nullptr ? CL_SUCCESS : CL_INVALID_OPERATION;
}

NDFIT_EXPORT cl_int CL_API_CALL clInitLayerWithProperties(cl_uint num_entries,
                                                          const OpenCl* target_dispatch,
                                                          cl_uint* num_entries_ret,
                                                          const OpenCl** layer_dispatch_ret,
                                                          const cl_properties* /*properties*/) {
  keep_loaded(__builtin_return_address(0));
  return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

// The ledger and the store are always up to date, so there is nothing to write.
NDFIT_EXPORT cl_int CL_API_CALL clDeinitLayer(void) { return CL_SUCCESS; }

}  // extern "C"
