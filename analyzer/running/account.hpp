// Divides a run's wall time among kernels, transfers, builds and the rest.
#pragma once

#include <optional>
#include <string>

#include "running/intervals.hpp"

namespace ndfit::analyzer {

struct TransferTotal {
  void add(const TransferTotal& more);
  std::optional<double> bytes_per_second() const;

  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  std::uint64_t timed = 0;
  std::optional<double> ms;  ///< Of all of them, estimated from those that were timed.
};

/// The builds of one text from its source, on one device and in one process.
struct SourceBuilds {
  std::string kernel;  ///< Its first. It may be empty.
  std::size_t count = 0;
  std::size_t variants = 0;  ///< How many differed in their options or includes.
  double ms = 0;
};

struct Account {
  /// `all_kernels_ms` is the sum of the launches' own times, if any was timed.
  Account(const ledger::Ledger& ledger, double run_ms, std::optional<double> all_kernels_ms);

  std::vector<Interval> intervals;

  // These add up to the run. Overlap counts once, for the first of them. A part is unset if it had
  // commands but no clock, and its time is then in the rest.
  std::optional<double> kernel_ms;
  std::optional<double> transfer_ms;
  double build_ms = 0;
  double rest_ms = 0;

  // The figures below count overlap as often as it happens.
  std::array<TransferTotal, ledger::kDirections> transfers_by_direction;
  TransferTotal transfers;
  TransferTotal queued_transfers;  ///< Those that do not block.
  std::array<TransferTotal, ledger::kDirections> tiny_blocking_transfers;

  std::vector<SourceBuilds> sources;  ///< The longest first.
  double build_calls_ms = 0;
  double launch_compiles_ms = 0;

  std::uint64_t waits = 0;
  double waits_ms = 0;
};

/// "to-device".
const char* name(ledger::Direction direction);

/// "write".
const char* noun_for(ledger::Direction direction);

}  // namespace ndfit::analyzer
