#include "runtime/handle_locks.hpp"

namespace ndfit::runtime {
namespace {

// A quick holder wakes nobody when it leaves.
constexpr std::chrono::microseconds kTimeBetweenLooks{50};

using system::Clock;

}  // namespace

bool HandleLocks::has_waiters(const void* handle) { return stripe_of(handle).waiters > 0; }

void HandleLocks::Lock::enter(Mode mode, system::Milliseconds patience) {
  std::unique_lock lock(stripe_.mutex);
  if (is_exclusive_) ++stripe_.exclusive_locks;
  if (mode == Mode::exclusive_if_soon && must_wait()) {
    // A thread that holds the lock exclusively waits for nothing while others wait for it.
    is_exclusive_ = false;
    wait(lock, Clock::time_point::max());
    is_exclusive_ = true;
    wait(lock, Clock::now() + std::chrono::duration_cast<Clock::duration>(patience));
  }
  if (is_exclusive_ && mode != Mode::exclusive && must_wait()) {
    is_exclusive_ = false;
    --stripe_.exclusive_locks;
  }
  wait(lock, Clock::time_point::max());
  next_ = stripe_.holders;
  stripe_.holders = this;
}

void HandleLocks::Lock::wait(std::unique_lock<std::mutex>& lock, Clock::time_point until) {
  if (!must_wait()) return;
  ++stripe_.waiters;
  while (must_wait() && Clock::now() < until) stripe_.freed.wait_for(lock, kTimeBetweenLooks);
  --stripe_.waiters;
}

void HandleLocks::Lock::leave() {
  const std::lock_guard lock(stripe_.mutex);
  if (is_exclusive_) --stripe_.exclusive_locks;
  Lock** link = &stripe_.holders;
  while (*link != this) link = &(*link)->next_;
  *link = next_;
  stripe_.freed.notify_all();
}

bool HandleLocks::Lock::must_wait() const {
  const bool is_held_quickly = handle_ != nullptr && stripe_.quick_handle == handle_;
  if (is_exclusive_ && is_held_quickly && stripe_.quick_thread.load() != thread_) return true;
  for (const Lock* holder = stripe_.holders; holder != nullptr; holder = holder->next_) {
    if (holder->handle_ == handle_ && holder->thread_ != thread_ &&
        (is_exclusive_ || holder->is_exclusive_)) {
      return true;
    }
  }
  return false;
}

}  // namespace ndfit::runtime
