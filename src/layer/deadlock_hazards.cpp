#include "layer/deadlock_hazards.hpp"

#include <thread>

#include "tuning/timing.hpp"

namespace ndfit::layer {
namespace {

// A callback may hold up a driver while it waits for a lock that the launching thread holds. So if
// one is to come, the wait is short. Otherwise only what the layer cannot see could block it, such
// as a semaphore of another interface.
constexpr double kPatienceWithCallbacksMs = 1000;
constexpr double kPatienceMs = 60000;

constexpr std::chrono::microseconds kTimeBetweenLooks{200};

thread_local unsigned callback_depth = 0;

struct WrappedCallback {
  DeadlockHazards::EventCallback callback;
  void* data;
  std::atomic<long>& pending;
};

void CL_CALLBACK call_wrapped(cl_event event, cl_int status, void* data) {
  const std::unique_ptr<WrappedCallback> wrapped(static_cast<WrappedCallback*>(data));
  ++callback_depth;
  wrapped->callback(event, status, wrapped->data);
  --callback_depth;
  --wrapped->pending;
}

}  // namespace

cl_event DeadlockHazards::create_user_event(cl_context context, cl_int* code) {
  cl_event event = cl_.clCreateUserEvent(context, code);
  if (event != nullptr) ++pending_user_events_;
  return event;
}

cl_int DeadlockHazards::set_user_event_status(cl_event event, cl_int status) {
  const cl_int code = cl_.clSetUserEventStatus(event, status);
  if (code == CL_SUCCESS) --pending_user_events_;
  return code;
}

cl_int DeadlockHazards::set_event_callback(cl_event event, cl_int status, EventCallback callback,
                                           void* data) {
  if (callback == nullptr) return cl_.clSetEventCallback(event, status, callback, data);
  auto* wrapped = new (std::nothrow) WrappedCallback{callback, data, pending_callbacks_};
  if (wrapped == nullptr) return CL_OUT_OF_HOST_MEMORY;
  {
    // Inside a callback, the count is above zero already.
    const auto lock = is_in_callback() ? std::unique_lock<std::mutex>() : hold_back_callbacks();
    ++pending_callbacks_;
  }
  const cl_int code = cl_.clSetEventCallback(event, status, call_wrapped, wrapped);
  if (code == CL_SUCCESS) return code;
  --pending_callbacks_;
  delete wrapped;
  return code;
}

bool DeadlockHazards::is_in_callback() { return callback_depth > 0; }

bool DeadlockHazards::wait_for_what_precedes(const runtime::Call& call) const {
  if (pending_user_events_ > 0 || has_native_kernels_) return false;
  cl_event marker = nullptr;
  if (cl_.clEnqueueMarker(call.queue, &marker) != CL_SUCCESS) return false;
  const runtime::Owned owner(marker, cl_.clReleaseEvent);
  return wait_for(marker) &&
         std::all_of(call.wait_list, call.wait_list + call.wait_count,
                     [this](cl_event event) { return wait_for(event); }) &&
         wait_until([this] { return pending_callbacks_ == 0; });
}

bool DeadlockHazards::wait_for(cl_event event) const {
  using runtime::query;
  if (auto* queue = query<cl_command_queue>(cl_.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE)) {
    runtime::check(cl_.clFlush(queue));
  }
  const auto status = [&] {
    return query<cl_int>(cl_.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  };
  return wait_until([&] { return status() <= CL_COMPLETE; }) && status() == CL_COMPLETE;
}

// It polls, since another thread may yet put a user event in the way.
bool DeadlockHazards::wait_until(const std::function<bool()>& is_done) const {
  for (const auto elapsed_ms = tuning::started_clock(); !is_done();) {
    const double patience_ms = pending_callbacks_ > 0 ? kPatienceWithCallbacksMs : kPatienceMs;
    if (pending_user_events_ > 0 || elapsed_ms() > patience_ms) return false;
    std::this_thread::sleep_for(kTimeBetweenLooks);
  }
  return true;
}

}  // namespace ndfit::layer
