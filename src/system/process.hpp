// What ndfit asks the operating system about its own process.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>

namespace ndfit::system {

/// False only if it is certain that the path leads to the same file or folder, with the same
/// content, as before the process could have built any OpenCL program.
bool may_have_changed_since_start(const std::filesystem::path& path);

/// The stack of a thread that is started with no attributes, as CPU drivers start theirs.
std::size_t default_stack_bytes();

/// PoCL runs a linker for each new shape, and aborts if that fails. It does once the process has
/// ignored SIGCHLD or changed its user.
bool can_run_a_linker();

/// Eight times what the scan needs at its limits of nesting, which leaves room for a sanitizer.
inline constexpr std::size_t kLargeStackBytes = std::size_t{8} << 20;

/// Runs `work` on a thread with a large stack, and waits for it. The caller's own stack may be
/// tiny. Whatever `work` throws is thrown again here.
void run_on_large_stack(const std::function<void()>& work);

}  // namespace ndfit::system
