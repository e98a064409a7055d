// An LD_AUDIT library, for the loaders that LD_LIBRARY_PATH cannot reach. The dynamic linker shows
// it every file that it is about to load, and it has the adapter loaded in place of a loader that
// ignores layers. Some programs cannot start under LD_AUDIT, so it is used only on request.
#include <dlfcn.h>
#include <fnmatch.h>

#include <cstdlib>

#include "adapter/loader_files.hpp"

namespace {

using namespace ndfit::adapter;

// The dynamic linker holds its lock during each call.
Path adapter;
Path replaced_loader;

// A Python wheel's own copy has a hash in its name.
bool is_loader_path(const char* path) {
  const char* base = std::strrchr(path, '/');
  return base != nullptr &&
         (fnmatch("/libOpenCL.so*", base, 0) == 0 ||
          fnmatch("/libOpenCL-[0-9a-f][0-9a-f][0-9a-f][0-9a-f]*.so*", base, 0) == 0);
}

}  // namespace

#pragma GCC visibility push(default)

extern "C" unsigned la_version(unsigned version) {
  Dl_info self{};
  if (dladdr(&adapter, &self) == 0) return 0;
  const auto folder_length =
      static_cast<int>(std::strlen(self.dli_fname) - std::strlen(kAuditFile));
  std::snprintf(adapter.data(), adapter.size(), "%.*s%s", folder_length, self.dli_fname,
                kAdapterFile);
  return version < LAV_CURRENT ? version : LAV_CURRENT;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): link.h's are reserved
extern "C" char* la_objsearch(const char* name, uintptr_t* /*cookie*/, unsigned /*flag*/) {
  char* const unchanged = const_cast<char*>(name);
  const bool has_replaced = replaced_loader[0] != '\0';
  if (has_replaced && std::strcmp(name, kReplacedLoader) == 0) return replaced_loader.data();

  Path real;
  if (!is_loader_path(name) || kind_of(name) != Loader::without_layers ||
      realpath(name, real.data()) == nullptr) {
    return unchanged;
  }

  // The adapter takes over the loader's own path, so the loader needs another spelling of it. One
  // adapter can stand in for one loader only.
  if (!has_replaced) {
    std::snprintf(replaced_loader.data(), PATH_MAX, "/.%.*s", PATH_MAX - 3, real.data());
  }
  return std::strcmp(&replaced_loader[2], real.data()) == 0 ? adapter.data() : unchanged;
}

#pragma GCC visibility pop
