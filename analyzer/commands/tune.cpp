#include "advice/measured_edit.hpp"
#include "commands/commands.hpp"
#include "input/error.hpp"
#include "input/size.hpp"
#include "measuring/watchdog.hpp"
#include "measuring/workbench.hpp"
#include "planner/planner.hpp"
#include "render/figures.hpp"
#include "render/measurement.hpp"
#include "runtime/log.hpp"
#include "runtime/settings.hpp"
#include "system/clock.hpp"
#include "twin/plans.hpp"

namespace ndfit::analyzer {
namespace {

// Made-up data may make a kernel hang in any shape. This also shows how much of the budget is
// spent.
class WatchedRunner final : public tuning::Runner {
 public:
  WatchedRunner(tuning::Runner& runner, const TuneCommand& command)
      : runner_(runner),
        timeout_s_(command.workload.timeout_s),
        budget_ms_(1e3 * command.budget_s) {}

  double as_written_ms() override { return runner_.as_written_ms(); }
  bool repeats_itself() override { return runner_.repeats_itself(); }
  bool has_expected_output(tuning::Compare which) override {
    return runner_.has_expected_output(which);
  }
  bool rounds_differently(const LaunchPlan& plan) override {
    const Watchdog watchdog(timeout_s_);
    return runner_.rounds_differently(plan);
  }
  std::optional<double> run_ms(const LaunchPlan& plan) override {
    progress_.show(system::ms_since(start_) / budget_ms_, "trying " + plan_text(plan));
    const Watchdog watchdog(timeout_s_);
    return runner_.run_ms(plan);
  }

 private:
  tuning::Runner& runner_;
  unsigned timeout_s_;
  double budget_ms_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Progress progress_;
};

planner::Request tunable_request(const Workbench& bench, const Range& range) {
  planner::Request request = bench.request(range);
  if (bench.workload().local.empty()) request.options.local = {};
  request.tuning_may_replace_local = true;
  if (planner::is_tunable(request)) return planner::normalized(request);

  const runtime::KernelRecord& kernel = bench.kernel();
  const bool needs_local =
      kernel.facts.safety.allows(TwinForm::copy) && !is_set(request.options.local);
  refuse("{} cannot be tuned, since it may notice its local size ({}: {}){}", kernel.name,
         name(kernel.facts.safety.verdict), runtime::with_place(kernel.reason),
         needs_local ? "; give that size with --local" : "");
}

struct Tuned {
  tuning::Outcome outcome;
  planner::Conditions conditions;
  ledger::MeasuredEdit edit;
};

Tuned tune(Workbench& bench, const Range& range, const TuneCommand& command) {
  const runtime::KernelRecord& kernel = bench.kernel();
  const planner::Request request = tunable_request(bench, range);
  const LaunchPlan as_written = planner::plain(request);
  const Arguments arguments = bench.arguments(range);
  bench.outputs(arguments, as_written);  // It explains a crash, or a write past a buffer's end.
  arguments.upload();

  const runtime::ArgumentList list = arguments.list(volume(as_written.local));
  const auto rehearsal = bench.rehearsal(list, request);
  WatchedRunner runner(*rehearsal, command);
  // The program's own integers may well differ from these, so none becomes a constant.
  const Assumptions assumable =
      runtime::assumptions_for(kernel.facts.safety, kernel.accesses, list, range)
          .without_constants();
  const tuning::Limits limits{1e3 * command.budget_s, command.trials,
                              /*tries_twins=*/kernel.twins != nullptr, assumable};
  const tuning::Outcome outcome = tuning::search(request, kernel.tuned, runner, limits);
  return {outcome,
          planner::Conditions::of(runtime::integers_of(list, kernel.is_floating_point)),
          {tuning::smallest_edit(request, runner, outcome), kernel.parameter_names, {}}};
}

void save(const runtime::KernelRecord& kernel, const Tuned& tuned, const store::Results& results) {
  // Without its binary, the twin is built from source.
  if (const auto& twin = tuned.outcome.best_twin) {
    runtime::quietly([&] { kernel.twins->store(twin->plan, {}, store::TwinBinaries(results)); });
  }
  results.save({kernel.store_key, tuned.outcome.as_result(tuned.conditions, {})});
}

}  // namespace

int TuneCommand::run() const {
  std::vector<Range> ranges;
  ranges.reserve(sizes.size());
  for (const std::string& size : sizes) ranges.push_back(parse_size(size));
  const auto settings = runtime::Settings::from_environment();
  const store::Results results(settings.store_folder);
  if (std::error_code error; !is_dry_run && !create_directories(results.folder(), error) && error) {
    refuse("cannot make the store {}: {}; set NDFIT_STORE", results.folder().string(),
           error.message());
  }
  if (const auto status = supervise(workload.timeout_s)) return *status;

  Workbench bench(workload);
  if (settings.allows_twins()) bench.allow_twins();
  const store::Key& key = bench.kernel().store_key;
  const Terminal out;
  Json all = Json::array();
  for (const Range& range : ranges) {
    if (!json) {
      if (!all.empty()) out.line();
      out.paragraph(fmt::format("{} over {} on {}", key.kernel, size_text(range), key.device),
                    Terminal::Tone::heading);
      flush_stdout();
    }
    const Tuned tuned = tune(bench, range, *this);
    const tuning::Outcome& outcome = tuned.outcome;
    if (!json) print(out, outcome);
    const std::string edit = outcome.best_twin ? describe(tuned.edit, range) : "";
    if (!json && !edit.empty())
      out.paragraph("Without ndfit, the smallest edit that gets most of that is " + edit + '.');
    if (!is_dry_run) save(bench.kernel(), tuned, results);
    if (!is_dry_run && !json) out.line("Stored in " + results.folder().string());
    all.emplace_back(outcome_json(outcome))["stored"] = outcome.winner() && !is_dry_run;
    if (!edit.empty()) all.back()["edit"] = edit;
    all.back().update({{"false_timer", bench.has_false_timer()}, {"caveats", bench.caveats()}});
  }
  if (!json) print_caveats(out, bench.caveats());
  if (json) print_json(all.size() == 1 ? all[0] : all);
  return kSuccess;
}

}  // namespace ndfit::analyzer
