#include "running/report.hpp"

#include <algorithm>
#include <map>

namespace ndfit::analyzer {
namespace {

Obstacle obstacle_of_unknown_kernel(source::Cause cause) {
  switch (cause) {
    case source::Cause::unknown_binary: return {"binary", "kernels loaded as binaries"};
    case source::Cause::linked_program: return {"linked", "programs linked from binaries"};
    case source::Cause::no_source: return {"no-source", "programs with no source"};
    default: return {"unreadable", "kernels that the scan cannot read"};
  }
}

// Where there are several, this is the one that would remain if the others were removed.
std::optional<Obstacle> obstacle_of(const ReportEntry& entry) {
  const ledger::Row& row = entry.row();
  if (entry.reshaped_launches > 0) return std::nullopt;
  if (entry.has_required_local())
    return {{"required-size", "kernels that require their local size"}};
  if (entry.verdict() == Verdict::unknown) return obstacle_of_unknown_kernel(row.cause);
  if (row.cause == source::Cause::may_wait) {
    return {{"may-wait", "kernels whose work-items may wait for each other"}};
  }
  if (entry.verdict() == Verdict::group_dependent) {
    return {{"group-dependent", "kernels that depend on their work-groups"}};
  }
  if (row.shape.reason == Reason::local_size_given) {
    return {{"local-size-given", "launches that give a local size"}};
  }
  if (row.shape.reason == Reason::no_better_divisor) {
    return {{"size-dependent", "kernels that allow only divisors, at sizes with no good one"}};
  }
  return std::nullopt;
}

std::vector<Obstacle> obstacles_of(const std::vector<ReportEntry>& entries) {
  std::map<std::string, Obstacle> by_key;
  for (const ReportEntry& entry : entries) {
    const auto obstacle = obstacle_of(entry);
    const auto ms = entry.kernel_ms;
    if (obstacle && ms) by_key.try_emplace(obstacle->key, *obstacle).first->second.ms += *ms;
  }
  std::vector<Obstacle> obstacles;
  obstacles.reserve(by_key.size());
  for (const auto& each : by_key) obstacles.push_back(each.second);
  std::stable_sort(obstacles.begin(), obstacles.end(),
                   [](const Obstacle& a, const Obstacle& b) { return a.ms > b.ms; });
  return obstacles;
}

Totals sum_of(const std::vector<ReportEntry>& entries) {
  Totals sum;
  for (const ReportEntry& entry : entries) sum.add(entry);
  return sum;
}

}  // namespace

Report::Report(const ledger::Ledger& from, RunFacts facts)
    : ledger(from),
      run(std::move(facts)),
      entries(merged_entries(from)),
      kernels(grouped_by_kernel(entries)),
      refusals(explained_refusals(from)),
      obstacles(obstacles_of(entries)),
      places(from, run.command, run.run_ms),
      account(from, run.run_ms, sum_of(entries).kernel_ms),
      refused_launches(from.unlisted_refusals) {
  // A tuning run shows launches as they were before it, and its length is mostly the search's.
  if (!from.mode.tunes) suggest_edits(entries, run.run_ms);
  launches = from.unlisted_launches;
  add(sum_of(entries));
  if (!run.baseline.empty()) changes = compare_with(run.baseline, entries);
  for (const ReportRefusal& refusal : refusals) refused_launches += refusal.launches;
  for (const ledger::Rehearsed& each : from.rehearsals) {
    if (each.state == ledger::Rehearsed::State::stored) ++stored_results;
  }
}

}  // namespace ndfit::analyzer
