#include "runtime/order_cache.hpp"

#include <algorithm>

#include "source/digest.hpp"
#include "system/process.hpp"

namespace ndfit::runtime {
namespace {

// Enough for each stage of a transform, or each level of a pyramid.
constexpr std::size_t kMostOrders = 32;

}  // namespace

std::uint64_t OrderCache::key_of(const Arguments& arguments) const {
  return arguments.read([&](const ArgumentList& list) {
    std::uint64_t key = source::kEmptyDigest;
    for (std::size_t i = 0; i < std::min(list.size(), order_->deciding.size()); ++i) {
      if (order_->deciding[i]) key = source::digest(list[i].bytes, key);
    }
    return key | 1;
  });
}

std::optional<model::Work> OrderCache::find(std::uint64_t key) const {
  for (const auto& [known_key, work] : known_) {
    if (known_key == key) return work;
  }
  return std::nullopt;
}

std::optional<model::Work> OrderCache::work_with(const Arguments& arguments, bool may_give_up) {
  const std::uint64_t key = key_of(arguments);
  std::unique_lock lock(mutex_);
  if (const auto known = find(key)) return known;
  if (known_.size() == kMostOrders && may_give_up) return std::nullopt;
  lock.unlock();

  std::vector<std::string> values;
  for (Argument& argument : arguments.copy()) values.push_back(std::move(argument.bytes));
  model::Work work;
  system::run_on_large_stack([&] { work = order_->with(values).work; });
  lock.lock();
  if (known_.size() < kMostOrders && !find(key)) known_.emplace_back(key, work);
  return work;
}

}  // namespace ndfit::runtime
