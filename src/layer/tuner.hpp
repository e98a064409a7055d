// `ndfit run --tune`: decides which of the program's launches to rehearse, and stores what they
// show. The launches themselves go on as they would without it. docs/reference/tuning.md describes
// the whole.
#pragma once

#include <list>
#include <map>

#include "layer/build.hpp"
#include "layer/deadlock_hazards.hpp"
#include "ledger/ledger.hpp"
#include "tuning/edit.hpp"
#include "tuning/rehearsal.hpp"

namespace ndfit::layer {

class Tuner {
 public:
  /// The arguments are borrowed.
  Tuner(const Services& services, runtime::Launcher& launcher, ledger::Ledger& ledger,
        DeadlockHazards& hazards)
      : services_(services), launcher_(launcher), ledger_(ledger), hazards_(hazards) {}

  /// For each launch, before it is made. Other threads' launches wait while one is rehearsed.
  void consider(const runtime::FoundKernel& found, const runtime::Call& call);

  /// A buffer could now hold a pointer to memory that no argument names.
  void note_svm() { has_svm_ = true; }

 private:
  /// What one search found, for one kind of arguments.
  struct SearchResult {
    Range range;  ///< A revision may have measured the outcome at another size of its class.
    tuning::Outcome outcome;
    planner::Conditions conditions;
    ledger::Rehearsed& row;
    std::uint64_t launches = 1;
    bool serves_many_sizes = false;
    tuning::Edit edit{};
    std::optional<double> twin_load_ms{};  ///< Set once its twin's binary is stored.
    double unpaid_ms = 0;                  ///< The part of that which its launches would not repay.
  };

  struct Size {
    bool is_alike(const Range& other, const Extent& other_local) const {
      return given_local == other_local && planner::is_same_class(range, other);
    }

    Range range;
    Extent given_local{};
    ledger::Rehearsed* row = nullptr;  ///< Null until it is needed, and once a result has taken it.
    std::uint64_t unserved = 0;  ///< Launches that no result covers, since the last one was made.
    std::uint64_t timed = 0;     ///< How many of those count in `ms`.
    double ms = 0;
    std::list<SearchResult> results{};
  };

  struct TunedKernel {
    double searches_ms = 0;
    double rechecks_ms = 0;
    double longest_launch_ms = 0;
    runtime::SteadyFacts steady;
    bool has_many_sizes = false;           ///< Two of its sizes are of one class.
    std::vector<planner::Choice> leaders;  ///< Of its latest search.
    std::list<Size> sizes;
  };

  /// One launch that is looked at.
  struct Launch {
    const runtime::FoundKernel& found;
    const runtime::Call& call;
    const planner::Request& request;
    const planner::Integers& integers;
    TunedKernel& kernel;
    Size& size;
  };

  /// What a rehearsal is for.
  enum class Purpose { search, recheck, revision };

  static SearchResult* lender_for(const Launch& launch);
  static bool is_outdated(const Launch& launch, const SearchResult& result);
  bool is_worth_a_recheck(const Launch& launch, const SearchResult& result) const;
  bool is_due(const Launch& launch);
  void rehearse(const Launch& launch, Purpose purpose, SearchResult* result);
  void revise(const Launch& launch, tuning::Rehearsal& rehearsal, SearchResult& result);
  static void recheck(const Launch& launch, tuning::Rehearsal& rehearsal, SearchResult& result);
  std::optional<tuning::Obstacle> obstacle_to(const Launch& launch) const;
  bool extend_a_result(const Launch& launch, tuning::Rehearsal& rehearsal);
  static tuning::Limits limits_for(const Launch& launch);
  void search(const Launch& launch, tuning::Rehearsal& rehearsal, double spent_ms);
  bool is_worth_loading(const Launch& launch, SearchResult& result);
  void save(const Launch& launch, SearchResult& result);
  double budget_ms(const TunedKernel& kernel) const;
  double left_for_searches_ms(const TunedKernel& kernel) const;
  ledger::Rehearsed& row_of(const Launch& launch);

  const Services& services_;
  runtime::Launcher& launcher_;
  ledger::Ledger& ledger_;
  DeadlockHazards& hazards_;
  std::atomic<bool> has_svm_{false};
  std::mutex mutex_;
  std::map<std::uint64_t, TunedKernel> kernels_;
  double all_sizes_ms_ = 0;
  const std::function<double()> elapsed_ms_ = tuning::started_clock();
  double rehearsals_ms_ = 0;
  double own_time_ms_ = 0;      // What the program had taken by itself at the latest rehearsal.
  double unpaid_ms_ = 0;        // Of all results.
  ledger::Rehearsed unlisted_;  // It takes the place of a row once the ledger is full.
};

}  // namespace ndfit::layer
