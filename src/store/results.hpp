// The store of tuned results. Each is a file of its own, so writers never meet and no write can
// harm another result. docs/reference/formats.md describes the layout.
#pragma once

#include <filesystem>

#include "planner/tuned.hpp"

namespace ndfit::store {

struct Key {
  static Key of(const model::Device& device, const std::string& kernel,
                std::uint64_t source_digest);

  std::uint64_t digest() const;

  std::string device;
  unsigned compute_units = 0;
  std::string driver_version;
  std::string kernel;
  std::string source_digest;  ///< It covers the build options too.
};

struct Result {
  Key key;
  planner::TunedShape shape;
};

class Results {
 public:
  /// With an empty folder, nothing is stored.
  explicit Results(std::filesystem::path folder) : folder_(std::move(folder)) {}

  const std::filesystem::path& folder() const { return folder_; }

  /// Skips whatever cannot be read.
  planner::TunedShapes load(const Key& key) const;

  /// Replaces the results for the same key, size and given local size, but for those of other
  /// arguments. Throws if it cannot write.
  void save(const Result& result) const;

  struct File {
    std::filesystem::path path;
    std::optional<Result> result;  ///< Unset if it is damaged or of a newer format.
  };
  std::vector<File> list() const;

  /// Removes the results that it can read, and returns how many.
  std::size_t clear() const;

 private:
  std::filesystem::path folder_of(const Key& key) const;

  std::filesystem::path folder_;
};

}  // namespace ndfit::store
