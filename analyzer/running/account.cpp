#include "running/account.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace ndfit::analyzer {
namespace {

// A blocking transfer below this size spends most of its time in starting and ending.
constexpr std::size_t kTinyBytes = 16384;

TransferTotal total_of(const ledger::TransferRow& row) {
  const ledger::Times& times = row.times;
  const std::uint64_t firsts = times.first_ms > 0 ? 1 : 0;
  TransferTotal total{row.count, row.bytes, firsts + times.timed, std::nullopt};
  if (times.timed > 0) {
    total.ms = times.first_ms + times.later_ms(std::max(total.count - firsts, times.timed));
  } else if (firsts > 0) {
    total.ms = times.first_ms * static_cast<double>(total.count);
  }
  // A timed transfer is slower than the others, so the estimate can be too high.
  if (total.ms && row.blocked_ns > 0)
    total.ms = std::min(*total.ms, static_cast<double>(row.blocked_ns) / 1e6);
  return total;
}

std::vector<SourceBuilds> builds_by_source(const ledger::Ledger& ledger) {
  std::map<std::uint64_t, SourceBuilds> by_text;
  std::set<std::pair<std::uint64_t, std::uint64_t>> variants;
  for (const ledger::BuildCall& build : ledger.builds) {
    if (build.step != ledger::BuildCall::Step::source) continue;
    SourceBuilds& source = by_text[build.text_digest];
    source.kernel = build.kernel.get();
    ++source.count;
    if (variants.emplace(build.text_digest, build.digest).second) ++source.variants;
    source.ms += build.call.ms();
  }
  std::vector<SourceBuilds> sources;
  sources.reserve(by_text.size());
  for (const auto& each : by_text) sources.push_back(each.second);
  std::stable_sort(sources.begin(), sources.end(),
                   [](const auto& a, const auto& b) { return a.ms > b.ms; });
  return sources;
}

// The time in which this activity, or one that comes before it, was under way.
double covered_ms(const std::vector<Interval>& intervals, Activity last) {
  double ms = 0;
  double reached_ms = 0;
  for (const Interval& each : intervals) {
    if (each.activity > last || each.end_ms <= reached_ms) continue;
    ms += each.end_ms - std::max(each.start_ms, reached_ms);
    reached_ms = each.end_ms;
  }
  return ms;
}

// When this activity, or one that comes before it, first began. A first command is always listed.
double ms_before(const std::vector<Interval>& intervals, Activity last) {
  const auto first = std::find_if(intervals.begin(), intervals.end(),
                                  [&](const Interval& each) { return each.activity <= last; });
  return first != intervals.end() ? std::max(first->start_ms, 0.0) : 0;
}

double summed_ms(const std::vector<Interval>& intervals, Activity activity) {
  double ms = 0;
  for (const Interval& each : intervals) ms += each.activity == activity ? each.ms() : 0;
  return ms;
}

}  // namespace

void TransferTotal::add(const TransferTotal& more) {
  count += more.count;
  bytes += more.bytes;
  timed += more.timed;
  if (more.ms) ms = ms.value_or(0) + *more.ms;
}

std::optional<double> TransferTotal::bytes_per_second() const {
  return ms > 0.0 ? std::optional(1e3 * static_cast<double>(bytes) / ms.value_or(1)) : std::nullopt;
}

Account::Account(const ledger::Ledger& ledger, double run_ms, std::optional<double> all_kernels_ms)
    : intervals(intervals_of(ledger)),
      rest_ms(run_ms),
      sources(builds_by_source(ledger)),
      build_calls_ms(static_cast<double>(ledger.builds_ns) / 1e6),
      waits(ledger.waits),
      waits_ms(static_cast<double>(ledger.waits_ns) / 1e6) {
  for (std::size_t row = 0; row < ledger.transfers.size(); ++row) {
    const ledger::Transfer least = ledger::Transfer::of_row(row);
    const auto direction = static_cast<std::size_t>(least.direction);
    const TransferTotal total = total_of(ledger.transfers[row]);
    transfers.add(total);
    transfers_by_direction[direction].add(total);
    if (!least.is_blocking) queued_transfers.add(total);
    if (least.is_blocking && least.bytes < kTinyBytes)
      tiny_blocking_transfers[direction].add(total);
  }
  for (const ledger::Row& row : ledger.rows) launch_compiles_ms += row.times.compile_ms;

  // The intervals are those of the timed commands. The others are taken to overlap as much.
  double earlier_ms = 0;
  const auto take_from_rest = [&](Activity activity, double all_ms) {
    const double own_ms = covered_ms(intervals, activity) - earlier_ms;
    const double listed_ms = summed_ms(intervals, activity);
    const double room_ms = std::max(rest_ms - ms_before(intervals, activity), 0.0);
    const double ms = std::clamp(all_ms * (listed_ms > 0 ? own_ms / listed_ms : 1), 0.0, room_ms);
    earlier_ms += own_ms;
    rest_ms -= ms;
    return ms;
  };
  kernel_ms = take_from_rest(Activity::kernel, all_kernels_ms.value_or(0));
  transfer_ms = take_from_rest(Activity::transfer, transfers.ms.value_or(0));
  build_ms = take_from_rest(Activity::build, build_calls_ms + launch_compiles_ms);
  if (!all_kernels_ms && ledger.rows.taken > 0) kernel_ms.reset();
  if (!transfers.ms && transfers.count > 0) transfer_ms.reset();
}

const char* name(ledger::Direction direction) {
  constexpr std::array kNames{"to-device", "to-host", "on-device", "mapped"};
  return kNames.at(static_cast<std::size_t>(direction));
}

const char* noun_for(ledger::Direction direction) {
  constexpr std::array kNouns{"write", "read", "copy", "mapping"};
  return kNouns.at(static_cast<std::size_t>(direction));
}

}  // namespace ndfit::analyzer
