#include "layer/timeline.hpp"

#include <unistd.h>

namespace ndfit::layer {

ledger::HostCall Timeline::returned(double call_ms) const {
  static std::atomic<std::uint32_t> threads{0};
  thread_local const std::uint32_t thread = ++threads;
  return {static_cast<std::uint32_t>(getpid()), thread, call_ms, now_ms()};
}

ledger::Span* Timeline::add_span(const ledger::HostCall& call, cl_command_queue queue) {
  ledger::Span* span = ledger_.spans.claim();
  if (span == nullptr) return nullptr;
  span->call = call;
  span->queue = reinterpret_cast<std::uintptr_t>(queue);
  return span;
}

void Timeline::add_wait(double call_ms) {
  ++ledger_.waits;
  ledger_.waits_ns += ns_since(call_ms);
  if (!ledger_.mode.traces) return;
  if (ledger::Span* span = add_span(returned(call_ms), nullptr)) {
    span->kind = ledger::Span::Kind::wait;
  }
}

ledger::BuildCall* Timeline::add_build(const ledger::HostCall& call) {
  ledger_.builds_ns += ns_since(call.call_ms);
  ledger::BuildCall* build = ledger_.builds.claim();
  if (build != nullptr) build->call = call;
  return build;
}

}  // namespace ndfit::layer
