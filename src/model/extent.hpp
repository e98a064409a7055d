// Arithmetic on extents that is safe up to the limits of size_t.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

#include "model/launch_plan.hpp"
#include "system/bits.hpp"

namespace ndfit {

inline constexpr std::size_t kNoLimit = std::numeric_limits<std::size_t>::max();

constexpr std::size_t ceil_div(std::size_t a, std::size_t b) {
  return a / b + (a % b != 0 ? 1 : 0);
}

constexpr std::size_t round_up(std::size_t a, std::size_t b) { return ceil_div(a, b) * b; }

constexpr bool is_power_of_two(std::size_t n) { return n != 0 && (n & (n - 1)) == 0; }

/// The position of the highest bit of a positive number.
constexpr unsigned floor_log2(std::size_t n) { return system::highest_bit(n); }

/// How many bits a number needs, which is none for zero.
constexpr unsigned bit_width(std::size_t n) { return n != 0 ? floor_log2(n) + 1 : 0; }

constexpr std::size_t floor_power_of_two(std::size_t n) { return std::size_t{1} << floor_log2(n); }

/// Stops at kNoLimit instead of wrapping.
constexpr std::size_t saturating_mul(std::size_t a, std::size_t b) {
  return a != 0 && b > kNoLimit / a ? kNoLimit : a * b;
}

constexpr std::size_t volume(const Extent& e) {
  return saturating_mul(saturating_mul(e[0], e[1]), e[2]);
}

constexpr Extent groups_per_dim(const Piece& piece) {
  return {ceil_div(piece.global[0], piece.local[0]), ceil_div(piece.global[1], piece.local[1]),
          ceil_div(piece.global[2], piece.local[2])};
}

constexpr std::size_t group_count(const Piece& piece) { return volume(groups_per_dim(piece)); }

constexpr bool divides(const Extent& local, const Extent& global) {
  return global[0] % local[0] == 0 && global[1] % local[1] == 0 && global[2] % local[2] == 0;
}

constexpr bool is_set(const Extent& e) { return e[0] != 0 || e[1] != 0 || e[2] != 0; }

/// Adds an extent to a hash, whose high bits are the good ones.
constexpr std::uint64_t mixed(std::uint64_t hash, const Extent& e) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return (((hash * kGoldenRatio + e[0]) * kGoldenRatio + e[1]) * kGoldenRatio + e[2]) *
         kGoldenRatio;
}

/// "1920x1080".
inline std::string to_text(const Extent& e, unsigned dims) {
  std::string text = std::to_string(e[0]);
  for (unsigned d = 1; d < dims; ++d) text += 'x' + std::to_string(e[d]);
  return text;
}

}  // namespace ndfit
