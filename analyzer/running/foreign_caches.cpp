#include "running/foreign_caches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "runtime/opencl.hpp"
#include "runtime/settings.hpp"
#include "source/digest.hpp"
#include "store/cache_folder.hpp"
#include "store/known_binaries.hpp"

namespace ndfit::analyzer {
namespace {

constexpr store::Format kFormat{"ndfit-pyopencl", 1, 1};

constexpr const char* kOptionsVariable = "PYOPENCL_BUILD_OPTIONS";

// A new build loses what was tuned for the old one, so each script has a file of its own. It lies
// among the known binaries, so that it goes when they do.
std::string file_name_for(const std::vector<std::string>& command) {
  const auto script = std::find_if(command.begin(), command.end(), [](const std::string& word) {
    return std::filesystem::path(word).extension() == ".py";
  });
  const std::filesystem::path program = script != command.end() ? *script : command.front();
  return fmt::format("pyopencl-{:x}.cbor", source::digest(program.filename().string()));
}

}  // namespace

void steer_foreign_caches(const std::filesystem::path& folder,
                          const std::vector<std::string>& command, bool starts_afresh) {
  const std::string name = file_name_for(command);
  const store::CacheFolder files(folder, kFormat, store::KnownBinaries::kMaxBytes);
  auto file = files.read(name);
  std::optional<std::int64_t> generation;
  if (file && (*file)["generation"].is_number_integer()) generation = (*file)["generation"];
  if (starts_afresh) {
    // The layer would refuse OpenCV's binaries too, but with this it stays quiet.
    setenv("OPENCV_OPENCL_CACHE_ENABLE", "0", 1);
    generation = std::max<std::int64_t>(std::time(nullptr), generation.value_or(0) + 1);
    runtime::quietly([&] { files.write(name, {{"generation", *generation}}); });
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
