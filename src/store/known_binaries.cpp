#include "store/known_binaries.hpp"

#include "source/digest.hpp"
#include "store/cache_folder.hpp"

namespace ndfit::store {
namespace {

using source::Sources;

// They are in CBOR, because source need not be the UTF-8 that JSON demands.
CacheFolder files_in(const std::filesystem::path& folder) {
  return {folder, {"ndfit-binary", 1, 1}, KnownBinaries::kMaxBytes};
}

std::string name_of(std::string_view binary) {
  return hex(source::digest(binary)) + '-' + std::to_string(binary.size()) + ".cbor";
}

// A verdict rests on these bytes. The checksum finds the damage that would still parse.
std::uint64_t checksum(const std::string& file_name, const Sources& sources) {
  std::uint64_t sum = source::digest(sources.text, source::digest(file_name));
  for (const std::string& option : sources.options) sum = source::digest(option, sum);
  for (const auto& [path, text] : sources.includes) {
    sum = source::digest(text, source::digest(path, sum));
  }
  return sum;
}

}  // namespace

void KnownBinaries::remember(std::string_view binary, const Sources& sources) const {
  if (recall(binary)) return;
  const std::string name = name_of(binary);
  files_in(folder_).write(name, {{"source", sources.text},
                                 {"options", sources.options},
                                 {"includes", sources.includes},
                                 {"checksum", checksum(name, sources)}});
}

std::optional<Sources> KnownBinaries::recall(std::string_view binary) const try {
  const std::string name = name_of(binary);
  const auto json = files_in(folder_).read(name);
  if (!json) return std::nullopt;
  Sources sources{json->at("source"), json->at("options"), json->at("includes")};
  if (json->at("checksum") != checksum(name, sources)) return std::nullopt;
  return sources;
} catch (const Document::exception&) {
  return std::nullopt;
}

std::size_t KnownBinaries::clear() const { return files_in(folder_).clear(); }

}  // namespace ndfit::store
