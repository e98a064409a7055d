// The one table of the program's OpenCL objects. It counts their references itself and holds none,
// and it forgets an object before the driver can give its address to another.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>
#include <variant>

#include "runtime/arguments.hpp"
#include "runtime/seqlock_cache.hpp"

namespace ndfit::layer {

struct Program;
struct Kernel;
struct Queue;

/// It may be used from any thread, and destroys nothing under its lock.
class Objects {
 public:
  using Object = std::variant<std::shared_ptr<Program>, std::shared_ptr<Kernel>,
                              std::shared_ptr<Queue>, std::shared_ptr<runtime::Resource>>;

  /// An object keeps its parent in the table, since the program can get that back from it.
  void add(const void* handle, Object object, const void* parent = nullptr);

  void retain(const void* handle) noexcept;

  /// Returns whether the handle is no longer in the table.
  bool release(const void* handle) noexcept;

  /// Null unless the handle is in the table, and is of this type.
  template <typename Type>
  std::shared_ptr<Type> find(const void* handle) const {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(handle);
    if (found == entries_.end()) return nullptr;
    const auto* object = std::get_if<std::shared_ptr<Type>>(&found->second.object);
    return object != nullptr ? *object : nullptr;
  }

  /// The same, usually with no lock. It lives only as long as the program holds the handle.
  template <typename Type>
  Type* borrow(const void* handle) const {
    const Object* object = cache_.find(key_of(handle));
    if (object == nullptr) return find<Type>(handle).get();
    const auto* typed = std::get_if<std::shared_ptr<Type>>(object);
    return typed != nullptr ? typed->get() : nullptr;
  }

  template <typename Type>
  std::vector<std::shared_ptr<Type>> all() const {
    std::vector<std::shared_ptr<Type>> objects;
    const std::lock_guard lock(mutex_);
    for (const auto& [handle, entry] : entries_) {
      if (const auto* object = std::get_if<std::shared_ptr<Type>>(&entry.object)) {
        objects.push_back(*object);
      }
    }
    return objects;
  }

 private:
  struct Entry {
    Object object;
    const void* parent = nullptr;
    std::size_t references = 1;
  };

  static std::uint64_t key_of(const void* handle) {
    return reinterpret_cast<std::uintptr_t>(handle);
  }

  mutable std::mutex mutex_;
  std::unordered_map<const void*, Entry> entries_;
  runtime::SeqlockCache<const Object*> cache_;
};

}  // namespace ndfit::layer
