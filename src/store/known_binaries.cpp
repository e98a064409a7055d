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

// PoCL packs into a binary whichever shapes it has compiled so far, so one build has many binaries.
// Their header has the hash by which its own cache knows the build, as "AB/CDEF...". Empty for any
// other binary.
std::string_view pocl_build_hash(std::string_view binary) {
  constexpr std::size_t kHeaderBytes = 96;
  constexpr std::size_t kFolderLetters = 2;
  constexpr std::size_t kLetters = 40;
  if (binary.substr(0, 7) != "poclbin") return {};
  const std::string_view header = binary.substr(0, kHeaderBytes);
  for (std::size_t start = 0; start + kLetters <= header.size(); ++start) {
    const std::string_view hash = header.substr(start, kLetters);
    if (hash[kFolderLetters] == '/' && hash.find_first_not_of("ABCDEFGHIJKLMNOP/") == hash.npos) {
      return hash;
    }
  }
  return {};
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
  const std::string_view hash = pocl_build_hash(binary);
  const std::string name = name_of(hash.empty() ? binary : hash);
  if (read(name)) return;
  files_in(folder_).write(name, {{"source", sources.text},
                                 {"options", sources.options},
                                 {"includes", sources.includes},
                                 {"checksum", checksum(name, sources)}});
}

std::optional<Sources> KnownBinaries::recall(std::string_view binary) const {
  const std::string_view hash = pocl_build_hash(binary);
  auto sources = hash.empty() ? std::nullopt : read(name_of(hash));
  return sources ? sources : read(name_of(binary));
}

std::optional<Sources> KnownBinaries::read(const std::string& name) const try {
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
