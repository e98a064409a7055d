#include "runtime/plan_cache.hpp"

#include <tuple>

namespace ndfit::runtime {
namespace {

auto fields(const PlanKey& key) {
  const Options& options = key.options;
  return std::tie(key.kernel, key.range.size, key.range.dims, key.range.offset, options.local,
                  options.guards_itself, options.power_of_two, options.max_items_per_group,
                  options.local_mem_bytes_per_item, key.permission, key.twins, key.forced,
                  key.forced_constants, key.result, key.suits_stored_twin, key.order, key.halo);
}

}  // namespace

bool PlanKey::operator==(const PlanKey& other) const { return fields(*this) == fields(other); }

PlanCache::Set& PlanCache::set_of(const PlanKey& key) {
  const std::uint64_t hash = mixed(
      mixed(mixed(key.kernel ^ key.order, key.range.size), key.range.offset), key.options.local);
  return sets_[(hash >> 32) % kSets];
}

bool PlanCache::find(const PlanKey& key, LaunchPlan& plan) {
  Set& set = set_of(key);
  const std::lock_guard lock(set.mutex);
  for (const Slot& slot : set.slots) {
    if (!(slot.key == key)) continue;
    plan = slot.plan;
    return true;
  }
  return false;
}

void PlanCache::remember(const PlanKey& key, const LaunchPlan& plan) {
  Set& set = set_of(key);
  const std::lock_guard lock(set.mutex);
  if (set.slots.size() < kWays) return set.slots.push_back({key, plan});
  set.slots[set.next_victim++ % kWays] = {key, plan};
}

}  // namespace ndfit::runtime
