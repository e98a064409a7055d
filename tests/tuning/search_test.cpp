#include "tuning/search.hpp"

#include <set>

#include "planner/planner.hpp"
#include "support/devices.hpp"
#include "support/random.hpp"
#include "support/test.hpp"
#include "tuning/edit.hpp"

namespace ndfit::test {
namespace {

using tuning::Compare;

// A launch to tune, whose times and outputs are known by construction. Its clock is noisy.
struct PretendRunner : tuning::Runner {
  double as_written_ms() override { return *run_ms(planner::plain(request)); }
  bool repeats_itself() override { return is_repeatable; }
  std::optional<double> run_ms(const LaunchPlan& plan) override {
    latest = plan;
    if (!is_accepted(plan)) return std::nullopt;
    const double share = static_cast<double>(volume(plan.range.size)) /
                         static_cast<double>(volume(request.range.size));
    const double ms = share * true_ms(plan) * (1 + static_cast<double>(random.below(100)) / 1000);
    longest_run_ms = std::max(longest_run_ms, ms);
    return ms;
  }
  bool has_expected_output(Compare which) override { return is_right(latest, which); }
  bool rounds_differently(const LaunchPlan& /*plan*/) override { return hides_other_rounding; }

  tuning::Outcome search(std::size_t most_trials = kNoLimit) {
    return tuning::search(
        request, {}, *this,
        {/*budget_ms=*/1e9, most_trials, /*tries_twins=*/true, kernel.safety.may_assume});
  }

  model::Device device = gpu();
  model::Kernel kernel = with_accesses(Verdict::splittable, kRowMajor, kRowMajor);
  planner::Request request = planner::normalized({device, kernel, {2048, 1024}});
  std::function<double(const LaunchPlan&)> true_ms = [](const LaunchPlan&) { return 1.0; };
  std::function<bool(const LaunchPlan&)> is_accepted = [](const LaunchPlan&) { return true; };
  std::function<bool(const LaunchPlan&, Compare)> is_right = [](auto&, auto) { return true; };
  bool is_repeatable = true;
  bool hides_other_rounding = false;
  LaunchPlan latest;
  double longest_run_ms = 0;
  Random random{1};
};

// Shapes that the model dislikes.
double small_groups_win(const LaunchPlan& plan) { return volume(plan.local) == 4 ? 0.2 : 1; }
double twins_win(const LaunchPlan& plan) { return plan.on_twin() ? 0.5 : 1; }

}  // namespace

BOOST_FIXTURE_TEST_SUITE(searching, PretendRunner)

BOOST_AUTO_TEST_CASE(the_trials_are_safe_distinct_and_no_more_than_were_asked_for) {
  std::set<Extent> locals;
  const tuning::Outcome outcome = search(/*most_trials=*/30);
  for (const tuning::Trial& trial : outcome.trials) {
    BOOST_TEST(planner::is_safe(request, trial.plan));
    BOOST_TEST(locals.insert(planner::Choice::of(trial.plan).local).second);
  }
  BOOST_TEST(outcome.trials.size() == 1 + 30);
}

BOOST_AUTO_TEST_CASE(it_finds_a_shape_that_the_model_dislikes) {
  true_ms = small_groups_win;
  const tuning::Outcome outcome = search();
  BOOST_TEST(volume(outcome.winner().value().local) == 4);
  BOOST_TEST(outcome.speedup() == 5, boost::test_tools::tolerance(0.03));
}

BOOST_AUTO_TEST_CASE(a_shape_that_is_refused_or_changes_any_byte_does_not_win) {
  true_ms = small_groups_win;
  for (const Compare shown_by : {Compare::changed_bytes, Compare::every_byte}) {
    is_right = [&](const LaunchPlan& plan, Compare which) {
      return volume(plan.local) != 4 || (which != shown_by && which != Compare::every_byte);
    };
    const tuning::Outcome outcome = search();
    BOOST_TEST(!outcome.winner());
    BOOST_TEST(outcome.trials_with_other_bytes() > 0);
  }
  is_right = [](auto&, auto) { return true; };
  is_accepted = [](const LaunchPlan& plan) { return volume(plan.local) != 4; };
  BOOST_TEST(!search().winner());
}

BOOST_AUTO_TEST_CASE(noise_alone_wins_nothing) {
  for (int i = 0; i < 20; ++i) BOOST_TEST(!search().winner());
}

BOOST_AUTO_TEST_CASE(the_launch_as_written_wins_back_a_shape_that_the_estimate_got_wrong) {
  request.range = {2003, 1009};
  BOOST_TEST_REQUIRE(planner::choose(request).strategy != Strategy::plain);
  true_ms = [](const LaunchPlan& plan) { return plan.strategy == Strategy::plain ? 1 : 3; };
  BOOST_TEST(!search().winner());
}

BOOST_AUTO_TEST_CASE(a_slow_shape_of_a_long_launch_is_tried_only_on_a_slice) {
  true_ms = [](const LaunchPlan& plan) { return volume(plan.local) < 32 ? 100000 : 100; };
  const tuning::Outcome outcome = search(/*most_trials=*/40);
  const auto is_slow = [&](const tuning::Trial& trial) { return volume(trial.plan.local) < 32; };
  BOOST_TEST(std::any_of(outcome.trials.begin(), outcome.trials.end(), is_slow));
  BOOST_TEST(longest_run_ms < 0.3 * 100000);
}

BOOST_AUTO_TEST_CASE(a_twin_takes_part_only_if_it_rounds_alike_and_the_launch_repeats_itself) {
  kernel.safety.last_twin_form = TwinForm::tiles;
  true_ms = twins_win;
  BOOST_TEST(search().best_twin.has_value());
  hides_other_rounding = true;
  BOOST_TEST(!search().best_twin.has_value());
  is_repeatable = false;
  for (const tuning::Trial& trial : search().trials) BOOST_TEST(!trial.plan.on_twin());
}

BOOST_AUTO_TEST_CASE(a_recheck_drops_a_twin_that_differs_or_loses_on_later_data) {
  kernel.safety.last_twin_form = TwinForm::tiles;
  true_ms = twins_win;
  const tuning::Outcome found = search();
  const auto keeps_twin = [&] {
    tuning::Outcome outcome = found;
    tuning::recheck(request, *this, outcome);
    return outcome.best_twin.has_value();
  };
  BOOST_TEST(keeps_twin());
  true_ms = [](const LaunchPlan& plan) { return plan.on_twin() ? 9 : 1; };
  BOOST_TEST(!keeps_twin());
  true_ms = twins_win;
  is_right = [](const LaunchPlan& plan, Compare) { return !plan.on_twin(); };
  BOOST_TEST(!keeps_twin());
}

BOOST_AUTO_TEST_CASE(constants_that_change_the_bytes_are_dropped_and_restrict_stays) {
  kernel.safety.last_twin_form = TwinForm::tiles;
  kernel.safety.may_assume = {/*restricted=*/0b011, /*constant=*/0b100};
  true_ms = [](const LaunchPlan& plan) { return plan.assumptions.restricted != 0 ? 0.5 : 1; };
  is_right = [](const LaunchPlan& plan, Compare) { return !plan.assumptions.has_constants(); };
  const tuning::Outcome outcome = search();
  BOOST_TEST((outcome.best().plan.assumptions == Assumptions{0b011}));
  BOOST_TEST(outcome.trials_with_other_bytes() == 1);
}

BOOST_AUTO_TEST_CASE(the_smallest_edit_is_the_one_that_the_gain_comes_from) {
  kernel.safety.last_twin_form = TwinForm::tiles;
  kernel.safety.may_assume = {/*restricted=*/0b011, /*constant=*/0b100};
  const auto edit_where = [&](const std::function<bool(const LaunchPlan&)>& is_fast) {
    true_ms = [&](const LaunchPlan& plan) {
      return (is_fast(plan) ? 0.25 : 1) * (plan.assumptions == kernel.safety.may_assume ? 0.9 : 1);
    };
    const tuning::Edit edit = tuning::smallest_edit(request, *this, search());
    BOOST_TEST(edit.speedup == 4.2, boost::test_tools::tolerance(0.15));
    return edit.choice;
  };
  using planner::Choice;
  BOOST_TEST((edit_where([](auto& plan) { return plan.assumptions.restricted != 0; }) ==
              Choice{{}, TwinForm::copy, {0b011}}));
  BOOST_TEST((edit_where([](auto& plan) { return plan.assumptions.constant != 0; }) ==
              Choice{{}, TwinForm::copy, {0, 0b100}}));
  BOOST_TEST((edit_where([](auto& plan) {
                return plan.local == Extent{8, 32, 1};
              }) == Choice{{8, 32, 1}}));
  BOOST_TEST((edit_where([](auto& plan) {
                return plan.twin_form == TwinForm::items_4;
              }).twin_form == TwinForm::items_4));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
