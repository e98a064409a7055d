#include "runtime/slicer.hpp"

#include <thread>

#include "runtime/log.hpp"

namespace ndfit::runtime {
namespace {

// A launch that is expected to take less than this share of the limit is not sliced.
constexpr double kShortShare = 0.65;

// But its data, or an argument that the library cannot see, may have made it long. So it is probed
// again whenever such probes have so far cost less than this, and this share of the time.
constexpr double kFreeProbingMs = 20;
constexpr double kProbingShare = 0.01;

// No compute unit is so slow at code that has no loop.
constexpr double kMostMsPerOperation = 4e-6;

constexpr std::size_t kMostLikenesses = 4096;

// A slice may be held up by something that the caller will only do later, such as to set a user
// event. So no wait is longer than some limits, or than this if a compile or an earlier command is
// the likelier cause. The patience shrinks while waits fail, so that a program which holds back
// every launch does not pay it each time.
constexpr double kPatienceInLimits = 2;
constexpr double kPatienceMs = 2000;
constexpr double kPatienceAfterFailure = 0.25;
constexpr double kPatienceAfterSuccess = 2;
constexpr double kLeastPatienceMs = 0.2;

// OpenCL has no wait with a timeout, so a slice is polled. Each look takes a core from a CPU
// device, and a late one leaves any device idle. So the looks are closest where the slice is
// expected to end.
double time_to_next_look_ms(double waited_ms, double expected_ms) {
  constexpr double kShareOfTimeLeft = 1.0 / 3;
  constexpr double kShareOfTimeOver = 1.0 / 16;
  constexpr double kLeastShare = 1.0 / 128;
  return std::max({kShareOfTimeLeft * (expected_ms - waited_ms),
                   kShareOfTimeOver * (waited_ms - expected_ms), kLeastShare * expected_ms});
}

using system::ms_since;

bool is_surely_short(const planner::Request& request, double short_ms) {
  const model::Work& work = request.kernel.work;
  const double operations = work.operations * static_cast<double>(volume(request.range.size));
  return !work.is_serial &&
         operations * kMostMsPerOperation / request.device.compute_units < short_ms;
}

}  // namespace

std::optional<Slicer::Decision> Slicer::decide(const FoundKernel& kernel,
                                               const planner::Request& request,
                                               const LaunchPlan& plan) {
  const double short_ms = kShortShare * settings_.max_launch_ms;
  if (is_surely_short(request, short_ms)) return std::nullopt;

  const KernelRecord& record = *kernel.record;
  const std::uint64_t likeness = planner::likeness_of(
      record.id, request.range,
      kernel.arguments != nullptr ? record.integers_in(*kernel.arguments) : planner::Integers());
  bool may_probe = false;
  std::optional<double> expected_ms = recall(likeness, may_probe);
  if (expected_ms) *expected_ms *= static_cast<double>(volume(request.range.size));
  const bool is_short = expected_ms && *expected_ms < short_ms && !may_probe;
  // Otherwise a launch's groups must not depend on whether it is sliced.
  if (is_short && settings_.may_use_history && !request.kernel.safety.has_relaxed_maths) {
    return std::nullopt;
  }
  const planner::Slicing slicing = planner::slicing_of(request, plan);
  if (settings_.log) {
    log_once(record, slicing.plan
                         ? "is sliced to keep the time limit"
                         : "cannot be sliced: " + slicing.why_not(with_place(record.reason)));
  }
  if (!slicing.plan) return std::nullopt;
  return Decision{*slicing.plan, {request, *slicing.plan}, is_short, likeness, expected_ms};
}

std::optional<double> Slicer::recall(std::uint64_t likeness, bool& may_probe) {
  const std::lock_guard lock(mutex_);
  may_probe = probing_ms_ < kFreeProbingMs + kProbingShare * ms_since(start_);
  const auto known = ms_per_item_.find(likeness);
  return known != ms_per_item_.end() ? std::optional(known->second) : std::nullopt;
}

void Slicer::remember(const Decision& decision, std::optional<double> whole_ms, double spent_ms) {
  const double short_ms = kShortShare * settings_.max_launch_ms;
  const std::lock_guard lock(mutex_);
  if (decision.expected_ms && std::max(*decision.expected_ms, whole_ms.value_or(0)) < short_ms) {
    probing_ms_ += spent_ms;
  }
  if (!whole_ms) return;
  if (ms_per_item_.size() == kMostLikenesses) ms_per_item_.clear();
  ms_per_item_[decision.likeness] =
      *whole_ms / static_cast<double>(volume(decision.plan.range.size));
}

void Slicer::log_once(const KernelRecord& kernel, const std::string& text) {
  const std::lock_guard lock(mutex_);
  const auto [line, is_new] = logged_lines_.insert(kernel.name + ' ' + text);
  if (is_new) log_line(*line);
}

Slices::Slices(Slicer& slicer, const Slicer::Decision& decision)
    : slicer_(slicer),
      decision_(decision),
      cutter_(decision.plan, decision.capacity),
      pace_(slicer.settings_.max_launch_ms, volume(decision.plan.range.size), decision.capacity,
            decision.expected_ms) {}

Slices::~Slices() {
  quietly([&] { slicer_.remember(decision_, pace_.whole_ms(), ms_since(start_)); });
}

Piece Slices::next(const Call& call) {
  const OpenCl& cl = slicer_.cl_;
  const auto is_pending_user_event = [&](cl_event event) {
    return event != nullptr && queue_of(cl, event) == nullptr && !has_ended(cl, event);
  };
  if (count_++ == 0 &&
      (slicer_.hazards_.is_in_callback() ||
       std::any_of(call.wait_list, call.wait_list + call.wait_count, is_pending_user_event))) {
    stop_waiting();
  }
  const Piece slice = cutter_.next(pace_.items());
  const std::size_t items = volume(slice.global);
  if (items < items_) expected_ms_ *= static_cast<double>(items) / static_cast<double>(items_);
  items_ = items;
  slice_start_ = system::Clock::now();
  return slice;
}

Slices::Progress Slices::follow(const Call& call, cl_event event, HandleLocks& locks) {
  const OpenCl& cl = slicer_.cl_;
  cl.clFlush(call.queue);
  if (!waits_ || are_done()) return Progress::unknown;

  while (!has_ended(cl, event)) {
    const double waited_ms = ms_since(slice_start_);
    const bool is_in_vain = waited_ms > patience_ms();
    if (is_in_vain) note_vain_wait();
    // The waiting thread may be the driver's own, in a callback.
    if (is_in_vain || locks.has_waiters(call.queue) || locks.has_waiters(call.kernel)) {
      stop_waiting();
      return Progress::unknown;
    }
    std::this_thread::sleep_for(
        system::Milliseconds(time_to_next_look_ms(waited_ms, expected_ms_)));
  }
  if (status_of(cl, event) != CL_COMPLETE) return Progress::failed;
  if (count_ == 1) {
    slicer_.share_of_patience_ = std::min(slicer_.share_of_patience_ * kPatienceAfterSuccess, 1.0);
  }
  const double ms = ms_since(slice_start_);
  pace_.note(items_, ms);
  // The first has also waited for the commands before it.
  if (count_ > 1) expected_ms_ = std::min(ms, slicer_.settings_.max_launch_ms);
  return Progress::completed;
}

double Slices::patience_ms() const {
  if (slicer_.hazards_.is_in_callback()) return kLeastPatienceMs;
  const double short_ms = kPatienceInLimits * slicer_.settings_.max_launch_ms;
  const double long_ms = std::max(short_ms, kPatienceMs);
  if (count_ > 1) return long_ms;
  const bool is_suspect = slicer_.hazards_.has_pending_user_event();
  return std::max(slicer_.share_of_patience_ * (is_suspect ? short_ms : long_ms), kLeastPatienceMs);
}

void Slices::note_vain_wait() {
  const double least_share = kLeastPatienceMs / kPatienceMs;
  slicer_.share_of_patience_ =
      std::max(slicer_.share_of_patience_ * kPatienceAfterFailure, least_share);
}

void Slices::stop_waiting() {
  waits_ = false;
  pace_.go_blind();
}

}  // namespace ndfit::runtime
