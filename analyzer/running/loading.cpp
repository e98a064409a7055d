#include "running/loading.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "adapter/loader_files.hpp"
#include "input/error.hpp"
#include "input/installation.hpp"
#include "runtime/settings.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

namespace fs = std::filesystem;
using Folders = std::vector<std::string>;

// With the value 1, the user asks for LD_AUDIT, which reaches any loader but stops some programs.
constexpr const char* kAuditVariable = "NDFIT_AUDIT";

// With an audit library, glibc sizes static thread-local storage before it has loaded the program's
// libraries. This leaves room for those that need it, such as jemalloc with its 2.6 KiB.
constexpr const char* kRoomForThreadLocals = "glibc.rtld.optional_static_tls=8192";

fs::path own_file(const char* name) {
  fs::path path = layer_dir() / name;
  if (!exists(path)) refuse("{} is missing from the installation", path.string());
  if (path.string().find(':') != std::string::npos) {
    refuse("a loader cannot take {}, since the path has a colon", path.string());
  }
  return path;
}

// Puts `first` at the head of a list in the environment. If an outer `ndfit run` has put it there
// already, that entry is removed.
std::string prepend(const char* variable, const fs::path& first) {
  std::string list = first;
  for (const std::string& entry : split(runtime::environment(variable), ':')) {
    if (!entry.empty() && fs::path(entry).filename() != first.filename()) list += ':' + entry;
  }
  setenv(variable, list.c_str(), 1);
  return list;
}

// In a list of folders, an empty entry stands for the current one.
Folders folders_in(const std::string& list) {
  Folders folders = list.empty() ? Folders() : split(list, ':');
  std::replace(folders.begin(), folders.end(), std::string(), std::string("."));
  return folders;
}

// The file that execvp would run. It is empty if there is none.
fs::path executable_of(const std::string& program) {
  std::error_code absent;
  if (program.find('/') != std::string::npos) return fs::canonical(program, absent);
  for (const std::string& folder : folders_in(runtime::environment("PATH"))) {
    const fs::path path = fs::path(folder) / program;
    if (fs::is_regular_file(path, absent) && access(path.c_str(), X_OK) == 0) {
      return fs::canonical(path, absent);
    }
  }
  return {};
}

// The folders of an executable's DT_RPATH or DT_RUNPATH.
Folders folders_of(const fs::path& executable, int tag) {
  Folders folders;
  adapter::for_each_dynamic_text(adapter::MappedFile(executable.c_str()), tag,
                                 [&](const char* list) { folders = folders_in(list); });
  for (std::string& folder : folders) {
    for (const std::string_view origin : {"$ORIGIN", "${ORIGIN}"}) {
      if (folder.rfind(origin, 0) == 0) folder.replace(0, origin.size(), executable.parent_path());
    }
  }
  return folders;
}

struct FoundLoader {
  std::string path;
  bool precedes_library_path = false;  ///< Nothing on LD_LIBRARY_PATH can then take its place.
};

// Searches in the dynamic linker's order. A miss can only cost the layer, because it is the adapter
// that finds the loader to call.
std::optional<FoundLoader> find_loader(const fs::path& executable, const char* name) {
  adapter::Path path{};
  const auto is_in = [&](const Folders& folders) {
    return std::any_of(folders.begin(), folders.end(), [&](const std::string& folder) {
      return adapter::find_in_folder(folder.c_str(), name, path);
    });
  };
  const Folders run_path = folders_of(executable, DT_RUNPATH);
  if (run_path.empty() && is_in(folders_of(executable, DT_RPATH))) {
    return FoundLoader{path.data(), /*precedes_library_path=*/true};
  }
  if (is_in(folders_in(runtime::environment("LD_LIBRARY_PATH"))) || is_in(run_path) ||
      adapter::find_in_system_cache(name, path)) {
    return FoundLoader{path.data()};
  }
  return std::nullopt;
}

// The rest of the list stays as it is, with any empty entry.
void put_adapter_on_library_path() {
  std::string list = own_file(adapter::kLinksFolder);
  const std::string rest = runtime::environment("LD_LIBRARY_PATH");
  if (!rest.empty()) list += ':' + rest;
  setenv("LD_LIBRARY_PATH", list.c_str(), 1);
}

}  // namespace

std::set<std::string> arrange_for_layer(const std::string& program, bool with_adapter) {
  // The first layer is the nearest to the driver, so the others see the program's own calls.
  const std::string layers = prepend("OPENCL_LAYERS", own_file(adapter::kLayerFile));
  setenv(runtime::kLayersVariable, layers.c_str(), 1);

  if (with_adapter && runtime::environment(kAuditVariable) == "1") {
    prepend("LD_AUDIT", own_file(adapter::kAuditFile));
    prepend("GLIBC_TUNABLES", kRoomForThreadLocals);
    return {};
  }

  const fs::path executable = executable_of(program);
  std::set<std::string> unadapted;
  bool needs_adapter = false;
  for (const char* name : {adapter::kLoaderName, adapter::kUnversionedLoaderName}) {
    const auto loader = find_loader(executable, name);
    if (!loader || adapter::kind_of(loader->path.c_str()) == adapter::Loader::with_layers) continue;
    if (with_adapter && !loader->precedes_library_path) {
      needs_adapter = true;
    } else {
      unadapted.insert(loader->path);
    }
  }
  if (needs_adapter) put_adapter_on_library_path();
  return unadapted;
}

}  // namespace ndfit::analyzer
