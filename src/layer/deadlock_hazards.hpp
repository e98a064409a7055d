// A rehearsal, or a sliced launch, waits inside a call that the program expects to return at once.
// This follows what could turn that wait into a deadlock.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "runtime/call.hpp"

namespace ndfit::layer {

class DeadlockHazards {
 public:
  explicit DeadlockHazards(const runtime::OpenCl& cl) : cl_(cl) {}

  // These stand in for OpenCL's functions.
  using EventCallback = void(CL_CALLBACK*)(cl_event, cl_int, void*);
  cl_event create_user_event(cl_context context, cl_int* code);
  cl_int set_user_event_status(cl_event event, cl_int status);
  cl_int set_event_callback(cl_event event, cl_int status, EventCallback callback, void* data);

  bool has_pending_user_event() const { return pending_user_events_ > 0; }

  /// Such a function runs on a driver's thread, and may wait there for the program.
  void note_native_kernel() { has_native_kernels_ = true; }

  /// Whether the calling thread is inside one of the program's callbacks, and so may not wait at
  /// all.
  static bool is_in_callback();

  /// While this is held, a thread that sets a callback waits. The callback could take up one of the
  /// driver's threads, and wait there for a lock that the launching thread holds.
  std::unique_lock<std::mutex> hold_back_callbacks() { return std::unique_lock(callbacks_mutex_); }

  /// Waits for all that the launch would wait for, and for all callbacks. False if that could not
  /// be done safely.
  bool wait_for_what_precedes(const runtime::Call& call) const;

 private:
  bool wait_for(cl_event event) const;
  bool wait_until(const std::function<bool()>& is_done) const;

  const runtime::OpenCl& cl_;
  std::atomic<long> pending_user_events_{0};
  std::atomic<long> pending_callbacks_{0};
  std::atomic<bool> has_native_kernels_{false};
  std::mutex callbacks_mutex_;
};

}  // namespace ndfit::layer
