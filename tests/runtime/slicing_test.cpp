// The library under a time limit, on a real driver.
#include <ndfit/ndfit.h>

#include <future>

#include "api/library.hpp"
#include "host/session.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

using host::Owned;

// The loop makes the kernel worth a probe.
constexpr const char* kCounting = R"(
kernel void k(global uint* out, uint turns) {
  const size_t i = ((get_global_id(2) % 1000) * 90 + get_global_id(1) % 90) * 101 + get_global_id(0) % 101;
  for (uint turn = 0; turn < turns; ++turn) out[i] += out[i] < 100;
})";
constexpr Range kVolume{101, 90, 1000};  // More than any GPU holds at once.
constexpr int kMostCallsUnsliced = 4;

std::atomic<int> driver_calls{0};

struct Limited {
  explicit Limited(cl_command_queue_properties properties = 0,
                   const std::string& source = kCounting)
      : session(host::default_device(), properties), kernel(session.kernel(source, "k")) {
    host::set_arguments(kernel.get(), out.get(), cl_uint{1});
    driver_calls = 0;
  }
  Limited(const Limited&) = delete;
  Limited& operator=(const Limited&) = delete;
  ~Limited() { library.engine.release_objects(); }

  static runtime::OpenCl counting_table() {
    runtime::OpenCl table = runtime::loader();
    table.clEnqueueNDRangeKernel = [](auto... arguments) {
      ++driver_calls;
      return clEnqueueNDRangeKernel(arguments...);
    };
    table.clSetEventCallback = clSetEventCallback;
    return table;
  }

  static runtime::Settings settings() {
    runtime::Settings limited;
    limited.max_launch_ms = 0.1;
    return limited;
  }

  Owned<cl_event> launch(const Range& range, cl_event after = nullptr) {
    cl_event event = nullptr;
    runtime::check(library.engine.enqueue(
        {session.queue(), kernel.get(), range.dims, range.offset.data(), range.size.data(), nullptr,
         after != nullptr ? 1U : 0U, after != nullptr ? &after : nullptr, &event}));
    return {event, clReleaseEvent};
  }

  // It reads on another queue, so that only the event can have waited for the launch.
  bool gives(cl_event event, cl_uint value) const {
    std::vector<cl_uint> values(volume(kVolume.size));
    runtime::check(clWaitForEvents(1, &event));
    runtime::check(clEnqueueReadBuffer(session.another_queue(0).get(), out.get(), CL_TRUE, 0,
                                       values.size() * sizeof value, values.data(), 0, nullptr,
                                       nullptr));
    BOOST_TEST(driver_calls > kMostCallsUnsliced);
    return values == std::vector(values.size(), value);
  }

  Owned<cl_event> user_event() const {
    return {clCreateUserEvent(session.context(), nullptr), clReleaseEvent};
  }

  host::Session session;
  Owned<cl_kernel> kernel;
  Owned<cl_mem> out = session.buffer(std::vector<cl_uint>(volume(kVolume.size)));
  const runtime::OpenCl table = counting_table();
  api::Library library{table, settings()};
};

}  // namespace

BOOST_AUTO_TEST_SUITE(slicing)

BOOST_AUTO_TEST_CASE(the_event_follows_every_slice_and_has_the_times_of_them_all) {
  for (const cl_command_queue_properties order : {0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}) {
    Limited rig(order | CL_QUEUE_PROFILING_ENABLE);
    Range range = kVolume;
    range.offset = {70000, 3, 5};
    const auto event = rig.launch(range);
    BOOST_TEST(rig.gives(event.get(), 1));
    const auto time = [&](cl_uint key) { return runtime::time_of(rig.table, event.get(), key); };
    BOOST_TEST(rig.library.engine.split_events().duration_ns(event.get()) >
               time(CL_PROFILING_COMMAND_END) - time(CL_PROFILING_COMMAND_START));
  }
}

BOOST_AUTO_TEST_CASE(a_user_event_holds_back_every_slice_and_not_the_caller) {
  Limited rig;
  const auto gate = rig.user_event();
  const auto first = rig.launch(kVolume, gate.get());
  const auto second = rig.launch(kVolume);  // Only the queue's order ties this one to the gate.
  BOOST_TEST(!runtime::has_ended(rig.table, first.get()));
  clSetUserEventStatus(gate.get(), CL_COMPLETE);
  BOOST_TEST(rig.gives(second.get(), 2));
}

BOOST_AUTO_TEST_CASE(a_failed_user_event_cancels_every_slice) {
  Limited rig;
  const auto gate = rig.user_event();
  const auto launched = rig.launch(kVolume, gate.get());
  clSetUserEventStatus(gate.get(), CL_OUT_OF_RESOURCES);
  cl_event event = launched.get();
  BOOST_TEST(clWaitForEvents(1, &event) != CL_SUCCESS);
  BOOST_TEST(driver_calls > kMostCallsUnsliced);
}

BOOST_AUTO_TEST_CASE(a_launch_from_inside_a_callback_ends) {
  Limited rig;
  std::promise<Owned<cl_event>> launched;
  const auto gate = rig.user_event();
  const auto first = rig.launch(kVolume, gate.get());
  runtime::when_ended(rig.table, first.get(), [&] { launched.set_value(rig.launch(kVolume)); });
  clSetUserEventStatus(gate.get(), CL_COMPLETE);
  BOOST_TEST(rig.gives(launched.get_future().get().get(), 2));
}

BOOST_AUTO_TEST_CASE(two_threads_slice_on_one_queue) {
  Limited rig;
  auto other = std::async(std::launch::async, [&] { return rig.launch(kVolume); });
  rig.launch(kVolume);
  other.get();
  BOOST_TEST(rig.gives(rig.launch(kVolume).get(), 3));
}

BOOST_AUTO_TEST_CASE(a_guarded_kernel_still_sees_the_size_of_the_whole_range) {
  Limited rig(0, std::string(ndfitGuardSource()) + R"(
    kernel void k(global uint* out, uint turns, NDFIT_RANGE) {
      NDFIT_GUARD_1D;
      for (uint turn = 0; turn < turns; ++turn) out[get_global_id(0)] += ndfit_global_size(0);
    })");
  const std::size_t size = volume(kVolume.size);
  BOOST_TEST(rig.gives(rig.launch(size).get(), static_cast<cl_uint>(size)));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
