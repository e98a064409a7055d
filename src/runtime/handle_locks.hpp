#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>

namespace ndfit::runtime {

/// A reader-writer lock for every OpenCL handle, with no table of handles and no allocation.
/// A thread never blocks itself, since a driver may run a callback inside an enqueue.
class HandleLocks {
  struct Stripe;

 public:
  enum class Mode {
    shared,
    exclusive,
    /// Gives up after a moment, since a shared holder may be in a blocking read.
    exclusive_if_soon,
    /// Gives up at once.
    exclusive_if_free,
  };

  class Lock {
   public:
    Lock(HandleLocks& locks, const void* handle, Mode mode)
        : stripe_(locks.stripes_[reinterpret_cast<std::uintptr_t>(handle) % kStripes]),
          handle_(handle),
          is_exclusive_(mode != Mode::shared),
          is_quick_(mode == Mode::shared && enter_quickly()) {
      if (!is_quick_) enter(mode);
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() { is_quick_ ? leave_quickly() : leave(); }

    /// False if the wait timed out. The lock is then held in shared mode.
    bool is_exclusive() const { return is_exclusive_; }

   private:
    bool enter_quickly() {
      const void* nobody = nullptr;
      if (handle_ == nullptr || !stripe_.quick_handle.compare_exchange_strong(nobody, handle_)) {
        return false;
      }
      stripe_.quick_thread.store(thread_, std::memory_order_relaxed);
      if (stripe_.exclusive_locks == 0) return true;
      leave_quickly();
      return false;
    }
    void leave_quickly() {
      stripe_.quick_thread.store({}, std::memory_order_relaxed);
      stripe_.quick_handle.store(nullptr, std::memory_order_release);
    }

    void enter(Mode mode);
    void leave();
    bool must_wait() const;
    void wait(std::unique_lock<std::mutex>& lock, std::chrono::steady_clock::time_point until);

    Stripe& stripe_;
    const void* handle_;
    std::thread::id thread_ = std::this_thread::get_id();
    bool is_exclusive_;
    const bool is_quick_;
    Lock* next_ = nullptr;
  };

 private:
  struct alignas(64) Stripe {
    // One shared holder at a time needs no mutex, which is all that most programs ever have.
    std::atomic<const void*> quick_handle{nullptr};
    std::atomic<std::thread::id> quick_thread{};
    std::atomic<unsigned> exclusive_locks{0};  ///< Held or waited for.

    std::mutex mutex;
    std::condition_variable freed;
    Lock* holders = nullptr;
  };

  static constexpr std::size_t kStripes = 61;  // a prime, as handles are aligned addresses
  std::array<Stripe, kStripes> stripes_;
};

}  // namespace ndfit::runtime
