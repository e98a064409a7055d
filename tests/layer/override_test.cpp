// The engine's part in NDFIT_OVERRIDE_LOCAL.
#include <set>

#include "fake_layer.hpp"

namespace ndfit::test {
namespace {

constexpr Range kRound{1 << 22};

runtime::Settings overriding() {
  runtime::Settings settings;
  settings.overrides_local = true;
  return settings;
}

struct OverridingLayer : FakeLayer {
  OverridingLayer() : FakeLayer(overriding()) {
    build();
    cl.clCreateCommandQueue(driver.context(), driver.device(), 0, nullptr);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(override_local_in_the_layer, OverridingLayer)

BOOST_AUTO_TEST_CASE(a_group_that_the_driver_refuses_is_halved_and_runs_once) {
  driver.answer = [](const FakeLaunch& launch, unsigned) {
    return launch.piece.local[0] > 128 ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
  };
  BOOST_TEST(enqueue_in_groups(kRound, {1024}) == CL_SUCCESS);
  const unsigned attempts = driver.attempts;
  BOOST_TEST(enqueue_in_groups(kRound, {1024}) == CL_SUCCESS);
  BOOST_TEST(driver.attempts == attempts + 1);
  BOOST_TEST(driver.items_run() == 2 * kRound.size[0]);
}

BOOST_AUTO_TEST_CASE(an_error_that_no_size_mends_reaches_the_program) {
  for (const cl_int code : {CL_OUT_OF_RESOURCES, CL_INVALID_KERNEL_ARGS}) {
    driver.answer = [&](const FakeLaunch&, unsigned) { return code; };
    BOOST_TEST(enqueue_in_groups(kRound, {256}) == code);
  }
  driver.answer = {};
  BOOST_TEST(enqueue_in_groups(kRound, {256}) == CL_SUCCESS);
  BOOST_TEST(driver.launches.at(0).piece.local[0] == 256);
}

// As in an LU factorisation. Left alone, the given local size would cost just one compile.
BOOST_AUTO_TEST_CASE(sizes_that_keep_changing_cost_a_bounded_number_of_compiles) {
  FakeLayer rig(overriding());
  rig.driver.become_pocl();
  rig.program.source =
      "kernel void k(global int* a) { a[get_global_id(0) * 4096 + get_global_id(1)] = 1; }";
  rig.build();
  for (std::size_t side = 2048; side > 0; side -= 16)
    rig.enqueue_in_groups({side, side}, {16, 1, 1});
  std::set<std::pair<Extent, bool>> compiles;
  for (const FakeLaunch& each : rig.driver.launches) {
    compiles.emplace(each.piece.local, is_set(each.piece.offset));
  }
  BOOST_TEST(compiles.size() > 1);
  BOOST_TEST(compiles.size() <= 4);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
