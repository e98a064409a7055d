// A report in words, as the summary, the page and the JSON all show it.
#pragma once

#include "running/report.hpp"

namespace ndfit::analyzer {

/// Where the time went, what was saved, and what ndfit could not touch. One item for each line.
std::vector<std::string> headline(const Report& report);

/// Whether the launches were timed, and neither ndfit nor anything that it can suggest would make a
/// visible difference.
bool has_nothing_to_gain(const Report& report);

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
