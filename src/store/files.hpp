// Reads files that may hold anything, and writes files that must survive a kill or a full disk.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "system/files.hpp"

namespace ndfit::store {

using system::Accept;
using system::read_file;

/// A reader sees the old content or the new, never a part. It makes the folder, removes the drafts
/// that killed writers left there, and throws std::system_error.
void write_atomically(const std::filesystem::path& path, const std::string& bytes,
                      std::filesystem::perms permissions);

/// Removes the drafts that killed writers left.
void remove_abandoned_drafts(const std::filesystem::path& folder);

/// Sorted. A folder that cannot be read is empty.
std::vector<std::filesystem::path> paths_in(const std::filesystem::path& folder);

/// Sixteen hexadecimal digits.
std::string hex(std::uint64_t digest);

}  // namespace ndfit::store
