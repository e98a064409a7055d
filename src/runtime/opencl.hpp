// The table of OpenCL functions that the runtime calls through, and helpers on top of it.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "system/dispatch_table.hpp"

namespace ndfit::runtime {

/// Filled from the loader, from the next layer down, or from a fake driver.
using OpenCl = cl_icd_dispatch;

/// The functions of the ICD loader that this program is linked to.
const OpenCl& loader();

struct ClError : std::runtime_error {
  explicit ClError(cl_int error)
      : std::runtime_error("an OpenCL call failed with error " + std::to_string(error)),
        code(error) {}

  cl_int code;
};

inline void check(cl_int code) {
  if (code != CL_SUCCESS) throw ClError(code);
}

/// The exception barrier of every entry point.
template <typename Attempt, typename Fallback>
auto or_else(Attempt attempt, Fallback fallback) noexcept {
  try {
    return attempt();
  } catch (...) {
    return fallback();
  }
}

/// For bookkeeping whose failure must not reach the program.
template <typename Action>
void quietly(Action action) noexcept {
  or_else(action, [] {});
}

/// Calls a clGet...Info function for a value of fixed size.
template <typename Value, typename Function, typename... Keys>
Value query(Function function, Keys... keys) {
  Value value{};
  check(function(keys..., sizeof value, &value, nullptr));  // NOLINT(bugprone-sizeof-expression)
  return value;
}

/// The same, but zero if the driver refuses.
template <typename Value, typename Function, typename... Keys>
Value query_or_zero(Function function, Keys... keys) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression)
  return function(keys..., sizeof value, &value, nullptr) == CL_SUCCESS ? value : Value{};
}

template <typename Element, typename Function, typename... Keys>
std::vector<Element> query_list(Function function, Keys... keys) {
  std::size_t size = 0;
  check(function(keys..., 0, nullptr, &size));
  std::vector<Element> list(size / sizeof(Element));  // NOLINT(bugprone-sizeof-expression)
  if (size != 0) check(function(keys..., size, list.data(), nullptr));
  return list;
}

template <typename Function, typename... Keys>
std::string query_text(Function function, Keys... keys) {
  const std::vector<char> bytes = query_list<char>(function, keys...);
  std::string text(bytes.begin(), bytes.end());
  text.resize(text.find_last_not_of('\0') + 1);
  return text;
}

inline cl_device_id device_of(const OpenCl& cl, cl_command_queue queue) {
  return query<cl_device_id>(cl.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
}

/// Null for a user event or a bad handle.
inline cl_command_queue queue_of(const OpenCl& cl, cl_event event) {
  return query_or_zero<cl_command_queue>(cl.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
}

/// A bad handle counts as complete.
inline cl_int status_of(const OpenCl& cl, cl_event event) {
  return query_or_zero<cl_int>(cl.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

/// Whether the event's command has completed or failed.
inline bool has_ended(const OpenCl& cl, cl_event event) {
  return status_of(cl, event) <= CL_COMPLETE;
}

/// One of an event's profiling times, or zero if it has none.
inline cl_ulong time_of(const OpenCl& cl, cl_event event, cl_profiling_info key) {
  return query_or_zero<cl_ulong>(cl.clGetEventProfilingInfo, event, key);
}

/// Owns one reference to an OpenCL object.
template <typename Handle>
class Owned {
 public:
  using Release = cl_int(CL_API_CALL*)(Handle);

  Owned() = default;
  Owned(Handle handle, Release release) : handle_(handle), release_(release) {}
  Owned(Owned&& other) noexcept : handle_(other.give_up()), release_(other.release_) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(release_, other.release_);
    return *this;
  }
  ~Owned() {
    if (handle_ != nullptr) release_(handle_);
  }

  Handle get() const { return handle_; }
  Handle give_up() { return std::exchange(handle_, nullptr); }

 private:
  Handle handle_ = nullptr;
  Release release_ = nullptr;
};

template <typename Handle>
Owned(Handle, cl_int(CL_API_CALL*)(Handle)) -> Owned<Handle>;

/// Calls a clCreate... function, whose last parameter receives the error.
template <typename Handle, typename Function, typename... Values>
Owned<Handle> create(cl_int(CL_API_CALL* release)(Handle), Function function, Values... values) {
  cl_int code = CL_SUCCESS;
  Owned<Handle> handle(function(values..., &code), release);
  check(code);
  return handle;
}

/// Has the driver call `action` once the event's command has ended, and then destroy it. If the
/// driver will not, the action is destroyed at once.
inline void when_ended(const OpenCl& cl, cl_event event, std::function<void()> action) {
  using Action = std::function<void()>;
  const auto call = [](cl_event /*event*/, cl_int /*status*/, void* data) {
    const std::unique_ptr<Action> owner(static_cast<Action*>(data));
    quietly([&] { (*owner)(); });
  };
  auto* data = new Action(std::move(action));
  if (cl.clSetEventCallback(event, CL_COMPLETE, call, data) != CL_SUCCESS) delete data;
}

}  // namespace ndfit::runtime
