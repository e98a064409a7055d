// A pipe ends, and a lock is released, only when every copy of its descriptor is closed. So the
// processes that ndfit adds around a program must not keep the program's descriptors.
#pragma once

#include <string>
#include <vector>

namespace ndfit::analyzer {

/// Closes all that this process inherited, but stderr and those of the files at `kept_paths`, which
/// may be names such as /dev/fd/3.
void close_inherited_but_stderr(const std::vector<std::string>& kept_paths);

/// For a helper process, which writes nothing.
void close_all_inherited();

}  // namespace ndfit::analyzer
