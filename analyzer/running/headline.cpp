// The sentences at the top of a report.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "running/selection.hpp"
#include "running/sentences.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

// Less than this share of the kernels' time is not worth a mention, and as a saving it is noise.
constexpr double kNegligibleShare = 0.02;

// If the launches that were not timed make up more of the total than this, it is called an
// estimate.
constexpr double kMostUntimedShare = 0.1;

bool is_compared(const ReportEntry& entry) { return entry.reshaped_launches > 0 && entry.saved_ms; }
bool is_mended(const ReportEntry& entry) { return entry.row().entry.is_mended; }
bool is_not_compared(const ReportEntry& entry) {
  return !entry.saved_ms && !is_mended(entry) && entry.sliced_launches == 0;
}
bool is_from_binary(const ReportEntry& entry) {
  return entry.row().cause == source::Cause::unknown_binary;
}

// The model has a rival to the launch as written, but cannot be sure of it.
bool is_in_doubt(const ReportEntry& entry) {
  const Reason reason = entry.row().shape.reason;
  return reason == Reason::unknown_order || reason == Reason::unsure_gain ||
         reason == Reason::unmeasured_device;
}

bool is_negligible(const Report& report, std::optional<double> ms) {
  return std::abs(ms.value_or(0)) < kNegligibleShare * report.kernel_ms.value_or(0);
}

std::string time_line(const Report& report) {
  std::string count = launches_text(report.launches);
  if (report.ledger.processes > 1)
    count += " in " + counted(report.ledger.processes, "process", "es");
  if (!report.kernel_ms) return count + (report.launches > 0 ? ", of which none was timed." : ".");

  std::uint64_t timed_launches = 0;
  double timed_ms = 0;
  for (const ReportEntry& entry : report.entries) {
    for (const ReportShape& shape : entry.shapes) {
      timed_launches += shape.timed_first_launches + shape.timed_later_launches;
      timed_ms += shape.first_ms + shape.timed_ms;
    }
  }
  const bool is_estimate = timed_ms < (1 - kMostUntimedShare) * *report.kernel_ms;
  if (is_estimate)
    count = fmt::format("estimated from a measured {} of {}", with_commas(timed_launches), count);
  const double share = *report.kernel_ms / report.run.run_ms;
  // Kernels that run side by side can take longer in all than the run.
  return fmt::format("Kernels took {} {} on the device, {} {} ({}).",
                     is_estimate ? "about" : "a measured", duration_text(*report.kernel_ms),
                     share <= 1 ? percent(share) + " of the run's" : "in a run of",
                     duration_text(report.run.run_ms), count);
}

std::string account_line(const Report& report) {
  const Account& account = report.account;
  const std::string builds = share_text(report, account.build_ms);
  if (!account.kernel_ms || !account.transfer_ms) {
    return fmt::format("Builds took {}. {} not timed.", builds,
                       account.transfer_ms ? "Kernels were" : "Transfers were");
  }
  std::string text = fmt::format("Transfers took {}, builds {}, and the rest {}.",
                                 share_text(report, *account.transfer_ms), builds,
                                 share_text(report, account.rest_ms));
  const double all_ms = report.kernel_ms.value_or(0) + account.transfers.ms.value_or(0) +
                        account.build_calls_ms + account.launch_compiles_ms;
  const double overlap_ms = all_ms - (report.run.run_ms - account.rest_ms);
  if (overlap_ms < kNegligibleShare * report.run.run_ms) return text;
  return fmt::format("{} That counts {} of overlap only once, and gives the kernels {}.", text,
                     duration_text(overlap_ms), share_text(report, *account.kernel_ms));
}

std::string baseline_line(const Report& report) {
  using Kind = KernelChange::Kind;
  if (report.run.baseline.empty()) return "";
  std::vector<std::string> parts;
  for (const auto& [kind, words] :
       {std::pair(Kind::slower, "clearly slower"), std::pair(Kind::faster, "clearly faster"),
        std::pair(Kind::same, "not clearly changed"), std::pair(Kind::added, "new"),
        std::pair(Kind::removed, "no longer launched")}) {
    const std::size_t count = count_of(report.changes, kind);
    if (count == 0) continue;
    parts.push_back(
        fmt::format("{} {} {}", counted(count, "kernel"), count == 1 ? "is" : "are", words));
  }
  return parts.empty() ? "" : fmt::format("Against the baseline, {}.", listed(parts));
}

std::string saved_or_lost(double ms) {
  return (ms < 0 ? "lost " : "saved ") + duration_text(std::abs(ms));
}

// A compile is paid once and a faster launch every time, so a large one is stated apart.
std::string measured_saving(const Report& report) {
  const Selection compared(report, is_compared);
  if (compared.launches == 0) return "";
  const double saved_ms = report.saved_ms.value_or(0);
  std::string text = fmt::format("Reshaping {} {}", launches_text(compared.reshaped_launches),
                                 saved_or_lost(saved_ms));
  // Entries with no margin and next to no saving do not spoil that of the others.
  const Selection unsure(report, [](const ReportEntry& entry) { return !entry.saving_margin_ms; });
  const Selection sure(report, [](const ReportEntry& entry) { return entry.saving_margin_ms; });
  const double unsure_ms = std::abs(unsure.saved_ms.value_or(0));
  const bool has_margin = unsure_ms <= kNegligibleShare * std::abs(saved_ms);
  const double margin_ms = sure.saving_margin_ms.value_or(0) + unsure_ms;
  if (has_margin && margin_ms > kNegligibleShare * std::abs(saved_ms)) {
    text += ", give or take " + duration_text(margin_ms);
  }
  text += fmt::format(", measured against {} as written{}.", with_commas(compared.timed_as_written),
                      has_margin ? "" : ", which is too few to give a margin");
  if (is_negligible(report, compared.extra_compile_ms)) return text;
  return fmt::format("{} That counts {} for compiling other shapes; the launches alone {}.", text,
                     duration_text(compared.extra_compile_ms),
                     saved_or_lost(saved_ms + compared.extra_compile_ms));
}

const char* why_not_compared(const Report& report, const Selection& launches) {
  const auto must_keep_its_shape = [](const ReportEntry& entry) {
    return is_not_compared(entry) && entry.row().facts.safety.has_relaxed_maths;
  };
  if (Selection(report, must_keep_its_shape).launches == launches.launches) {
    return ", since with relaxed maths a change of shape in mid-run could change the results";
  }
  return report.ledger.mode.compares || launches.launches == launches.entries
             ? ", since that needs a size that comes back"
             : "; --compare measures it";
}

std::string saving_line(const Report& report) {
  if (report.ledger.mode.observes && report.reshaped_launches == 0) {
    return "No launch was reshaped, because of --observe.";
  }
  std::vector<std::string> sentences;
  if (has_nothing_to_gain(report)) sentences.emplace_back("Nothing to gain here by reshaping.");
  if (report.reshaped_launches == 0) sentences.emplace_back("No launch was reshaped.");

  sentences.push_back(measured_saving(report));
  if (const Selection others(report, is_not_compared); others.launches > 0) {
    sentences.push_back(fmt::format(
        "The effect of reshaping {}{} was not measured{}.", report.saved_ms ? "another " : "",
        launches_text(others.reshaped_launches), why_not_compared(report, others)));
  }
  if (const Selection mended(report, is_mended); mended.launches > 0) {
    sentences.push_back(fmt::format("{} got a legal local size.", launches_text(mended.launches)));
  }
  return fmt::format("{}", fmt::join(without_empty(sentences), " "));
}

std::string obstacles_line(const Report& report) {
  double total_ms = 0;
  std::vector<std::string> parts;
  const auto share = [&](double ms) { return percent(ms / report.kernel_ms.value_or(ms)); };
  for (const Obstacle& obstacle : report.obstacles) {
    total_ms += obstacle.ms;
    if (!is_negligible(report, obstacle.ms))
      parts.push_back(share(obstacle.ms) + " in " + obstacle.words);
  }
  if (parts.empty() || report.stored_results > 0) return "";
  const std::string causes = report.obstacles.size() == 1
                                 ? fmt::format(", which is in {}", report.obstacles[0].words)
                                 : fmt::format(": {}", fmt::join(parts, ", "));
  return fmt::format("ndfit could not touch {} of the kernels' time{}.", share(total_ms), causes);
}

// The estimate cannot cure these, since a split would change the size that they read.
std::string size_dependent_line(const Report& report) {
  const auto lacks_padding = [](const ReportEntry& entry) {
    return entry.verdict() == Verdict::size_dependent && !is_set(entry.row().given_local) &&
           entry.row().shape.reason != Reason::disabled && entry.is_wasteful_as_written();
  };
  const Selection stuck(report, lacks_padding);
  if (stuck.launches == 0 || report.ledger.mode.tunes) return "";
  if (stuck.kernel_ms > 0 && is_negligible(report, stuck.kernel_ms)) return "";
  const Selection curable(report, [&](const ReportEntry& entry) {
    const model::Safety& safety = entry.row().facts.safety;
    return lacks_padding(entry) && safety.allows(TwinForm::guarded) && !safety.has_side_effects;
  });
  return fmt::format(
      "The size of {} has no good divisor, and a kernel that reads its size cannot be split. It "
      "needs {}the guard.",
      stuck.names(), curable.launches > 0 ? "one run with --tune, or " : "");
}

bool binaries_matter(const Report& report) {
  const Selection binaries(report, is_from_binary);
  return binaries.launches > 0 && !is_negligible(report, binaries.kernel_ms);
}

std::string binaries_line(const Report& report) {
  if (!binaries_matter(report) || report.ledger.mode.wants_source) return "";
  return fmt::format(
      "{} came from binaries that ndfit never saw built. If the program cached them in an earlier "
      "run, as OpenCV and PyOpenCL do, run it once with --from-source.",
      counted(Selection(report, is_from_binary).labels.size(), "kernel"));
}

}  // namespace

bool has_nothing_to_gain(const Report& report) {
  const auto may_gain = [&](const ReportEntry& entry) {
    if (!entry.saved_ms || !entry.edit.empty()) return true;
    return (entry.is_wasteful_as_written() || is_in_doubt(entry)) &&
           !is_negligible(report, entry.kernel_ms);
  };
  const double saved_ms = report.saved_ms.value_or(0);
  const double compile_ms = Selection(report, is_compared).extra_compile_ms;
  const std::string_view cause = largest_cause(report).key;
  const bool has_other_remedy = (!cause.empty() && cause != "kernels" && cause != "host") ||
                                report.longest_call_ms >= kLongLaunchMs;
  return !has_other_remedy && report.kernel_ms && report.stored_results == 0 &&
         report.refused_launches == 0 && tuning_note(report).empty() && !binaries_matter(report) &&
         is_negligible(report, saved_ms) && is_negligible(report, saved_ms + compile_ms) &&
         std::none_of(report.entries.begin(), report.entries.end(), may_gain);
}

std::vector<std::string> headline(const Report& report) {
  if (report.ledger.processes == 0) {
    return {"The layer never loaded, so no launch was seen or changed while the program ran."};
  }
  const std::string refusals =
      report.refused_launches > 0
          ? fmt::format("The driver refused {}.", launches_text(report.refused_launches))
          : "";
  const std::string cause = report.ledger.mode.tunes ? "" : largest_cause(report).text;
  if (report.launches == 0) {
    return without_empty({refusals.empty() ? "The program launched no kernel." : refusals,
                          baseline_line(report), account_line(report), cause});
  }
  std::vector<std::string> lines{refusals,          baseline_line(report), tuning_summary(report),
                                 time_line(report), account_line(report),  cause};
  for (const std::string& line : long_launch_lines(report)) lines.push_back(line);
  lines.insert(lines.end(),
               {saving_line(report), obstacles_line(report), size_dependent_line(report),
                tuning_note(report), binaries_line(report)});
  return without_empty(lines);
}

}  // namespace ndfit::analyzer
