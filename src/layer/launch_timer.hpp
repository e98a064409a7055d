// Times launches on the program's own queues for the report, and never waits for one.
#pragma once

#include <list>

#include "layer/queues.hpp"
#include "runtime/launcher.hpp"

namespace ndfit::layer {

/// One launch's times on the device, in milliseconds.
struct DeviceTimes {
  double run_ms = 0;    ///< From the start of the first piece to the end of the last.
  double total_ms = 0;  ///< The same from the moment that nothing held it back, with any compile.
  double least_ms = 0;  ///< Of the last piece alone, which no compile can be part of.
};

class LaunchTimer {
 public:
  /// It is not called if the launch has no time.
  using Deliver = std::function<void(const DeviceTimes&)>;

  /// The arguments are borrowed.
  LaunchTimer(runtime::Launcher& launcher, Queues& queues) : launcher_(launcher), queues_(queues) {}

  /// Finds a clock for one launch, and keeps it running until the launch has been enqueued.
  class Start {
   public:
    Start(LaunchTimer& timer, cl_command_queue queue) noexcept;
    Start(const Start&) = delete;
    Start& operator=(const Start&) = delete;
    ~Start();

    bool has_clock() const { return has_clock_; }

   private:
    const runtime::OpenCl& cl_;
    cl_command_queue queue_;
    bool has_clock_ = false;
    bool has_switched_ = false;
    std::array<std::optional<runtime::HandleLocks::Lock>, 3> locks_;
  };

  void watch(runtime::LaunchResult result, Deliver deliver);

  /// Delivers the times of the launches that have ended. It costs nothing if none is watched.
  void collect() noexcept {
    if (count_ != 0) collect_watched();
  }

  /// Has each launch deliver its time and let go of its events as soon as it ends. They keep its
  /// context alive, and the program may be waiting for that to go.
  void collect_when_ended();

  /// In the child of a fork. The launches are the parent's, and their events must not be touched.
  void abandon();

  /// How many launches it is watching.
  std::size_t backlog() const { return count_; }

 private:
  static constexpr std::size_t kMaxWatched = 512;

  struct Watched {
    runtime::LaunchResult result;
    Deliver deliver;
  };

  void collect_watched() noexcept;
  void deliver(const Watched& launch) const;

  runtime::Launcher& launcher_;
  const runtime::OpenCl& cl_ = launcher_.table();
  Queues& queues_;
  std::atomic<std::size_t> count_{0};
  std::mutex mutex_;  // The driver is never called under it.
  std::list<Watched> watched_;
};

}  // namespace ndfit::layer
