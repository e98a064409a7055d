#include "layer/launch_timer.hpp"

namespace ndfit::layer {
namespace {

using runtime::HandleLocks;

// OpenCL 1.1 withdrew this function, so a loader may lack it.
bool set_profiling(const runtime::OpenCl& cl, cl_command_queue queue, cl_bool is_on) {
  return cl.clSetCommandQueueProperty != nullptr &&
         cl.clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, is_on, nullptr) ==
             CL_SUCCESS;
}

}  // namespace

LaunchTimer::Start::Start(LaunchTimer& timer, cl_command_queue queue) noexcept
    : cl_(timer.cl_), queue_(queue) {
  if (timer.count_ >= kMaxWatched) return;
  if (timer.queues_.clock_of(queue) != Queue::Clock::switched) {
    const auto properties = runtime::query_or_zero<cl_command_queue_properties>(
        cl_.clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
    has_clock_ = (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
    return;
  }
  // No other thread may be using the queue.
  const auto take = [&](std::size_t i, HandleLocks& locks, const void* handle) {
    return locks_[i].emplace(locks, handle, HandleLocks::Mode::exclusive_if_free).is_exclusive();
  };
  HandleLocks& waits = timer.queues_.waits;
  has_clock_ = has_switched_ = take(0, timer.launcher_.locks(), queue) && take(1, waits, queue) &&
                               take(2, waits, nullptr) && set_profiling(cl_, queue, CL_TRUE);
  if (has_switched_) return;
  for (auto& lock : locks_) lock.reset();
}

LaunchTimer::Start::~Start() {
  if (has_switched_) set_profiling(cl_, queue_, CL_FALSE);
}

void LaunchTimer::watch(runtime::LaunchResult result, Deliver deliver) {
  std::list<Watched> launch;
  launch.push_back({std::move(result), std::move(deliver)});
  const std::lock_guard lock(mutex_);
  watched_.splice(watched_.end(), launch);
  ++count_;
}

void LaunchTimer::deliver(const Watched& launch) const {
  cl_event first = launch.result.first_event();
  cl_event last = launch.result.last.get();
  const cl_ulong end = runtime::time_of(cl_, last, CL_PROFILING_COMMAND_END);
  const auto ms_since = [&](cl_event event, cl_profiling_info key) {
    const cl_ulong time = runtime::time_of(cl_, event, key);
    return time != 0 && time < end ? static_cast<double>(end - time) / 1e6 : 0;
  };
  DeviceTimes measured;
  measured.run_ms = ms_since(first, CL_PROFILING_COMMAND_START);
  measured.least_ms = ms_since(last, CL_PROFILING_COMMAND_START);
  // PoCL submits a command when nothing holds it back, and compiles it before it starts.
  measured.total_ms = std::max(measured.run_ms, ms_since(first, CL_PROFILING_COMMAND_SUBMIT));
  if (measured.run_ms > 0) launch.deliver(measured);
}

void LaunchTimer::collect_watched() noexcept {
  std::list<Watched> taken;
  std::unique_lock lock(mutex_);
  taken.swap(watched_);
  lock.unlock();

  // Launches mostly end in the order of their enqueues, so the first few unfinished ones stand for
  // the rest. They go to the back, so that a stalled queue cannot hide the others for good.
  constexpr int kMostUnfinished = 2;
  std::list<Watched> unfinished;
  while (!taken.empty() && unfinished.size() < kMostUnfinished) {
    if (!runtime::has_ended(cl_, taken.front().result.last.get())) {
      unfinished.splice(unfinished.end(), taken, taken.begin());
      continue;
    }
    runtime::quietly([&] { deliver(taken.front()); });
    taken.pop_front();
    --count_;
  }

  lock.lock();
  taken.splice(taken.end(), unfinished);
  watched_.splice(watched_.begin(), taken);
}

void LaunchTimer::collect_when_ended() {
  collect();
  std::list<Watched> taken;
  std::unique_lock lock(mutex_);
  taken.swap(watched_);
  count_ -= taken.size();
  lock.unlock();
  for (Watched& each : taken) {
    const auto launch = std::make_shared<Watched>(std::move(each));
    runtime::when_ended(cl_, launch->result.last.get(), [this, launch] { deliver(*launch); });
  }
}

void LaunchTimer::abandon() {
  const std::lock_guard lock(mutex_);
  for (Watched& launch : watched_) {
    launch.result.first.give_up();
    launch.result.last.give_up();
  }
  watched_.clear();
  count_ = 0;
}

}  // namespace ndfit::layer
