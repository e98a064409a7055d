#include "input/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>

#include "input/error.hpp"
#include "store/files.hpp"

namespace ndfit::analyzer {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_to_write(const std::string& path, int error) {
  refuse("cannot write {}: {}", path, std::strerror(error));
}

// Ending in "." makes the system check that it is a folder.
fs::path folder_of(const fs::path& path) { return path.parent_path() / "."; }

fs::perms permissions_of_new_file() {
  const mode_t mask = umask(0);
  umask(mask);
  return static_cast<fs::perms>(0666 & ~mask);
}

// The permissions for a new file that takes this path. Nothing if the user could tell that from a
// write in place, as with a device, a pipe, a link or someone else's file.
std::optional<fs::perms> permissions_of_replacement(const std::string& path) {
  if (access(folder_of(path).c_str(), W_OK) != 0) return std::nullopt;
  struct stat file {};
  if (lstat(path.c_str(), &file) != 0) return permissions_of_new_file();
  const bool is_own = file.st_uid == geteuid() && file.st_gid == getegid();
  if (!S_ISREG(file.st_mode) || file.st_nlink != 1 || !is_own) return std::nullopt;
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): it is a set of bits
  return static_cast<fs::perms>(file.st_mode) & fs::perms::all;
}

bool is_fault_of_disk(int error) {
  return error == ENOSPC || error == EDQUOT || error == EFBIG || error == EIO;
}

void write_in_place(const std::string& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  if (file << text) file.close();
  if (!file) refuse_to_write(path, errno);
}

}  // namespace

std::string read_file(const std::string& path, std::size_t max_bytes) {
  // The size of a file is known without reading it, but that of a pipe is not.
  std::error_code has_no_size;
  if (fs::file_size(path, has_no_size) <= max_bytes || has_no_size) {
    auto text = store::read_file(path, max_bytes, store::Accept::any_stream);
    if (!text) refuse("cannot read {}: {}", path, std::strerror(errno));
    if (text->size() <= max_bytes) return std::move(*text);
  }
  const std::size_t mib = max_bytes >> 20;
  refuse("{} is over the limit of {} {}", path, mib < 1024 ? mib : mib / 1024,
         mib < 1024 ? "MiB" : "GiB");
}

store::Document read_json(const std::string& path, const store::Format& format,
                          std::size_t max_bytes) try {
  return store::parse_json(read_file(path, max_bytes), format);
} catch (const store::BadFile& error) {
  refuse("{} {}", path, error.what());
}

void write_file(const std::string& path, const std::string& text) {
  require_writable(path);
  if (const auto permissions = permissions_of_replacement(path)) {
    try {
      store::write_atomically(path, text, *permissions);
      return;
    } catch (const std::system_error& error) {
      // Some files can be written but not replaced, such as one that is mounted into a container.
      if (is_fault_of_disk(error.code().value())) refuse_to_write(path, error.code().value());
    }
  }
  write_in_place(path, text);
}

void require_writable(const std::string& path) {
  if (path.empty()) return;
  if (std::error_code unknown; fs::is_directory(path, unknown)) refuse_to_write(path, EISDIR);
  if (access(path.c_str(), W_OK) == 0) return;
  if (errno != ENOENT || access(folder_of(path).c_str(), W_OK) != 0) refuse_to_write(path, errno);
}

std::string text_of(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void print_json(const Json& json) { fmt::print("{}", text_of(json)); }

void flush_stdout() {
  if (std::fflush(stdout) != 0) refuse_to_write("to stdout", errno);
  if (std::ferror(stdout) != 0) refuse_to_write("to stdout", EIO);
}

}  // namespace ndfit::analyzer
