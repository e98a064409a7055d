// Counts every transfer for the report, and times a sample of them.
#pragma once

#include "layer/command_timer.hpp"
#include "layer/sampler.hpp"
#include "layer/timeline.hpp"

namespace ndfit::layer {

/// It may be used from any thread.
class Transfers {
 public:
  /// The arguments are borrowed.
  Transfers(const runtime::OpenCl& cl, ledger::Ledger& ledger, const Objects& objects,
            CommandTimer& timer, Timeline& timeline)
      : cl_(cl), ledger_(ledger), objects_(objects), timer_(timer), timeline_(timeline) {}

  /// Makes the driver's call with the given place for its event, and returns whether it succeeded.
  using Enqueue = std::function<bool(cl_event*)>;

  /// Calls `enqueue` exactly once. `event` is the program's own, and may be null.
  void record(cl_command_queue queue, const ledger::Transfer& transfer, cl_event* event,
              const Enqueue& enqueue) noexcept;

  /// For each memory object that the program has made, since CL_MEM_COPY_HOST_PTR is a transfer.
  void note_creation(cl_mem memory, double call_ms);

 private:
  struct Pick {
    ledger::Transfer transfer;
    bool is_first;
    double chance;
  };

  bool is_picked(const ledger::Transfer& transfer) const;
  void count(const ledger::Transfer& transfer, double call_ms);
  Pick count_picked(const ledger::Transfer& transfer, double call_ms, const model::Driver* driver);
  ledger::Span* add_span(const Pick& pick, const ledger::HostCall& call, cl_command_queue queue);
  void watch(cl_command_queue queue, const ledger::Transfer& transfer,
             runtime::Owned<cl_event> event, double call_ms);
  void add_time(const Pick& pick, double ms);

  const runtime::OpenCl& cl_;
  ledger::Ledger& ledger_;
  const Objects& objects_;
  CommandTimer& timer_;
  Timeline& timeline_;
  std::mutex mutex_;
  Sampler sampler_{timeline_.now_ms};
  std::array<Picks, ledger::Transfer::kRows> picks_;
  std::array<std::atomic<double>, ledger::Transfer::kRows> least_ms_{};
};

}  // namespace ndfit::layer
