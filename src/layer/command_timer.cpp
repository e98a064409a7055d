#include "layer/command_timer.hpp"

namespace ndfit::layer {

CommandTimer::Start::Start(CommandTimer& timer, cl_command_queue queue) noexcept
    : timer_(timer), queue_(queue) {
  if (timer.count_ >= (timer.keeps_up_ ? ledger::Ledger::kSpansOfTrace : kMaxWatched)) return;
  if (timer.queues_.clock_of(queue) == Queue::Clock::switched) {
    has_clock_ = has_switched_ = timer.switch_profiling(queue, CL_TRUE);
    return;
  }
  const auto properties = runtime::query_or_zero<cl_command_queue_properties>(
      timer.cl_.clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
  has_clock_ = (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
}

// If another thread has come to use the queue, profiling stays on until the next timed command.
CommandTimer::Start::~Start() {
  if (has_switched_) timer_.switch_profiling(queue_, CL_FALSE);
}

// No other thread may be using the queue. The locks are not kept for the command, which may block.
bool CommandTimer::switch_profiling(cl_command_queue queue, cl_bool is_on) {
  using runtime::HandleLocks;
  constexpr auto kMode = HandleLocks::Mode::exclusive_if_free;
  const HandleLocks::Lock enqueues(locks_, queue, kMode);
  if (!enqueues.is_exclusive()) return false;
  const HandleLocks::Lock waits(queues_.waits, queue, kMode);
  const HandleLocks::Lock waits_for_several(queues_.waits, nullptr, kMode);
  // OpenCL 1.1 withdrew this function, so a loader may lack it.
  return waits.is_exclusive() && waits_for_several.is_exclusive() &&
         cl_.clSetCommandQueueProperty != nullptr &&
         cl_.clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, is_on, nullptr) ==
             CL_SUCCESS;
}

void CommandTimer::watch(Events events, Deliver deliver) {
  std::list<Watched> command;
  command.push_back({std::move(events), std::move(deliver)});
  const std::lock_guard lock(mutex_);
  watched_.splice(watched_.end(), command);
  ++count_;
}

void CommandTimer::deliver(const Watched& command) const {
  std::vector<ledger::EventTimes> all;
  for (const runtime::Owned<cl_event>& event : command.events) {
    const auto time = [&](cl_profiling_info key) {
      return runtime::time_of(cl_, event.get(), key);
    };
    all.push_back({time(CL_PROFILING_COMMAND_QUEUED), time(CL_PROFILING_COMMAND_SUBMIT),
                   time(CL_PROFILING_COMMAND_START), time(CL_PROFILING_COMMAND_END)});
    if (all.back().started == 0 || all.back().ended < all.back().started) return;
  }
  command.deliver(all);
}

void CommandTimer::collect_watched() noexcept {
  std::list<Watched> taken;
  std::unique_lock lock(mutex_);
  taken.swap(watched_);
  lock.unlock();

  // Commands mostly end in the order of their enqueues, so the first few unfinished ones stand for
  // the rest. They go to the back, so that a stalled queue cannot hide the others for good.
  constexpr int kMostUnfinished = 2;
  std::list<Watched> unfinished;
  while (!taken.empty() && unfinished.size() < kMostUnfinished) {
    if (!runtime::has_ended(cl_, taken.front().events.back().get())) {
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

void CommandTimer::collect_when_ended() {
  collect();
  std::list<Watched> taken;
  std::unique_lock lock(mutex_);
  taken.swap(watched_);
  count_ -= taken.size();
  lock.unlock();
  for (Watched& each : taken) {
    const auto command = std::make_shared<Watched>(std::move(each));
    runtime::when_ended(cl_, command->events.back().get(), [this, command] { deliver(*command); });
  }
}

void CommandTimer::abandon() {
  const std::lock_guard lock(mutex_);
  for (Watched& command : watched_) {
    for (runtime::Owned<cl_event>& event : command.events) event.give_up();
  }
  watched_.clear();
  count_ = 0;
}

}  // namespace ndfit::layer
