// Runs a child process, passes this process's signals on to it, and ends in the same way as the
// child.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ndfit::analyzer {

/// Forks, and returns the child's wait status. Only the child returns nothing. The parent gives up
/// every descriptor that it inherited, but stderr and those of the files at `output_paths`. It is
/// stopped for as long as the child is. While it waits, it calls `tick` several times a second.
std::optional<int> fork_and_wait(const std::vector<std::string>& output_paths = {},
                                 const std::function<void()>& tick = {});

/// The exit status that a wait status holds. If it holds a signal, this process dies of that too.
int pass_on(int wait_status);

}  // namespace ndfit::analyzer
