// All that is known of a run, from its ledger.
#pragma once

#include <set>

#include "running/account.hpp"
#include "running/baseline.hpp"
#include "running/places.hpp"

namespace ndfit::analyzer {

/// One kernel of one program on one device.
struct ReportKernel : Totals {
  const ledger::Row& row() const { return entries.front()->row(); }

  /// "group-dependent: it uses barrier, line 7".
  std::string verdict() const;

  /// Each different one once, in the order of the entries.
  std::vector<std::string> edits() const;

  std::vector<const ReportEntry*> entries;  ///< The longest first.
  std::string label;                        ///< Its name, and more if another kernel has that too.
  std::string own_options;  ///< Its build options that some kernel of the same name lacks.
};

/// The longest first. They point into `entries`, which must be sorted.
std::vector<ReportKernel> grouped_by_kernel(const std::vector<ReportEntry>& entries);

/// Launches that the driver refused, and why.
struct ReportRefusal {
  /// "saxpy over 1,000 with local size 64: CL_INVALID_WORK_GROUP_SIZE (-54), 3 times".
  std::string title() const;

  /// The cause and the remedies, as far as they are known. It may be empty.
  std::string explanation() const;

  /// "CL_INVALID_WORK_GROUP_SIZE".
  const char* error_name() const;

  const ledger::Refusal* first;
  std::uint64_t launches = 0;
  std::string cause{};  ///< A sentence, or empty if it is not known.
  std::optional<Extent> legal_local{};
  bool would_be_mended = false;  ///< By --override-local.
};

/// Merged over the processes, in the order in which they first happened.
std::vector<ReportRefusal> explained_refusals(const ledger::Ledger& ledger);

/// What `ndfit run` knows beside the ledger.
struct RunFacts {
  double run_ms = 0;  ///< By the wall clock.
  bool has_failed = false;
  bool had_adapter = true;
  std::set<std::string> loaders{};  ///< Those that ignore layers, and got no adapter.
  std::vector<std::string> command{};
  KernelFigures baseline{};  ///< Empty without --baseline.
};

/// Something that keeps ndfit from choosing a launch's shape.
struct Obstacle {
  const char* key;    ///< For the JSON.
  const char* words;  ///< They follow "60% is in".
  double ms = 0;      ///< What the launches behind it took.
};

struct Report : Totals {
  Report(const ledger::Ledger& from, RunFacts facts);
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;

  const ledger::Ledger& ledger;
  RunFacts run;
  std::vector<ReportEntry> entries;  ///< The longest first.
  std::vector<ReportKernel> kernels;
  std::vector<ReportRefusal> refusals;
  std::vector<Obstacle> obstacles;  ///< The largest first.
  Places places;
  Account account;
  std::vector<KernelChange> changes;  ///< Against the baseline.

  std::uint64_t refused_launches = 0;
  std::uint64_t stored_results = 0;
};

}  // namespace ndfit::analyzer
