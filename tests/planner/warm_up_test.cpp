#include "planner/warm_up.hpp"

#include "planner/planner.hpp"
#include "support/devices.hpp"
#include "support/random.hpp"
#include "support/test.hpp"

namespace ndfit::test {

BOOST_AUTO_TEST_SUITE(warm_ups)

BOOST_AUTO_TEST_CASE(no_size_in_the_span_needs_a_shape_that_was_not_compiled) {
  const model::Device device = cpu();
  const std::vector<std::pair<Range, Range>> spans{{1, 5000000},
                                                   {900000, 1100000},
                                                   {offset_by(60000, {7, 0, 0}), 70000},
                                                   {{1, 1}, {70000, 300}},
                                                   {{8, 8, 8}, {200, 200, 200}}};
  Random random(1);
  for (const Verdict verdict : {Verdict::splittable, Verdict::guarded}) {
    const model::Kernel kernel = kernel_that_is(verdict);
    for (const auto& [least, most] : spans) {
      planner::CompiledShapes compiled;
      for (const LaunchPlan& plan : planner::warm_up_plans({device, kernel, least}, most)) {
        BOOST_TEST(planner::is_in_span(plan.range, least, most));
        BOOST_TEST(planner::count_missing(compiled, plan) > 0);
        planner::add_shapes(compiled, plan);
      }
      planner::Request request{device, kernel, least};
      request.compiled = &compiled;
      for (int i = 0; i < 2000; ++i) {
        for (unsigned d = 0; d < 3; ++d) {
          request.range.size[d] =
              least.size[d] + random.of_bits(24) % (most.size[d] - least.size[d] + 1);
        }
        BOOST_TEST_REQUIRE(planner::count_missing(compiled, planner::choose(request)) == 0,
                           name(verdict) << ' ' << to_text(request.range.size, 3));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_driver_that_compiles_once_needs_one_launch) {
  BOOST_TEST(planner::warm_up_plans({gpu(), kernel_that_is(Verdict::unknown), 1}, 1000000).size() ==
             1);
}

BOOST_AUTO_TEST_CASE(there_is_none_for_divisors_alone_or_for_an_empty_span) {
  BOOST_TEST(
      planner::warm_up_plans({cpu(), kernel_that_is(Verdict::size_dependent), 1}, 99).empty());
  const model::Kernel kernel = kernel_that_is(Verdict::splittable);
  BOOST_TEST(planner::warm_up_plans({cpu(), kernel, 100}, 99).empty());
  BOOST_TEST(planner::warm_up_plans({cpu(), kernel, 0}, 99).empty());
  BOOST_TEST(planner::warm_up_plans({cpu(), kernel, 1}, {99, 2}).empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
