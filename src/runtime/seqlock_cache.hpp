#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "model/extent.hpp"

namespace ndfit::runtime {

/// A direct-mapped cache in front of a locked table, for the launches that ndfit leaves alone. On a
/// GPU each lock would add half a percent to their time. Any thread may read it at any moment, but
/// writers must hold a lock. A key is never zero, and a newer one may push it out.
template <typename Value>
class SeqlockCache {
 public:
  /// A value of zero stands for a missing key.
  Value find(std::uint64_t key) const {
    const Slot& slot = slots_[index_of(key)];
    const std::uint64_t version = slot.version;
    if (slot.key != key) return {};
    const Value value = slot.value;
    return version % 2 == 0 && slot.version == version ? value : Value{};
  }

  void put(std::uint64_t key, Value value) {
    constexpr auto kOrder = std::memory_order_release;
    Slot& slot = slots_[index_of(key)];
    const std::uint64_t version = slot.version;
    slot.version.store(version + 1, kOrder);
    slot.key.store(key, kOrder);
    slot.value.store(value, kOrder);
    slot.version.store(version + 2, kOrder);
  }

  void erase(std::uint64_t key) {
    if (slots_[index_of(key)].key == key) put(key, {});
  }

  void clear() {
    for (const Slot& slot : slots_) erase(slot.key);
  }

 private:
  static constexpr unsigned kIndexBits = 9;

  struct Slot {
    std::atomic<std::uint64_t> version{0};  // It is odd while the rest is being written.
    std::atomic<std::uint64_t> key{0};
    std::atomic<Value> value{};
  };

  static std::size_t index_of(std::uint64_t key) { return mixed(key, {}) >> (64 - kIndexBits); }

  std::array<Slot, std::size_t{1} << kIndexBits> slots_{};
};

}  // namespace ndfit::runtime
