#include "running/run_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "input/error.hpp"

namespace ndfit::analyzer {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFolderPrefix = "ndfit-ledger-";
constexpr const char* kLedgerFile = "ledger";

system::Descriptor open_folder(const fs::path& path) {
  return system::Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

// It removes the ledger by name, so it can harm nothing else.
void remove_folder(const system::Descriptor& folder, const fs::path& path) {
  if (unlinkat(folder.get(), kLedgerFile, 0) == 0 || errno == ENOENT) rmdir(path.c_str());
}

// A run locks its folder before it makes the ledger, so a ledger in an unlocked one has no run.
void remove_if_abandoned(const fs::path& path) {
  const system::Descriptor folder = open_folder(path);
  struct stat status {};
  const bool is_own = folder && fstat(folder.get(), &status) == 0 && status.st_uid == geteuid();
  if (is_own && faccessat(folder.get(), kLedgerFile, F_OK, 0) == 0 &&
      flock(folder.get(), LOCK_SH | LOCK_NB) == 0) {
    remove_folder(folder, path);
  }
}

fs::path make_folder() {
  const fs::path parent = fs::absolute(fs::temp_directory_path());
  std::error_code error;
  for (fs::directory_iterator entry(parent, error); entry != end(entry); entry.increment(error)) {
    if (entry->path().filename().string().rfind(kFolderPrefix, 0) == 0) remove_if_abandoned(*entry);
  }
  std::string folder = parent / (std::string(kFolderPrefix) + "XXXXXX");
  if (mkdtemp(folder.data()) == nullptr) refuse("cannot make {}: {}", folder, std::strerror(errno));
  return folder;
}

}  // namespace

RunFolder::RunFolder(const ledger::Mode& mode)
    : path_(make_folder()),
      lock_(open_folder(path_)),
      cleanup_([this] { remove_folder(lock_, path_); }) {
  flock(lock_.get(), LOCK_EX);
  const system::Descriptor file(
      openat(lock_.get(), kLedgerFile, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  if (!file) refuse("cannot write in {}: {}", path_.string(), std::strerror(errno));

  // The blocks are claimed now, since a full disk would kill the program at a write to the mapping.
  const auto bytes_in_use = static_cast<off_t>(ledger::Ledger::bytes_in_use(mode));
  const int error = ftruncate(file.get(), sizeof(ledger::Ledger)) == 0
                        ? posix_fallocate(file.get(), 0, bytes_in_use)
                        : errno;
  void* memory = error == 0 ? ledger::map_ledger(ledger_path()) : nullptr;
  if (memory == nullptr) {
    refuse("cannot write in {}: {}", path_.string(), std::strerror(error != 0 ? error : errno));
  }
  ledger_ = new (memory) ledger::Ledger(mode);
}

fs::path RunFolder::ledger_path() const { return path_ / kLedgerFile; }

}  // namespace ndfit::analyzer
