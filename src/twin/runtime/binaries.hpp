// The driver's binaries of the twins that have won, which load much sooner than their source
// builds.
#pragma once

#include "store/results.hpp"

namespace ndfit::store {

class TwinBinaries {
 public:
  static constexpr std::size_t kMaxBytes = std::size_t{256} << 20;

  explicit TwinBinaries(const Results& results)
      : folder_(results.folder().empty() ? "" : results.folder() / "twins") {}

  using Binary = std::vector<unsigned char>;

  /// A binary is found only by the very key and twin's source that it was built for. `save` throws
  /// if it cannot write.
  void save(const Key& key, std::string_view source, const Binary& binary) const;
  std::optional<Binary> load(const Key& key, std::string_view source) const;

  /// Returns how many it has removed.
  std::size_t clear() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace ndfit::store
