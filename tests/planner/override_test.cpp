// What NDFIT_OVERRIDE_LOCAL allows.
#include "planner/planner.hpp"
#include "support/devices.hpp"
#include "support/random.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

struct Overriding {
  planner::Request request(const Range& range, const Extent& local) const {
    planner::Request made{device, kernel, range};
    made.options.local = local;
    made.overrides_local = true;
    return made;
  }

  model::Device device = gpu();
  model::Kernel kernel = kernel_that_is(Verdict::splittable);
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(override_local, Overriding)

BOOST_AUTO_TEST_CASE(a_wasteful_size_is_replaced_and_a_good_one_stays) {
  BOOST_TEST(planner::choose(request(1 << 20, {1, 1, 1})).local[0] >= 64);
  BOOST_TEST(planner::choose(request(1 << 20, {256, 1, 1})).strategy == Strategy::plain);
  BOOST_TEST(!planner::mended_local(request(1 << 20, {256, 1, 1})));
  // It stays on its merits, so the report must not count it as out of ndfit's reach.
  BOOST_TEST((planner::choose(request(1 << 20, {256, 1, 1})).reason != Reason::local_size_given));
}

BOOST_AUTO_TEST_CASE(a_kernel_that_may_see_its_groups_keeps_its_size) {
  for (const Verdict verdict : {Verdict::unknown, Verdict::group_dependent}) {
    kernel = kernel_that_is(verdict);
    BOOST_TEST(planner::choose(request(1 << 20, {1, 1, 1})).strategy == Strategy::plain);
    BOOST_TEST(!planner::may_tune(request(1 << 20, {1, 1, 1})));
    BOOST_TEST(!planner::mended_local(request(1000, {64, 1, 1})));
  }
}

BOOST_AUTO_TEST_CASE(null_gets_any_kernels_required_size_but_a_wrong_size_does_not) {
  kernel = kernel_that_is(Verdict::group_dependent);
  kernel.required_local = {64, 1, 1};
  BOOST_TEST((planner::mended_local(request(1024, {})) == kernel.required_local));
  BOOST_TEST(!planner::mended_local(request(1024, {32, 1, 1})));
}

BOOST_AUTO_TEST_CASE(nothing_is_overridden_while_ndfit_is_disabled) {
  planner::Request disabled = request(1000, {64, 1, 1});
  disabled.disabled = true;
  BOOST_TEST(!planner::mended_local(disabled));
}

BOOST_AUTO_TEST_CASE(any_size_ends_in_a_legal_and_safe_plan) {
  Random random{7};
  for (int i = 0; i < 200; ++i) {
    kernel = kernel_that_is(i % 2 == 0 ? Verdict::splittable : Verdict::size_dependent);
    const Range range(1 + random.below(3000), 1 + random.below(300));
    const Extent given{1 + random.below(2000), 1 + random.below(40), 1};
    const Extent local = planner::mended_local(request(range, given)).value_or(given);
    BOOST_TEST_REQUIRE((divides(local, range.size) && volume(local) <= device.max_items_per_group));
    BOOST_TEST_REQUIRE((local[0] <= given[0] && local[1] <= given[1]));
    const LaunchPlan plan = planner::choose(request(range, local));
    BOOST_TEST_REQUIRE(planner::is_safe(request(range, local), plan));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
