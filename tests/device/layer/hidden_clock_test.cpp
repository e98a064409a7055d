// `ndfit run` times launches on a queue with no profiling, and the program cannot tell.
#include <future>

#include "device/on_device.hpp"

namespace ndfit::test {

static boost::test_tools::assertion_result has_command_buffers(
    boost::unit_test::test_unit_id /*test*/) {
  boost::test_tools::assertion_result result(
      contains(runtime::query_text(clGetDeviceInfo, host::default_device(), CL_DEVICE_EXTENSIONS),
               "cl_khr_command_buffer"));
  result.message() << "the driver has no command buffers";
  return result;
}

BOOST_FIXTURE_TEST_SUITE(hidden_clock, OnDevice)

BOOST_AUTO_TEST_CASE(a_queue_answers_as_one_that_was_made_past_the_layer) {
  const runtime::OpenCl& driver = driver_of(session.context());
  const auto kernel = session.kernel(kCount, "k");
  const auto out = session.buffer(std::vector<cl_uint>(kPrime.size[0]));
  host::set_arguments(kernel.get(), out.get());

  runtime::OpenCl layered = runtime::loader();
  layered.clReleaseCommandQueue = clReleaseCommandQueue;
  const auto answers = [&](const runtime::OpenCl& cl, cl_command_queue queue) {
    auto found = runtime::query_list<cl_queue_properties>(cl.clGetCommandQueueInfo, queue,
                                                          CL_QUEUE_PROPERTIES_ARRAY);
    found.push_back(runtime::query<cl_command_queue_properties>(cl.clGetCommandQueueInfo, queue,
                                                                CL_QUEUE_PROPERTIES));
    std::array<cl_event, 3> events{};
    for (cl_event* event : {&events[0], &events[1]}) {
      runtime::check(cl.clEnqueueNDRangeKernel(queue, kernel.get(), 1, nullptr, kPrime.size.data(),
                                               nullptr, 0, nullptr, event));
    }
    runtime::check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &events[2]));
    clFinish(queue);
    cl.clReleaseCommandQueue(queue);  // Its events live on.
    for (cl_event event : events) {
      cl_ulong time = 0;
      found.push_back(
          cl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr));
      clReleaseEvent(event);
    }
    return found;
  };

  using List = std::vector<cl_queue_properties>;
  const std::array lists{List{}, List{0}, List{CL_QUEUE_PROPERTIES, 0, 0},
                         List{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0}};
  const auto make = [&](const List& list, auto create) {
    return create(session.context(), session.device(), list.empty() ? nullptr : list.data(),
                  nullptr);
  };
  for (const List& list : lists) {
    BOOST_TEST(answers(layered, make(list, clCreateCommandQueueWithProperties)) ==
                   answers(driver, make(list, driver.clCreateCommandQueueWithProperties)),
               boost::test_tools::per_element());
  }
}

BOOST_AUTO_TEST_CASE(the_first_launches_are_timed_all_the_same) {
  const auto kernel = session.kernel(kCount, "k");
  const auto out = session.buffer(std::vector<cl_uint>(1 << 20));
  host::set_arguments(kernel.get(), out.get());
  const Range range(1 << 20);
  cl_event event = nullptr;
  runtime::check(clEnqueueNDRangeKernel(session.queue(), kernel.get(), 1, nullptr,
                                        range.size.data(), nullptr, 0, nullptr, &event));
  const host::Owned<cl_event> owner(event, clReleaseEvent);
  session.finish();
  BOOST_TEST(runtime::time_of(driver_of(event), event, CL_PROFILING_COMMAND_END) != 0);
  BOOST_TEST(runtime::time_of(runtime::loader(), event, CL_PROFILING_COMMAND_END) == 0);
}

BOOST_AUTO_TEST_CASE(a_command_buffer_is_refused_on_the_same_queues_as_without_the_layer,
                     *boost::unit_test::precondition(has_command_buffers)) {
  using Create = void* (*)(cl_uint, const cl_command_queue*, const void*, cl_int*);
  using Use = cl_int (*)(void*);
  using Enqueue =
      cl_int (*)(cl_uint, cl_command_queue*, void*, cl_uint, const cl_event*, cl_event*);
  auto* const platform =
      runtime::query<cl_platform_id>(clGetDeviceInfo, session.device(), CL_DEVICE_PLATFORM);
  const auto codes = [&](auto address_of, auto create_queue, auto release_queue) {
    const auto create = reinterpret_cast<Create>(address_of(platform, "clCreateCommandBufferKHR"));
    std::vector<cl_int> found;
    for (const cl_command_queue_properties first : {0, CL_QUEUE_PROFILING_ENABLE}) {
      for (const cl_command_queue_properties second : {0, CL_QUEUE_PROFILING_ENABLE}) {
        cl_command_queue recorded =
            create_queue(session.context(), session.device(), first, nullptr);
        cl_command_queue other = create_queue(session.context(), session.device(), second, nullptr);
        void* buffer = create(1, &recorded, nullptr, nullptr);
        reinterpret_cast<Use>(address_of(platform, "clFinalizeCommandBufferKHR"))(buffer);
        found.push_back(reinterpret_cast<Enqueue>(address_of(
            platform, "clEnqueueCommandBufferKHR"))(1, &other, buffer, 0, nullptr, nullptr));
        clFinish(other);
        reinterpret_cast<Use>(address_of(platform, "clReleaseCommandBufferKHR"))(buffer);
        for (cl_command_queue queue : {recorded, other}) release_queue(queue);
      }
    }
    return found;
  };
  const runtime::OpenCl& driver = driver_of(session.context());
  BOOST_TEST(codes(clGetExtensionFunctionAddressForPlatform, clCreateCommandQueue,
                   clReleaseCommandQueue) == codes(driver.clGetExtensionFunctionAddressForPlatform,
                                                   driver.clCreateCommandQueue,
                                                   driver.clReleaseCommandQueue),
             boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(no_event_that_the_layer_holds_keeps_a_released_context_alive) {
  const auto is_destroyed = std::make_shared<std::promise<void>>();
  std::future<void> destroyed = is_destroyed->get_future();
  {
    const OnDevice other;
    const auto notify = [](cl_context, void* promise) {
      using Promise = std::shared_ptr<std::promise<void>>;
      (*std::unique_ptr<Promise>(static_cast<Promise*>(promise)))->set_value();
    };
    runtime::check(clSetContextDestructorCallback(other.session.context(), notify,
                                                  new std::shared_ptr(is_destroyed)));
    const auto kernel = other.session.kernel(kCount, "k");
    const auto out = other.session.buffer(std::vector<cl_uint>(kPrime.size[0]));
    host::set_arguments(kernel.get(), out.get());
    runtime::check(clEnqueueNDRangeKernel(other.session.queue(), kernel.get(), 1, nullptr,
                                          kPrime.size.data(), nullptr, 0, nullptr, nullptr));
  }
  BOOST_TEST((destroyed.wait_for(std::chrono::seconds(60)) == std::future_status::ready));
}

BOOST_AUTO_TEST_CASE(a_bad_queue_gets_the_drivers_own_error) {
  const auto error = [&](auto create) {
    cl_int code = CL_SUCCESS;
    create(session.context(), session.device(), cl_command_queue_properties{1} << 20, &code);
    return code;
  };
  BOOST_TEST(error(clCreateCommandQueue) ==
             error(driver_of(session.context()).clCreateCommandQueue));
  BOOST_TEST(error(clCreateCommandQueue) != CL_SUCCESS);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
