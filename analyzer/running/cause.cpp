// Names what a run spent the most time on, and what to do about it.
#include <fmt/format.h>

#include <algorithm>

#include "running/selection.hpp"
#include "running/sentences.hpp"

namespace ndfit::analyzer {
namespace {

using ledger::Direction;

// Anything in OpenCL that takes less of the run is not worth the reader's work.
constexpr double kLeastShare = 0.2;

// Fewer commands than this are no habit of the program.
constexpr std::uint64_t kManyCommands = 100;

// Waits are to blame if the device had nothing to run for this share of them, or if the launches
// are so short that their own times are mostly those of starting and ending.
constexpr double kIdleShareOfWaits = 0.25;
constexpr double kShortLaunchMs = 0.02;
// An idle wait that is longer than this was for something that ndfit does not time.
constexpr double kLongestIdleWaitMs = 1;

// A cause whose text follows "The largest cause is".
Cause kernel_cause(const Report& report) {
  if (!report.kernel_ms) return {};
  const ReportKernel& kernel = report.kernels.front();
  const std::string place = report.places.file_and_line(kernel.row().entry.kernel_id);
  const double ms = report.account.kernel_ms.value_or(0);
  const double own_ms = ms * kernel.kernel_ms.value_or(0) / *report.kernel_ms;
  const std::string title = kernel.label + (place.empty() ? "" : " (" + place + ')');
  const bool is_alone = own_ms > (1 - kLeastShare) * ms;
  return {"kernels", ms,
          fmt::format("{} {}, which took {} in {}, so make that faster first",
                      is_alone ? "the kernel" : "the kernels, led by", title,
                      share_text(report, own_ms), launches_text(kernel.launches))};
}

const char* remedy_for(Direction direction) {
  if (direction == Direction::mapped)
    return "map less often, and only the part that the host needs";
  return direction == Direction::on_device
             ? "swap buffers in place of copying them, and fill only what is read"
             : "keep the data on the device between kernels, and move only what has changed";
}

Cause transfer_cause(const Report& report) {
  const Account& account = report.account;
  const double ms = account.transfer_ms.value_or(0);
  const auto longest_of = [](const auto& totals) {
    const auto is_shorter = [](const auto& a, const auto& b) { return a.ms < b.ms; };
    return std::max_element(totals.begin(), totals.end(), is_shorter) - totals.begin();
  };
  TransferTotal all_tiny;
  for (const TransferTotal& each : account.tiny_blocking_transfers) all_tiny.add(each);
  if (all_tiny.count >= kManyCommands && all_tiny.ms > account.transfers.ms.value_or(0) / 2) {
    const auto direction = longest_of(account.tiny_blocking_transfers);
    const TransferTotal& tiny = account.tiny_blocking_transfers.at(direction);
    return {
        "tiny-transfers", ms,
        fmt::format("{} of about {} each, at {} apiece, so gather them into a few large "
                    "transfers, or do not block on each",
                    counted(tiny.count, fmt::format("tiny blocking {}",
                                                    noun_for(static_cast<Direction>(direction)))),
                    bytes_text(static_cast<double>(tiny.bytes) / static_cast<double>(tiny.count)),
                    duration_text(tiny.ms.value_or(0) / static_cast<double>(tiny.count)))};
  }
  const auto longest = static_cast<Direction>(longest_of(account.transfers_by_direction));
  return {"transfers", ms,
          fmt::format(
              "{} of {} in all, at {}/s, so {}", counted(account.transfers.count, "transfer"),
              bytes_text(static_cast<double>(account.transfers.bytes)),
              bytes_text(account.transfers.bytes_per_second().value_or(0)), remedy_for(longest))};
}

Cause build_cause(const Report& report) {
  const Account& account = report.account;
  const double all_ms = account.build_calls_ms + account.launch_compiles_ms;
  const auto repeated = std::find_if(account.sources.begin(), account.sources.end(),
                                     [](const SourceBuilds& each) { return each.count > 1; });
  double repeated_ms = 0;
  for (const SourceBuilds& each : account.sources) repeated_ms += each.count > 1 ? each.ms : 0;
  if (repeated_ms > all_ms / 2) {
    const bool varies = 2 * repeated->variants > repeated->count + 1;
    return {
        "repeated-builds", account.build_ms,
        fmt::format("that {} is built again and again, {} times in {}{}",
                    repeated->kernel.empty() ? "one source" : "the source of " + repeated->kernel,
                    with_commas(repeated->count), duration_text(repeated->ms),
                    varies ? " and with other options each time, so pass what changes as an "
                             "argument, and build it once"
                           : ", so build it once and keep the program")};
  }
  if (account.launch_compiles_ms > all_ms / 2) {
    return {"launch-compiles", account.build_ms,
            fmt::format("that the driver compiled each new shape at its first launch, for {}, so "
                        "keep its cache from run to run, and use few local sizes",
                        duration_text(account.launch_compiles_ms))};
  }
  return {"builds", account.build_ms,
          fmt::format("building programs, for {}, so {}", duration_text(account.build_ms),
                      account.sources.empty() ? "load only those that the run needs"
                                              : "keep their binaries from run to run, or build "
                                                "only the kernels that the run needs")};
}

Cause wait_cause(const Report& report) {
  const Account& account = report.account;
  const double busy_ms = report.kernel_ms.value_or(0) + account.queued_transfers.ms.value_or(0);
  const double waits_ms = account.waits_ms - account.launch_compiles_ms;
  const double idle_ms = waits_ms - busy_ms;
  if (!report.kernel_ms || report.launches < kManyCommands || account.waits < report.launches / 2) {
    return {};
  }
  const double launch_ms = *report.kernel_ms / static_cast<double>(report.launches);
  if ((idle_ms < kIdleShareOfWaits * waits_ms && launch_ms > kShortLaunchMs) ||
      idle_ms > kLongestIdleWaitMs * static_cast<double>(account.waits)) {
    return {};
  }
  // It takes the kernels' place, since they are too short to be made faster.
  return {"waits", std::max(std::min(waits_ms, report.run.run_ms), account.kernel_ms.value_or(0)),
          fmt::format("a wait after every launch, with {} spent in {} for launches of only {}, so "
                      "enqueue many launches and wait once",
                      duration_text(waits_ms), counted(account.waits, "wait"),
                      duration_text(launch_ms))};
}

}  // namespace

Cause largest_cause(const Report& report) {
  const Cause waits = wait_cause(report);
  Cause cause = std::max({waits, kernel_cause(report), transfer_cause(report), build_cause(report)},
                         [](const Cause& a, const Cause& b) { return a.ms < b.ms; });
  const Account& account = report.account;
  const bool is_whole = account.kernel_ms && account.transfer_ms;
  if (cause.ms < kLeastShare * report.run.run_ms) {
    if (!is_whole || account.rest_ms < report.run.run_ms / 2) return {};
    return {"host", account.rest_ms,
            "The largest cause is on the host: the program's own code, or the driver's start and "
            "calls, so try a CPU profiler next."};
  }
  const bool is_largest = cause.ms >= account.rest_ms - waits.ms;
  cause.text = fmt::format("{} largest cause is {}.",
                           is_largest ? "The"
                           : is_whole ? "Beside the host's work and the driver's start, the"
                                      : "Of what was timed, the",
                           cause.text);
  return cause;
}

}  // namespace ndfit::analyzer
