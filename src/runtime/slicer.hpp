// Keeps launches within NDFIT_MAX_LAUNCH_MS. It is the only part of a launch that reads a clock or
// waits.
#pragma once

#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "planner/slices.hpp"
#include "runtime/call.hpp"
#include "runtime/handle_locks.hpp"
#include "runtime/kernel_record.hpp"
#include "runtime/settings.hpp"
#include "system/clock.hpp"

namespace ndfit::runtime {

/// Decides which launches are sliced, from the times of earlier ones. It may be used from any
/// thread.
class Slicer {
 public:
  /// What could make a slice wait for the calling thread. Only the layer can tell.
  struct Hazards {
    std::function<bool()> has_pending_user_event = [] { return false; };
    std::function<bool()> is_in_callback = [] { return false; };
  };

  /// The first two are borrowed.
  Slicer(const OpenCl& cl, const Settings& settings, Hazards hazards)
      : cl_(cl), settings_(settings), hazards_(std::move(hazards)) {}

  struct Decision {
    LaunchPlan plan;
    planner::Capacity capacity;
    bool is_short;  ///< Its pieces run as they are.
    std::uint64_t likeness;
    std::optional<double> expected_ms;
  };

  /// Nothing if the launch is to get `plan` as it is.
  std::optional<Decision> decide(const FoundKernel& kernel, const planner::Request& request,
                                 const LaunchPlan& plan);

 private:
  friend class Slices;

  std::optional<double> recall(std::uint64_t likeness, bool& may_probe);
  void remember(const Decision& decision, std::optional<double> whole_ms, double spent_ms);
  void log_once(const KernelRecord& kernel, const std::string& text);

  const OpenCl& cl_;
  const Settings& settings_;
  const Hazards hazards_;
  const system::Clock::time_point start_ = system::Clock::now();
  std::atomic<double> share_of_patience_{1};  // For a launch's first slice.

  std::mutex mutex_;
  std::unordered_map<std::uint64_t, double> ms_per_item_;  // By likeness.
  double probing_ms_ = 0;  // Spent on launches that were expected to be short, and were.
  std::unordered_set<std::string> logged_lines_;
};

/// The slices of one launch. Only one is in flight, unless it becomes unsafe to wait.
class Slices {
 public:
  /// The arguments are borrowed.
  Slices(Slicer& slicer, const Slicer::Decision& decision);
  Slices(const Slices&) = delete;
  Slices& operator=(const Slices&) = delete;
  ~Slices();

  /// `call` is the program's own.
  Piece next(const Call& call);
  bool are_done() const { return cutter_.is_done(); }

  enum class Progress { completed, failed, unknown };

  /// Sends the slice that was just enqueued to the device and, unless it is the last, waits for it.
  /// It does not keep another thread waiting for the call's locks.
  Progress follow(const Call& call, cl_event event, HandleLocks& locks);

  /// How long the next wait may take.
  double patience_ms() const;
  void note_vain_wait();

 private:
  void stop_waiting();

  Slicer& slicer_;
  const Slicer::Decision& decision_;
  planner::Cutter cutter_;
  planner::Pace pace_;
  bool waits_ = true;
  std::size_t count_ = 0;
  // These two are of the latest slice. It is expected to take no longer than the one before it.
  std::size_t items_ = 0;
  double expected_ms_ = 0;
  const system::Clock::time_point start_ = system::Clock::now();
  system::Clock::time_point slice_start_;
};

}  // namespace ndfit::runtime
