// Looks at loaders on disk without loading them. It calls only the C library, since it also runs
// while a program starts, before that program has chosen its C++ library.
#pragma once

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstring>

#include "adapter/names.hpp"

namespace ndfit::adapter {

using Path = std::array<char, PATH_MAX>;

/// A file that cannot be mapped counts as empty. No read goes past the end of a damaged one.
class MappedFile {
 public:
  explicit MappedFile(const char* path) {
    struct stat status {};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    void* bytes = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED) return;
    bytes_ = static_cast<char*>(bytes);
    size_ = status.st_size;
  }
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile() {
    if (size_ != 0) munmap(bytes_, size_);
  }

  std::size_t size() const { return size_; }

  /// Where the text first occurs, or size() if it does not.
  std::size_t find(const char* text) const {
    const void* found = size_ != 0 ? memmem(bytes_, size_, text, std::strlen(text)) : nullptr;
    return found != nullptr ? static_cast<const char*>(found) - bytes_ : size_;
  }
  bool holds(const char* text) const { return find(text) != size_; }

  /// All zeros if it is not in the file.
  template <typename Value>
  Value value_at(std::size_t offset) const {
    Value value{};
    if (offset < size_ && sizeof value <= size_ - offset) {
      std::memcpy(&value, bytes_ + offset, sizeof value);
    }
    return value;
  }

  /// Empty if it does not end in the file.
  const char* text_at(std::size_t offset) const {
    const bool ends = offset < size_ && std::memchr(bytes_ + offset, 0, size_ - offset) != nullptr;
    return ends ? bytes_ + offset : "";
  }

  /// Whether it is an ELF file of this process's word size.
  bool is_native_elf() const {
    const auto header = value_at<ElfW(Ehdr)>(0);
    return std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
           header.e_ident[EI_CLASS] == (sizeof(void*) == 8 ? ELFCLASS64 : ELFCLASS32);
  }

 private:
  char* bytes_ = nullptr;
  std::size_t size_ = 0;
};

/// Calls `visit` with the text of each dynamic entry that has this tag, such as DT_NEEDED.
template <typename Visit>
void for_each_dynamic_text(const MappedFile& file, int tag, Visit visit) {
  if (!file.is_native_elf()) return;
  const auto header = file.value_at<ElfW(Ehdr)>(0);
  const auto for_each_segment = [&](unsigned type, auto take) {
    for (std::size_t i = 0; i < header.e_phnum; ++i) {
      const auto segment = file.value_at<ElfW(Phdr)>(header.e_phoff + i * sizeof(ElfW(Phdr)));
      if (segment.p_type == type) take(segment);
    }
  };
  const auto for_each_value = [&](int wanted, auto take) {
    for_each_segment(PT_DYNAMIC, [&](const ElfW(Phdr) & segment) {
      for (std::size_t at = segment.p_offset;; at += sizeof(ElfW(Dyn))) {
        const auto entry = file.value_at<ElfW(Dyn)>(at);
        if (entry.d_tag == DT_NULL) return;
        if (entry.d_tag == wanted) take(entry.d_un.d_val);
      }
    });
  };

  // The table of texts is given by its address in memory, which a segment relates to the file.
  std::size_t texts = file.size();
  for_each_value(DT_STRTAB, [&](std::size_t address) {
    for_each_segment(PT_LOAD, [&](const ElfW(Phdr) & segment) {
      const std::size_t distance = address - segment.p_vaddr;
      if (distance < segment.p_filesz) texts = segment.p_offset + distance;
    });
  });
  for_each_value(tag, [&](std::size_t offset) { visit(file.text_at(texts + offset)); });
}

enum class Loader { none, with_layers, without_layers };

/// An adapter is no loader, whichever installation it belongs to.
inline Loader kind_of(const char* path) {
  const MappedFile file(path);
  if (!file.is_native_elf() || !file.holds("clEnqueueNDRangeKernel") ||
      file.holds(kReplacedLoader)) {
    return Loader::none;
  }
  return file.holds("OPENCL_LAYERS") ? Loader::with_layers : Loader::without_layers;
}

/// Sets `path` and returns true if the folder has a loader of this name.
inline bool find_in_folder(const char* folder, const char* name, Path& path) {
  return std::snprintf(path.data(), path.size(), "%s/%s", folder, name) < PATH_MAX &&
         kind_of(path.data()) != Loader::none;
}

/// The same for the list that ldconfig makes from ld.so.conf, in which the first match counts.
inline bool find_in_system_cache(const char* name, Path& path) {
  constexpr std::size_t kOffsetOfCount = 20;
  constexpr std::size_t kHeaderBytes = 48;
  struct Entry {
    std::uint32_t flags;
    std::uint32_t name;  // This and the next are offsets from the start of the header.
    std::uint32_t path;
    std::array<std::uint32_t, 3> unused;
  };

  // Before glibc 2.32, a list in an older format came first.
  const MappedFile cache("/etc/ld.so.cache");
  const std::size_t start = cache.find("glibc-ld.so.cache1.1");
  const auto count = cache.value_at<std::uint32_t>(start + kOffsetOfCount);
  for (std::size_t i = 0; i < count; ++i) {
    const auto entry = cache.value_at<Entry>(start + kHeaderBytes + i * sizeof(Entry));
    if (std::strcmp(cache.text_at(start + entry.name), name) != 0) continue;
    std::snprintf(path.data(), path.size(), "%s", cache.text_at(start + entry.path));
    if (kind_of(path.data()) != Loader::none) return true;
  }
  return false;
}

}  // namespace ndfit::adapter
