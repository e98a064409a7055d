// The ledger's rows, merged into one entry for each launch as the program wrote it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ledger/ledger.hpp"
#include "model/cost/figures.hpp"

namespace ndfit::analyzer {

/// What the model makes of a launch. The layer leaves this to the report, so that it costs the
/// program nothing.
struct Predictions {
  model::Figures written;  ///< The launch as written, or the nearest legal one if it is mended.
  model::Figures used;
  model::Figures ideal;  ///< If it were overridden, or else with NULL and any guard that it needs.
  double used_ns = 0;
  double ideal_ns = 0;
  bool has_cliff = false;            ///< In the shape that it was given.
  bool would_be_overridden = false;  ///< --override-local would replace its given local size.
  bool can_be_tuned = false;
};

Predictions predictions_for(const ledger::Row& row);

/// An entry's launches in one shape, over all processes. All times are measured on the device.
struct ReportShape {
  void add(const ledger::Row& more);

  bool is_as_written() const { return row->shape.strategy == Strategy::plain; }

  /// One launch. First launches count only if there are no others.
  std::optional<double> each_ms() const;

  /// The first quartile of the same, which a busy machine disturbs less than the mean.
  std::optional<double> quiet_ms() const;

  /// All launches. Those that were not timed are estimated from those that were.
  std::optional<double> total_ms() const;

  /// "split 256", or "as written".
  std::string text() const;

  /// Of its rows, the one with the most launches besides trials.
  const ledger::Row* row = nullptr;
  std::uint64_t launches = 0;
  std::uint64_t trial_launches = 0;  ///< Those that ran as written only for --compare.
  std::uint64_t timed_first_launches = 0;
  double first_ms = 0;
  std::uint64_t timed_later_launches = 0;
  double timed_ms = 0;  ///< The sum over those, and the sum of their squares.
  double timed_ms_squared = 0;
  std::uint64_t later_launches = 0;  ///< Of the rows in which any was timed.
  double later_ms = 0;
  double compile_ms = 0;
  std::vector<double> examples_ms;
  double paired_written_ms = 0;  ///< See ledger::LaunchTimes.
  double paired_own_ms = 0;
};

/// The figures of one entry, or their sums over several.
struct Totals {
  void add(const Totals& more);

  std::uint64_t launches = 0;
  std::uint64_t trial_launches = 0;
  std::uint64_t reshaped_launches = 0;
  std::uint64_t sliced_launches = 0;  ///< They count as reshaped too.
  ledger::SliceTimes slices;
  std::uint64_t timed_as_written = 0;
  std::optional<double> kernel_ms;  ///< Nothing if no launch was timed.
  std::optional<double> least_ms;   ///< Of the launches that were timed.
  std::optional<double> greatest_ms;
  double longest_call_ms = 0;  ///< The greatest time of a launch that was not sliced.
  /// Against the launch as written, less what trials and compiles cost. Zero if no launch was
  /// changed, and nothing if no changed entry was timed both ways.
  std::optional<double> saved_ms = 0;
  std::optional<double> saving_margin_ms = 0;  ///< Nothing if the times are too few to tell.
  double extra_compile_ms = 0;                 ///< For the shapes that the program did not ask for.
};

struct ReportEntry : Totals {
  /// The shape that most launches had, leaving trials aside.
  const ReportShape& used() const { return shapes.front(); }
  const ledger::Row& row() const { return *used().row; }
  const Range& range() const { return row().plan.range; }
  Verdict verdict() const { return row().facts.safety.verdict; }
  bool has_required_local() const { return is_set(row().facts.required_local); }

  /// "1,194,877", or "like 1,194,877" if it stands for other sizes too.
  std::string size() const;

  /// The local size that the program gave, or "NULL".
  std::string given_local() const;

  /// What ndfit did, and why. The finding is the reason for the kernel's verdict.
  std::string reason(bool with_finding = false) const;

  /// False if the kernel's verdict alone explains why it was left as written.
  bool has_own_reason() const;

  /// Whether it ran as written, in a shape with a cliff that is predicted to cost much.
  bool is_wasteful_as_written() const;

  /// Whether it ran with a wasteful local size that --override-local would replace.
  bool would_gain_by_override() const;

  std::vector<ReportShape> shapes;
  Predictions predicted;  ///< For the shape that most launches had.
  std::string edit{};     ///< Empty unless one is safe and worth making.
};

/// The longest first. Those with no time come last, in the order of their predicted times.
std::vector<ReportEntry> merged_entries(const ledger::Ledger& ledger);

/// Fills in each entry's `edit`, where one is safe as far as the scan can tell, and its kernel
/// stands to gain a visible share of a run that took `run_ms`.
void suggest_edits(std::vector<ReportEntry>& entries, double run_ms);

}  // namespace ndfit::analyzer
