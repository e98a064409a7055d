// A measurement holds only for arguments like those that it was made with, since an integer may
// decide a kernel's order in memory or the length of its loops.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace ndfit::planner {

/// What a launch passes by value, other than floating point, in words of 32 bits.
struct Integers {
  /// Further words are left out.
  static constexpr std::size_t kMost = 64;

  void add(std::int32_t word) {
    if (count < kMost) words[count++] = word;
  }

  std::array<std::int32_t, kMost> words{};
  std::size_t count = 0;
};

struct Conditions {
  static Conditions of(const Integers& integers);

  /// Whether each word has one of its values, or is a large number that is near one.
  bool hold_for(const Integers& integers) const;

  /// Whether a word could be a flag, or the stride of the contiguous dimension.
  bool have_a_small_word() const;

  /// The result has been seen to hold for these too. There must be as many.
  void widen_to(const Integers& integers);

  /// For each word, those that were measured. Empty for a counter, which may have any.
  std::vector<std::vector<std::int32_t>> values;
};

}  // namespace ndfit::planner
