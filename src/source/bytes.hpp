// Sizes in bytes that may have no bound, and the stack that a call of a built-in takes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace ndfit::source {

/// Unset if there is no bound.
using Bytes = std::optional<std::size_t>;

/// Sizes past 2 GiB count as having no bound, so that no sum or product of them overflows.
inline Bytes bounded(std::uint64_t bytes) {
  return bytes <= std::uint64_t{1} << 31 ? Bytes(bytes) : std::nullopt;
}

inline Bytes sum(Bytes a, Bytes b) {
  return a && b ? bounded(std::uint64_t{*a} + *b) : std::nullopt;
}

inline Bytes product(Bytes a, Bytes b) {
  return a && b ? bounded(std::uint64_t{*a} * *b) : std::nullopt;
}

inline Bytes larger(Bytes a, Bytes b) { return a && b ? std::max(a, b) : std::nullopt; }

inline Bytes rounded_up(Bytes size, std::size_t alignment) {
  return size ? product((*size + alignment - 1) / alignment, alignment) : std::nullopt;
}

/// The widest vector that every CPU passes to a function in a register. A wider one may go through
/// a slot on the caller's stack, and PoCL gives each work-item its own copy of each call's slots.
inline constexpr std::size_t kRegisterBytes = 16;

/// The stack that one call of a built-in takes, if none of its values is wider than `widest`.
///
/// A scalar argument may be widened to match the others, and the result may need a slot too. With
/// the optimizer off, PoCL 7.1 also copies the built-in's own variables, which for one pow() of a
/// double16 are over 100 KiB.
inline Bytes stack_of_built_in(std::size_t argument_count, std::size_t widest, bool is_optimized) {
  if (widest <= kRegisterBytes) return 0;
  return is_optimized ? product(argument_count + 1, widest) : std::nullopt;
}

}  // namespace ndfit::source
