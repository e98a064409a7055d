#include "planner/planner.hpp"
#include "support/devices.hpp"
#include "support/test.hpp"

namespace ndfit::test {

BOOST_AUTO_TEST_CASE(each_mesa_rule_gives_what_a_kernel_saw_on_llvmpipe) {
  struct Seen {
    Range range;
    const char* on_25;
    const char* on_26;
  };
  const std::vector<Seen> recorded{
      {1021, "1021", "1021"},
      {2042, "2", "1021"},
      {4093, "1", "1"},
      {1000000, "64", "1000"},
      {{1920, 1080}, "128x8", "128x8"},
      {{1366, 768}, "2x256", "2x384"},
      {{1919, 1079}, "1x1", "101x1"},
      {{17, 512}, "1x512", "17x32"},
      {{122, 134, 62}, "2x2x2", "122x2x2"},
  };
  const model::Kernel kernel = kernel_that_is(Verdict::splittable);
  for (const Seen& seen : recorded) {
    BOOST_TEST(local_of(planner::plain({llvmpipe("llvmpipe"), kernel, seen.range})) == seen.on_25);
    BOOST_TEST(local_of(planner::plain({llvmpipe("llvmpipe-26"), kernel, seen.range})) ==
               seen.on_26);
  }
}

// Worked out from Mesa's source. With the slip, no large group fills whole sub-groups.
BOOST_AUTO_TEST_CASE(from_mesa_26_3_every_dimension_helps_to_fill_a_sub_group) {
  model::Device device = llvmpipe("llvmpipe-26");
  const auto local_on = [&](const char* version) {
    device.driver_version = version;
    return local_of(planner::plain({device, kernel_that_is(Verdict::splittable), {1125, 24}}));
  };
  BOOST_TEST(local_on("26.2.6") == "1x8");
  BOOST_TEST(local_on("26.3.0") == "125x8");
}

}  // namespace ndfit::test
