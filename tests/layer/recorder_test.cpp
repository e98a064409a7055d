#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "fake_layer.hpp"

namespace ndfit::test {
namespace {

constexpr Range kRound{1 << 22};

// The ledger is shared with a forked child, as that of `ndfit run` is.
struct Recording {
  static ledger::Ledger* shared_ledger() {
    return new (mmap(nullptr, sizeof(ledger::Ledger), PROT_READ | PROT_WRITE,
                     MAP_SHARED | MAP_ANONYMOUS, -1, 0)) ledger::Ledger;
  }
  ~Recording() { munmap(ledger, sizeof *ledger); }

  void start(cl_command_queue_properties properties = 0) {
    rig.build();
    rig.cl.clCreateCommandQueue(rig.driver.context(), rig.driver.device(), properties, nullptr);
  }
  void launch(int times) {
    for (int i = 0; i < times; ++i) rig.enqueue(kRound);
  }

  ledger::Ledger* ledger = shared_ledger();
  FakeLayer rig{{}, ledger};
};

// Lets threads go on together. Unlike a lock it orders nothing for ThreadSanitizer, which therefore
// sees any race in what they do next. It gives up on threads that ndfit holds back.
class Meeting {
 public:
  static constexpr unsigned kThreads = 4;

  void attend() {
    constexpr int kPatience = 200;
    const unsigned all = (arrivals_.fetch_add(1, kOrder) / kThreads + 1) * kThreads;
    for (int i = 0; i < kPatience && arrivals_.load(kOrder) < all; ++i) std::this_thread::yield();
  }

 private:
  static constexpr auto kOrder = std::memory_order_relaxed;
  std::atomic<unsigned> arrivals_{0};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(recording, Recording)

BOOST_AUTO_TEST_CASE(a_kernel_with_ever_new_sizes_leaves_room_for_the_others) {
  start();
  // Returns whether the launch, which must be unlike any before it, had to share an entry.
  const auto is_in_a_class = [&](std::size_t size) {
    rig.enqueue_in_groups(size, {1});
    return (ledger->rows.end() - 1)->entry.is_class;
  };
  BOOST_TEST(!is_in_a_class(1));
  for (std::size_t size = 2; size < 2 * ledger::Ledger::kRows; ++size) is_in_a_class(size);
  BOOST_TEST(is_in_a_class(1194877));
  rig.kernel.name = "other";
  rig.build();
  BOOST_TEST(!is_in_a_class(1194877));
}

BOOST_AUTO_TEST_CASE(every_launch_and_every_refusal_is_counted_once) {
  start();
  rig.driver.answer = [](const FakeLaunch&, unsigned attempt) {
    return attempt % 10 == 9 ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
  };
  launch(5000);
  BOOST_TEST(ledger->rows[0].launches == 4500);
  BOOST_TEST(ledger->refusals[0].launches == 500);
}

BOOST_AUTO_TEST_CASE(threads_that_launch_at_the_same_moment_are_all_counted) {
  constexpr unsigned kRounds = 60;
  constexpr std::size_t kRefusedSize = 4096;
  start(CL_QUEUE_PROFILING_ENABLE);
  rig.driver.answer = [](const FakeLaunch& launch, unsigned) {
    return launch.piece.global[0] == kRefusedSize ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
  };
  Meeting meeting;
  rig.driver.after_enqueue = [&] { meeting.attend(); };
  std::array<std::thread, Meeting::kThreads> threads;
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (std::size_t round = 1; round <= kRounds; ++round) {
        rig.enqueue(kRound);
        rig.enqueue_in_groups(round, {1});
        rig.enqueue(kRefusedSize);
      }
      for (unsigned round = 0; round < kRounds; ++round) rig.enqueue(FakeLayer::kPrime);
    });
  }
  for (std::thread& thread : threads) thread.join();

  std::uint64_t launches = 0;
  for (const ledger::Row& row : ledger->rows) launches += row.launches;
  BOOST_TEST(launches == 3 * kRounds * Meeting::kThreads);
  BOOST_TEST(ledger->refusals[0].launches == kRounds * Meeting::kThreads);
  BOOST_TEST(ledger->rows[0].had_clock);
}

BOOST_AUTO_TEST_CASE(a_forked_child_counts_in_rows_of_its_own) {
  start();
  launch(1000);
  const pid_t child = fork();
  if (child == 0) {
    launch(70);
    _exit(0);
  }
  waitpid(child, nullptr, 0);
  BOOST_TEST_REQUIRE(ledger->rows.taken == 2);
  BOOST_TEST(ledger->rows[0].launches == 1000);
  BOOST_TEST(ledger->rows[1].launches == 70);
}

BOOST_AUTO_TEST_CASE(profiling_is_on_only_while_a_timed_launch_is_enqueued) {
  start();
  int timed = 0;
  rig.driver.answer = [&](const FakeLaunch&, unsigned) {
    if (rig.driver.properties != 0) ++timed;
    BOOST_TEST_REQUIRE(runtime::query<cl_command_queue_properties>(rig.cl.clGetCommandQueueInfo,
                                                                   rig.driver.queue(),
                                                                   CL_QUEUE_PROPERTIES) == 0);
    return CL_SUCCESS;
  };
  launch(5000);
  BOOST_TEST(rig.driver.properties == 0);
  BOOST_TEST((timed > 0 && timed < 50), timed);
}

BOOST_AUTO_TEST_CASE(profiling_is_not_switched_while_another_thread_waits_for_the_queue) {
  start();
  // The driver's clFinish is where that thread would be.
  rig.driver.during_finish = [&] { std::thread([&] { launch(1); }).join(); };
  rig.cl.clFinish(rig.driver.queue());
  BOOST_TEST(rig.driver.launches.size() == 1);
  BOOST_TEST(rig.driver.events.empty());
  launch(1);
  BOOST_TEST(rig.driver.events.size() == 1);
}

BOOST_AUTO_TEST_CASE(a_driver_on_which_profiling_may_cost_time_keeps_its_queue_as_it_is) {
  for (const char* platform : {"AMD Accelerated Parallel Processing", "rusticl"}) {
    rig.driver.platform = platform;
    if (rig.driver.platform == "rusticl") rig.driver.type = CL_DEVICE_TYPE_CPU;
    start();
    launch(100);
    BOOST_TEST(rig.driver.properties == 0, platform);
    BOOST_TEST(rig.driver.events.empty(), platform);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
