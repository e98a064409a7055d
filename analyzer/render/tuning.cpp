// What `ndfit tune` shows.
#include <fmt/format.h>

#include "render/figures.hpp"
#include "render/measurement.hpp"

namespace ndfit::analyzer {
namespace {

using tuning::Trial;

constexpr std::size_t kMostShownTrials = 12;

bool is_timed(const Trial& trial) { return trial.result == Trial::Result::timed; }

// The finalists are timed side by side, and every other shape only once, at some earlier time.
bool is_rough(const Trial& trial) { return trial.timing.runs <= 1; }

std::string shape_text(const LaunchPlan& plan) {
  return plan_text(plan) + (plan.assumptions.restricted != 0 ? ", restrict" : "") +
         (plan.assumptions.has_constants() ? ", constants" : "");
}

std::string time_text(const Trial& trial) {
  if (is_timed(trial))
    return (is_rough(trial) ? "about " : "") + rounded(trial.timing.median_ms) + " ms";
  return trial.result == Trial::Result::refused ? "refused" : "other bytes";
}

}  // namespace

void print(const Terminal& out, const tuning::Outcome& outcome) {
  std::vector<Trial> trials = outcome.trials;
  std::stable_sort(trials.begin() + 1, trials.end(), [](const Trial& a, const Trial& b) {
    return std::tuple(!is_timed(a), is_rough(a), a.timing.median_ms) <
           std::tuple(!is_timed(b), is_rough(b), b.timing.median_ms);
  });
  trials.resize(std::min(trials.size(), kMostShownTrials));
  std::vector<Row> rows{{"measured", "enqueue to finish", "spread"}};
  for (const Trial& trial : trials) {
    rows.push_back({shape_text(trial.plan) + (rows.size() == 1 ? " (as written)" : ""),
                    time_text(trial),
                    is_rough(trial) ? "-" : rounded(trial.timing.spread_ms) + " ms"});
  }
  out.table(rows);
  if (const std::size_t hidden = outcome.trials.size() - trials.size(); hidden > 0) {
    out.line("and " + counted(hidden, "more shape"));
  }

  const std::optional<LaunchPlan> winner = outcome.winner();
  if (!winner) return out.line("No shape beat the launch as written by more than the noise.");
  out.paragraph(fmt::format("{} takes {} ms against {} ms as written: {:.2f} times the speed.",
                            plan_text(*winner), rounded(outcome.best().timing.median_ms),
                            rounded(outcome.as_written().timing.median_ms), outcome.speedup()));
  if (winner->on_twin()) out.line("A twin needs the layer, so run the program with 'ndfit run'.");
}

Json outcome_json(const tuning::Outcome& outcome) {
  const Range& range = outcome.as_written().plan.range;
  const std::optional<LaunchPlan> winner = outcome.winner();
  Json json{{"basis", "measured"},
            {"size", size_json(range)},
            {"winner", winner ? plan_json(*winner) : Json()},
            {"speedup", outcome.speedup()}};
  for (const Trial& trial : outcome.trials) {
    Json& shown = json["trials"].emplace_back(plan_json(trial.plan));
    shown["output_matches"] = is_timed(trial);
    shown["launch_ms"] = is_timed(trial) ? Json(trial.timing.median_ms) : Json();
  }
  return json;
}

}  // namespace ndfit::analyzer
