#include "model/cost/cost.hpp"
#include "planner/planner.hpp"
#include "support/devices.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

LaunchPlan choose(const model::Device& device, Verdict verdict, const Range& range,
                  const Options& options = {}) {
  return planner::choose({device, kernel_that_is(verdict), range, options});
}

model::Device radeon_hd_5750() {
  model::Device device = gpu("terascale2", "amd");
  device.compute_units = 9;
  device.lanes = 64;
  device.max_items_per_group = 256;
  return device;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(choices)

BOOST_AUTO_TEST_CASE(every_size_without_a_good_divisor_gets_full_wavefronts) {
  for (const model::Device& device : {radeon_hd_5750(), gpu(), cpu()}) {
    for (const Range range :
         {Range(1000000), Range(1194877), Range(2000000), Range(1761303163), Range(524287),
          Range(524289), Range(1, 1194877), Range(2, 2, 1000003)}) {
      for (const Verdict verdict : {Verdict::splittable, Verdict::guarded}) {
        const LaunchPlan plan = choose(device, verdict, range);
        const bool has_short_rows = device.is_cpu() && range.size[0] == 2;
        BOOST_TEST(
            (has_short_rows || model::lane_use(device, kernel_that_is(verdict), plan) > 0.85),
            to_text(range.size, 3) << " got " << local_of(plan));
        BOOST_TEST(volume(plan.local) >= 64);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(the_verdict_decides_the_strategy) {
  BOOST_TEST(choose(gpu(), Verdict::splittable, 1194877).strategy == Strategy::split);
  BOOST_TEST(choose(gpu(), Verdict::guarded, 1194877).strategy == Strategy::pad);
  BOOST_TEST(choose(gpu(), Verdict::size_dependent, {2003, 1024}).strategy == Strategy::divisor);
  BOOST_TEST(choose(gpu(), Verdict::size_dependent, 1194877).reason == Reason::no_better_divisor);
  BOOST_TEST(choose(gpu(), Verdict::group_dependent, 1194877).reason == Reason::group_dependent);
  BOOST_TEST(choose(gpu(), Verdict::unknown, 1194877).reason == Reason::unknown_kernel);
}

BOOST_AUTO_TEST_CASE(a_good_choice_of_the_driver_is_kept) {
  model::Kernel kernel = kernel_that_is(Verdict::splittable);
  kernel.max_items_per_group = 256;  // as NVIDIA reports it
  BOOST_TEST(planner::choose({gpu(), kernel, 1 << 24}).reason == Reason::driver_is_good);
  BOOST_TEST(planner::choose({gpu(), kernel, {13, 11}}).reason != Reason::driver_is_good);
  BOOST_TEST(choose(cpu(), Verdict::splittable, 1 << 20).reason == Reason::driver_is_good);
}

BOOST_AUTO_TEST_CASE(a_given_local_size_is_kept_and_only_a_guard_pads_to_it) {
  Options options;
  options.local = {1000, 1, 1};
  BOOST_TEST(choose(gpu(), Verdict::splittable, 1009, options).strategy == Strategy::plain);
  BOOST_TEST(choose(gpu(), Verdict::guarded, 1009, options).global[0] == 2000);
}

BOOST_AUTO_TEST_CASE(a_heavy_kernel_gets_every_core) {
  model::Kernel heavy = kernel_that_is(Verdict::splittable);
  heavy.work.operations = 1e5;
  for (const std::size_t size : {4093, 4096, 1009}) {
    BOOST_TEST(model::unit_utilization(cpu(), heavy, planner::choose({cpu(), heavy, size})) > 0.9);
  }
}

BOOST_AUTO_TEST_CASE(a_column_major_kernel_gets_groups_along_y) {
  const model::Kernel kernel = with_accesses(Verdict::splittable, kColumnMajor, kColumnMajor);
  for (const model::Device& device : {gpu(), cpu()}) {
    const LaunchPlan plan = planner::choose({device, kernel, {1024, 1024}});
    BOOST_TEST(plan.local[1] >= 32);
    BOOST_TEST(plan.reason == Reason::memory_order);
  }
}

BOOST_AUTO_TEST_CASE(a_transpose_gets_narrow_tiles_only_where_its_rows_share_a_cache_set) {
  const model::Kernel transpose = with_accesses(Verdict::splittable, kRowMajor, kColumnMajor);
  BOOST_TEST(planner::choose({cpu(), transpose, {1024, 1024}}).local[0] <= 8);
  BOOST_TEST(planner::choose({cpu(), transpose, {2003, 1009}}).reason == Reason::unsure_gain);
  const LaunchPlan plan = planner::ranked({cpu(), transpose, {2003, 1009}}).at(0);
  BOOST_TEST(std::min(plan.local[0], plan.local[1]) >= 16);
}

BOOST_AUTO_TEST_CASE(short_rows_are_stacked_into_large_groups) {
  const model::Kernel copy = with_accesses(Verdict::splittable, kRowMajor, kRowMajor);
  BOOST_TEST(planner::choose({cpu(), copy, {3, 100003}}).local[1] >= 64);
}

BOOST_AUTO_TEST_CASE(whole_rows_are_stacked_along_y_before_z) {
  const model::Kernel copy = with_accesses(Verdict::splittable, kRowMajor, kRowMajor);
  BOOST_TEST(planner::choose({cpu(), copy, {122, 134, 62}}).local[2] <= 2);
}

BOOST_AUTO_TEST_CASE(a_loop_keeps_the_drivers_long_rows_though_they_are_not_whole_vectors) {
  for (const char* driver : {"pocl", "intel-cpu"}) {
    BOOST_TEST(choose(cpu(driver), Verdict::splittable, {2003, 1009}).local[0] == 2003);
  }
}

BOOST_AUTO_TEST_CASE(reusable_shapes_serve_every_size) {
  for (std::size_t size = 1; size < 30000000; size = size * 11 / 10 + 1) {
    for (const Range range : {Range(size), Range(size, 1009), Range(13, size, 7)}) {
      const LaunchPlan plan =
          planner::choose({cpu(), kernel_that_is(Verdict::splittable), range, {}, false, true});
      BOOST_TEST_REQUIRE(planner::is_reusable(plan));
    }
  }
}

BOOST_AUTO_TEST_CASE(nearby_sizes_of_a_light_kernel_share_one_reusable_shape) {
  model::Kernel light = with_accesses(Verdict::splittable, kRowMajor, kRowMajor);
  light.work.accesses[0].count = 2;
  for (std::size_t size = 900001; size < 1100000; size += 1999) {
    const LaunchPlan plan = planner::choose({cpu(), light, size, {}, false, true});
    BOOST_TEST_REQUIRE((plan.local[0] == 1024 || plan.strategy == Strategy::plain));
    BOOST_TEST_REQUIRE(planner::is_reusable(plan));
  }
}

BOOST_AUTO_TEST_CASE(plain_facts_are_enough_to_plan) {
  DeviceFacts device;
  device.compute_units = 20;
  Options options;
  options.guards_itself = true;
  options.local_mem_bytes_per_item = device.local_mem_bytes / 100;
  const Plan plan = ndfit::plan(device, {Verdict::group_dependent}, 991, options);
  BOOST_TEST(plan.strategy == Strategy::pad);
  BOOST_TEST(plan.local[0] <= 100);
  BOOST_TEST(plan.groups == ceil_div(991, plan.local[0]));
}

BOOST_AUTO_TEST_CASE(empty_and_overflowing_ranges_are_left_to_the_driver) {
  for (const Range range :
       {Range(0), Range(5, 0), offset_by(kNoLimit, {1, 0, 0}), Range(kNoLimit, 2)}) {
    BOOST_TEST(choose(cpu(), Verdict::splittable, range).reason == Reason::invalid_launch);
  }
}

BOOST_AUTO_TEST_CASE(a_remainder_that_happens_to_be_round_costs_no_compile) {
  const model::Device device = cpu();
  const model::Kernel kernel = kernel_that_is(Verdict::splittable);
  planner::Request request{device, kernel, 1000 * 1024 + 16};
  request.reusable_shapes_only = true;
  BOOST_TEST(planner::choose(request).pieces[1].local[0] == 1);
}

BOOST_AUTO_TEST_CASE(a_masked_kernel_keeps_its_powers_of_two_when_disabled_or_unproved) {
  model::Kernel unproved;
  unproved.safety.takes_range = true;
  BOOST_TEST(local_of(planner::choose({cpu(), unproved, 1000000})) == "64");
  model::Kernel masked = kernel_that_is(Verdict::guarded);
  masked.safety.sees_groups = true;
  BOOST_TEST(local_of(planner::choose({cpu(), masked, 1194877, {}, true})) == "256");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
