#include "model/drivers/null_rules.hpp"

#include "support/devices.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

// Each expected value below is what the 2026.2 runtime chose, with two cores of eight lanes.
Extent null_choice(const model::Kernel& kernel, const Range& range) {
  model::Device device = cpu("intel-cpu");
  device.lanes = 8;
  device.max_items_per_group = 8192;
  device.max_items_per_dim = {8192, 8192, 8192};
  return model::intel_cpu_rule(device, kernel, range, model::divisors_of(range, device));
}

}  // namespace

BOOST_AUTO_TEST_CASE(intels_cpu_runtime_keeps_a_row_whole_only_in_a_large_range) {
  const auto length = [](const Range& range) { return null_choice({}, range)[0]; };
  BOOST_TEST(length({4099, 262}) == 1);
  BOOST_TEST(length({3000, 262}) == 3000);
  BOOST_TEST(length({3000, 67}) == 1000);
  BOOST_TEST(length(1000) == 40);
  BOOST_TEST(length(12) == 6);
  BOOST_TEST(length(8) == 8);
  BOOST_TEST(length(4194304) == 4096);
}

BOOST_AUTO_TEST_CASE(intels_cpu_runtime_follows_the_accesses_unless_the_kernel_sees_groups) {
  const auto local = [](const model::Kernel& kernel) {
    return to_text(null_choice(kernel, {2003, 1009}), 2);
  };
  BOOST_TEST(local(with_accesses(Verdict::splittable, kColumnMajor, kColumnMajor)) == "1x1009");
  BOOST_TEST(local(with_accesses(Verdict::splittable, kRowMajor, kColumnMajor)) == "2003x1");
  BOOST_TEST(local(with_accesses(Verdict::group_dependent, kColumnMajor, kColumnMajor)) ==
             "2003x1");
}

}  // namespace ndfit::test
