// The counts and times of a run's transfers, in the form in which they lie in the ledger.
#pragma once

#include <atomic>

#include "ledger/times.hpp"
#include "model/extent.hpp"

namespace ndfit::ledger {

enum class Direction { to_device, to_host, on_device, mapped };
inline constexpr std::size_t kDirections = 4;

struct Transfer {
  /// Transfers share a row if they differ only in their bytes, and those by under a factor of 2.
  static constexpr std::size_t kOctaves = 32;
  static constexpr std::size_t kRows = kDirections * 2 * kOctaves;

  std::size_t row() const {
    const std::size_t octave = std::min<std::size_t>(floor_log2(bytes | 1), kOctaves - 1);
    return (static_cast<std::size_t>(direction) * 2 + (is_blocking ? 1 : 0)) * kOctaves + octave;
  }

  /// The smallest transfer of a row.
  static Transfer of_row(std::size_t row) {
    return {static_cast<Direction>(row / kOctaves / 2), std::size_t{1} << row % kOctaves,
            /*is_blocking=*/row / kOctaves % 2 != 0};
  }

  Direction direction = Direction::to_device;
  std::size_t bytes = 0;
  bool is_blocking = false;
};

/// All the processes of a run share it.
struct TransferRow {
  std::atomic<std::uint64_t> count{0};
  std::atomic<std::uint64_t> bytes{0};
  std::atomic<std::uint64_t> blocked_ns{
      0};                              ///< In the calls, with their waits for earlier commands.
  std::atomic<bool> is_in_use{false};  ///< It guards the times, and nobody waits for it.
  Times times;
};

}  // namespace ndfit::ledger
