// The caches of binaries that OpenCV and PyOpenCL keep.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ndfit::analyzer {

/// Sets the environment so that those two get binaries whose source ndfit knows: by building it, if
/// `starts_afresh`, and otherwise from that earlier run. `folder` is that of the known binaries.
void steer_foreign_caches(const std::filesystem::path& folder,
                          const std::vector<std::string>& command, bool starts_afresh);

}  // namespace ndfit::analyzer
