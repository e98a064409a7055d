#pragma once

#include <optional>

#include "store/files.hpp"
#include "store/format.hpp"

namespace ndfit::store {

/// A folder of CBOR files that only save work, so the oldest may go to keep it within a bound. They
/// hold a program's code, so only their owner can read them.
class CacheFolder {
 public:
  /// With an empty path, nothing is kept. No file may be larger than half of `max_bytes`.
  CacheFolder(std::filesystem::path path, const Format& format, std::size_t max_bytes)
      : path_(std::move(path)), format_(format), max_bytes_(max_bytes) {}

  /// `content` has the keys that follow the envelope. Throws if it cannot write.
  void write(const std::string& name, const Json& content) const;

  /// Nothing if the file is missing, damaged or of a newer format.
  std::optional<Document> read(const std::string& name) const;

  /// Removes all of its files, and returns how many.
  std::size_t clear() const { return shrink_to(0); }

 private:
  std::size_t shrink_to(std::size_t bytes) const;

  std::filesystem::path path_;
  Format format_;
  std::size_t max_bytes_;
};

}  // namespace ndfit::store
