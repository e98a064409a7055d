#include <ndfit/ndfit.h>

#include <future>

#include "fake_layer.hpp"
#include "source/embedded.hpp"

namespace ndfit::test {
namespace {

// Keeps another thread inside a call on the queue, as a blocking read does.
class BusyQueue {
 public:
  explicit BusyQueue(FakeLayer& rig) {
    rig.driver.during_marker = [this] {
      has_entered_.set_value();
      may_leave_.get_future().wait();
    };
    thread_ = std::thread([&rig] { rig.cl.clEnqueueMarker(rig.driver.queue(), nullptr); });
    has_entered_.get_future().wait();
  }
  ~BusyQueue() {
    may_leave_.set_value();
    thread_.join();
  }

 private:
  std::promise<void> has_entered_;
  std::promise<void> may_leave_;
  std::thread thread_;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(hooks, FakeLayer)

BOOST_AUTO_TEST_CASE(on_a_busy_queue_a_split_becomes_the_plain_call) {
  build();
  enqueue(kPrime);
  BOOST_TEST(driver.launches.size() == 2);
  const BusyQueue busy(*this);
  BOOST_TEST(enqueue(kPrime) == CL_SUCCESS);
  BOOST_TEST(driver.launches.size() == 3);
  BOOST_TEST(!driver.launches.back().has_local);
}

BOOST_AUTO_TEST_CASE(on_a_busy_queue_a_split_with_limits_runs_whole_and_within_them) {
  build();
  Options options;
  options.power_of_two = true;
  const Plan plan = link().plan(driver.queue(), kernel.handle(), 2 * kPrime.size[0], options);
  BOOST_TEST_REQUIRE(plan.piece_count == 2);
  const BusyQueue busy(*this);
  BOOST_TEST(link().launch(driver.queue(), kernel.handle(), plan, 0, nullptr, nullptr) ==
             CL_SUCCESS);
  BOOST_TEST_REQUIRE(driver.launches.size() == 1);
  BOOST_TEST(driver.items_run() == 2 * kPrime.size[0]);
  BOOST_TEST(driver.launches[0].piece.local[0] == 2);
}

BOOST_AUTO_TEST_CASE(a_task_after_a_padded_launch_gets_its_own_range) {
  program.source = source::template_source("map_1d");
  kernel.name = "map_1d";
  kernel.last_parameter = "ndfit_range";
  build();
  enqueue(kPrime);
  BOOST_TEST(driver.items_run() > kPrime.size[0]);
  cl.clEnqueueTask(driver.queue(), kernel.handle(), 0, nullptr, nullptr);
  BOOST_TEST(kernel.guard.is_open());
  BOOST_TEST(kernel.guard.size_low[0] == 1);
}

BOOST_AUTO_TEST_CASE(observing_leaves_opencls_calls_alone_but_not_ndfits) {
  runtime::Settings settings;
  settings.only_observes = true;
  FakeLayer rig(settings);
  rig.build();
  rig.enqueue(kPrime);
  BOOST_TEST(rig.driver.launches.size() == 1);
  rig.link().enqueue(rig.driver.queue(), rig.kernel.handle(), 1, nullptr, kPrime.size.data(),
                     nullptr, 0, nullptr, nullptr);
  BOOST_TEST(rig.driver.launches.size() == 3);
}

BOOST_AUTO_TEST_CASE(once_a_library_of_the_first_release_asks_for_it_the_layer_stands_aside) {
  build();
  enqueue(kPrime);
  BOOST_TEST(driver.launches.size() == 2);
  BOOST_TEST(cl.clGetExtensionFunctionAddress(runtime::kOldLinkName) == nullptr);
  enqueue(kPrime);
  BOOST_TEST(driver.launches.size() == 3);
}

BOOST_AUTO_TEST_CASE(by_default_no_launch_is_timed_and_each_gets_the_same_shape) {
  build();
  cl.clCreateCommandQueue(driver.context(), driver.device(), 0, nullptr);
  for (int i = 0; i < 1500; ++i) enqueue(1 << 22);
  BOOST_TEST(driver.launches.size() == 1500);
  BOOST_TEST(std::none_of(driver.launches.begin(), driver.launches.end(),
                          [](const FakeLaunch& each) { return each.has_local; }));
  BOOST_TEST(driver.events.empty());
}

BOOST_AUTO_TEST_CASE(a_launch_that_is_left_alone_does_not_speak_for_another) {
  build();
  for (int i = 0; i < 2; ++i) enqueue_in_groups(kPrime, {1});
  for (int i = 0; i < 2; ++i) enqueue(1 << 22);
  enqueue(kPrime);
  BOOST_TEST(driver.launches.size() == 4 + 2);
}

BOOST_AUTO_TEST_CASE(a_rebuilt_program_does_not_keep_its_kernels_verdict) {
  build();
  enqueue(kPrime);
  cl.clReleaseKernel(kernel.handle());
  program.source = "kernel void k(global int* a) { a[get_local_id(0)] = 1; }";
  auto* const handle = reinterpret_cast<cl_program>(&program);
  cl.clBuildProgram(handle, 0, nullptr, nullptr, nullptr, nullptr);
  cl.clCreateKernel(handle, "k", nullptr);
  enqueue(kPrime);
  BOOST_TEST(driver.launches.size() == 2 + 1);
}

BOOST_AUTO_TEST_CASE(a_kernel_that_may_wait_gets_the_plain_call_even_with_the_guard) {
  program.source = ndfitGuardSource() + std::string(R"(
      kernel void k(global int* a, NDFIT_RANGE) { NDFIT_GUARD_1D; while (!atomic_or(a, 0)); })");
  kernel.last_parameter = "ndfit_range";
  build();
  enqueue(3 * kPrime.size[0]);
  BOOST_TEST_REQUIRE(driver.launches.size() == 1);
  BOOST_TEST(!driver.launches[0].has_local);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
