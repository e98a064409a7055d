#include "runtime/launcher.hpp"

#include <numeric>

#include "twin/launch.hpp"

namespace ndfit::runtime {
namespace {

// A driver's enqueue can block, perhaps on something that this thread has yet to do. So a launch
// waits only this long for another thread's launch of the same twin.
constexpr std::chrono::milliseconds kPatienceForTwin{100};

// The whole range of a split, in groups that keep every limit that the plan's groups keep.
Piece in_one_piece(const LaunchPlan& plan) {
  Piece whole{plan.range.offset, plan.range.size};
  for (unsigned d = 0; d < 3; ++d) whole.local[d] = std::gcd(plan.local[d], whole.global[d]);
  return whole;
}

// Which pieces of a split launch need an event, and why.
struct EventNeeds {
  bool is_chained;   // The queue is out of order, and the last event must follow every piece.
  bool shows_times;  // The caller may ask the last event for the times of the whole launch.
  bool holds_all;    // The launch may be cancelled, and the driver needs every event held for that.
  bool wants_all;    // Each piece is timed, or waited for.
  bool wants_last;

  bool of_piece(bool is_first, bool is_last) const {
    if (holds_all || wants_all) return true;
    return is_last ? wants_last : is_chained || (is_first && shows_times);
  }
};

EventNeeds event_needs(const model::Driver& driver, const Call& call, bool wants_all,
                       cl_command_queue_properties properties) {
  EventNeeds needs{};
  needs.wants_all = wants_all;
  needs.wants_last = call.event != nullptr || wants_all;
  needs.is_chained = needs.wants_last && (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  needs.shows_times = call.event != nullptr && (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
  needs.holds_all = driver.cancelling_needs_events;  // Also through a command ahead of this one.
  return needs;
}

}  // namespace

cl_int Launcher::enqueue_plain(const Call& call) noexcept {
  const HandleLocks::Lock lock(locks_, call.queue, HandleLocks::Mode::shared);
  return call.make(cl_);
}

cl_int Launcher::enqueue_task(const KernelRecord* kernel, const Call& call) noexcept {
  std::optional<HandleLocks::Lock> arguments;
  if (kernel != nullptr && kernel->range_argument) {
    arguments.emplace(locks_, call.kernel, HandleLocks::Mode::exclusive);
    set_guard(*kernel, call.kernel, GuardArgument::open(1));
  }
  const HandleLocks::Lock lock(locks_, call.queue, HandleLocks::Mode::shared);
  return cl_.clEnqueueTask(call.queue, call.kernel, call.wait_count, call.wait_list, call.event);
}

cl_int Launcher::enqueue(const FoundKernel& found, const Call& call, const LaunchPlan& plan,
                         Fallback fallback, LaunchResult& result, Slices* slices) noexcept {
  if (plan.on_twin()) return enqueue_on_twin(found, call, plan, fallback, result);
  KernelRecord& kernel = *found.record;

  // Two threads may enqueue one kernel at once, but may not set its arguments at once.
  std::optional<HandleLocks::Lock> arguments;
  if (kernel.range_argument) arguments.emplace(locks_, call.kernel, HandleLocks::Mode::exclusive);

  if (plan.strategy == Strategy::plain) {
    if (kernel.range_argument) set_guard(kernel, call.kernel, GuardArgument::open(plan.range));
    return enqueue_as_written(call, plan, result);
  }

  const GuardArgument guard = GuardArgument::of(plan);
  Outcome outcome{CL_INVALID_KERNEL_ARGS, /*has_started=*/false};
  if (set_guard(kernel, call.kernel, guard)) {
    outcome = enqueue_planned(kernel, call, plan, fallback, result, slices);
  }
  // The argument stays set, and the next launch may not go through ndfit.
  if (!guard.is_open()) set_guard(kernel, call.kernel, GuardArgument::open(plan.range));
  if (outcome.has_started || fallback == Fallback::none) return outcome.code;

  result.fell_back = true;
  const cl_int code = enqueue_as_written(call, plan, result);
  if (code == CL_SUCCESS && may_blame_local_size(outcome.code)) {
    kernel.note_refusal(volume(plan.local));
  }
  return code;
}

cl_int Launcher::enqueue_as_written(const Call& call, const LaunchPlan& plan,
                                    LaunchResult& result) {
  return result.wants_events ? enqueue_whole(call, plan.pieces[0], result).code
                             : enqueue_plain(call);
}

cl_int Launcher::enqueue_on_twin(const FoundKernel& found, const Call& call, const LaunchPlan& plan,
                                 Fallback fallback, LaunchResult& result) {
  Twins& twins = *found.record->twins;
  Twin* twin = twins.find(plan, *found.arguments);
  const auto outcome =
      twin != nullptr ? try_twin(*twin, *found.arguments, call, plan, result) : std::nullopt;
  if (outcome && outcome->has_started) return outcome->code;
  if (fallback == Fallback::none) return outcome ? outcome->code : CL_INVALID_KERNEL;

  result.fell_back = true;
  const cl_int code = enqueue_as_written(call, plan, result);
  if (code == CL_SUCCESS && outcome) twins.give_up(*twin, "the driver refused its launch");
  return code;
}

// Nothing if another thread keeps the twin busy.
std::optional<Launcher::Outcome> Launcher::try_twin(Twin& twin, const Arguments& arguments,
                                                    Call call, const LaunchPlan& plan,
                                                    LaunchResult& result) {
  std::unique_lock lock(twin.launch_mutex, std::try_to_lock);
  if (!lock && !lock.try_lock_until(std::chrono::system_clock::now() + kPatienceForTwin)) {
    return std::nullopt;
  }
  const auto prepare = [&](const ArgumentList& list) { return twin.wrapper_for(cl_, plan, list); };
  call.kernel = or_else([&] { return arguments.read(prepare); }, [] { return cl_kernel(); });
  if (call.kernel == nullptr) return Outcome{CL_INVALID_KERNEL_ARGS, /*has_started=*/false};
  const Piece piece = twin::launch_of(plan);
  return enqueue_whole(call.over(piece), plan.pieces[0], result);
}

bool Launcher::set_guard(const KernelRecord& kernel, cl_kernel handle,
                         const GuardArgument& value) const {
  return !kernel.range_argument ||
         cl_.clSetKernelArg(handle, *kernel.range_argument, sizeof value, &value) == CL_SUCCESS;
}

Launcher::Outcome Launcher::enqueue_planned(const KernelRecord& kernel, const Call& call,
                                            const LaunchPlan& plan, Fallback fallback,
                                            LaunchResult& result, Slices* slices) {
  if (plan.piece_count == 1 && slices == nullptr) {
    return enqueue_whole(call.over(plan.pieces[0]), plan.pieces[0], result);
  }
  // Another thread's blocking call waits for earlier commands, as the first slice would have to.
  const auto patience =
      slices != nullptr ? system::Milliseconds(slices->patience_ms()) : HandleLocks::kPatience;
  const HandleLocks::Lock lock(locks_, call.queue, HandleLocks::Mode::exclusive_if_soon, patience);
  if (lock.is_exclusive()) {
    return enqueue_pieces(*kernel.device->driver, call, plan, result, slices);
  }
  if (slices != nullptr) slices->note_vain_wait();

  // Another thread is inside a call on this queue, and its command could land between two pieces.
  result.fell_back = true;
  if (fallback == Fallback::plain_call) return {CL_SUCCESS, /*has_started=*/false};
  const Piece whole = in_one_piece(plan);
  return enqueue_whole(call.over(whole), whole, result);
}

Launcher::Outcome Launcher::enqueue_whole(Call call, const Piece& piece, LaunchResult& result) {
  // Some drivers write to the event even when they refuse the call.
  cl_event event = nullptr;
  cl_event* const callers_event = call.event;
  if (callers_event != nullptr || result.wants_events) call.event = &event;
  const cl_int code = enqueue_plain(call);
  if (code != CL_SUCCESS) return {code, /*has_started=*/false};

  add_to(result, piece, event);
  if (callers_event != nullptr) {
    *callers_event = event;
  } else if (event != nullptr) {
    cl_.clReleaseEvent(event);
  }
  return {CL_SUCCESS, /*has_started=*/true};
}

Launcher::Outcome Launcher::enqueue_pieces(const model::Driver& driver, const Call& call,
                                           const LaunchPlan& plan, LaunchResult& result,
                                           Slices* slices) {
  const bool wants_all = result.wants_events || slices != nullptr;
  cl_command_queue_properties properties = 0;
  if (call.event != nullptr || wants_all) {
    const cl_int code = cl_.clGetCommandQueueInfo(call.queue, CL_QUEUE_PROPERTIES,
                                                  sizeof properties, &properties, nullptr);
    if (code != CL_SUCCESS) return {code, /*has_started=*/false};
  }
  const EventNeeds needs = event_needs(driver, call, wants_all, properties);

  // On a GPU the main block goes first, so that it runs while the host enqueues the rest. On a
  // timed queue it goes last, so that a plain profiling query sees nearly all of the time.
  const bool main_is_last = needs.shows_times || driver.remainders_go_first;
  const unsigned count = plan.piece_count;
  PieceEvents held = events_.new_list();
  Owned<cl_event> latest;
  for (unsigned i = 0;; ++i) {
    const Piece piece =
        slices != nullptr ? slices->next(call) : plan.pieces[main_is_last ? count - 1 - i : i];
    const bool is_last = slices != nullptr ? slices->are_done() : i + 1 == count;
    cl_event event = nullptr;
    cl_event previous = latest.get();
    Call part = call.over(piece);
    part.event = needs.of_piece(i == 0, is_last) ? &event : nullptr;
    if (needs.is_chained && i > 0) {
      part.wait_count = 1;
      part.wait_list = &previous;
    }

    cl_int code = part.make(cl_);
    if (code != CL_SUCCESS && i > 0) {
      // Only a kernel that cannot see its groups is split, so any local size will do.
      part.local = nullptr;
      code = part.make(cl_);
    }
    if (code != CL_SUCCESS) return {code, /*has_started=*/i > 0};
    latest = {event, cl_.clReleaseEvent};
    add_to(result, piece, event);

    using Progress = Slices::Progress;
    const auto progress =
        slices != nullptr ? slices->follow(call, event, locks_) : Progress::unknown;
    // A launch that fails on the device does so in its event, and the rest of it need not run.
    const bool ends_here = is_last || progress == Progress::failed;
    const bool gives_times = needs.shows_times && (i == 0 || ends_here);
    if (gives_times || (needs.holds_all && progress != Progress::completed)) {
      quietly([&] { held.push_back(retained(event)); });
    }
    if (ends_here) break;
  }

  cl_event last = latest.get();
  if (!held.empty()) {
    cl_event timed = needs.shows_times && held.back().get() == last ? last : nullptr;
    quietly([&] { events_.add(std::move(held), timed); });
  }
  if (call.event != nullptr) *call.event = latest.give_up();
  return {CL_SUCCESS, /*has_started=*/true};
}

void Launcher::add_to(LaunchResult& result, const Piece& piece, cl_event event) const noexcept {
  if (!result.wants_events) return;
  const auto add = [&] {
    result.pieces.push_back(piece);
    result.events.push_back(retained(event));
  };
  or_else(add, [&] { result = {}; });
}

Owned<cl_event> Launcher::retained(cl_event event) const {
  cl_.clRetainEvent(event);
  return {event, cl_.clReleaseEvent};
}

}  // namespace ndfit::runtime
