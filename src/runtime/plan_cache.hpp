#pragma once

#include <memory>
#include <mutex>

#include "planner/tuned.hpp"

namespace ndfit::runtime {

/// What ndfit may do to a launch, beside what its kernel's verdict allows.
enum class Permission : std::uint8_t {
  none,           ///< It is switched off.
  keep_local,     ///< A given local size stays.
  replace_tuned,  ///< A stored result may replace a given local size.
  replace_local,  ///< So may the estimate.
};

/// All that a plan depends on.
struct PlanKey {
  bool operator==(const PlanKey& other) const;

  std::uint64_t kernel = 0;  ///< KernelRecord::plan_key.
  Range range;
  Options options;
  Permission permission = Permission::none;
  unsigned twins = 0;    ///< Zero if no twin can run the launch. Else it grows with each change.
  Assumptions forced{};  ///< What a twin that NDFIT_TWINS forces is to assume.
  std::uint64_t forced_constants = 0;  ///< A hash of the values that it assumes.
  planner::Match result{};
  bool suits_stored_twin = false;  ///< The arguments are as the twin of that result assumes.
  std::uint64_t order = 0;         ///< FoundKernel::order_key, if that could change the plan.
  std::optional<Extent> halo{};
};

/// Remembers the latest plans, in a table of fixed size. It may be used from any thread.
class PlanCache {
 public:
  /// False, with no change to `plan`, if there is none. Allocates nothing.
  bool find(const PlanKey& key, LaunchPlan& plan);

  void remember(const PlanKey& key, const LaunchPlan& plan);

 private:
  static constexpr std::size_t kSets = 256;
  static constexpr std::size_t kWays = 4;

  struct Slot {
    PlanKey key;
    LaunchPlan plan;
  };

  // Its slots are made when they are first needed, since most programs use only a few.
  struct Set {
    std::mutex mutex;
    std::vector<Slot> slots;
    std::size_t next_victim = 0;
  };

  Set& set_of(const PlanKey& key);

  std::array<Set, kSets> sets_;
};

}  // namespace ndfit::runtime
