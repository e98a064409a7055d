// What happened when in a run, all by the host's clock.
#pragma once

#include <vector>

#include "ledger/ledger.hpp"

namespace ndfit::analyzer {

/// Where they overlap, the time counts for the earliest of these.
enum class Activity { kernel, transfer, build, wait };

struct Interval {
  double ms() const { return end_ms - start_ms; }

  Activity activity;
  double start_ms;  ///< Since the run began.
  double end_ms;    ///< The same as the start, for a command that was not timed.
  // One of these is set. A build with a span is the driver's compile for that launch.
  const ledger::Span* span = nullptr;
  const ledger::BuildCall* build = nullptr;
};

/// By their starts. They point into the ledger.
std::vector<Interval> intervals_of(const ledger::Ledger& ledger);

}  // namespace ndfit::analyzer
