// Times commands on the program's own queues for the report, and never waits for one.
#pragma once

#include <list>

#include "layer/queues.hpp"

namespace ndfit::layer {

class CommandTimer {
 public:
  using Events = std::vector<runtime::Owned<cl_event>>;

  /// It gets the times of each event, and is not called if any has none.
  using Deliver = std::function<void(const std::vector<ledger::EventTimes>&)>;

  /// The arguments are borrowed. The locks are those that every enqueue holds.
  CommandTimer(const runtime::OpenCl& cl, runtime::HandleLocks& locks, Queues& queues,
               const ledger::Mode& mode)
      : cl_(cl), locks_(locks), queues_(queues), keeps_up_(mode.traces) {}

  /// Finds a clock for one command, and keeps it running until the command has been enqueued.
  class Start {
   public:
    Start(CommandTimer& timer, cl_command_queue queue) noexcept;
    Start(const Start&) = delete;
    Start& operator=(const Start&) = delete;
    ~Start();

    bool has_clock() const { return has_clock_; }

   private:
    CommandTimer& timer_;
    cl_command_queue queue_;
    bool has_clock_ = false;
    bool has_switched_ = false;
  };

  /// The events are those of one command's pieces, and the last must end last.
  void watch(Events events, Deliver deliver);

  /// Delivers the times of the commands that have ended. It costs nothing if none is watched.
  void collect() noexcept {
    if (count_ != 0) collect_watched();
  }

  /// Has each command deliver its time and let go of its events as soon as it ends. They keep its
  /// context alive, and the program may be waiting for that to go.
  void collect_when_ended();

  /// In the child of a fork. The commands are the parent's, and their events must not be touched.
  void abandon();

  /// How many commands it is watching, as far as that is a reason to time fewer.
  std::size_t backlog() const { return keeps_up_ ? 0 : count_.load(); }

 private:
  static constexpr std::size_t kMaxWatched = 512;

  struct Watched {
    Events events;
    Deliver deliver;
  };

  bool switch_profiling(cl_command_queue queue, cl_bool is_on);
  void collect_watched() noexcept;
  void deliver(const Watched& command) const;

  const runtime::OpenCl& cl_;
  runtime::HandleLocks& locks_;
  Queues& queues_;
  const bool keeps_up_;  // It watches as many commands as a trace can hold.
  std::atomic<std::size_t> count_{0};
  std::mutex mutex_;  // The driver is never called under it.
  std::list<Watched> watched_;
};

}  // namespace ndfit::layer
