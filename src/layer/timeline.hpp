// Writes what happened when into the ledger.
#pragma once

#include <functional>

#include "ledger/ledger.hpp"

namespace ndfit::layer {

/// It may be used from any thread.
class Timeline {
 public:
  /// The ledger is borrowed, and the clock counts from the start of the run.
  Timeline(ledger::Ledger& ledger, std::function<double()> clock)
      : now_ms(std::move(clock)), ledger_(ledger) {}

  std::uint64_t ns_since(double ms) const {
    return static_cast<std::uint64_t>((now_ms() - ms) * 1e6);
  }

  /// The call that this thread began at `call_ms`, and that has just returned.
  ledger::HostCall returned(double call_ms) const;

  /// The caller fills in the rest, and the kind last. Null if the ledger has no room.
  ledger::Span* add_span(const ledger::HostCall& call, cl_command_queue queue);

  void add_wait(double call_ms);

  /// Likewise, with the step last.
  ledger::BuildCall* add_build(const ledger::HostCall& call);

  const std::function<double()> now_ms;

 private:
  ledger::Ledger& ledger_;
};

}  // namespace ndfit::layer
