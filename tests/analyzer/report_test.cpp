// The report of `ndfit run`, on a fake driver whose times are known by construction.
#include "render/report.hpp"

#include "layer/fake_layer.hpp"
#include "planner/planner.hpp"
#include "running/sentences.hpp"
#include "support/devices.hpp"
#include "support/random.hpp"
#include "support/temp_dir.hpp"

namespace ndfit::test {
namespace {

using analyzer::Report;
using boost::test_tools::tolerance;

constexpr Range kRound{1 << 22};
constexpr cl_ulong kMs = 1000000;

constexpr const char* kBarrier =
    "kernel void k(global int* a) { a[get_global_id(0)] = 1;\nbarrier(CLK_GLOBAL_MEM_FENCE); }";

std::unique_ptr<ledger::Ledger> ledger_for(bool compares) {
  auto ledger = std::make_unique<ledger::Ledger>();
  ledger->processes = 1;
  ledger->mode.compares = compares;
  return ledger;
}

std::string joined(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

struct Run {
  enum class Trials { none, comparing };

  explicit Run(Trials trials = Trials::none)
      : ledger(ledger_for(trials == Trials::comparing)), rig({}, ledger.get()) {}

  void start() {
    rig.build();
    rig.cl.clCreateCommandQueue(rig.driver.context(), rig.driver.device(), 0, nullptr);
  }

  // A split's small piece takes no time.
  void takes(cl_ulong as_written_ns, cl_ulong reshaped_ns) {
    rig.driver.duration_ns = [=](const FakeLaunch& launch) {
      if (!launch.has_local) return as_written_ns;
      return volume(launch.piece.global) > 4096 ? reshaped_ns : 1;
    };
  }

  void launch(int times, const Range& range) {
    for (int i = 0; i < times; ++i) rig.enqueue(range);
  }

  double device_ms() const { return static_cast<double>(rig.driver.now_ns) / kMs; }

  // The program spends `host_ms` on other things.
  Report report(double host_ms = 1) {
    rig.layer.recorder->timer.collect();
    return {*ledger, {device_ms() + host_ms}};
  }

  std::unique_ptr<ledger::Ledger> ledger;
  FakeLayer rig;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(report_of_a_run)

BOOST_FIXTURE_TEST_CASE(entries_come_by_measured_time_whatever_the_model_expects, Run) {
  start();
  takes(kMs / 100, 0);
  launch(100, kRound);
  takes(9 * kMs, 0);
  launch(1, 256);
  const Report done = report(/*host_ms=*/10);
  BOOST_TEST(done.entries.at(0).size() == "256");
  BOOST_TEST(done.entries.at(1).kernel_ms.value_or(0) == 1, tolerance(0.001));
  BOOST_TEST(done.kernels.size() == 1);
  BOOST_TEST(contains(headline(done).at(0), "10.0 ms on the device, 50% of the run's 20.0 ms"));
  BOOST_TEST(!contains(joined(headline(done)), "Nothing to gain"));
}

BOOST_FIXTURE_TEST_CASE(sampling_is_fooled_neither_by_a_period_nor_by_a_trend, Run) {
  start();
  rig.driver.duration_ns = [launches = cl_ulong{0}](const FakeLaunch&) mutable {
    ++launches;
    return (launches % 4 == 1 ? 3 : 1) * (10000 + 2 * launches);
  };
  launch(30000, kRound);
  // This is three standard errors. A sampler in step with the period would be off by half or more.
  BOOST_TEST(report().kernel_ms.value_or(0) == device_ms(), tolerance(0.12));
  BOOST_TEST(rig.driver.events.size() < 3000);
  BOOST_TEST(contains(headline(report()).at(0), "estimated from a measured"));
}

BOOST_FIXTURE_TEST_CASE(a_wasteful_launch_that_may_not_be_changed_is_not_nothing_to_gain, Run) {
  rig.program.source = "kernel void k(global int* a) { local int t[1]; barrier(0); a[0] = t[0]; }";
  start();
  takes(kMs, 0);
  launch(3, FakeLayer::kPrime);
  BOOST_TEST(!has_nothing_to_gain(report()));
}

BOOST_FIXTURE_TEST_CASE(neither_is_a_launch_whose_best_shape_only_trials_could_find, Run) {
  rig.program.source =
      "kernel void k(global int* a, int sx, int sy) {"
      "  a[get_global_id(0) * sx + get_global_id(1) * sy] = 1; }";
  start();
  takes(kMs, 0);
  launch(3, {2048, 2048});
  const Report done = report();
  BOOST_TEST(!has_nothing_to_gain(done));
  BOOST_TEST(
      contains(joined(headline(done)),
               "Not yet tuned: 3 launches of k. One run with --tune would try other local sizes, "
               "`restrict`, "
               "constants and several work-items in each thread, for a predicted 4 s more."));
}

BOOST_FIXTURE_TEST_CASE(a_program_that_waits_only_at_its_end_is_sampled_to_its_end, Run) {
  start();
  rig.driver.duration_ns = [launches = cl_ulong{0}](const FakeLaunch&) mutable {
    return 10 * kMs + ++launches * kMs / 100;
  };
  launch(2, kRound);  // These show that each launch is long enough to be timed.
  rig.driver.status_of_new_events = CL_SUBMITTED;
  launch(5000, kRound);
  for (FakeEvent& event : rig.driver.events) event.status = CL_COMPLETE;
  // The first 512 launches alone would give a third of the true time.
  BOOST_TEST(report().kernel_ms.value_or(0) == device_ms(), tolerance(0.1));
}

BOOST_FIXTURE_TEST_CASE(a_saving_that_was_not_measured_is_not_stated, Run) {
  start();
  takes(10 * kMs, kMs);
  launch(50, FakeLayer::kPrime);
  const Report done = report();
  BOOST_TEST((done.reshaped_launches == 50 && !done.saved_ms));
  BOOST_TEST(contains(joined(headline(done)), "was not measured; --compare"));
}

BOOST_AUTO_TEST_CASE(comparing_tells_a_gain_from_a_loss) {
  for (const auto& [reshaped_ms, word] : {std::pair(1, " saved "), std::pair(14, " lost ")}) {
    Run run(Run::Trials::comparing);
    run.start();
    run.takes(10 * kMs, reshaped_ms * kMs);
    run.launch(101, FakeLayer::kPrime);
    const Report done = run.report();
    BOOST_TEST(done.reshaped_launches == 81);
    BOOST_TEST(done.saved_ms.value_or(0) == 1010 - run.device_ms(), tolerance(0.001));
    BOOST_TEST(contains(joined(headline(done)), word));
  }
}

BOOST_AUTO_TEST_CASE(noise_shows_in_a_margin_that_covers_the_true_saving) {
  Run run(Run::Trials::comparing);
  run.start();
  run.rig.driver.duration_ns = [random = Random{1}](const FakeLaunch& launch) mutable {
    return volume(launch.piece.global) > 4096 ? kMs + random.below(kMs) : 1;
  };
  run.launch(500, FakeLayer::kPrime);
  const Report done = run.report();
  const double margin_ms = done.entries.at(0).saving_margin_ms.value_or(0);
  // Times spread by 1 ms / sqrt(12), and 400 launches are compared with 100.
  const double standard_error_ms = 400 * std::sqrt((1.0 / 400 + 1.0 / 100) / 12);
  BOOST_TEST((margin_ms > 1.8 * standard_error_ms && margin_ms < 4 * standard_error_ms));
  BOOST_TEST(std::abs(done.saved_ms.value_or(1e9)) < margin_ms);
  BOOST_TEST(contains(joined(headline(done)), "give or take"));
}

BOOST_AUTO_TEST_CASE(a_margin_holds_or_is_withheld_however_the_work_varies) {
  using Work = std::function<double(int, Random&)>;
  const std::vector<Work> works{[](int, Random& random) { return random.below(12) == 0 ? 100 : 1; },
                                [](int i, Random&) { return std::exp(-i / 8.0); },
                                [](int i, Random&) { return i == 0 ? 50 : 1; },
                                [](int i, Random&) { return 1 + i % 5 * 10; },
                                [](int, Random& random) { return std::exp2(random.below(8)); }};
  int margins = 0;
  int misses = 0;
  for (int seed = 0; seed < 100; ++seed) {
    Run run(Run::Trials::comparing);
    run.start();
    Random random{static_cast<std::uint64_t>(seed)};
    double all_as_written_ms = 0;
    for (int i = 0; i < 20 + seed; ++i) {
      const auto ns = static_cast<cl_ulong>(kMs * (0.01 + works[seed % works.size()](i, random)));
      run.takes(10 * ns, ns);
      run.launch(1, FakeLayer::kPrime);
      all_as_written_ms += 10.0 * static_cast<double>(ns) / kMs;
    }
    const Report done = run.report();
    if (!done.saving_margin_ms) continue;
    ++margins;
    const double error_ms = done.saved_ms.value_or(0) - (all_as_written_ms - run.device_ms());
    if (std::abs(error_ms) > 1.001 * *done.saving_margin_ms) ++misses;
  }
  BOOST_TEST(margins > 70);
  BOOST_TEST(misses <= margins / 20);
}

BOOST_AUTO_TEST_CASE(a_wait_after_every_short_launch_is_the_cause_and_a_long_launch_is_a_warning) {
  Run waiting;
  waiting.start();
  waiting.takes(kMs / 200, 0);
  waiting.rig.driver.during_finish = [&] { waiting.rig.driver.now_ns += kMs / 50; };
  for (int i = 0; i < 1000; ++i) {
    waiting.launch(1, kRound);
    waiting.rig.cl.clFinish(waiting.rig.driver.queue());
  }
  BOOST_TEST(largest_cause(waiting.report()).key == "waits");
  BOOST_TEST(!contains(joined(headline(waiting.report())), "watchdog"));

  Run running;
  running.rig.program.source = kBarrier;
  running.start();
  running.takes(11000 * kMs, 0);
  running.launch(1, kRound);
  const Report done = running.report();
  BOOST_TEST((largest_cause(done).key == "kernels" && !has_nothing_to_gain(done)));
  BOOST_TEST(contains(joined(headline(done)),
                      "watchdog after 2 s. --max-launch cannot slice it: it uses barrier"));
}

BOOST_AUTO_TEST_CASE(a_baseline_tells_half_as_long_again_from_noise) {
  using Kind = analyzer::KernelChange::Kind;
  const TempDir folder;
  const std::string path = folder / "before.json";
  // One launch in four is disturbed, and the whole run may be a tenth slower.
  const auto change = [&](double factor, std::uint64_t seed, int warm_ups) {
    Run run;
    run.start();
    run.rig.driver.duration_ns = [](const FakeLaunch&) -> cl_ulong { return kMs / 2; };
    run.launch(warm_ups, kRound);
    Random random{seed};
    const double ns = kMs * factor * (1 + static_cast<double>(random.below(100)) / 1000);
    run.rig.driver.duration_ns = [&](const FakeLaunch&) {
      return static_cast<cl_ulong>(ns) + (random.below(4) == 0 ? random.below(5 * kMs) : 0);
    };
    run.launch(200, kRound);
    const Report done = run.report();
    if (seed == 0) analyzer::write_file(path, analyzer::text_of(report_json(done, {})));
    return compare_with(analyzer::read_baseline(path), done.entries).at(0).kind;
  };
  for (const int warm_ups : {0, 1}) {
    change(1, 0, warm_ups);
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
      BOOST_TEST((change(1, seed, warm_ups) == Kind::same), seed);
      BOOST_TEST((change(1.5, seed, warm_ups) == Kind::slower), seed);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_baseline_catches_a_gross_change_to_only_some_launches) {
  const TempDir folder;
  const std::string path = folder / "before.json";
  for (const cl_ulong later_ms : {5, 50}) {
    Run run;
    run.start();
    run.takes(5 * kMs, 0);
    run.launch(14, kRound);
    run.takes(later_ms * kMs, 0);
    run.launch(26, kRound);
    const Report done = run.report();
    if (later_ms == 5) analyzer::write_file(path, analyzer::text_of(report_json(done, {})));
    const auto change = compare_with(analyzer::read_baseline(path), done.entries).at(0);
    BOOST_TEST(change.kind_name() == (later_ms == 5 ? "same" : "slower"));
  }
}

BOOST_AUTO_TEST_CASE(a_trace_is_bounded_and_keeps_names_as_text) {
  ledger::Mode mode;
  mode.traces = true;
  const auto ledger = std::make_unique<ledger::Ledger>(mode);
  ledger->processes = 1;
  ledger->spans.capacity = 3;
  FakeLayer rig({}, ledger.get());
  rig.kernel.name = "\"},\n</script>\xff";
  rig.build();
  rig.cl.clCreateCommandQueue(rig.driver.context(), rig.driver.device(), 0, nullptr);
  for (int i = 0; i < 10; ++i) rig.enqueue_in_groups(kRound, {256});

  const auto trace = analyzer::Json::parse(analyzer::trace_text({*ledger, {/*run_ms=*/1}}));
  const analyzer::Json& last = trace["traceEvents"].back();
  BOOST_TEST(last["name"] == "\"},\n</script>\uFFFD");
  BOOST_TEST(last["args"]["wavefronts"] == volume(kRound.size) / 32);
  BOOST_TEST(contains(trace["otherData"]["left_out"].get<std::string>(), "leaves out the 7 "));
}

BOOST_AUTO_TEST_CASE(with_relaxed_maths_not_even_a_comparison_changes_a_launchs_shape) {
  Run run(Run::Trials::comparing);
  run.rig.program.source = "#pragma clang fp reassociate(on)\n" + run.rig.program.source;
  run.start();
  run.takes(10 * kMs, kMs);
  run.launch(50, FakeLayer::kPrime);
  const Report done = run.report();
  BOOST_TEST(done.reshaped_launches == 50);
  BOOST_TEST(contains(joined(headline(done)), "relaxed maths"));
}

BOOST_FIXTURE_TEST_CASE(the_headline_says_what_a_size_dependent_kernel_at_a_prime_needs, Run) {
  rig.program.source = "kernel void k(global int* a) { a[get_global_id(0)] = get_global_size(0); }";
  start();
  takes(kMs, 0);
  launch(3, kRound);
  BOOST_TEST(!contains(joined(headline(report())), "the guard"));
  launch(3, FakeLayer::kPrime);
  BOOST_TEST(contains(joined(headline(report())), "one run with --tune, or the guard"));
}

BOOST_AUTO_TEST_CASE(only_the_compiles_of_other_shapes_count_as_a_loss) {
  const auto ledger = ledger_for(/*compares=*/false);
  for (const Strategy strategy : {Strategy::plain, Strategy::divisor}) {
    ledger::Row* row = ledger->rows.claim();
    row->device.set(gpu());
    row->plan = planner::plain({gpu(), row->facts, kRound});
    row->shape.strategy = strategy;
    row->launches = 1;
    row->times.first_ms = strategy == Strategy::plain ? 5 : 2;
    row->times.compile_ms = 60;
    row->is_complete = true;
  }
  const Report done(*ledger, {/*run_ms=*/200});
  BOOST_TEST(done.saved_ms.value_or(0) == 3 - 60);
  BOOST_TEST(contains(joined(headline(done)),
                      "60.0 ms for compiling other shapes; the launches alone saved 3.00 ms"));
}

BOOST_FIXTURE_TEST_CASE(with_no_clock_it_says_how_to_get_one, Run) {
  rig.driver.platform = "AMD Accelerated Parallel Processing";
  start();
  launch(5, kRound);
  const Report done = report();
  BOOST_TEST((!done.kernel_ms && !has_nothing_to_gain(done)));
  BOOST_TEST(contains(joined(notes(done)), "--time"));
}

BOOST_FIXTURE_TEST_CASE(kernels_of_one_name_are_told_apart_and_names_stay_text, Run) {
  rig.kernel.name = "<b>&";
  for (const char* source : {"kernel void one() {}", "kernel void two() {}"}) {
    rig.program.source = source;
    start();
    launch(1, kRound);
  }
  const Report done = report();
  BOOST_TEST(done.kernels.at(0).label != done.kernels.at(1).label);
  const std::string page = analyzer::report_html(done);
  BOOST_TEST((contains(page, "&lt;b&gt;&amp; in program ") && !contains(page, "<b>")));
}

BOOST_FIXTURE_TEST_CASE(too_large_a_group_is_named_behind_out_of_resources, Run) {
  start();
  rig.driver.answer = [](const FakeLaunch&, unsigned) { return CL_OUT_OF_RESOURCES; };
  for (int i = 0; i < 3; ++i)
    BOOST_TEST(rig.enqueue_in_groups(kRound, {1024}) == CL_OUT_OF_RESOURCES);
  const Report done = report();
  const analyzer::ReportRefusal& refusal = done.refusals.at(0);
  BOOST_TEST(refusal.title() ==
             "k over 4,194,304 with local size 1024: CL_OUT_OF_RESOURCES (-5), 3 times");
  BOOST_TEST(contains(refusal.cause, "the kernel's limit of 256"));
  BOOST_TEST((refusal.legal_local.value_or(Extent{})[0] == 256 && refusal.would_be_mended));
  BOOST_TEST(headline(done).at(0) == "The driver refused 3 launches.");
}

BOOST_FIXTURE_TEST_CASE(a_kernel_that_sees_its_groups_is_never_told_to_use_larger_ones, Run) {
  rig.program.source = kBarrier;
  start();
  rig.driver.answer = [](const FakeLaunch&, unsigned) { return CL_INVALID_WORK_GROUP_SIZE; };
  rig.enqueue_in_groups({1000, 100}, {16, 8, 1});
  const Report done = report();
  BOOST_TEST((done.refusals.at(0).legal_local == Extent{10, 5, 1}));
  BOOST_TEST(contains(done.refusals.at(0).explanation(), "it uses barrier, line 2"));
}

BOOST_FIXTURE_TEST_CASE(a_senseless_call_is_reported_and_gets_no_legal_size, Run) {
  start();
  rig.driver.answer = [](const FakeLaunch&, unsigned) { return CL_INVALID_WORK_GROUP_SIZE; };
  rig.enqueue_in_groups(kRound, {0});
  rig.enqueue_in_groups(0, {64});
  rig.cl.clEnqueueNDRangeKernel(rig.driver.queue(), nullptr, 1, nullptr, kRound.size.data(),
                                nullptr, 0, nullptr, nullptr);
  const Report done = report();
  BOOST_TEST_REQUIRE(done.refusals.size() == 3);
  BOOST_TEST(done.refusals[0].explanation() == "The local size has a zero.");
  BOOST_TEST(done.refusals[1].explanation() == "");
  BOOST_TEST(contains(done.refusals[2].title(), "An unknown kernel"));
}

BOOST_AUTO_TEST_CASE(an_edit_is_suggested_only_if_it_is_safe_and_worth_it) {
  const auto edit = [](const std::string& source, const Extent& local, double host_ms = 1) {
    Run run;
    run.rig.program.source = source;
    run.start();
    run.takes(kMs, kMs);
    is_set(local) ? run.rig.enqueue_in_groups(kRound, local) : run.rig.enqueue(FakeLayer::kPrime);
    return run.report(host_ms).entries.at(0).edit;
  };
  const std::string splittable = FakeProgram().source;
  BOOST_TEST(contains(edit(splittable, {1}), "--override-local"));
  BOOST_TEST(edit(splittable, {1}, /*host_ms=*/1000) == "");
  BOOST_TEST(edit(splittable, {256}) == "");
  BOOST_TEST(edit(kBarrier, {1}) == "");
  BOOST_TEST(contains(edit(kBarrier, {}), "NDFIT_MASK_1D"));
  BOOST_TEST(contains(
      edit("kernel void k(global int* a) { a[get_global_id(0)] = get_global_size(0); }", {}),
      "NDFIT_GUARD_1D"));
}

BOOST_AUTO_TEST_CASE(a_grid_stride_loop_is_pointed_out_only_where_it_loops_on_a_cpu) {
  const auto edit = [](bool is_cpu, cl_ulong ns) {
    Run run;
    if (is_cpu) run.rig.driver.become_pocl();
    run.rig.program.source =
        "kernel void k(global int* a, int n) {\n"
        "  for (int i = get_global_id(0); i < n; i += get_global_size(0)) ++a[i]; }";
    run.start();
    run.takes(ns, ns);
    run.launch(3, 1 << 16);
    return run.report().entries.at(0).edit;
  };
  BOOST_TEST(contains(edit(/*is_cpu=*/true, 20 * kMs), "The loop on line 2"));
  BOOST_TEST(edit(/*is_cpu=*/true, kMs / 10) == "");
  BOOST_TEST(edit(/*is_cpu=*/false, 20 * kMs) == "");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
