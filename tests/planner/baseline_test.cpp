#include "model/cost/cost.hpp"
#include "planner/planner.hpp"
#include "support/devices.hpp"
#include "support/random.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

model::Kernel light(model::Strides strides, Verdict verdict = Verdict::splittable) {
  model::Kernel kernel = with_accesses(verdict, strides, strides);
  kernel.max_items_per_group = 4096;
  return kernel;
}

model::Kernel long_loop() {
  model::Kernel kernel = light(kRowMajor);
  kernel.work.operations = 1000;
  kernel.work.is_serial = true;
  return kernel;
}

model::Kernel on_nvidia(model::Kernel kernel) {
  kernel.max_items_per_group = 256;
  return kernel;
}

bool is_kept(const model::Device& device, const model::Kernel& kernel, const Range& range) {
  return planner::choose({device, kernel, range}).strategy == Strategy::plain;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(baseline)

BOOST_AUTO_TEST_CASE(an_unknown_order_keeps_a_shape_that_suits_any_one_order) {
  for (const Range range : {Range(4000, 3000), Range(2048, 1024), Range(256, 256, 256)}) {
    BOOST_TEST(planner::choose({cpu(), light(kUnknownOrder), range}).reason ==
               Reason::unknown_order);
    BOOST_TEST(is_kept(gpu(), on_nvidia(light(kUnknownOrder)), range));
  }
  BOOST_TEST(is_kept(cpu(), light(kUnknownOrder), {4099, 1031}));
  BOOST_TEST(!is_kept(cpu(), light(kRowMajor), {4099, 1031}));
}

BOOST_AUTO_TEST_CASE(an_unknown_order_still_leaves_the_prime_cliff_and_gets_a_tile) {
  for (const model::Device& device : {cpu(), gpu()}) {
    BOOST_TEST(planner::choose({device, light(kUnknownOrder), 1194877}).local[0] >= 256);
    const LaunchPlan plan = planner::choose({device, light(kUnknownOrder), {4099, 4111}});
    BOOST_TEST(std::min(plan.local[0], plan.local[1]) >= 4, local_of(plan));
  }
}

BOOST_AUTO_TEST_CASE(groups_of_one_go_whatever_the_kernel_weighs) {
  for (const model::Device& device : {cpu(), cpu("intel-cpu"), gpu(), gpu("gcn", "amd")}) {
    for (const double operations : {1, 30, 300, 3000, 1000000}) {
      for (const bool is_serial : {false, true}) {
        model::Kernel kernel = light(kUnknownOrder);
        kernel.work.operations = operations;
        kernel.work.is_serial = is_serial;
        for (const Range range :
             {Range(100003), Range(std::size_t{2} * 1194877), Range(4099, 4111)}) {
          BOOST_TEST(volume(planner::choose({device, kernel, range}).local) >= 16,
                     device.driver->id << ' ' << operations << ' ' << to_text(range.size, 2));
        }
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(no_change_is_predicted_to_lose_in_any_order_at_either_pace) {
  Random random(1);
  int changes = 0;
  for (int i = 0; i < 600; ++i) {
    const model::Device device = random.one_in(2) ? cpu() : gpu();
    const Range range = random.one_in(2)
                            ? Range(random.of_bits(14), random.of_bits(14))
                            : Range(random.of_bits(9), random.of_bits(9), random.of_bits(9));
    const model::Kernel kernel = light(kUnknownOrder);
    const LaunchPlan plan = planner::choose({device, kernel, range});
    if (plan.strategy == Strategy::plain) continue;
    ++changes;
    for (unsigned d = 0; d < range.dims; ++d) {
      if (range.size[d] == 1) continue;
      const model::Kernel truth = model::contiguous_along(kernel, d);
      const model::Times own = model::predicted_times(device, truth, plan);
      const model::Times plain =
          model::predicted_times(device, truth, planner::plain({device, truth, range}));
      BOOST_TEST_REQUIRE(own.alone_ns < plain.alone_ns, to_text(range.size, 3));
      BOOST_TEST_REQUIRE(own.in_batch_ns < 1.04 * plain.in_batch_ns, to_text(range.size, 3));
    }
  }
  BOOST_TEST(changes > 50);
}

BOOST_AUTO_TEST_CASE(the_candidates_of_an_unknown_order_start_with_the_best_of_each) {
  const Range range(160, 150, 140);
  for (const model::Device& device : {cpu(), gpu()}) {
    const model::Kernel kernel = light(kUnknownOrder);
    const auto candidates = planner::ranked({device, kernel, range});
    for (unsigned d = 0; d < 3; ++d) {
      const auto best = planner::ranked({device, model::contiguous_along(kernel, d), range});
      BOOST_TEST(local_of(candidates.at(d)) == local_of(best.at(0)));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_batch_pays_for_every_enqueue_of_a_split) {
  const model::Device device = gpu();
  const model::Kernel kernel = on_nvidia(light(kRowMajor));
  const planner::Request request{device, kernel, {1366, 769}};
  const LaunchPlan split = planner::with_local(request, {256, 1, 1}).value();
  BOOST_TEST(model::predicted_times(device, kernel, split).in_batch_ns >=
             2 * device.driver->enqueue_ns);
  BOOST_TEST(planner::choose(request).piece_count == 1);
}

BOOST_AUTO_TEST_CASE(a_long_loop_that_fits_the_gpu_at_once_is_not_split) {
  for (const std::size_t size : {251, 1021, 3989}) {
    BOOST_TEST(planner::choose({gpu(), on_nvidia(long_loop()), size}).piece_count == 1);
  }
}

BOOST_AUTO_TEST_CASE(a_main_block_that_hides_behind_an_enqueue_still_gets_full_wavefronts) {
  BOOST_TEST(planner::choose({gpu(), on_nvidia(long_loop()), 30011}).local[0] >= 32);
}

BOOST_AUTO_TEST_CASE(a_loop_over_a_small_prime_range_gets_every_core) {
  BOOST_TEST(planner::choose({cpu(), long_loop(), 4093}).reason == Reason::idle_units);
}

BOOST_AUTO_TEST_CASE(the_cost_of_starting_groups_is_no_cliff) {
  for (const Range& range : {Range(1920, 1080), Range(1000000)}) {
    BOOST_TEST(is_kept(cpu(), light(kRowMajor), range), to_text(range.size, range.dims));
  }
}

BOOST_AUTO_TEST_CASE(a_long_loop_keeps_its_full_vectors_on_llvmpipe_and_the_cliff_goes) {
  for (const char* driver : {"llvmpipe", "llvmpipe-26"}) {
    for (const std::size_t size : {251, 1021}) {
      BOOST_TEST(planner::choose({llvmpipe(driver), long_loop(), size}).local[0] >= 8);
    }
    BOOST_TEST(planner::choose({llvmpipe(driver), light(kRowMajor), 1194877}).local[0] >= 64);
  }
}

BOOST_AUTO_TEST_CASE(a_small_range_is_not_split_where_a_launch_is_slow) {
  BOOST_TEST(is_kept(llvmpipe("llvmpipe"), long_loop(), 3989));
  BOOST_TEST(!is_kept(llvmpipe("llvmpipe-26"), long_loop(), 3989));
}

BOOST_AUTO_TEST_CASE(on_an_unmeasured_cpu_the_order_in_memory_is_no_reason_to_change) {
  BOOST_TEST(is_kept(llvmpipe("llvmpipe"), light(kColumnMajor), {1024, 1024}));
  BOOST_TEST(!is_kept(cpu(), light(kColumnMajor), {1024, 1024}));
}

BOOST_AUTO_TEST_CASE(a_modest_gain_is_left_to_a_measurement) {
  // Three groups keep two cores busy for three quarters of the time.
  const model::Device device = cpu();
  const model::Kernel kernel = long_loop();
  const planner::Request request{device, kernel, std::size_t{3} * 4093};
  BOOST_TEST(model::predicted_ns(device, kernel, planner::ranked(request).at(0)) <
             0.9 * model::predicted_ns(device, kernel, planner::plain(request)));
  BOOST_TEST(planner::choose(request).reason == Reason::unsure_gain);
}

BOOST_AUTO_TEST_CASE(a_driver_with_an_unknown_rule_is_overruled_only_where_it_has_no_good_choice) {
  model::Device phone = gpu("generic-gpu", "generic-gpu");
  phone.compute_units = 4;
  model::Kernel kernel = light(kColumnMajor, Verdict::guarded);
  BOOST_TEST(planner::choose({phone, kernel, {1024, 1024}}).reason == Reason::unmeasured_device);
  BOOST_TEST(is_kept(phone, kernel, {2, 1021}));
  BOOST_TEST(planner::choose({phone, kernel, 1194877}).strategy == Strategy::pad);

  phone.non_uniform_groups = kernel.non_uniform_groups = true;
  BOOST_TEST(planner::choose({phone, kernel, 1194877}).strategy == Strategy::non_uniform);
  BOOST_TEST(is_kept(phone, kernel, {2, 1021}));
}

BOOST_AUTO_TEST_CASE(on_an_unmeasured_gpu_only_idle_lanes_and_crossed_rows_count) {
  model::Device phone = gpu("valhall", "clvk");
  phone.compute_units = 1;
  phone.lanes = 16;
  const model::Kernel kernel = light(kRowMajor, Verdict::guarded);
  // An H100 would start groups of 8x8 too slowly, but nobody has seen a phone do that.
  const planner::Request tiles{phone, kernel, {1920, 1080}};
  BOOST_TEST(model::predicted_ns(phone, kernel, planner::plain(tiles)) >
             2 * model::predicted_ns(phone, kernel, planner::ranked(tiles).at(0)));
  BOOST_TEST(planner::choose(tiles).strategy == Strategy::plain);
  BOOST_TEST(!planner::can_save_compiles(tiles));
  BOOST_TEST(planner::choose({phone, kernel, 1194877}).strategy == Strategy::pad);

  const model::Device radeon = gpu("rdna2", "amd");
  model::Kernel across = light(kColumnMajor);
  BOOST_TEST(!is_kept(radeon, across, {4096, 4096}));
  across.work.uses_images = true;
  BOOST_TEST(is_kept(radeon, across, {4096, 4096}));
}

BOOST_AUTO_TEST_CASE(a_reported_clock_sways_no_plan) {
  model::Device phone = gpu();
  phone.clock_mhz = 1;
  const model::Kernel kernel = on_nvidia(light(kRowMajor));
  for (const Range range : {Range(4093), Range(1366, 769), Range(61, 67)}) {
    BOOST_TEST(local_of(planner::choose({phone, kernel, range})) ==
               local_of(planner::choose({gpu(), kernel, range})));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
