// A report in words, as the summary, the page and the JSON all show it.
#pragma once

#include "running/report.hpp"

namespace ndfit::analyzer {

/// Where the time went, what was saved, and what ndfit could not touch. One item for each line.
std::vector<std::string> headline(const Report& report);

/// Whether the launches were timed, and neither ndfit nor anything that it can suggest would make a
/// visible difference.
bool has_nothing_to_gain(const Report& report);

/// What a run spent the most time on.
struct Cause {
  std::string_view key{};  ///< For the JSON. It is empty if nothing stands out.
  double ms = 0;
  std::string text{};  ///< One sentence, with what to do.
};

Cause largest_cause(const Report& report);

/// A launch that takes this long is near the limit of a GPU's watchdog.
inline constexpr double kLongLaunchMs = 1000;

/// What became of the time limit for a launch, or without one, which launches need it.
std::vector<std::string> long_launch_lines(const Report& report);

/// Why an entry was not sliced in spite of a time limit. Empty if it was, or had no need.
std::string slicing_obstacle(const Report& report, const ReportEntry& entry);

/// What a trace, or the page's timeline, does not show. Empty if it has all.
std::string left_out_of_timeline(const Report& report);

/// What the reader should know beside the headline, and which flags would help.
std::vector<std::string> notes(const Report& report);

// These are about `ndfit run --tune`.

/// What a tuning run would try, and for how long. Empty if it has nothing to try that matters.
std::string tuning_note(const Report& report);

/// "blur over 1920x1080".
std::string title_of(const ledger::Rehearsed& rehearsed);

/// The winner and its measured speed-up, or why there is none.
std::string outcome_of(const ledger::Rehearsed& rehearsed);

/// The smallest edit that gets most of the gain, and where to make it. Empty if there is no gain.
std::string edit_of(const Report& report, const ledger::Rehearsed& rehearsed);

/// The three above, in sentences.
std::string paragraph_on(const Report& report, const ledger::Rehearsed& rehearsed);

/// The headline's sentence on the whole. Empty without --tune.
std::string tuning_summary(const Report& report);

/// The winners first, and those that were too short to matter last.
std::vector<const ledger::Rehearsed*> rehearsals_in_order(const ledger::Ledger& ledger);

}  // namespace ndfit::analyzer
