#include "runtime/split_events.hpp"

#include <algorithm>
#include <cstring>

namespace ndfit::runtime {
namespace {

// Launches mostly end in order, so a sweep stops after this many that have not. A release looks
// further, since it may be the last chance, but some wrappers release a queue at every call.
constexpr std::size_t kUnfinishedAtALaunch = 1;
constexpr std::size_t kUnfinishedAtARelease = 16;

}  // namespace

void SplitEvents::add(PieceEvents pieces, cl_event timed) {
  const std::shared_ptr<const Running> launch = std::allocate_shared<Running>(
      std::pmr::polymorphic_allocator<Running>(&pool_), Running{std::move(pieces), timed});
  sweep(kUnfinishedAtALaunch);
  const std::lock_guard lock(mutex_);
  running_.push_back(launch);
  if (timed != nullptr) entries_[timed] = {launch};
}

SplitEvents::Finished SplitEvents::times_of(const Running& launch) const {
  cl_event first = launch.pieces[0].get();
  return {{time_of(cl_, first, CL_PROFILING_COMMAND_QUEUED),
           time_of(cl_, first, CL_PROFILING_COMMAND_SUBMIT),
           time_of(cl_, first, CL_PROFILING_COMMAND_START)},
          time_of(cl_, launch.timed, CL_PROFILING_COMMAND_END)};
}

bool SplitEvents::is_over(const Running& launch) const {
  return std::all_of(launch.pieces.rbegin(), launch.pieces.rend(),
                     [&](const auto& piece) { return has_ended(cl_, piece.get()); });
}

void SplitEvents::sweep(std::size_t most_unfinished) {
  for (std::size_t unfinished = 0; unfinished < most_unfinished;) {
    std::shared_ptr<const Running> launch;  // released after the lock
    std::unique_lock lock(mutex_);
    if (running_.empty()) return;
    launch = std::move(running_.front());
    running_.pop_front();
    lock.unlock();

    if (!is_over(*launch)) {
      ++unfinished;
      lock.lock();
      running_.push_back(launch);
    } else if (launch->timed != nullptr) {
      keep_times(launch->timed, times_of(*launch));
    }
  }
}

void SplitEvents::keep_times(cl_event event, const Finished& times) {
  const std::lock_guard lock(mutex_);
  entries_[event] = {nullptr, times};
  finished_.emplace_back(event, times.end);
  if (finished_.size() <= kMaxFinished) return;

  // A later launch may have got the oldest one's address, and its entry with it.
  const auto [oldest_event, oldest_end] = finished_.front();
  const auto oldest = entries_.find(oldest_event);
  if (oldest != entries_.end() && !oldest->second.running &&
      oldest->second.finished.end == oldest_end) {
    entries_.erase(oldest);
  }
  finished_.pop_front();
}

void SplitEvents::release_finished() { sweep(kUnfinishedAtARelease); }

void SplitEvents::release_when_finished() {
  release_finished();
  std::unique_lock lock(mutex_);
  const std::vector<std::shared_ptr<const Running>> launches(running_.begin(), running_.end());
  running_.clear();
  lock.unlock();
  for (const auto& launch : launches) {
    for (const Owned<cl_event>& piece : launch->pieces) {
      when_ended(cl_, piece.get(), [this, launch, event = piece.get()] {
        if (event == launch->timed) keep_times(event, times_of(*launch));
      });
    }
  }
}

cl_int SplitEvents::profiling_info(cl_event event, cl_profiling_info key, std::size_t size,
                                   void* value, std::size_t* size_ret) {
  const cl_int code = cl_.clGetEventProfilingInfo(event, key, size, value, size_ret);
  if (code != CL_SUCCESS || value == nullptr || key < CL_PROFILING_COMMAND_QUEUED ||
      key > CL_PROFILING_COMMAND_START) {
    return code;
  }
  std::unique_lock lock(mutex_);
  const auto found = entries_.find(event);
  if (found == entries_.end()) return code;
  const Entry entry = found->second;
  lock.unlock();

  const Finished times = entry.running ? times_of(*entry.running) : entry.finished;
  const cl_ulong time = times.first_times[key - CL_PROFILING_COMMAND_QUEUED];
  if (time != 0 && times.end == time_of(cl_, event, CL_PROFILING_COMMAND_END)) {
    std::memcpy(value, &time, sizeof time);
  }
  return code;
}

cl_ulong SplitEvents::duration_ns(cl_event event) {
  const auto ask = [this](auto... arguments) { return profiling_info(arguments...); };
  const auto start = query<cl_ulong>(ask, event, CL_PROFILING_COMMAND_START);
  return std::max(query<cl_ulong>(ask, event, CL_PROFILING_COMMAND_END), start) - start;
}

}  // namespace ndfit::runtime
