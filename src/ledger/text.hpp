#pragma once

#include <array>
#include <string>

namespace ndfit::ledger {

/// A string of bounded length that can lie in shared memory.
template <std::size_t kSize>
struct Text {
  /// False if the text had to be cut short.
  bool set(const std::string& text) {
    bytes[text.copy(bytes.data(), kSize - 1)] = '\0';
    return text.size() < kSize;
  }
  std::string get() const { return bytes.data(); }

  std::array<char, kSize> bytes{};
};

}  // namespace ndfit::ledger
