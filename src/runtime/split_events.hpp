#pragma once

#include <array>
#include <deque>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "runtime/opencl.hpp"

namespace ndfit::runtime {

/// In the order in which the pieces were enqueued. Only those that must be held are in it.
using PieceEvents = std::pmr::vector<Owned<cl_event>>;

/// Holds the events of split launches until they end. The caller of such a launch gets its last
/// piece's event, and this gives that event the times at which the first piece was queued,
/// submitted and started.
class SplitEvents {
 public:
  /// The times of this many finished launches are kept. An older event reports its main block.
  static constexpr std::size_t kMaxFinished = 65536;

  explicit SplitEvents(const OpenCl& cl) : cl_(cl) {}

  /// An empty list, whose memory is used again.
  PieceEvents new_list() { return PieceEvents(&pool_); }

  /// `timed` is the last piece's event, or null if nobody can ask for the launch's times.
  void add(PieceEvents pieces, cl_event timed);

  cl_int profiling_info(cl_event event, cl_profiling_info key, std::size_t size, void* value,
                        std::size_t* size_ret);

  /// From start to end. Throws ClError if the event has no times.
  cl_ulong duration_ns(cl_event event);

  /// Lets go of the launches that have finished, keeping their times.
  void release_finished();

  /// Lets go of each launch as soon as it ends, with no further call. Its events keep its context
  /// alive, and the program may be waiting for that to go.
  void release_when_finished();

 private:
  struct Running {
    PieceEvents pieces;
    cl_event timed;
  };

  // The event is no longer held, so the driver may give its address to another. The end time tells
  // the two apart.
  struct Finished {
    std::array<cl_ulong, 3> first_times;
    cl_ulong end;
  };

  struct Entry {
    std::shared_ptr<const Running> running;
    Finished finished{};
  };

  bool is_over(const Running& launch) const;
  void sweep(std::size_t most_unfinished);
  Finished times_of(const Running& launch) const;
  void keep_times(cl_event event, const Finished& times);

  // The driver is never called under the lock: it may hold one of its own while it runs a callback.
  const OpenCl& cl_;
  std::mutex mutex_;
  std::pmr::synchronized_pool_resource pool_;
  std::pmr::unordered_map<cl_event, Entry> entries_{&pool_};
  std::pmr::deque<std::shared_ptr<const Running>> running_{&pool_};
  std::pmr::deque<std::pair<cl_event, cl_ulong>> finished_{&pool_};  // with the end time
};

}  // namespace ndfit::runtime
