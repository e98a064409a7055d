#include <algorithm>
#include <thread>

#include "on_device.hpp"

namespace ndfit::test {
namespace {

using host::Owned;

struct Counting : OnDevice {
  explicit Counting(cl_command_queue_properties properties = 0) : OnDevice(properties) {
    host::set_arguments(kernel.get(), out.get());
  }

  Owned<cl_event> launch(cl_event after = nullptr) const {
    cl_event event = nullptr;
    runtime::check(kUnderTest(session.queue(), kernel.get(), 1, nullptr, kPrime.size.data(),
                              nullptr, after != nullptr ? 1 : 0,
                              after != nullptr ? &after : nullptr, &event));
    return {event, clReleaseEvent};
  }

  bool every_item_ran(cl_uint times) const {
    return session.read<cl_uint>(out.get()) == std::vector<cl_uint>(kPrime.size[0], times);
  }

  Owned<cl_kernel> kernel = session.kernel(kCount, "k");
  Owned<cl_mem> out = session.buffer(std::vector<cl_uint>(kPrime.size[0]));
};

void wait_for(const Owned<cl_event>& event) {
  cl_event handle = event.get();
  runtime::check(clWaitForEvents(1, &handle));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(events)

BOOST_AUTO_TEST_CASE(nothing_runs_before_the_wait_list_and_all_before_the_event) {
  for (const cl_command_queue_properties order : {0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}) {
    const Counting rig(order);
    const Owned<cl_event> gate(clCreateUserEvent(rig.session.context(), nullptr), clReleaseEvent);
    const auto first = rig.launch(gate.get());
    const auto second = rig.launch(first.get());
    clFlush(rig.session.queue());
    BOOST_TEST(runtime::query<cl_int>(clGetEventInfo, first.get(),
                                      CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_RUNNING);
    BOOST_TEST(
        runtime::query<cl_command_type>(clGetEventInfo, first.get(), CL_EVENT_COMMAND_TYPE) ==
        cl_command_type{CL_COMMAND_NDRANGE_KERNEL});
    clSetUserEventStatus(gate.get(), CL_COMPLETE);
    wait_for(second);
    BOOST_TEST(rig.every_item_ran(2));
  }
}

BOOST_AUTO_TEST_CASE(a_failed_user_event_cancels_every_piece_and_the_launch_behind) {
  const Counting rig;
  const Owned<cl_event> gate(clCreateUserEvent(rig.session.context(), nullptr), clReleaseEvent);
  BOOST_TEST(plan(rig.session.queue(), rig.kernel.get(), Counting::kPrime).piece_count == 2);
  const auto first = rig.launch(gate.get());
  const auto second = rig.launch(first.get());
  clSetUserEventStatus(gate.get(), CL_OUT_OF_RESOURCES);
  for (cl_event event : {first.get(), second.get()}) {
    BOOST_TEST(clWaitForEvents(1, &event) != CL_SUCCESS);
  }
  // NVIDIA's queue is of no use after a failure.
  const auto queue = rig.session.another_queue(0);
  std::vector<cl_uint> values(Counting::kPrime.size[0]);
  clEnqueueReadBuffer(queue.get(), rig.out.get(), CL_TRUE, 0, values.size() * sizeof(cl_uint),
                      values.data(), 0, nullptr, nullptr);
  BOOST_TEST(*std::max_element(values.begin(), values.end()) == 0);
}

BOOST_AUTO_TEST_CASE(a_launch_with_no_event_and_no_wait_list_can_be_cancelled_from_ahead) {
  const Counting rig;
  const Owned<cl_event> gate(clCreateUserEvent(rig.session.context(), nullptr), clReleaseEvent);
  const auto ahead = rig.launch(gate.get());
  {
    const DriverSpy spy(rig.session.queue());
    BOOST_TEST(kUnderTest(rig.session.queue(), rig.kernel.get(), 1, nullptr,
                          Counting::kPrime.size.data(), nullptr, 0, nullptr,
                          nullptr) == CL_SUCCESS);
    BOOST_TEST(spy.local_sizes().size() == 2);
  }
  clSetUserEventStatus(gate.get(), CL_OUT_OF_RESOURCES);
  cl_event event = ahead.get();
  BOOST_TEST(clWaitForEvents(1, &event) != CL_SUCCESS);
}

BOOST_AUTO_TEST_CASE(the_times_of_a_split_launch_start_with_its_first_piece) {
  const Counting rig(CL_QUEUE_PROFILING_ENABLE);
  const auto event = rig.launch();
  wait_for(event);
  const auto of_driver = driver_of(event.get()).clGetEventProfilingInfo;
  const auto time = [&](auto function, cl_profiling_info key) {
    return runtime::query<cl_ulong>(function, event.get(), key);
  };
  BOOST_TEST(time(kProfilingInfo, CL_PROFILING_COMMAND_START) <
             time(of_driver, CL_PROFILING_COMMAND_START));
  BOOST_TEST(time(kProfilingInfo, CL_PROFILING_COMMAND_QUEUED) <=
             time(kProfilingInfo, CL_PROFILING_COMMAND_START));
  BOOST_TEST(time(kProfilingInfo, CL_PROFILING_COMMAND_END) ==
             time(of_driver, CL_PROFILING_COMMAND_END));
}

BOOST_AUTO_TEST_CASE(threads_may_share_a_kernel_and_a_queue) {
  const Counting rig(CL_QUEUE_PROFILING_ENABLE);
  std::array<std::thread, 4> threads;
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (int i = 0; i < 10; ++i) rig.launch();
    });
  }
  for (std::thread& thread : threads) thread.join();
  BOOST_TEST(rig.every_item_ran(40));
}

BOOST_AUTO_TEST_CASE(threads_may_make_and_release_their_own_objects_of_one_program) {
  constexpr cl_uint kLaunches = 20;
  const Range range(10007);
  const OnDevice rig;
  const auto program = rig.session.build(kCount);
  std::array<std::vector<cl_uint>, 4> outputs;
  std::vector<std::thread> threads;
  threads.reserve(outputs.size());
  for (std::vector<cl_uint>& output : outputs) {
    threads.emplace_back([&] {
      const auto out = rig.session.buffer(std::vector<cl_uint>(range.size[0]));
      for (cl_uint i = 0; i < kLaunches; ++i) {
        const auto queue = rig.session.another_queue(i % 2 == 0 ? CL_QUEUE_PROFILING_ENABLE : 0);
        const auto kernel = host::create_kernel(program.get(), "k");
        host::set_arguments(kernel.get(), out.get());
        runtime::check(kUnderTest(queue.get(), kernel.get(), 1, nullptr, range.size.data(), nullptr,
                                  0, nullptr, nullptr));
        runtime::check(clFinish(queue.get()));
      }
      output = rig.session.read<cl_uint>(out.get());
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const std::vector<cl_uint>& output : outputs) {
    BOOST_TEST((output == std::vector<cl_uint>(range.size[0], kLaunches)));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
