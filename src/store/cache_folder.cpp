#include "store/cache_folder.hpp"

#include <algorithm>
#include <map>

namespace ndfit::store {
namespace {

namespace fs = std::filesystem;

constexpr auto kPermissions = fs::perms(0600);

// Each write lists the folder, so a small file counts as this large. That bounds their number too.
constexpr std::uintmax_t kLeastCountedBytes = 16384;

}  // namespace

void CacheFolder::write(const std::string& name, const Json& content) const {
  if (path_.empty()) return;
  Json json = envelope(format_);
  json.update(content);
  std::string bytes;
  Json::to_cbor(json, bytes);
  if (bytes.size() > max_bytes_ / 2) return;
  shrink_to(max_bytes_ - std::max<std::uintmax_t>(bytes.size(), kLeastCountedBytes));
  write_atomically(path_ / name, bytes, kPermissions);
}

std::optional<Document> CacheFolder::read(const std::string& name) const try {
  const auto bytes = path_.empty() ? std::nullopt : read_file(path_ / name, max_bytes_ / 2);
  if (!bytes || bytes->size() > max_bytes_ / 2) return std::nullopt;
  return parse_cbor(*bytes, format_);
} catch (const BadFile&) {
  return std::nullopt;
}

// Another process may remove a file at any moment, so errors are ignored.
std::size_t CacheFolder::shrink_to(std::size_t bytes) const {
  remove_abandoned_drafts(path_);
  std::error_code ignored;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  for (const fs::path& file : paths_in(path_)) {
    if (file.extension() == ".cbor") newest_first.emplace(last_write_time(file, ignored), file);
  }
  std::uintmax_t total = 0;
  std::size_t removed = 0;
  for (const auto& [time, file] : newest_first) {
    std::error_code error;
    const std::uintmax_t size = file_size(file, error);
    total += std::max(error ? 0 : size, kLeastCountedBytes);
    if (total > bytes && fs::remove(file, ignored)) ++removed;
  }
  return removed;
}

}  // namespace ndfit::store
