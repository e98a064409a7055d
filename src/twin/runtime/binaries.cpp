#include "twin/runtime/binaries.hpp"

#include "source/digest.hpp"
#include "store/cache_folder.hpp"

namespace ndfit::store {
namespace {

CacheFolder files_in(const std::filesystem::path& folder) {
  return {folder, {"ndfit-twin", 1, 1}, TwinBinaries::kMaxBytes};
}

std::string name_of(const Key& key, std::string_view source) {
  return hex(key.digest()) + '-' + hex(source::digest(source)) + ".cbor";
}

// It covers the name too, so that another twin's file is not taken for this one's.
std::uint64_t checksum(const std::string& file_name, const TwinBinaries::Binary& binary) {
  return source::digest({reinterpret_cast<const char*>(binary.data()), binary.size()},
                        source::digest(file_name));
}

}  // namespace

void TwinBinaries::save(const Key& key, std::string_view source, const Binary& binary) const {
  const std::string name = name_of(key, source);
  files_in(folder_).write(name,
                          {{"binary", Json::binary(binary)}, {"checksum", checksum(name, binary)}});
}

std::optional<TwinBinaries::Binary> TwinBinaries::load(const Key& key,
                                                       std::string_view source) const try {
  const std::string name = name_of(key, source);
  const auto json = files_in(folder_).read(name);
  if (!json) return std::nullopt;
  const Binary& binary = json->at("binary").get_binary();
  return json->at("checksum") == checksum(name, binary) ? std::optional(binary) : std::nullopt;
} catch (const Document::exception&) {
  return std::nullopt;
}

std::size_t TwinBinaries::clear() const { return files_in(folder_).clear(); }

}  // namespace ndfit::store
