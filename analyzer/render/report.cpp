// The report of a run as a summary for the terminal.
#include "render/report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "running/sentences.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

using Tone = Terminal::Tone;

constexpr std::size_t kMostKernels = 8;
constexpr std::size_t kMostKernelsIfNothingToGain = 3;
constexpr std::size_t kMostSizes = 3;
constexpr std::size_t kMostRefusals = 8;
constexpr std::size_t kMostRehearsals = 12;
constexpr std::size_t kMostExports = 4;
constexpr std::size_t kMostOptionCharacters = 80;
constexpr std::size_t kIndent = 2;

// A kernel with less of the kernels' time is shown only if it has an edit.
constexpr double kLeastShownShare = 0.01;

void note_the_rest(const Terminal& out, std::size_t shown, std::size_t all, const char* what) {
  if (shown < all) out.line(fmt::format("--report FILE lists all {} {}.", with_commas(all), what));
}

void print_refusals(const Terminal& out, const Report& report) {
  for (std::size_t i = 0; i < std::min(report.refusals.size(), kMostRefusals); ++i) {
    const ReportRefusal& refusal = report.refusals[i];
    out.line();
    out.paragraph("Refused: " + refusal.title(), Tone::warning);
    if (!refusal.cause.empty()) out.paragraph(refusal.explanation(), Tone::plain, kIndent);
  }
  note_the_rest(out, kMostRefusals, report.refusals.size(), "refusals");
}

void print_rehearsals(const Terminal& out, const Report& report) {
  const auto all = rehearsals_in_order(report.ledger);
  if (!all.empty()) out.line();
  for (std::size_t i = 0; i < std::min(all.size(), kMostRehearsals); ++i) {
    out.paragraph(paragraph_on(report, *all[i]));
  }
  note_the_rest(out, kMostRehearsals, all.size(), "rehearsals");
}

void print_table(const Terminal& out, const std::vector<Row>& rows, std::size_t text_columns) {
  if (rows.empty()) return;
  out.line();
  out.table(rows, text_columns);
}

void print_heading(const Terminal& out, const Report& report, const ReportKernel& kernel) {
  out.paragraph(kernel.label + ": " + time_text(report, kernel), Tone::heading);
  if (const std::string text = place_and_extremes(report, kernel); !text.empty()) {
    out.paragraph(text, Tone::plain, kIndent);
  }
  out.paragraph(kernel.verdict(), Tone::plain, kIndent);
}

void print_reasons(const Terminal& out, const std::vector<const ReportEntry*>& entries) {
  const bool have_one_reason = std::all_of(entries.begin(), entries.end(), [&](const auto* entry) {
    return entry->reason() == entries.front()->reason();
  });
  for (const ReportEntry* entry : entries) {
    if (!entry->has_own_reason()) continue;
    if (have_one_reason) return out.paragraph(entry->reason(), Tone::plain, kIndent);
    out.paragraph(entry->size() + ": " + entry->reason(), Tone::plain, kIndent);
  }
}

void print_kernel(const Terminal& out, const Report& report, const ReportKernel& kernel) {
  out.line();
  print_heading(out, report, kernel);
  if (const std::string& options = kernel.own_options; !options.empty()) {
    out.paragraph("built with " + options.substr(0, kMostOptionCharacters) +
                      (options.size() > kMostOptionCharacters ? "..." : ""),
                  Tone::plain, kIndent);
  }
  std::vector<const ReportEntry*> shown = kernel.entries;
  shown.resize(std::min(shown.size(), kMostSizes));
  std::vector<Row> rows{size_columns()};
  for (const ReportEntry* entry : shown) rows.push_back(size_row(*entry));
  out.table(rows, 3, kIndent);
  if (const std::size_t hidden = kernel.entries.size() - shown.size(); hidden > 0) {
    out.paragraph("and " + counted(hidden, "more size"), Tone::plain, kIndent);
  }
  print_reasons(out, shown);
  if (const auto edits = kernel.edits(); !edits.empty()) {
    out.paragraph("Edit: " + edits.front(), Tone::warning, kIndent);
  }
}

void print_kernels(const Terminal& out, const Report& report) {
  std::size_t shown = 0;
  for (const ReportKernel& kernel : report.kernels) {
    const bool is_small = kernel.kernel_ms < kLeastShownShare * report.kernel_ms.value_or(0);
    const bool is_wanted = shown < kMostKernels && !(report.kernel_ms && is_small);
    if (!is_wanted && kernel.edits().empty() && shown > 0) continue;
    print_kernel(out, report, kernel);
    ++shown;
  }
  if (shown < report.kernels.size()) out.line();
  note_the_rest(out, shown, report.kernels.size(), "kernels");
}

}  // namespace

std::string time_text(const Report& report, const ReportKernel& kernel) {
  const std::optional<double> ms = kernel.kernel_ms;
  if (!ms) return "not timed";
  return fmt::format("{}, {} of the kernels' time", duration_text(*ms),
                     percent(*ms / report.kernel_ms.value_or(*ms)));
}

std::string place_and_extremes(const Report& report, const ReportKernel& kernel) {
  std::string extremes;
  if (kernel.least_ms && kernel.greatest_ms > kernel.least_ms) {
    extremes = fmt::format("its timed launches took from {} to {}", duration_text(*kernel.least_ms),
                           duration_text(kernel.greatest_ms.value_or(0)));
  }
  const std::string place = report.places.text_for(kernel.row().entry.kernel_id);
  return fmt::format(
      "{}", fmt::join(without_empty({place.empty() ? "" : "at " + place, extremes}), "; "));
}

std::vector<Row> transfer_table(const Report& report) {
  if (report.account.transfers.count == 0) return {};
  std::vector<Row> rows{{"transfers", "count", "timed", "bytes", "ms in all", "rate"}};
  for (std::size_t i = 0; i < ledger::kDirections; ++i) {
    const TransferTotal& total = report.account.transfers_by_direction[i];
    if (total.count == 0) continue;
    const std::optional<double> rate = total.bytes_per_second();
    rows.push_back({name(static_cast<ledger::Direction>(i)), with_commas(total.count),
                    with_commas(total.timed), bytes_text(static_cast<double>(total.bytes)),
                    rounded(total.ms), rate ? bytes_text(*rate) + "/s" : "-"});
  }
  return rows;
}

std::vector<Row> baseline_table(const Report& report) {
  std::vector<Row> rows{{"kernel", "change", "ms before", "ms now", "ratio"}};
  for (const KernelChange& change : report.changes) {
    if (change.kind == KernelChange::Kind::same && change.remark.empty()) continue;
    const auto text = [](double value) { return value > 0 ? rounded(value) : "-"; };
    rows.push_back({change.kernel,
                    change.kind_name() + (change.remark.empty() ? "" : ", " + change.remark),
                    text(change.before_ms), text(change.now_ms),
                    text(change.before_ms > 0 ? change.now_ms / change.before_ms : 0)});
  }
  if (rows.size() == 1) return {};
  return rows;
}

Row size_columns() {
  return {"size", "local", "ran", "launches", "ms each", "ms in all", "ms saved"};
}

Row size_row(const ReportEntry& entry) {
  return {entry.size(),
          entry.given_local(),
          entry.used().text(),
          with_commas(entry.launches),
          rounded(entry.used().each_ms()),
          rounded(entry.kernel_ms),
          rounded(entry.saved_ms)};
}

void print(const Terminal& out, const Report& report) {
  const char* prefix = "ndfit: ";
  for (const std::string& line : headline(report)) {
    out.paragraph(std::exchange(prefix, "") + line,
                  report.ledger.processes == 0 ? Tone::warning : Tone::heading);
  }
  for (const std::string& note : notes(report)) out.paragraph(note);
  print_table(out, baseline_table(report), 2);
  if (report.account.transfers.ms > kLeastShownShare * report.run.run_ms) {
    print_table(out, transfer_table(report), 1);
  }
  print_refusals(out, report);
  print_rehearsals(out, report);
  if (!has_nothing_to_gain(report)) return print_kernels(out, report);

  out.line();
  for (std::size_t i = 0; i < std::min(report.kernels.size(), kMostKernelsIfNothingToGain); ++i) {
    print_heading(out, report, report.kernels[i]);
  }
}

void print(const Terminal& out, const Export& exported) {
  if (exported.launches.empty()) return out.line("There was no launch to export.");
  std::size_t shown = 0;
  const ReportKernel* previous = nullptr;
  for (const ExportedLaunch& launch : exported.launches) {
    if (launch.kernel == std::exchange(previous, launch.kernel) || shown++ >= kMostExports)
      continue;
    out.line();
    out.line(fmt::format("To study {} over {}:", launch.kernel->label, launch.entry->size()),
             Tone::heading);
    if (!launch.advise.empty()) out.line("  " + launch.advise);
    out.line(launch.measure.empty() ? "  It cannot be measured: " + launch.obstacle + '.'
                                    : "  " + launch.measure);
  }
  out.line();
  out.line("All the commands are in " + exported.commands_file.string());
}

}  // namespace ndfit::analyzer
