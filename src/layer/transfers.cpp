#include "layer/transfers.hpp"

namespace ndfit::layer {
namespace {

using ledger::EventTimes;
using ledger::Transfer;

// What ndfit's own part of the timing costs.
constexpr double kLeastTimingNs = 1000;

// A blocking call also takes the time to start the transfer and to learn of its end, which is most
// of a small one. But the time that it waits for earlier commands is theirs.
double blocking_ms(const ledger::HostCall& call, const EventTimes& times,
                   const model::Driver* driver) {
  const bool knows_when_ready = driver != nullptr && driver->submits_when_ready;
  const std::uint64_t ready = knows_when_ready ? times.submitted : times.started;
  return std::max(times.run_ms(), call.ms() - EventTimes::ms_between(times.queued, ready));
}

}  // namespace

void Transfers::record(cl_command_queue queue, const Transfer& transfer, cl_event* event,
                       const Enqueue& enqueue) noexcept {
  if (!is_picked(transfer)) {
    const double call_ms = transfer.is_blocking ? timeline_.now_ms() : 0;
    if (enqueue(event)) count(transfer, call_ms);
    return;
  }
  const CommandTimer::Start start(timer_, queue);
  cl_event own_event = nullptr;
  if (event == nullptr && start.has_clock()) event = &own_event;
  const double call_ms = timeline_.now_ms();
  if (!enqueue(event)) return;

  runtime::Owned<cl_event> timed;
  if (start.has_clock()) {
    if (event != &own_event) cl_.clRetainEvent(*event);
    timed = {*event, cl_.clReleaseEvent};
  }
  runtime::quietly([&] { watch(queue, transfer, std::move(timed), call_ms); });
}

void Transfers::note_creation(cl_mem memory, double call_ms) {
  const auto flags = runtime::query<cl_mem_flags>(cl_.clGetMemObjectInfo, memory, CL_MEM_FLAGS);
  if ((flags & CL_MEM_COPY_HOST_PTR) == 0) return;
  const Transfer transfer{ledger::Direction::to_device,
                          runtime::query<std::size_t>(cl_.clGetMemObjectInfo, memory, CL_MEM_SIZE),
                          /*is_blocking=*/true};
  if (!is_picked(transfer)) return count(transfer, call_ms);
  const ledger::HostCall call = timeline_.returned(call_ms);
  const Pick pick = count_picked(transfer, call_ms, nullptr);
  add_span(pick, call, nullptr);
  add_time(pick, call.ms());
}

bool Transfers::is_picked(const Transfer& transfer) const {
  return ledger_.transfers[transfer.row()].count >= picks_[transfer.row()].next;
}

void Transfers::count(const Transfer& transfer, double call_ms) {
  ledger::TransferRow& row = ledger_.transfers[transfer.row()];
  ++row.count;
  row.bytes += transfer.bytes;
  if (transfer.is_blocking) row.blocked_ns += timeline_.ns_since(call_ms);
}

Transfers::Pick Transfers::count_picked(const Transfer& transfer, double call_ms,
                                        const model::Driver* driver) {
  const std::size_t row = transfer.row();
  const std::lock_guard lock(mutex_);
  count(transfer, call_ms);
  const std::uint64_t count = ledger_.transfers[row].count;
  const double cost_ms = (driver != nullptr ? driver->timing_ns : kLeastTimingNs) / 1e6;
  const bool wants_all = ledger_.mode.times || ledger_.mode.traces;
  return {transfer, /*is_first=*/count == 1,
          sampler_.draw_next(picks_[row],
                             {count, least_ms_[row], cost_ms, timer_.backlog(), wants_all})};
}

ledger::Span* Transfers::add_span(const Pick& pick, const ledger::HostCall& call,
                                  cl_command_queue queue) {
  ledger::Span* span = timeline_.add_span(call, queue);
  if (span == nullptr) return nullptr;
  span->transfer = pick.transfer;
  span->kind = ledger::Span::Kind::transfer;
  return span;
}

// The event is null if the queue has no clock.
void Transfers::watch(cl_command_queue queue, const Transfer& transfer,
                      runtime::Owned<cl_event> event, double call_ms) {
  const ledger::HostCall call = timeline_.returned(call_ms);
  const auto known = objects_.find<Queue>(queue);
  const model::Driver* driver = known ? known->driver : nullptr;
  const Pick pick = count_picked(transfer, call_ms, driver);
  ledger::Span* span = add_span(pick, call, queue);
  if (event.get() == nullptr) return;

  CommandTimer::Events events;
  events.push_back(std::move(event));
  timer_.watch(std::move(events), [this, pick, call, driver, span](const auto& all) {
    const EventTimes& times = all.front();
    if (span != nullptr) span->set_times(times);
    add_time(pick, pick.transfer.is_blocking ? blocking_ms(call, times, driver) : times.run_ms());
  });
}

void Transfers::add_time(const Pick& pick, double ms) {
  ledger::TransferRow& row = ledger_.transfers[pick.transfer.row()];
  if (row.is_in_use.exchange(true)) return;
  pick.is_first ? row.times.add_first(ms) : row.times.add_later(ms, pick.chance);
  least_ms_[pick.transfer.row()] = row.times.least_ms;
  row.is_in_use = false;
}

}  // namespace ndfit::layer
