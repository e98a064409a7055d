// The one search for a faster shape, behind both `ndfit tune` and `ndfit run --tune`.
#pragma once

#include "planner/tuned.hpp"
#include "tuning/timing.hpp"
#include "twin/rewrite.hpp"

namespace ndfit::tuning {

enum class Compare {
  changed_bytes,  ///< Those in the spans that the launch as written changes.
  every_byte,
};

/// Where a search tries its shapes.
class Runner {
 public:
  virtual ~Runner() = default;

  virtual double as_written_ms() = 0;

  /// Whether the launch as written gives the same bytes twice. If not, no output can be checked.
  virtual bool repeats_itself() = 0;

  /// From the enqueue until the launch has ended. Nothing if the driver refuses it.
  virtual std::optional<double> run_ms(const LaunchPlan& plan) = 0;

  /// Whether the latest run gave the bytes of the launch as written.
  virtual bool has_expected_output(Compare which) = 0;

  /// Whether the plan gives other bytes than the launch as written on random floats. False if that
  /// cannot be tried.
  virtual bool rounds_differently(const LaunchPlan& plan) = 0;
};

struct Trial {
  enum class Result { timed, refused, other_bytes };

  LaunchPlan plan;
  Timing timing{};  ///< It has one run if the shape was dropped early.
  Result result = Result::timed;
};

struct Outcome {
  const Trial& as_written() const { return trials.front(); }
  const Trial& best() const { return best_twin ? *best_twin : best_own; }

  /// Nothing if no shape beat the launch as written.
  std::optional<LaunchPlan> winner() const;

  double speedup_of(const Trial& trial) const {
    return as_written().timing.median_ms / trial.timing.median_ms;
  }
  double speedup() const { return speedup_of(best()); }
  unsigned trials_with_other_bytes() const;

  /// The winners, and the best of each other form that came near them.
  std::vector<planner::Choice> leaders() const;

  planner::TunedShape as_result(const planner::Conditions& conditions,
                                const twin::Constants& constants) const;

  std::vector<Trial> trials;
  Trial best_own;                  ///< With no twin. It may be the launch as written.
  std::optional<Trial> best_twin;  ///< Set if it beat that.
  bool is_complete = true;         ///< If not, the budget ended the search.
};

/// What the tuning of one kernel may take, unless the user says otherwise.
constexpr double default_budget_ms(double launch_ms) { return std::max(15000.0, 40 * launch_ms); }

struct Limits {
  double budget_ms = 0;
  /// Beside the launch as written and the shapes that launches use today, which are always tried.
  std::size_t most_trials = kNoLimit;
  bool tries_twins = true;
  Assumptions assumable{};  ///< What a twin may assume. It must hold for the runner's launch.
  bool serves_many_sizes = false;        ///< So the winner must suit other sizes of its class too.
  std::vector<planner::Choice> hints{};  ///< What did well elsewhere. They too are always tried.
  std::function<void()> after_trial{};
};

/// `stored` has the kernel's earlier results. The request must be normalized.
Outcome search(const planner::Request& request, const planner::TunedShapes& stored, Runner& runner,
               const Limits& limits);

struct Comparison {
  double slowdown() const { return first.median_ms / second.median_ms; }

  Timing first;
  Timing second;
};

/// Times two choices side by side. Nothing if either is not legal here, or if the first does not
/// give the right bytes.
std::optional<Comparison> compare(const planner::Request& request, Runner& runner,
                                  const planner::Choice& first, const planner::Choice& second);

/// Runs the winners on other data. It drops one that gives other bytes there, or that loses more
/// than it had gained.
void recheck(const planner::Request& request, Runner& runner, Outcome& outcome);

/// Whether the outcome holds for a launch with other arguments: the winners give the right bytes,
/// and the best one either takes about the time that it did, or gains about as much.
bool holds_for(const planner::Request& request, Runner& runner, const Outcome& outcome);

}  // namespace ndfit::tuning
