// What happened when, in the form in which it lies in the ledger. The host's times are in
// milliseconds since the run began.
#pragma once

#include <ndfit/plan.hpp>

#include <atomic>
#include <cstdint>

#include "ledger/text.hpp"
#include "ledger/transfers.hpp"

namespace ndfit::ledger {

/// One call of an OpenCL function.
struct HostCall {
  double ms() const { return return_ms - call_ms; }

  std::uint32_t process = 0;
  std::uint32_t thread = 0;  ///< Counted from 1 in each process.
  double call_ms = 0;
  double return_ms = 0;
};

/// A command's profiling times, in nanoseconds by its device's own clock.
struct EventTimes {
  static double ms_between(std::uint64_t earlier, std::uint64_t later) {
    return later > earlier ? static_cast<double>(later - earlier) / 1e6 : 0;
  }
  double run_ms() const { return ms_between(started, ended); }

  std::uint64_t queued = 0;
  std::uint64_t submitted = 0;
  std::uint64_t started = 0;
  std::uint64_t ended = 0;
};

/// One piece of a launch, one transfer, or one wait.
struct Span {
  enum class Kind { unwritten, launch, transfer, wait };

  void set_times(const EventTimes& measured) {
    times = measured;
    is_timed = true;
  }

  HostCall call;
  std::uintptr_t queue = 0;  ///< Zero if all of it happened inside the call.
  EventTimes times;

  std::uint32_t row = 0;  ///< Of a launch.
  Piece piece;
  double compile_ms = 0;  ///< Just before it started.
  Transfer transfer;

  std::atomic<Kind> kind{Kind::unwritten};
  std::atomic<bool> is_timed{false};
};

/// One call that makes the driver compile or load a program.
struct BuildCall {
  enum class Step { unwritten, source, binary, link, query };

  HostCall call;
  Text<64> kernel;  ///< The first in its source, if that is known.
  /// These two are the same for the same text on the same device. Only the second is also of the
  /// options and the includes.
  std::uint64_t text_digest = 0;
  std::uint64_t digest = 0;
  std::atomic<Step> step{Step::unwritten};
};

}  // namespace ndfit::ledger
