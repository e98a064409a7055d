#include "running/descriptors.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "system/linux/descriptor.hpp"

namespace ndfit::analyzer {
namespace {

// ndfit opens its own with close-on-exec, and one that came through exec cannot have that flag.
std::vector<int> inherited_descriptors() {
  std::vector<int> numbers;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc/self/fd", error); entry != end(entry);
       entry.increment(error)) {
    const int number = std::stoi(entry->path().filename());
    if (fcntl(number, F_GETFD) == 0) numbers.push_back(number);
  }
  return numbers;
}

bool is_descriptor_of(int number, const std::string& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(number, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

// A standard stream keeps its number, so that a file that is opened later cannot be taken for it.
void give_up(int number) {
  if (number > STDERR_FILENO) {
    close(number);
    return;
  }
  const system::Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  if (nothing) dup2(nothing.get(), number);
}

}  // namespace

void close_inherited_but_stderr(const std::vector<std::string>& kept_paths) {
  for (const int number : inherited_descriptors()) {
    const auto is_kept = [&](const std::string& path) { return is_descriptor_of(number, path); };
    if (number != STDERR_FILENO && std::none_of(kept_paths.begin(), kept_paths.end(), is_kept))
      give_up(number);
  }
}

void close_all_inherited() {
  for (const int number : inherited_descriptors()) give_up(number);
}

}  // namespace ndfit::analyzer
