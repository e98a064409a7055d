#include <thread>

#include "fake_library.hpp"

namespace ndfit::test {

BOOST_FIXTURE_TEST_SUITE(ordering, FakeLibrary)

BOOST_AUTO_TEST_CASE(every_piece_gets_the_wait_list) {
  FakeEvent earlier{};
  const std::vector waits{reinterpret_cast<cl_event>(&earlier)};
  enqueue(kPrime, nullptr, waits);
  BOOST_TEST(driver.launches.size() == 2);
  for (const FakeLaunch& each : driver.launches) BOOST_TEST(each.waits == waits);
}

BOOST_AUTO_TEST_CASE(out_of_order_the_event_follows_every_piece) {
  driver.properties = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  cl_event event = nullptr;
  enqueue(kPrime, &event);
  BOOST_TEST(driver.launches.at(1).waits == std::vector{driver.launches[0].event});
  BOOST_TEST(event == driver.launches[1].event);
  BOOST_TEST(driver.events[0].references == 0);
  BOOST_TEST(driver.events[1].references == 1);
}

BOOST_AUTO_TEST_CASE(a_time_spans_the_pieces_until_the_events_address_is_reused) {
  driver.properties = CL_QUEUE_PROFILING_ENABLE;
  cl_event event = nullptr;
  enqueue(kPrime, &event);
  const auto start = [&] {
    cl_ulong time = 0;
    engine.split_events().profiling_info(event, CL_PROFILING_COMMAND_START, sizeof time, &time,
                                         nullptr);
    return time;
  };
  BOOST_TEST(start() == driver.events[0].start);
  engine.release_objects();
  BOOST_TEST(driver.events[0].references == 0);
  BOOST_TEST(driver.events[1].references == 1);
  BOOST_TEST(start() == driver.events[0].start);
  driver.events[1].start = 500;
  BOOST_TEST(start() == 500);
}

BOOST_AUTO_TEST_CASE(on_pocl_every_piece_keeps_its_event_until_the_launch_ends) {
  driver.become_pocl();
  driver.status_of_new_events = CL_QUEUED;
  cl_event event = nullptr;
  enqueue(kPrime, &event);
  engine.split_events().release_finished();
  BOOST_TEST_REQUIRE(driver.events.size() == 2);
  BOOST_TEST(driver.events[0].references == 1);
  for (FakeEvent& each : driver.events) each.status = CL_OUT_OF_RESOURCES;
  engine.split_events().release_finished();
  BOOST_TEST(driver.events[0].references == 0);
  BOOST_TEST(driver.events[1].references == 1);
}

BOOST_AUTO_TEST_CASE(launches_of_two_threads_do_not_interleave) {
  driver.answer = [](const FakeLaunch&, unsigned) {
    std::this_thread::yield();
    return CL_SUCCESS;
  };
  const auto launch_many = [&](std::size_t size) {
    for (int i = 0; i < 3000; ++i) enqueue(size);
  };
  enqueue(1 << 24);
  std::thread unsplit(launch_many, 1 << 24);
  std::thread split(launch_many, 1194877);
  launch_many(16777259);
  unsplit.join();
  split.join();
  for (std::size_t i = 1; i < driver.launches.size(); ++i) {
    const std::size_t offset = driver.launches[i].piece.offset[0];
    if (offset != 0) BOOST_TEST_REQUIRE(driver.launches[i - 1].piece.global[0] == offset);
  }
  BOOST_TEST(driver.launches.size() > 12000);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
