// A driver that runs nothing and records what it is asked, for faults and limits that no real
// device shows on demand. Handles are pointers to these structs.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <vector>

#include "runtime/guard_argument.hpp"

namespace ndfit::test {

struct FakeDriver;
struct FakeKernel;

struct FakeProgram {
  std::string source = "kernel void k(global int* a) { a[get_global_id(0)] = 1; }";
  std::string options{};
  cl_uint references = 1;  ///< At zero the driver forgets it, as Intel's CPU runtime does.
  FakeDriver* driver = nullptr;
  FakeKernel* next_kernel = nullptr;  ///< What clCreateKernel returns.
};

struct FakeKernel {
  FakeProgram* program;
  std::string name = "k";
  std::size_t max_items = 256;
  runtime::GuardArgument guard{};  ///< The value that was last set.
  std::string last_parameter{};    ///< Empty if the driver keeps no names.

  cl_kernel handle() { return reinterpret_cast<cl_kernel>(this); }
};

struct FakeEvent {
  cl_ulong start;  ///< Each command starts 5 ns after the one before has ended.
  cl_uint references = 1;
  cl_int status = CL_COMPLETE;
  cl_ulong duration = 0;
};

struct FakeLaunch {
  Piece piece;
  bool has_local;
  std::vector<cl_event> waits;
  cl_event event;
};

struct FakeDriver {
  static const runtime::OpenCl& table();

  cl_command_queue queue() { return reinterpret_cast<cl_command_queue>(this); }
  cl_device_id device() { return reinterpret_cast<cl_device_id>(this); }
  cl_context context() { return reinterpret_cast<cl_context>(this); }

  void become_pocl() {
    platform = "Portable Computing Language";
    type = CL_DEVICE_TYPE_CPU;
  }

  std::size_t items_run() const {
    std::size_t items = 0;
    for (const FakeLaunch& each : launches) items += volume(each.piece.global);
    return items;
  }

  std::string platform = "NVIDIA CUDA";
  std::string version = "OpenCL 1.2";
  cl_device_type type = CL_DEVICE_TYPE_GPU;
  Extent max_items_per_dim{1024, 1024, 64};
  cl_command_queue_properties properties = 0;

  /// The answer to an enqueue, by its launch and the number of earlier attempts.
  std::function<cl_int(const FakeLaunch&, unsigned)> answer;
  std::function<cl_ulong(const FakeLaunch&)> duration_ns = [](const FakeLaunch&) { return 5; };
  bool records = true;
  bool runs_out_of_memory = false;  ///< Questions about the queue fail.
  cl_int status_of_new_events = CL_COMPLETE;
  std::function<void()> after_enqueue;  ///< Outside the lock, whatever the answer was.
  std::function<void()> during_marker;
  std::function<void()> during_finish;
  FakeProgram* next_program = nullptr;  ///< What clCreateProgramWithSource returns.

  std::mutex mutex;
  unsigned attempts = 0;
  std::atomic<cl_ulong> now_ns{0};
  std::vector<FakeLaunch> launches;
  std::deque<FakeEvent> events;
};

}  // namespace ndfit::test
