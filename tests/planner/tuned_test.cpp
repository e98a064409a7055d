#include "planner/tuned.hpp"

#include "support/devices.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

LaunchPlan with_result(const planner::TunedShape& result, const Range& range,
                       Verdict verdict = Verdict::splittable) {
  return planner::TunedShapes{{result}}.choose({cpu(), kernel_that_is(verdict), range});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(tuned)

BOOST_AUTO_TEST_CASE(a_result_serves_its_class_of_size_and_no_other) {
  const planner::TunedShape result{1194877, {512, 1, 1}};
  BOOST_TEST(local_of(with_result(result, 1194877)) == "512");
  BOOST_TEST(with_result(result, 1200007).reason == Reason::tuned);
  for (const Range other : {Range(1200000), Range(2400001), Range(1194877, 1)}) {
    BOOST_TEST(with_result(result, other).reason != Reason::tuned);
  }
  const planner::TunedShapes two{{result, {1200007, {128, 1, 1}}}};
  BOOST_TEST(local_of(two.choose({cpu(), kernel_that_is(Verdict::splittable), 1200007})) == "128");
}

BOOST_AUTO_TEST_CASE(a_result_that_nothing_won_keeps_its_size_as_written_but_no_cliff_nearby) {
  BOOST_TEST(with_result({1194877, {}}, 1194877).strategy == Strategy::plain);
  BOOST_TEST(with_result({1195000, {}}, 1194877).strategy == Strategy::split);
}

BOOST_AUTO_TEST_CASE(a_result_stays_behind_where_it_would_leave_a_core_idle) {
  BOOST_TEST(with_result({8190, {4095, 1, 1}}, 4097).reason != Reason::tuned);
}

BOOST_AUTO_TEST_CASE(a_result_is_checked_against_the_limits_and_the_verdict) {
  for (const Extent& illegal : {Extent{8192, 1, 1}, Extent{64, 2, 1}, Extent{kNoLimit, 1, 1}}) {
    BOOST_TEST(with_result({1194877, illegal}, 1194877).reason != Reason::tuned);
  }
  for (const Verdict verdict :
       {Verdict::size_dependent, Verdict::group_dependent, Verdict::unknown}) {
    BOOST_TEST(with_result({1194877, {512, 1, 1}}, 1194877, verdict).strategy == Strategy::plain);
  }
  BOOST_TEST(with_result({1024, {512, 1, 1}}, 1024, Verdict::group_dependent).strategy ==
             Strategy::plain);
}

BOOST_AUTO_TEST_CASE(only_a_result_may_exceed_a_limit_that_the_driver_understates) {
  model::Kernel kernel = kernel_that_is(Verdict::splittable);
  kernel.max_items_per_group = 256;
  const planner::TunedShapes results{{{1194877, {512, 1, 1}}}};
  BOOST_TEST(local_of(results.choose({gpu(), kernel, 1194877})) == "256");
  kernel.max_tuned_items = 1024;
  BOOST_TEST(local_of(results.choose({gpu(), kernel, 1194877})) == "512");
  BOOST_TEST(local_of(results.choose({gpu(), kernel, 16777259})) == "256");
}

BOOST_AUTO_TEST_CASE(a_result_does_not_serve_arguments_that_may_give_another_order) {
  const model::Device device = gpu();
  const model::Kernel kernel = with_accesses(Verdict::splittable, kUnknownOrder, kUnknownOrder);
  const Range range(2048, 2048);
  const auto strides = [](std::int32_t x, std::int32_t y) { return planner::Integers{{x, y}, 2}; };
  planner::TunedShapes results{{{range, {1, 256, 1}}}};
  results.shapes[0].conditions = planner::Conditions::of(strides(2048, 1));
  const auto serves = [&](const planner::Integers* integers) {
    return planner::plan_of_result({device, kernel, range}, results.match(range, {}, integers),
                                   false)
        .has_value();
  };
  for (const planner::Integers& alike : {strides(2048, 1), strides(2064, 1)})
    BOOST_TEST(serves(&alike));
  const planner::Integers transposed = strides(1, 2048);
  BOOST_TEST(!serves(&transposed));
  BOOST_TEST(!serves(nullptr), "the library cannot see arguments");
}

BOOST_AUTO_TEST_CASE(a_result_for_rows_does_not_serve_arguments_that_are_known_to_give_columns) {
  const model::Device device = gpu();
  const model::Strides columns{model::Stride::far, model::Stride::unit, model::Stride::none};
  model::Kernel kernel = with_accesses(Verdict::splittable, columns, columns);
  const Range range(2048, 2048);
  planner::TunedShapes results{{{range, {256, 1, 1}}}};
  results.shapes[0].conditions = planner::Conditions::of({{1, 2048}, 2});
  const planner::Integers transposed{{2048, 1}, 2};
  const auto serves = [&] {
    const planner::Match match = results.match(range, {}, &transposed);
    return planner::plan_of_result({device, kernel, range}, match, false).has_value();
  };
  BOOST_TEST(serves(), "an order that no argument decides is the same in every launch");
  kernel.work.has_order_from_arguments = true;
  BOOST_TEST(!serves());
}

BOOST_AUTO_TEST_CASE(a_flag_holds_only_for_its_measured_values_and_a_counter_for_any) {
  const auto word = [](std::int32_t value) { return planner::Integers{{value}, 1}; };
  auto conditions = planner::Conditions::of(word(1));
  conditions.widen_to(word(5));
  BOOST_TEST(conditions.hold_for(word(5)));
  BOOST_TEST(!conditions.hold_for(word(2)));
  for (std::int32_t step = 6; step < 12; ++step) conditions.widen_to(word(step));
  BOOST_TEST(conditions.hold_for(word(1000)));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
