#include "system/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>

#include "system/linux/descriptor.hpp"

namespace ndfit::system {
namespace {

namespace fs = std::filesystem;

// Long enough for a writer that a script starts at about the same time as ndfit.
constexpr int kWaitForWriterMs = 2000;
constexpr std::size_t kFirstBlockBytes = 4096;

// Opening a named pipe would otherwise wait for its other end.
constexpr int kOpenWithoutWaiting = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;

// The buffer is on the heap, because the caller's stack may be small.
std::optional<std::string> read_up_to(const Descriptor& file, std::size_t most_bytes) {
  std::string bytes;
  std::size_t filled = 0;
  while (filled < most_bytes) {
    if (filled == bytes.size()) bytes.resize(std::min(2 * filled + kFirstBlockBytes, most_bytes));
    const ssize_t count = read(file.get(), &bytes[filled], bytes.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return std::nullopt;
    if (count > 0) filled += static_cast<std::size_t>(count);
  }
  bytes.resize(filled);
  return bytes;
}

// A pipe with a slow writer is read to its end. One with no writer reads as empty at once.
std::optional<std::string> read_stream(const Descriptor& stream, std::size_t most_bytes) {
  pollfd readable{stream.get(), POLLIN, 0};
  const bool was_silent = poll(&readable, 1, kWaitForWriterMs) == 0;
  fcntl(stream.get(), F_SETFL, 0);
  auto bytes = read_up_to(stream, most_bytes);
  if (!was_silent || !bytes || !bytes->empty()) return bytes;
  errno = ENODATA;
  return std::nullopt;
}

// Until a draft is locked, another writer may take it for abandoned and remove it.
Descriptor create_draft(const fs::path& folder, std::string& name) {
  for (;;) {
    name = folder / (std::string(kDraftPrefix) + "XXXXXX");
    Descriptor draft(mkostemp(name.data(), O_CLOEXEC));
    if (draft) flock(draft.get(), LOCK_EX);
    struct stat status {};
    if (!draft || fstat(draft.get(), &status) != 0) {
      throw std::system_error(errno, std::generic_category(), folder);
    }
    if (status.st_nlink != 0) return draft;
  }
}

// False, with errno set, if it fails.
bool fill(const Descriptor& file, std::string_view bytes, fs::perms permissions) {
  while (!bytes.empty()) {
    const ssize_t count = write(file.get(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return fchmod(file.get(), static_cast<mode_t>(permissions)) == 0 && fsync(file.get()) == 0;
}

}  // namespace

std::optional<std::string> read_file(const fs::path& path, std::size_t max_bytes, Accept accept) {
  // The kind is checked before the file is opened, since opening a pipe or a device has effects.
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  const bool is_regular = S_ISREG(status.st_mode);
  if (!is_regular && accept == Accept::regular_file) {
    errno = EINVAL;
    return std::nullopt;
  }
  const Descriptor file(open(path.c_str(), kOpenWithoutWaiting));
  if (!file) return std::nullopt;
  return is_regular ? read_up_to(file, max_bytes + 1) : read_stream(file, max_bytes + 1);
}

void replace_file(const fs::path& path, const std::string& bytes, fs::perms permissions) {
  std::string name;
  const Descriptor draft = create_draft(path.has_parent_path() ? path.parent_path() : ".", name);
  if (fill(draft, bytes, permissions) && rename(name.c_str(), path.c_str()) == 0) return;
  const int error = errno;
  unlink(name.c_str());
  throw std::system_error(error, std::generic_category(), path);
}

// A writer holds a lock on its draft, and the system releases that however the writer ends.
void remove_if_abandoned(const fs::path& draft) {
  const Descriptor file(open(draft.c_str(), kOpenWithoutWaiting | O_NOFOLLOW));
  if (file && flock(file.get(), LOCK_SH | LOCK_NB) == 0) unlink(draft.c_str());
}

std::optional<FileVersion> version_of(const std::string& path) {
  constexpr std::uint64_t kNanosecondsPerSecond = 1000000000;
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  FileVersion version;
  version.volume = status.st_dev;
  version.number = status.st_ino;
  version.changed_ns = status.st_ctim.tv_sec * kNanosecondsPerSecond + status.st_ctim.tv_nsec;
  return version;
}

}  // namespace ndfit::system
