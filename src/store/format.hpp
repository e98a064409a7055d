// The envelope that every stored file has, `format` and `format_version`, and the limits that make
// a damaged file harmless. docs/reference/formats.md lists the formats.
#pragma once

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string_view>

namespace ndfit::store {

/// Far above what any format needs, and low enough for a small stack and a small heap.
inline constexpr std::size_t kMaxJsonDepth = 32;
inline constexpr std::size_t kMaxCborDepth = 4;  // Its parser recurses.
inline constexpr std::size_t kMaxValues = 1000000;

/// A kind of file, and the versions of it that this release reads.
struct Format {
  const char* name;
  int oldest_version;
  int newest_version;
};

/// What is written. It keeps its keys in order, for people to read.
using Json = nlohmann::ordered_json;

/// What is read. It finds a key quickly however many there are, which the ordered type does not.
using Document = nlohmann::json;

/// Its message completes a sentence that starts with the file's name: "is damaged: ...".
struct BadFile : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The first keys of a file, which is always written in the newest version.
Json envelope(const Format& format);

/// These throw BadFile unless the bytes are within the limits above, and of the format in a version
/// that this release reads.
Document parse_json(std::string_view bytes, const Format& format);
Document parse_cbor(std::string_view bytes, const Format& format);

/// The library's message without its code: "at line 3, column 1: syntax error ...".
std::string cause_of(const Document::exception& error);

/// Of a document that one of those returned.
int version_of(const Document& document);

}  // namespace ndfit::store
