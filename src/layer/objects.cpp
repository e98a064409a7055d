#include "layer/objects.hpp"

namespace ndfit::layer {

void Objects::add(const void* handle, Object object, const void* parent) {
  Entry entry{std::move(object)};  // In the end it holds what was at this address, if anything.
  const std::lock_guard lock(mutex_);
  Entry& place = entries_[handle];
  if (const auto found = entries_.find(parent); found != entries_.end()) {
    ++found->second.references;
    entry.parent = parent;
  }
  std::swap(place, entry);
  cache_.put(key_of(handle), &place.object);
}

void Objects::retain(const void* handle) noexcept {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(handle);
  if (found != entries_.end()) ++found->second.references;
}

bool Objects::release(const void* handle) noexcept {
  std::unique_lock lock(mutex_);
  const auto found = entries_.find(handle);
  if (found == entries_.end()) return true;
  if (--found->second.references > 0) return false;
  cache_.erase(key_of(handle));
  const auto node = entries_.extract(found);
  const Entry& entry = node.mapped();
  const auto parent = entries_.find(entry.parent);
  const bool was_last_of_parent = parent != entries_.end() && parent->second.references == 1;
  if (parent != entries_.end() && !was_last_of_parent) --parent->second.references;
  lock.unlock();

  if (const auto* resource = std::get_if<std::shared_ptr<runtime::Resource>>(&entry.object)) {
    (*resource)->is_released = true;
  }
  if (was_last_of_parent) release(entry.parent);
  return true;
}

}  // namespace ndfit::layer
