// Remembers which source a program binary was built from, so that a program that caches binaries
// keeps its verdicts. The source is kept rather than the verdicts, so the current scan judges it.
#pragma once

#include <filesystem>

#include "source/sources.hpp"

namespace ndfit::store {

class KnownBinaries {
 public:
  static constexpr std::size_t kMaxBytes = std::size_t{64} << 20;

  /// With an empty folder, nothing is remembered.
  explicit KnownBinaries(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Throws if it cannot write.
  void remember(std::string_view binary, const source::Sources& sources) const;
  std::optional<source::Sources> recall(std::string_view binary) const;

  /// Returns how many it has removed.
  std::size_t clear() const;

 private:
  std::optional<source::Sources> read(const std::string& name) const;

  std::filesystem::path folder_;
};

}  // namespace ndfit::store
