// The dynamic linker ended its search when it met the adapter on LD_LIBRARY_PATH. This goes on with
// that search. Each process does it anew, since a child may have a loader of its own.
#include "adapter/hidden_loader.hpp"

#include <dlfcn.h>
#include <execinfo.h>

#include <cstdlib>

#include "adapter/loader_files.hpp"

namespace ndfit::adapter {
namespace {

// A constructor runs about a dozen calls below dlopen.
constexpr int kMaxFrames = 32;

link_map* library_at(const void* address) {
  Dl_info unused{};
  void* library = nullptr;
  dladdr1(address, &unused, &library, RTLD_DL_LINKMAP);
  return static_cast<link_map*>(library);
}

const char* name_of(const link_map* library) {
  const char* slash = std::strrchr(library->l_name, '/');
  return slash != nullptr ? slash + 1 : library->l_name;
}

bool needs(const link_map* library, const char* name) {
  const MappedFile file(library->l_name[0] != '\0' ? library->l_name : "/proc/self/exe");
  bool is_needed = false;
  for_each_dynamic_text(file, DT_NEEDED,
                        [&](const char* needed) { is_needed |= std::strcmp(needed, name) == 0; });
  return is_needed;
}

bool is_part_of_dlopen(const link_map* library) {
  const auto starts_with = [&](const char* prefix) {
    return std::strncmp(name_of(library), prefix, std::strlen(prefix)) == 0;
  };
  return starts_with("ld-") || starts_with("ld64.") || starts_with("libc.") ||
         starts_with("libdl.");
}

// The file whose RUNPATH counts is the first that is linked to the loader, or else the caller of
// dlopen.
link_map* asker_of(link_map* adapter) {
  link_map* program = adapter;
  while (program->l_prev != nullptr) program = program->l_prev;
  for (link_map* library = program; library != adapter; library = library->l_next) {
    if (needs(library, name_of(adapter))) return library;
  }
  std::array<void*, kMaxFrames> frames{};
  const int count = backtrace(frames.data(), kMaxFrames);
  bool is_above_dlopen = false;  // A sanitizer wraps backtrace, so its frame may come first.
  for (int i = 0; i < count; ++i) {
    link_map* library = library_at(frames[i]);
    if (library == nullptr) break;
    if (is_part_of_dlopen(library)) {
      is_above_dlopen = true;
    } else if (is_above_dlopen) {
      return library;
    }
  }
  return program;
}

// The folders that the dynamic linker searches for a file's libraries, in their order.
class SearchPath {
 public:
  explicit SearchPath(link_map* library) {
    Dl_serinfo sizes{};
    if (dlinfo(library, RTLD_DI_SERINFOSIZE, &sizes) != 0) return;
    list_ = static_cast<Dl_serinfo*>(std::malloc(sizeof sizes + sizes.dls_size));
    if (list_ == nullptr) return;
    *list_ = sizes;
    if (dlinfo(library, RTLD_DI_SERINFO, list_) == 0) size_ = sizes.dls_cnt;
  }
  SearchPath(const SearchPath&) = delete;
  SearchPath& operator=(const SearchPath&) = delete;
  ~SearchPath() { std::free(list_); }

  unsigned size() const { return size_; }
  const char* operator[](unsigned i) const {
    const Dl_serpath* folders = list_->dls_serpath;
    return folders[i].dls_name;
  }

 private:
  Dl_serinfo* list_ = nullptr;
  unsigned size_ = 0;
};

// A search path ends with the system's folders, which are searched only after its cache. glibc does
// not say where they begin. So the adapter has the RUNPATH "/.", which comes just before them.
// A plain "/" would not do, since glibc takes that for missing and drops it.
unsigned count_system_folders(link_map* adapter) {
  const SearchPath folders(adapter);
  for (unsigned count = 0; count < folders.size(); ++count) {
    if (std::strcmp(folders[folders.size() - 1 - count], "/.") == 0) return count;
  }
  return 0;
}

bool find(const char* name, const SearchPath& folders, unsigned system_folders, Path& path) {
  for (unsigned i = 0; i <= folders.size(); ++i) {
    if (i + system_folders == folders.size() && find_in_system_cache(name, path)) return true;
    if (i < folders.size() && find_in_folder(folders[i], name, path)) return true;
  }
  return false;
}

}  // namespace

void* open_hidden_loader() {
  if (void* replaced = dlopen(kReplacedLoader, RTLD_LAZY)) return replaced;

  link_map* adapter = library_at(reinterpret_cast<void*>(&open_hidden_loader));
  const SearchPath folders(asker_of(adapter));
  const unsigned system_folders = count_system_folders(adapter);
  // The adapter answers to the name without a version even where no loader does.
  Path path{};
  const bool is_found = find(name_of(adapter), folders, system_folders, path) ||
                        find(kLoaderName, folders, system_folders, path);
  return is_found ? dlopen(path.data(), RTLD_LAZY) : nullptr;
}

}  // namespace ndfit::adapter
