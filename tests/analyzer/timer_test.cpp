#include "measuring/timer_check.hpp"
#include "support/test.hpp"

namespace ndfit::analyzer {
namespace {

// A device that takes a nanosecond for each step, and whose timer is wrong by `factor`.
bool is_flagged(double factor, double launch_cost_ms) {
  return find_false_time([&](cl_uint steps) {
           const double ms = steps / 1e6;
           return ClockTimes{factor * ms, ms + launch_cost_ms};
         })
      .has_value();
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_timer_is_false_if_it_disagrees_with_the_host_on_long_launches) {
  for (const double launch_cost_ms : {0.01, 3.0, 30.0}) {
    BOOST_TEST(!is_flagged(1, launch_cost_ms));
    for (const double factor : {0.0, -1.0, 3.0 / 125})
      BOOST_TEST(is_flagged(factor, launch_cost_ms));
  }
  BOOST_TEST(is_flagged(1000, 0.01));
}

}  // namespace ndfit::analyzer
