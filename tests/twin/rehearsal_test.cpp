// `ndfit run --tune`, on the real driver. No test depends on more than that a cliff is slow.
#include <future>
#include <thread>

#include "support/temp_dir.hpp"
#include "support/test.hpp"
#include "twin/rig.hpp"

namespace ndfit::test {
namespace {

using runtime::check;
using State = ledger::Rehearsed::State;
using tuning::Obstacle;

constexpr std::size_t kPrime = 1000003;

struct Store {
  runtime::Settings settings() const {
    runtime::Settings made;
    made.store_folder = dir.path();
    return made;
  }

  TempDir dir;
};

struct Tuning {
  static std::unique_ptr<ledger::Ledger> tuning_ledger(double budget_ms) {
    auto made = std::make_unique<ledger::Ledger>();
    made->mode.tunes = true;
    made->mode.budget_ms = budget_ms;
    return made;
  }

  explicit Tuning(const Store& store, double budget_ms = 1500)
      : ledger(tuning_ledger(budget_ms)), rig(store.settings(), ledger.get()) {}

  const ledger::Rehearsed& first() const { return ledger->rehearsals[0]; }
  bool was_obstructed_by(Obstacle obstacle) const {
    return first().state == State::obstructed && first().obstacle == obstacle;
  }

  std::unique_ptr<ledger::Ledger> ledger;
  TwinRig rig;
};

const std::vector<cl_uint> kSizes(kPrime, kPrime);

}  // namespace

BOOST_FIXTURE_TEST_SUITE(rehearsals, Store)

BOOST_AUTO_TEST_CASE(a_kernel_that_is_launched_once_runs_once_and_has_its_twin_in_the_next_run) {
  bool was_complete = false;
  {
    const Tuning run(*this, /*budget_ms=*/15000);
    BOOST_TEST((run.rig.output(run.rig.kernel(kWritesSize).get(), kPrime, kPrime) == kSizes));
    BOOST_TEST((run.first().state == State::stored && run.first().twin_form != TwinForm::none));
    was_complete = run.first().is_complete;
  }
  {
    const TwinRig later(settings());
    const auto writing = later.kernel(kWritesSize);
    BOOST_TEST(later.twin_agrees(writing.get(), kPrime, kPrime));
    BOOST_TEST(later.twins_created == 0, "it is loaded from its binary");
  }
  {
    const Tuning again(*this, /*budget_ms=*/15000);
    again.rig.output(again.rig.kernel(kWritesSize).get(), kPrime, kPrime);
    BOOST_TEST((again.first().state == State::known) == was_complete);
  }

  // Without its binary the twin is built from source, inside the program's own build.
  std::filesystem::remove_all(dir / "twins");
  const TwinRig later(settings());
  const auto writing = later.kernel(kWritesSize);
  BOOST_TEST(later.twin_builds == 1);
  BOOST_TEST(later.twin_agrees(writing.get(), kPrime, kPrime));
}

BOOST_AUTO_TEST_CASE(a_size_and_an_argument_that_turn_out_to_vary_are_left_out_of_the_twin) {
  constexpr const char* kSteps =
      "kernel void k(global uint* out, int step) { out[get_global_id(0)] += get_global_size(0) + "
      "step; }";
  {
    const Tuning run(*this, /*budget_ms=*/5000);
    const auto stepping = run.rig.kernel(kSteps);
    for (cl_int step = 1000; step < 1004; ++step) {
      run.rig.set(stepping.get(), 1, step);
      run.rig.output(stepping.get(), step == 1000 ? kPrime : 999983, kPrime);
    }
    BOOST_TEST(!run.first().assumptions.has_constants());
  }
  const TwinRig later(settings());
  const auto stepping = later.kernel(kSteps);
  later.set(stepping.get(), 1, cl_int{1500});
  BOOST_TEST(later.twin_agrees(stepping.get(), 999979, kPrime));
}

BOOST_AUTO_TEST_CASE(a_given_local_size_that_the_kernel_cannot_see_is_replaced) {
  constexpr const char* kCounts = "kernel void k(global uint* out) { ++out[get_global_id(0)]; }";
  constexpr std::size_t kRound = 1 << 20;
  const std::vector<cl_uint> once(kRound, 1);
  {
    Tuning run(*this, /*budget_ms=*/5000);
    run.rig.local = {1, 1, 1};
    BOOST_TEST((run.rig.output(run.rig.kernel(kCounts).get(), kRound, kRound) == once));
  }
  const auto ledger = std::make_unique<ledger::Ledger>();
  TwinRig later(settings(), ledger.get());
  later.local = {1, 1, 1};
  BOOST_TEST((later.output(later.kernel(kCounts).get(), kRound, kRound) == once));
  BOOST_TEST(ledger->rows[0].plan.reason == Reason::tuned);
  BOOST_TEST(ledger->rows[0].plan.local[0] > 1);
}

BOOST_AUTO_TEST_CASE(a_difference_that_zeros_hide_shows_on_random_floats) {
  TwinRig rig;
  const auto scaling =
      rig.kernel("kernel void k(global float* x, float a) { x[get_global_id(0)] *= a; }");
  const auto zeros = rig.zeros(4096);
  rig.set(scaling.get(), 0, zeros.get());
  rig.set(scaling.get(), 1, 3.0F);
  const auto found = rig.layer.kernels.find(rig.session.queue(), scaling.get());
  const planner::Request request{*found.record->device, found.record->facts, 4096};
  runtime::Launcher launcher(rig.driver);
  tuning::Rehearsal rehearsal(launcher, found.record, rig.session.queue(), scaling.get(),
                              found.arguments->copy(), request);
  const LaunchPlan right = planner::plan_for(request, {{64, 1, 1}, TwinForm::guarded}).value();
  LaunchPlan wrong = right;
  wrong.range.size[0] -= 1;
  BOOST_TEST(
      (rehearsal.run_ms(wrong) && rehearsal.has_expected_output(tuning::Compare::every_byte)));
  BOOST_TEST(rehearsal.rounds_differently(wrong));
  BOOST_TEST(!rehearsal.rounds_differently(right));
}

BOOST_AUTO_TEST_CASE(copies_overlap_as_the_originals_do_and_leave_them_alone) {
  const TwinRig rig(settings());
  constexpr std::size_t kCount = 4096;
  const auto whole = rig.zeros(2 * kCount);
  const cl_buffer_region second_half{kCount * sizeof(cl_uint), kCount * sizeof(cl_uint)};
  const auto half = runtime::create(rig.cl.clReleaseMemObject, rig.cl.clCreateSubBuffer,
                                    whole.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, &second_half);
  runtime::ArgumentList originals;
  const auto input = rig.zeros(kCount);
  for (cl_mem each : {whole.get(), half.get(), whole.get(), input.get()}) {
    originals.push_back(runtime::Argument::of(sizeof(cl_mem), static_cast<const void*>(&each),
                                              rig.layer.objects.find<runtime::Resource>(each)));
  }
  // Only the half is written, but the whole lies under it.
  constexpr source::ArgumentAccess kRead{/*reads=*/true, /*writes=*/false};
  tuning::Copies copies(rig.driver, rig.session.queue(), originals, {kRead, {}, kRead, kRead});
  const auto copy = [&](std::size_t i) { return copies.arguments()[i].memory(); };
  const auto write = [&](std::size_t i, cl_uint value) {
    rig.session.write(copy(i), std::vector{value});
  };
  write(1, 7);
  copies.expect_this_output();
  BOOST_TEST(copy(0) == copy(2));
  BOOST_TEST(copy(3) == input.get());
  BOOST_TEST(rig.session.read<cl_uint>(copy(0))[kCount] == 7);
  BOOST_TEST((rig.session.read<cl_uint>(whole.get()) == std::vector<cl_uint>(2 * kCount)));

  copies.restore();
  BOOST_TEST(rig.session.read<cl_uint>(copy(0))[kCount] == 0);
  write(1, 7);
  write(0, 1);  // The launch as written changed nothing here.
  BOOST_TEST(copies.have_expected_output(tuning::Compare::changed_bytes));
  BOOST_TEST(!copies.have_expected_output(tuning::Compare::every_byte));
  copies.restore();
  BOOST_TEST(rig.session.read<cl_uint>(copy(0))[0] == 0);
}

BOOST_AUTO_TEST_CASE(an_image_is_copied_too) {
  const Tuning run(*this);
  const TwinRig& rig = run.rig;
  const Range size(2003, 509);
  const auto painting = rig.kernel(R"(
      kernel void k(global uint* runs, write_only image2d_t image) {
        const int2 p = (int2)(get_global_id(0), get_global_id(1));
        write_imageui(image, p, ++runs[p.y * 2003 + p.x]);
      })");
  const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
  const auto image = runtime::create(rig.cl.clReleaseMemObject, rig.cl.clCreateImage2D,
                                     rig.session.context(), 0, &format, 2003, 509, 0, nullptr);
  rig.set(painting.get(), 1, image.get());
  rig.output(painting.get(), size, volume(size.size));
  std::vector<cl_uchar> pixels(4 * volume(size.size));
  check(clEnqueueReadImage(rig.session.queue(), image.get(), CL_TRUE, Extent{}.data(),
                           size.size.data(), 0, 0, pixels.data(), 0, nullptr, nullptr));
  BOOST_TEST((pixels == std::vector<cl_uchar>(pixels.size(), 1)));
  BOOST_TEST(run.first().trials > 0);
  BOOST_TEST(run.first().trials_with_other_bytes == 0);
}

BOOST_AUTO_TEST_CASE(a_launch_behind_a_pending_user_event_is_not_waited_for) {
  for (const bool is_in_own_wait_list : {true, false}) {
    const Tuning run(*this);
    const TwinRig& rig = run.rig;
    const auto writing = rig.kernel(kWritesSize);
    const auto out = rig.zeros(kPrime);
    rig.set(writing.get(), 0, out.get());
    const auto user =
        runtime::create(rig.cl.clReleaseEvent, rig.cl.clCreateUserEvent, rig.session.context());
    cl_event gate = user.get();
    cl_command_queue queue = rig.session.queue();
    if (!is_in_own_wait_list) check(rig.cl.clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr));
    check(rig.cl.clEnqueueNDRangeKernel(queue, writing.get(), 1, nullptr, &kPrime, nullptr,
                                        is_in_own_wait_list ? 1 : 0,
                                        is_in_own_wait_list ? &gate : nullptr, nullptr));
    check(rig.cl.clSetUserEventStatus(gate, CL_COMPLETE));
    BOOST_TEST((rig.session.read<cl_uint>(out.get()) == kSizes));
    BOOST_TEST(run.was_obstructed_by(Obstacle::may_deadlock));
  }
}

BOOST_AUTO_TEST_CASE(a_launch_from_a_callback_is_not_rehearsed) {
  const Tuning run(*this);
  const TwinRig& rig = run.rig;
  const auto writing = rig.kernel(kWritesSize);
  const auto out = rig.zeros(kPrime);
  rig.set(writing.get(), 0, out.get());
  std::packaged_task<cl_int()> launch([&] { return rig.enqueue(writing.get(), kPrime); });
  std::future<cl_int> code = launch.get_future();
  const auto user =
      runtime::create(rig.cl.clReleaseEvent, rig.cl.clCreateUserEvent, rig.session.context());
  const auto call = [](cl_event, cl_int, void* task) { (*static_cast<decltype(launch)*>(task))(); };
  check(rig.cl.clSetEventCallback(user.get(), CL_COMPLETE, call, &launch));
  check(rig.cl.clSetUserEventStatus(user.get(), CL_COMPLETE));
  BOOST_TEST(code.get() == CL_SUCCESS);
  BOOST_TEST((rig.session.read<cl_uint>(out.get()) == kSizes));
  BOOST_TEST(rig.twins_created == 0);
}

BOOST_AUTO_TEST_CASE(callbacks_that_wait_for_the_launching_thread_do_not_deadlock_it) {
  const Tuning run(*this);
  const TwinRig& rig = run.rig;
  const auto writing = rig.kernel(kWritesSize);
  const auto out = rig.zeros(kPrime);
  rig.set(writing.get(), 0, out.get());

  static std::mutex programs_lock;
  std::unique_lock lock(programs_lock);
  std::atomic<bool> has_launched{false};
  const auto fill_with_callback = [&] {
    while (run.ledger->rehearsals.taken == 0 && !has_launched) std::this_thread::yield();
    const auto queue = rig.session.another_queue(0);
    const auto other = rig.zeros(8 * kPrime);
    cl_event event = nullptr;
    check(rig.cl.clEnqueueFillBuffer(queue.get(), other.get(), "x", 1, 0, 32 * kPrime, 0, nullptr,
                                     &event));
    const Owned owner(event, rig.cl.clReleaseEvent);
    check(rig.cl.clSetEventCallback(
        event, CL_COMPLETE, [](auto...) { const std::lock_guard taken(programs_lock); }, nullptr));
    check(rig.cl.clFinish(queue.get()));
  };
  std::vector<std::thread> threads(std::min(std::thread::hardware_concurrency(), 8U));
  for (std::thread& thread : threads) thread = std::thread(fill_with_callback);
  check(rig.enqueue(writing.get(), kPrime));
  has_launched = true;
  lock.unlock();
  for (std::thread& thread : threads) thread.join();
  BOOST_TEST((rig.session.read<cl_uint>(out.get()) == kSizes));
  BOOST_TEST(run.first().has_result());
}

BOOST_AUTO_TEST_CASE(with_relaxed_maths_a_launch_on_zeros_proves_nothing) {
  const Tuning run(*this);
  run.rig.output(run.rig.kernel(kWritesSize, "-cl-fast-relaxed-math").get(), kPrime, kPrime);
  BOOST_TEST(run.was_obstructed_by(Obstacle::uniform_output));
  const auto varied = run.rig.kernel(
      "kernel void k(global uint* out) { out[get_global_id(0)] = get_global_id(0); }",
      "-cl-fast-relaxed-math");
  run.rig.output(varied.get(), kPrime, kPrime);
  BOOST_TEST(run.ledger->rehearsals[1].has_result());
}

BOOST_AUTO_TEST_CASE(a_kernel_that_may_print_is_not_rehearsed) {
  const Tuning run(*this);
  const auto printing = run.rig.kernel(
      R"(kernel void k(global uint* out) { if (++out[get_global_id(0)] == 9) printf("nine"); })");
  BOOST_TEST(run.rig.output(printing.get(), kPrime, kPrime).back() == 1);
  BOOST_TEST(run.was_obstructed_by(Obstacle::side_effects));
}

BOOST_AUTO_TEST_CASE(a_launch_that_the_driver_refuses_gets_the_drivers_error) {
  const Tuning run(*this);
  BOOST_TEST(run.rig.enqueue(run.rig.kernel(kWritesSize).get(), kPrime) == CL_INVALID_KERNEL_ARGS);
  BOOST_TEST(run.was_obstructed_by(Obstacle::unknown_arguments));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
