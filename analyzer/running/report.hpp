// All that is known of a run, from its ledger.
#pragma once

#include <set>

#include "running/kernels.hpp"
#include "running/refusals.hpp"

namespace ndfit::analyzer {

/// What `ndfit run` knows beside the ledger.
struct RunFacts {
  double run_ms = 0;  ///< By the wall clock.
  bool has_failed = false;
  bool had_adapter = true;
  std::set<std::string> loaders{};  ///< Those that ignore layers, and got no adapter.
};

/// Something that keeps ndfit from choosing a launch's shape.
struct Obstacle {
  const char* key;    ///< For the JSON.
  const char* words;  ///< They follow "60% is in".
  double ms = 0;      ///< What the launches behind it took.
};

struct Report {
  Report(const layer::Ledger& from, RunFacts facts);
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;

  const layer::Ledger& ledger;
  RunFacts run;
  std::vector<ReportEntry> entries;  ///< The longest first.
  std::vector<ReportKernel> kernels;
  std::vector<ReportRefusal> refusals;
  std::vector<Obstacle> obstacles;  ///< The largest first.

  std::uint64_t launches = 0;
  std::uint64_t reshaped_launches = 0;
  std::uint64_t refused_launches = 0;
  std::uint64_t stored_results = 0;
  std::optional<double> kernel_ms;  ///< Over the entries that were timed.
  std::optional<double> saved_ms;   ///< Over the reshaped entries whose saving was measured.
};

}  // namespace ndfit::analyzer
