#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>

#include "system/clock.hpp"

namespace ndfit::runtime {

/// A reader-writer lock for every OpenCL handle, with no table of handles and no allocation.
/// A thread never blocks itself, since a driver may run a callback inside an enqueue.
class HandleLocks {
  struct Stripe;

 public:
  /// An enqueue takes far less, so whoever holds a lock for longer is in a blocking call, which may
  /// take any time.
  static constexpr system::Milliseconds kPatience{2};

  enum class Mode {
    shared,
    exclusive,
    /// Gives up when its patience ends, since a shared holder may be in a blocking read.
    exclusive_if_soon,
    /// Gives up at once.
    exclusive_if_free,
  };

  class Lock {
   public:
    Lock(HandleLocks& locks, const void* handle, Mode mode,
         system::Milliseconds patience = kPatience)
        : stripe_(locks.stripe_of(handle)),
          handle_(handle),
          is_exclusive_(mode != Mode::shared),
          is_quick_(mode == Mode::shared && enter_quickly()) {
      if (!is_quick_) enter(mode, patience);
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

    void enter(Mode mode, system::Milliseconds patience);
    void leave();
    bool must_wait() const;
    void wait(std::unique_lock<std::mutex>& lock, system::Clock::time_point until);

    Stripe& stripe_;
    const void* handle_;
    std::thread::id thread_ = std::this_thread::get_id();
    bool is_exclusive_;
    const bool is_quick_;
    Lock* next_ = nullptr;
  };

  /// Whether a thread is waiting for this handle's lock. Rarely, it waits for another handle's.
  bool has_waiters(const void* handle);

 private:
  struct alignas(64) Stripe {
    // One shared holder at a time needs no mutex, which is all that most programs ever have.
    std::atomic<const void*> quick_handle{nullptr};
    std::atomic<std::thread::id> quick_thread{};
    std::atomic<unsigned> exclusive_locks{0};  ///< Held or waited for.
    std::atomic<unsigned> waiters{0};

    std::mutex mutex;
    std::condition_variable freed;
    Lock* holders = nullptr;
  };

  Stripe& stripe_of(const void* handle) {
    return stripes_[reinterpret_cast<std::uintptr_t>(handle) % kStripes];
  }

  static constexpr std::size_t kStripes = 61;  // a prime, as handles are aligned addresses
  std::array<Stripe, kStripes> stripes_;
};

}  // namespace ndfit::runtime
