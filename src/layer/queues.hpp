// Gives the program's queues a clock for the report, and answers for them as if they had none.
#pragma once

#include <deque>
#include <optional>

#include "layer/objects.hpp"
#include "ledger/ledger.hpp"
#include "runtime/handle_locks.hpp"

namespace ndfit::layer {

using PropertyList = std::vector<cl_queue_properties>;

struct Queue {
  enum class Clock {
    own,       ///< It has profiling only if the program can see that.
    hidden,    ///< Profiling is on.
    switched,  ///< Profiling is switched on for each timed launch alone.
  };

  std::atomic<Clock> clock{Clock::own};
  const model::Driver* driver = nullptr;  ///< Null if it is not known, or there is no report.
  std::optional<PropertyList> asked;      ///< The program's list, if the driver was given another.
};

class Queues {
 public:
  /// The arguments are borrowed. `mode` is null if there is no report, and so no need of a clock.
  Queues(const runtime::OpenCl& cl, Objects& objects, const ledger::Mode* mode)
      : cl_(cl), objects_(objects), mode_(mode) {}

  // These stand in for OpenCL's functions, and call each of them as the program would have.
  cl_command_queue create(cl_context context, cl_device_id device,
                          cl_command_queue_properties properties, cl_int* code) noexcept;
  cl_command_queue create_from_list(cl_context context, cl_device_id device,
                                    const cl_queue_properties* list, cl_int* code) noexcept;
  cl_int info(cl_command_queue queue, cl_command_queue_info key, std::size_t size, void* value,
              std::size_t* size_ret) const noexcept;
  cl_int set_property(cl_command_queue queue, cl_command_queue_properties properties, cl_bool is_on,
                      cl_command_queue_properties* old_properties) noexcept;

  /// Counts a release, and returns whether it may have been the last.
  bool release(cl_command_queue queue) noexcept;

  /// The program can now make queues that the layer does not see, and one of those could get the
  /// address of a released queue.
  void forget_released_queues();

  Queue::Clock clock_of(cl_command_queue queue) const;

  /// Whether the event's queue has profiling that the program did not ask for.
  bool hides_times_of(cl_event event) const noexcept;

  /// Whether the driver would refuse to run a command buffer on `other` that was recorded on
  /// a queue with this clock, were it not for the profiling that is hidden on one of them.
  bool hides_a_mismatch(Queue::Clock recorded, cl_command_queue other) const;

  /// To switch a queue's profiling is not safe for threads. So a thread holds this lock, shared,
  /// while it flushes or waits for a queue. A wait for several events holds that of the null queue.
  runtime::HandleLocks waits;

 private:
  // A queue's events may outlive it, so the latest released queues with a clock are remembered.
  static constexpr std::size_t kMostReleased = 256;

  enum class Treatment { none, switched, hidden, shown };

  const model::Driver* driver_of(cl_device_id device) const noexcept;
  Treatment treatment_of(const model::Driver* driver, cl_command_queue_properties asked) const;

  template <typename Create>
  cl_command_queue create_with(cl_device_id device, cl_command_queue_properties properties,
                               Create create, std::optional<PropertyList> asked);
  void add(cl_command_queue handle, const model::Driver* driver, Queue::Clock clock,
           std::optional<PropertyList> asked);

  const runtime::OpenCl& cl_;
  Objects& objects_;
  const ledger::Mode* const mode_;
  mutable std::mutex mutex_;
  std::deque<cl_command_queue> released_;
  std::size_t most_released_ = kMostReleased;
};

}  // namespace ndfit::layer
