#include "running/foreign_caches.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <ctime>

#include "runtime/opencl.hpp"
#include "runtime/settings.hpp"
#include "store/cache_folder.hpp"
#include "store/known_binaries.hpp"

namespace ndfit::analyzer {
namespace {

// It lies among the known binaries, so that it goes when they do.
constexpr const char* kFileName = "pyopencl.cbor";
constexpr store::Format kFormat{"ndfit-pyopencl", 1, 1};

constexpr const char* kOptionsVariable = "PYOPENCL_BUILD_OPTIONS";

}  // namespace

void steer_foreign_caches(const std::filesystem::path& folder, bool starts_afresh) {
  const store::CacheFolder files(folder, kFormat, store::KnownBinaries::kMaxBytes);
  auto file = files.read(kFileName);
  std::optional<std::int64_t> generation;
  if (file && (*file)["generation"].is_number_integer()) generation = (*file)["generation"];
  if (starts_afresh) {
    // The layer would refuse OpenCV's binaries too, but with this it stays quiet.
    setenv("OPENCV_OPENCL_CACHE_ENABLE", "0", 1);
    generation = std::max<std::int64_t>(std::time(nullptr), generation.value_or(0) + 1);
    runtime::quietly([&] { files.write(kFileName, {{"generation", *generation}}); });
  }
  if (!generation) return;

  // PyOpenCL adds a random name to each source that it caches, so no new build is like its old
  // binary. But its options are part of the key, and a folder of includes that does not exist
  // changes nothing else. So it caches new binaries beside the old ones.
  const std::string options = fmt::format("{} -I/ndfit-from-source-{}",
                                          runtime::environment(kOptionsVariable), *generation);
  setenv(kOptionsVariable, options.c_str(), 1);
}

}  // namespace ndfit::analyzer
