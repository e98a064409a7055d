// What `ndfit run --tune` made of each kernel, in words.
#pragma once

#include "running/report.hpp"

namespace ndfit::analyzer {

/// Names the kernels that a tuning run might speed up. Empty if they take little of the run.
std::string tuning_note(const Report& report);

/// "blur over 1920x1080".
std::string title_of(const layer::Rehearsed& rehearsed);

/// The winner and its measured speed-up, or why there is none.
std::string outcome_of(const layer::Rehearsed& rehearsed);

/// The headline's sentence on the whole. Empty without --tune.
std::string tuning_summary(const Report& report);

/// The winners first, and those that were too short to matter last.
std::vector<const layer::Rehearsed*> rehearsals_in_order(const layer::Ledger& ledger);

/// Tells on stderr of each search that has begun or ended since it last looked.
class Progress {
 public:
  explicit Progress(const layer::Ledger& ledger) : ledger_(ledger) {}

  void operator()();

 private:
  const layer::Ledger& ledger_;
  std::set<const layer::Rehearsed*> begun_;
  std::set<const layer::Rehearsed*> ended_;
};

}  // namespace ndfit::analyzer
