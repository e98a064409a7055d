#include "planner/planner.hpp"
#include "planner/tuned.hpp"
#include "support/devices.hpp"
#include "support/random.hpp"
#include "support/test.hpp"
#include "twin/launch.hpp"
#include "twin/plans.hpp"

namespace ndfit::test {
namespace {

constexpr Range kPrime{1194877};

struct WithTwin {
  static model::Kernel allowing_twin(Verdict verdict) {
    model::Kernel kernel = with_accesses(verdict, kRowMajor, kRowMajor);
    kernel.safety.last_twin_form = TwinForm::guarded;
    return kernel;
  }

  planner::Request request(const Range& range) const {
    return planner::normalized({device, kernel, range});
  }

  // What the stored results give a launch in the layer, or else the estimate.
  LaunchPlan plan(const Range& range) const {
    const planner::Match match = stored.match(range, {}, nullptr);
    return planner::plan_of_result(request(range), match, /*may_use_twin=*/true)
        .value_or(planner::choose(request(range)));
  }

  model::Device device = gpu();
  model::Kernel kernel = allowing_twin(Verdict::size_dependent);
  planner::TunedShapes stored;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(planning_with_a_twin, WithTwin)

BOOST_AUTO_TEST_CASE(only_a_stored_win_brings_it_in_and_the_library_gets_the_best_plain_shape) {
  BOOST_TEST(!plan(kPrime).on_twin());
  kernel = allowing_twin(Verdict::splittable);
  stored.shapes.push_back({kPrime, {64, 1, 1}});
  stored.shapes[0].twin = {{128, 1, 1}, TwinForm::guarded};
  BOOST_TEST(plan(kPrime).on_twin());
  BOOST_TEST(local_of(plan(kPrime)) == "128");
  BOOST_TEST(!stored.choose(request(kPrime)).on_twin());
  BOOST_TEST(local_of(stored.choose(request(kPrime))) == "64");
}

BOOST_AUTO_TEST_CASE(a_stored_result_is_void_once_the_scan_no_longer_allows_it) {
  stored.shapes.push_back({kPrime, {64, 1, 1}});
  stored.shapes[0].twin = {{128, 1, 1}, TwinForm::guarded};
  kernel.safety = model::Safety::of(Verdict::group_dependent);
  BOOST_TEST(plan(kPrime).strategy == Strategy::plain);
}

BOOST_AUTO_TEST_CASE(a_twin_with_a_constant_range_serves_no_other_size_and_no_offset) {
  kernel.safety.may_assume.has_constant_range = true;
  stored.shapes.push_back({kPrime});
  stored.shapes[0].twin = {{128, 1, 1}, TwinForm::guarded, kernel.safety.may_assume};
  BOOST_TEST(plan(kPrime).on_twin());
  BOOST_TEST(!plan(kPrime.size[0] + 2).on_twin());
  BOOST_TEST(!plan(offset_by(kPrime, {1, 0, 0})).on_twin());
}

BOOST_AUTO_TEST_CASE(even_a_forced_twin_keeps_to_the_rules) {
  const auto is_forced = [&](const std::function<void(planner::Request&)>& change) {
    planner::Request changed = request(kPrime);
    change(changed);
    return planner::forced_plan(changed, TwinForm::guarded, {}).has_value();
  };
  BOOST_TEST(is_forced([](auto& each) { each.range = offset_by(kPrime, {2097151, 0, 0}); }));
  BOOST_TEST(!is_forced([](auto& each) { each.range = offset_by(kPrime, {INT32_MAX, 0, 0}); }));
  BOOST_TEST(!is_forced([](auto& each) { each.range = std::size_t{1} << 31; }));
  BOOST_TEST(!is_forced([](auto& each) { each.options.local = {1, 1, 1}; }));
  BOOST_TEST(!is_forced([](auto& each) { each.options.power_of_two = true; }));
  BOOST_TEST(!is_forced([](auto& each) { each.disabled = true; }));
  BOOST_TEST(!is_forced([&](auto&) { kernel.safety.last_twin_form = TwinForm::none; }));
}

BOOST_AUTO_TEST_CASE(every_plan_is_one_piece_whose_ids_fit_an_int_and_whose_offset_holds_no_data) {
  Random random(1);
  int padded = 0;
  for (int i = 0; i < 300; ++i) {
    device = random.pick({gpu(), gpu("sm_90", "amd"), cpu(), cpu("intel-cpu")});
    Range range;
    range.dims = 1 + random.below(3);
    for (unsigned d = 0; d < range.dims; ++d) {
      range.size[d] = random.of_bits(d == 0 ? 32 : 12);
      range.offset[d] = random.one_in(2) ? 0 : random.of_bits(31);
    }
    planner::Request on_twin = request(range);
    on_twin.twin_form = TwinForm::guarded;
    for (const LaunchPlan& each : planner::ranked(on_twin)) {
      BOOST_TEST_REQUIRE((each.on_twin() && each.piece_count == 1));
      BOOST_TEST_REQUIRE(planner::is_safe(request(range), each));
      const Piece piece = twin::launch_of(each);
      for (unsigned d = 0; d < 3; ++d) {
        BOOST_TEST_REQUIRE(piece.offset[d] == range.offset[d]);
        BOOST_TEST_REQUIRE(piece.offset[d] + piece.global[d] <= std::size_t{INT32_MAX});
      }
      if (each.strategy == Strategy::pad) ++padded;
    }
  }
  BOOST_TEST(padded > 1000);
}

BOOST_AUTO_TEST_CASE(a_thread_with_several_items_makes_the_launch_smaller) {
  const Range image{3840, 2160};
  kernel.safety.last_twin_form = TwinForm::tiles;
  stored.shapes.push_back({image});
  stored.shapes[0].twin = {{128, 1, 1}, TwinForm::items_4};
  BOOST_TEST(to_text(twin::launch_of(plan(image)).global, 2) == "3840x540");
}

BOOST_AUTO_TEST_CASE(passes_need_groups_that_are_known_and_legal_if_the_kernel_sees_them) {
  device = cpu();
  kernel.safety = model::Safety::of(Verdict::group_dependent);
  kernel.safety.last_twin_form = TwinForm::passes;
  const auto may_run_with = [&](const Extent& local) {
    planner::Request given = request(16384);
    given.options.local = local;
    given.tuning_may_replace_local = true;
    return planner::plan_for(given, {{1024, 1, 1}, TwinForm::passes}).has_value();
  };
  BOOST_TEST(may_run_with({128, 1, 1}));
  BOOST_TEST(!may_run_with({}));
  BOOST_TEST(!may_run_with({100, 1, 1}));
  BOOST_TEST(!may_run_with({16384, 1, 1}));
}

BOOST_AUTO_TEST_CASE(a_thread_gets_no_more_work_items_than_its_stack_can_hold) {
  device = cpu();
  kernel.safety.last_twin_form = kTwinForms.back();
  for (const TwinForm form : {TwinForm::items_8, TwinForm::passes, TwinForm::passes_4}) {
    kernel.safety.private_bytes = 64;
    BOOST_TEST(planner::may_have_twin(request(16), form), name(form));
    kernel.safety.private_bytes = device.stack_bytes / 4;
    BOOST_TEST(!planner::may_have_twin(request(16), form), name(form));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
