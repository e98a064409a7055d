// A run in Chrome's trace format, with a track for each queue and each thread.
#include <fmt/format.h>

#include <cmath>

#include "render/figures.hpp"
#include "render/report.hpp"
#include "running/sentences.hpp"

namespace ndfit::analyzer {
namespace {

using ledger::Span;

std::string one_line(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

// The format counts in microseconds, and no clock is finer than a nanosecond.
double in_us(double ms) { return std::round(ms * 1e6) / 1e3; }

const char* title_of(ledger::BuildCall::Step step) {
  using Step = ledger::BuildCall::Step;
  if (step == Step::source) return "build from source";
  if (step == Step::link) return "link";
  return step == Step::binary ? "load a binary" : "make a binary";
}

Json launch_arguments(const ledger::Row& row, const Piece& piece) {
  LaunchPlan plan = row.plan;
  const unsigned dims = plan.range.dims;
  plan.range.size = plan.global = piece.global;
  plan.local = piece.local;
  plan.groups = group_count(piece);
  plan.piece_count = 1;
  plan.pieces[0] = piece;
  const model::Figures figures = model::figures(row.device.get(), row.facts, plan);
  const bool is_drivers = plan.strategy == Strategy::plain && !is_set(row.given_local);
  return {{"strategy", plan.is_sliced() ? "sliced" : row.shape.strategy_name()},
          {"offset", extent_json(piece.offset, dims)},
          {"global", extent_json(piece.global, dims)},
          {"local", extent_json(piece.local, dims)},
          {"local_is_predicted", is_drivers},
          {"groups", figures.groups},
          {"wavefronts", or_null(figures.wavefronts)},
          {"predicted_lane_use", figures.lane_use}};
}

class Trace {
 public:
  explicit Trace(const ledger::Ledger& ledger) : ledger_(ledger) {}

  void add(const Interval& interval) {
    if (const ledger::BuildCall* build = interval.build) {
      return add_call(build->call, "build", title_of(build->step),
                      {{"kernel", build->kernel.get()}});
    }
    const Span& span = *interval.span;
    const ledger::Row& row = ledger_.rows[span.row];
    switch (interval.activity) {
      case Activity::kernel:
        return add_command(interval, "kernel", row.kernel.get(), launch_arguments(row, span.piece));
      case Activity::build:
        return add_command(interval, "build", "compile for a shape",
                           {{"kernel", row.kernel.get()}});
      case Activity::transfer: return add_transfer(interval);
      case Activity::wait: return add_call(span.call, "wait", "wait", Json::object());
    }
  }

  std::string text(const Json& other_data) const {
    return fmt::format(
        "{{\"traceEvents\":[{}\n],\n\"displayTimeUnit\":\"ms\",\n\"otherData\":{}}}\n", events_,
        one_line(other_data));
  }

 private:
  // Events on one track may not overlap, so a queue that runs commands side by side gets more.
  struct Lane {
    std::size_t track;
    double free_from_ms = 0;
  };
  struct QueueTracks {
    std::size_t number;
    std::vector<Lane> lanes{};
  };

  void add_transfer(const Interval& interval) {
    const Span& span = *interval.span;
    const ledger::Transfer& transfer = span.transfer;
    const Json arguments{{"direction", name(transfer.direction)}, {"bytes", transfer.bytes}};
    const std::string noun = noun_for(transfer.direction);
    if (span.queue == 0)
      return add_call(span.call, "transfer", "copy into a new buffer", arguments);
    add_command(interval, "transfer", noun, arguments);
    if (transfer.is_blocking) add_call(span.call, "wait", "wait for a " + noun, Json::object());
  }

  void add_call(const ledger::HostCall& call, const char* category, const std::string& title,
                const Json& arguments) {
    std::size_t& track = threads_[{call.process, call.thread}];
    if (track == 0) track = new_track(call.process, fmt::format("thread {}", call.thread));
    add_event(call.process, track, {Activity::wait, call.call_ms, call.return_ms}, category, title,
              arguments);
  }

  void add_command(const Interval& interval, const char* category, const std::string& title,
                   Json arguments) {
    const Span& span = *interval.span;
    if (!span.is_timed) arguments["note"] = "It was not timed. This is when it was enqueued.";
    QueueTracks& queue =
        queues_.try_emplace({span.call.process, span.queue}, QueueTracks{queues_.size() + 1})
            .first->second;
    auto lane = std::find_if(queue.lanes.begin(), queue.lanes.end(), [&](const Lane& each) {
      return in_us(each.free_from_ms) <= in_us(interval.start_ms) || !span.is_timed;
    });
    if (lane == queue.lanes.end()) {
      std::string name = fmt::format("queue {}", queue.number);
      if (!queue.lanes.empty()) name += fmt::format(", lane {}", queue.lanes.size() + 1);
      lane = queue.lanes.insert(lane, {new_track(span.call.process, name)});
    }
    lane->free_from_ms = std::max(lane->free_from_ms, interval.end_ms);
    add_event(span.call.process, lane->track, interval, category, title, arguments);
  }

  std::size_t new_track(std::uint32_t process, const std::string& name) {
    write({{"ph", "M"},
           {"name", "thread_name"},
           {"pid", process},
           {"tid", ++tracks_},
           {"args", {{"name", name}}}});
    return tracks_;
  }

  void add_event(std::uint32_t process, std::size_t track, const Interval& time,
                 const char* category, const std::string& title, const Json& arguments) {
    write({{"ph", "X"},
           {"name", title},
           {"cat", category},
           {"pid", process},
           {"tid", track},
           {"ts", in_us(time.start_ms)},
           {"dur", in_us((in_us(time.end_ms) - in_us(time.start_ms)) / 1e3)},
           {"args", arguments}});
  }

  void write(const Json& event) { events_ += (events_.empty() ? "\n" : ",\n") + one_line(event); }

  const ledger::Ledger& ledger_;
  std::string events_;  // As text, since a tree of them all would take ten times the memory.
  std::size_t tracks_ = 0;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> threads_;
  std::map<std::pair<std::uint32_t, std::uintptr_t>, QueueTracks> queues_;
};

}  // namespace

std::string trace_text(const Report& report) {
  Trace trace(report.ledger);
  for (const Interval& interval : report.account.intervals) trace.add(interval);
  const std::string left_out = left_out_of_timeline(report);
  return trace.text({{"program", report.run.command},
                     {"run_ms", report.run.run_ms},
                     {"left_out", left_out.empty() ? Json() : Json(left_out)}});
}

}  // namespace ndfit::analyzer
