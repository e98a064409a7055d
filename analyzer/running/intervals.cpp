#include "running/intervals.hpp"

#include <algorithm>
#include <map>

namespace ndfit::analyzer {
namespace {

using ledger::Span;

// Turns the times of one queue's device into the host's.
class DeviceClock {
 public:
  // A command is queued inside the call that enqueues it. So each call bounds the offset between
  // the clocks, and the quickest call gives the closest bound.
  void note(const Span& span) {
    // A driver that does not say when a command was queued cannot have started it earlier.
    const std::uint64_t queued = span.times.queued != 0 ? span.times.queued : span.times.started;
    if (origin_ns_ == 0) origin_ns_ = queued;
    origin_ms_ = std::max(origin_ms_, span.call.call_ms - since_origin_ms(queued));
  }

  double host_ms(std::uint64_t device_ns) const { return origin_ms_ + since_origin_ms(device_ns); }

 private:
  double since_origin_ms(std::uint64_t ns) const {
    return static_cast<double>(static_cast<std::int64_t>(ns - origin_ns_)) / 1e6;
  }

  std::uint64_t origin_ns_ = 0;
  double origin_ms_ = 0;
};

Activity activity_of(Span::Kind kind) {
  if (kind == Span::Kind::launch) return Activity::kernel;
  return kind == Span::Kind::transfer ? Activity::transfer : Activity::wait;
}

}  // namespace

std::vector<Interval> intervals_of(const ledger::Ledger& ledger) {
  std::map<std::pair<std::uint32_t, std::uintptr_t>, DeviceClock> clocks;
  for (const Span& span : ledger.spans) {
    if (span.is_timed) clocks[{span.call.process, span.queue}].note(span);
  }

  std::vector<Interval> all;
  for (const Span& span : ledger.spans) {
    if (span.kind == Span::Kind::unwritten) continue;
    Interval interval{activity_of(span.kind), span.call.call_ms, span.call.call_ms, &span};
    if (span.queue == 0) interval.end_ms = span.call.return_ms;
    if (span.is_timed) {
      const DeviceClock& clock = clocks[{span.call.process, span.queue}];
      interval.start_ms = clock.host_ms(span.times.started);
      interval.end_ms = clock.host_ms(span.times.ended);
      if (span.compile_ms > 0) {
        all.push_back(
            {Activity::build, interval.start_ms - span.compile_ms, interval.start_ms, &span});
      }
    }
    all.push_back(interval);
  }
  for (const ledger::BuildCall& build : ledger.builds) {
    if (build.step == ledger::BuildCall::Step::unwritten) continue;
    all.push_back({Activity::build, build.call.call_ms, build.call.return_ms, nullptr, &build});
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const Interval& a, const Interval& b) { return a.start_ms < b.start_ms; });
  return all;
}

}  // namespace ndfit::analyzer
