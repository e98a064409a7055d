// Stands in for an ICD loader that ignores layers. It exports OpenCL's functions and sends them
// through ndfit's layer to that same loader, so the program finds the same drivers in the same
// order.
#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <pthread.h>

#include <cstdlib>
#include <type_traits>

#include "adapter/hidden_loader.hpp"
#include "adapter/loader_files.hpp"

namespace {

using namespace ndfit::adapter;

using OpenCl = cl_icd_dispatch;
using AnyFunction = void (*)();

template <typename Function>
void look_up(Function& function, void* library, const char* name) {
  function = library != nullptr ? reinterpret_cast<Function>(dlsym(library, name)) : nullptr;
}

// The library's constructor sets this, before any thread can call a function.
void* hidden_loader() {
  static void* const handle = open_hidden_loader();
  return handle;
}

[[gnu::constructor]] void on_load() { hidden_loader(); }

// A loader with layers loads the layer by itself. For any other, this takes ndfit's layer from
// OPENCL_LAYERS, as such a loader would.
void* open_layer() {
  link_map* loader = nullptr;
  if (hidden_loader() == nullptr || dlinfo(hidden_loader(), RTLD_DI_LINKMAP, &loader) != 0 ||
      kind_of(loader->l_name) == Loader::with_layers) {
    return nullptr;
  }
  const char* list = std::getenv("OPENCL_LAYERS");
  const char* name = list != nullptr ? std::strstr(list, kLayerFile) : nullptr;
  if (name == nullptr) return nullptr;
  const char* start = name;
  while (start != list && start[-1] != ':') --start;
  Path path{};
  std::snprintf(path.data(), path.size(), "%.*s%s", static_cast<int>(name - start), start,
                kLayerFile);
  return dlopen(path.data(), RTLD_NOW);
}

OpenCl make_table() {
  OpenCl loader{};
#define NDFIT_FUNCTION(name) look_up(loader.name, hidden_loader(), #name);
#include "functions.inc"
#undef NDFIT_FUNCTION

  pfn_clInitLayer init_layer = nullptr;
  look_up(init_layer, open_layer(), "clInitLayer");
  dlerror();  // The program must not find the errors of these searches.
  cl_uint entries = sizeof loader / sizeof(void*);
  const OpenCl* layered = nullptr;
  if (init_layer == nullptr || init_layer(entries, &loader, &entries, &layered) != CL_SUCCESS)
    return loader;

  // The layer must not offer a function that the program's loader lacks.
  OpenCl offered = *layered;
#define NDFIT_FUNCTION(name) \
  if (loader.name == nullptr) offered.name = nullptr;
#include "functions.inc"
#undef NDFIT_FUNCTION
  return offered;
}

// A guarded static would need the C++ library. See cmake/layer.cmake.
const OpenCl& table() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  static OpenCl instance;
  pthread_once(&once, [] { instance = make_table(); });
  return instance;
}

template <auto kSlot>
struct Forward;

template <typename Result, typename... Parameters,
          Result (CL_API_CALL* OpenCl::*kSlot)(Parameters...)>
struct Forward<kSlot> {
  static Result CL_API_CALL call(Parameters... arguments) {
    if (const auto function = table().*kSlot) return function(arguments...);
    if constexpr (std::is_same_v<Result, cl_int>) return CL_INVALID_OPERATION;
    return Result();
  }
};

// OpenCL 3.1's one new function, which earlier headers lack. The layer has no use for it.
cl_int CL_API_CALL suggest_local_size(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                                      const size_t* offset, const size_t* global, size_t* local) {
  decltype(&suggest_local_size) function = nullptr;
  look_up(function, hidden_loader(), "clGetKernelSuggestedLocalWorkSize");
  if (function != nullptr) return function(queue, kernel, dims, offset, global, local);
  dlerror();
  return CL_INVALID_OPERATION;
}

}  // namespace

// An indirect function can be defined without spelling out its parameters. Each is offered in every
// version, because a linker that meets the adapter during a run accepts only an exact match.
#define NDFIT_VERSION(name, version) __asm__(".symver export_" #name ", " #name version);
#define NDFIT_EXPORT_AS(name, function)                                                            \
  extern "C" AnyFunction resolve_##name() { return reinterpret_cast<AnyFunction>(function); }      \
  extern "C" void export_##name() __attribute__((ifunc("resolve_" #name), visibility("default"))); \
  NDFIT_VERSION(name, "@@OPENCL_1.0")                                                              \
  NDFIT_VERSION(name, "@OPENCL_1.1")                                                               \
  NDFIT_VERSION(name, "@OPENCL_1.2")                                                               \
  NDFIT_VERSION(name, "@OPENCL_2.0")                                                               \
  NDFIT_VERSION(name, "@OPENCL_2.1")                                                               \
  NDFIT_VERSION(name, "@OPENCL_2.2")                                                               \
  NDFIT_VERSION(name, "@OPENCL_3.0")                                                               \
  NDFIT_VERSION(name, "@OPENCL_3.1")
NDFIT_EXPORT_AS(clGetKernelSuggestedLocalWorkSize, suggest_local_size)
#define NDFIT_FUNCTION(name) NDFIT_EXPORT_AS(name, Forward<&OpenCl::name>::call)
#include "functions.inc"
