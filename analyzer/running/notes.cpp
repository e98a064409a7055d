// The sentences that follow the headline of a report.
#include <fmt/format.h>

#include "running/selection.hpp"
#include "running/sentences.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

bool is_untimed(const ReportEntry& entry) { return !entry.kernel_ms; }
bool lacks_clock(const ReportEntry& entry) { return is_untimed(entry) && !entry.row().had_clock; }

std::string why_never_loaded(const RunFacts& run) {
  if (!run.loaders.empty()) {
    return fmt::format("The program's loader, {}, ignores OPENCL_LAYERS. {}", *run.loaders.begin(),
                       run.had_adapter
                           ? "It is found through DT_RPATH, so set NDFIT_AUDIT=1 to adapt it."
                           : "Leave out --no-adapter.");
  }
  return fmt::format(
      "The program may have made no OpenCL call, found no driver, left its work to a process that "
      "outlives it, or cleared the environment, as sudo does. If it brings or opens a loader of "
      "its "
      "own that ignores OPENCL_LAYERS, set NDFIT_AUDIT=1{}.",
      run.had_adapter ? "" : " and leave out --no-adapter");
}

std::string clock_note(const Report& report) {
  const Selection untimed(report, is_untimed);
  if (untimed.launches == 0) return "";
  const std::string subject =
      report.kernel_ms ? fmt::format("The times leave out {}. ", launches_text(untimed.launches))
                       : "With no times, the kernels are in a predicted order. ";
  const bool had_clock = Selection(report, lacks_clock).launches == 0;
  return subject + (had_clock
                        ? "A launch gets no time if the program ends without waiting for it, "
                          "or has a great many others under way."
                        : "On this driver ndfit has no clock unless a queue has profiling on. "
                          "--time turns it on.");
}

std::string override_note(const Report& report) {
  const Selection wasteful(report, [](const ReportEntry& entry) {
    return entry.would_gain_by_override() && (!entry.edit.empty() || is_untimed(entry));
  });
  if (wasteful.launches == 0) return "";
  return fmt::format("--override-local would replace a wasteful local size in {} of {}.",
                     launches_text(wasteful.launches), wasteful.names());
}

}  // namespace

std::string left_out_of_timeline(const Report& report) {
  const ledger::Ledger& ledger = report.ledger;
  std::vector<std::string> sentences;
  if (const std::uint64_t count = ledger.spans.left_out()) {
    sentences.push_back(
        fmt::format("It holds {} commands and waits, so it leaves out the {} that came after {}.",
                    with_commas(ledger.spans.capacity), with_commas(count),
                    duration_text((ledger.spans.end() - 1)->call.call_ms)));
  }
  if (const std::uint64_t count = ledger.builds.left_out()) {
    sentences.push_back(fmt::format("It leaves out the last {}.", counted(count, "build")));
  }
  if (ledger.unlisted_launches > 0) {
    sentences.push_back(fmt::format("It leaves out {} that the report had no room for.",
                                    launches_text(ledger.unlisted_launches)));
  }
  const auto untimed =
      std::count_if(ledger.spans.begin(), ledger.spans.end(),
                    [](const auto& span) { return span.queue != 0 && !span.is_timed; });
  if (untimed > 0) {
    sentences.push_back(
        fmt::format("It has no duration for {}, which had no clock, or had not been waited for "
                    "when the program ended.",
                    counted(untimed, "command")));
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::vector<std::string> notes(const Report& report) {
  const ledger::Ledger& ledger = report.ledger;
  if (ledger.processes == 0) return {why_never_loaded(report.run)};
  std::vector<std::string> lines{clock_note(report), override_note(report)};
  if (const std::string gaps = left_out_of_timeline(report); ledger.mode.traces && !gaps.empty()) {
    lines.push_back("The trace is not whole. " + gaps);
  }
  if (ledger.has_met_old_library) {
    lines.emplace_back(
        "The program uses release 0.1 of the library, so the layer stood aside from then on. Link "
        "it with this release.");
  }
  if (ledger.refused_binaries > 0 && report.run.has_failed) {
    lines.push_back(fmt::format(
        "Because of --from-source, the program was refused {}. If it has no source to fall back "
        "on, that is why it failed.",
        counted(ledger.refused_binaries, "binary file")));
  }
  if (const std::uint64_t unlisted = ledger.unlisted_launches + ledger.unlisted_refusals) {
    lines.push_back(
        fmt::format("The report was full, so it leaves out {}.", launches_text(unlisted)));
  }
  return without_empty(lines);
}

}  // namespace ndfit::analyzer
