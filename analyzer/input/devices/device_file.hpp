// A saved device. docs/reference/formats.md describes the file.
#pragma once

#include "input/devices/target.hpp"
#include "input/files.hpp"

namespace ndfit::analyzer {

/// Far above any real device's figures, and low enough that no product of two overflows.
inline constexpr unsigned kMaxDeviceCount = 1U << 20;
inline constexpr unsigned kMaxDeviceBytes = 1U << 31;

Json device_json(const Target& target);

/// `text` is what the file at `path` holds. A field that is missing or wrong is refused by its
/// name.
Target parse_saved_device(const std::string& path, const std::string& text);

}  // namespace ndfit::analyzer
