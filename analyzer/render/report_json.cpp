// The report of a run as JSON. docs/reference/formats.md describes the keys.
#include "render/figures.hpp"
#include "render/report.hpp"
#include "running/sentences.hpp"

namespace ndfit::analyzer {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json shape_json(const ReportShape& shape) {
  return {{"strategy", shape.row->shape.strategy_name()},
          {"local", extent_json(shape.row->plan.local, shape.row->plan.range.dims)},
          {"launches", shape.launches},
          {"trial_launches", shape.trial_launches},
          {"measured_device_ms", or_null(shape.each_ms())},
          {"compile_ms", shape.compile_ms}};
}

Json entry_json(const Report& report, const ReportEntry& entry) {
  const ledger::Row& row = entry.row();
  const unsigned dims = row.plan.range.dims;
  const Place place = report.places.of(row.entry.kernel_id);
  return {{"kernel", row.kernel.get()},
          {"file", text_or_null(place.file)},
          {"line", place.line != 0 ? Json(place.line) : Json()},
          {"program_digest", row.program.get()},
          {"build_options", row.options.get()},
          {"device", row.device.name.get()},
          {"size", size_json(row.plan.range)},
          {"stands_for_other_sizes", row.entry.is_class},
          {"launches", entry.launches},
          {"trial_launches", entry.trial_launches},
          {"verdict", name(entry.verdict())},
          {"verdict_reason", row.finding.get()},
          {"local_was_given", is_set(row.given_local)},
          {"given_local", local_json(row.given_local, dims)},
          {"was_mended", row.entry.is_mended},
          {"override_would_help", entry.would_gain_by_override()},
          {"strategy", row.shape.strategy_name()},
          {"twin_form",
           row.shape.twin_form != TwinForm::none ? Json(name(row.shape.twin_form)) : Json()},
          {"reason", entry.reason(/*with_finding=*/true)},
          {"edit", text_or_null(entry.edit)},
          {"driver", figures_json(entry.predicted.written, dims)},
          {"used", figures_json(entry.predicted.used, dims)},
          {"measured_device_ms", or_null(entry.used().each_ms())},
          {"quiet_ms", or_null(entry.used().quiet_ms())},
          {"least_ms", or_null(entry.least_ms)},
          {"greatest_ms", or_null(entry.greatest_ms)},
          {"timed_launches", entry.used().timed_later_launches},
          {"total_ms", or_null(entry.kernel_ms)},
          {"saved_ms", or_null(entry.saved_ms)},
          {"saved_margin_ms", entry.saved_ms ? or_null(entry.saving_margin_ms) : Json()},
          {"timed_as_written", entry.timed_as_written},
          {"sliced_launches", entry.sliced_launches},
          {"slices", entry.slices.count},
          {"slices_over_limit", entry.slices.over_limit},
          {"greatest_slice_ms", entry.slices.count > 0 ? Json(entry.slices.greatest_ms) : Json()},
          {"not_sliced", text_or_null(slicing_obstacle(report, entry))},
          {"shapes", array_of(entry.shapes, shape_json)}};
}

Json refusal_json(const ReportRefusal& refusal) {
  const ledger::Refusal& first = *refusal.first;
  const unsigned dims = first.range.dims;
  return {{"kernel", first.kernel.get()},
          {"device", first.device.name.get()},
          {"error", first.code},
          {"error_name", refusal.error_name()},
          {"launches", refusal.launches},
          {"size", size_json(first.range)},
          {"local", first.is_local_given ? extent_json(first.given_local, dims) : Json()},
          {"cause", text_or_null(refusal.cause)},
          {"legal_local", refusal.legal_local ? extent_json(*refusal.legal_local, dims) : Json()},
          {"override_would_help", refusal.would_be_mended}};
}

Json rehearsal_json(const Report& report, const ledger::Rehearsed* rehearsed) {
  const unsigned dims = rehearsed->range.dims;
  const bool has_result = rehearsed->has_result();
  return {{"kernel", rehearsed->kernel.get()},
          {"size", size_json(rehearsed->range)},
          {"given_local", local_json(rehearsed->given_local, dims)},
          {"outcome", outcome_of(*rehearsed)},
          {"stored", rehearsed->state == ledger::Rehearsed::State::stored},
          {"strategy",
           has_result ? Json(strategy_name(rehearsed->strategy, rehearsed->twin_form)) : Json()},
          {"local", has_result ? extent_json(rehearsed->local, dims) : Json()},
          {"speedup", has_result ? Json(rehearsed->speedup) : Json()},
          {"speedup_of_local_size", has_result ? Json(rehearsed->speedup_of_local) : Json()},
          {"edit", text_or_null(edit_of(report, *rehearsed))},
          {"edit_speedup", rehearsed->has_edit() ? Json(rehearsed->edit.speedup) : Json()},
          {"trials", rehearsed->trials.load()},
          {"trials_with_other_bytes", rehearsed->trials_with_other_bytes},
          {"spent_ms", rehearsed->spent_ms}};
}

Json transfers_json(const Account& account) {
  Json all = Json::array();
  for (std::size_t i = 0; i < ledger::kDirections; ++i) {
    const TransferTotal& total = account.transfers_by_direction[i];
    if (total.count == 0) continue;
    all.push_back({{"direction", name(static_cast<ledger::Direction>(i))},
                   {"count", total.count},
                   {"timed", total.timed},
                   {"bytes", total.bytes},
                   {"total_ms", or_null(total.ms)},
                   {"bytes_per_second", or_null(total.bytes_per_second())}});
  }
  return all;
}

Json builds_json(const SourceBuilds& source) {
  return {{"kernel", text_or_null(source.kernel)},
          {"count", source.count},
          {"variants", source.variants},
          {"total_ms", source.ms}};
}

Json change_json(const KernelChange& change) {
  const auto time = [](double ms) { return ms > 0 ? Json(ms) : Json(); };
  return {{"kernel", change.kernel},
          {"change", change.kind_name()},
          {"before_ms", time(change.before_ms)},
          {"now_ms", time(change.now_ms)},
          {"remark", text_or_null(change.remark)}};
}

Json export_json(const ExportedLaunch& launch) {
  const ledger::Row& row = launch.entry->row();
  return {{"kernel", row.kernel.get()},
          {"program_digest", row.program.get()},
          {"size", size_json(row.plan.range)},
          {"advise", text_or_null(launch.advise)},
          {"measure", text_or_null(launch.measure)},
          {"obstacle", text_or_null(launch.obstacle)}};
}

}  // namespace

Json report_json(const Report& report, const Export& exported) {
  Json untouched = Json::object();
  for (const Obstacle& obstacle : report.obstacles) untouched[obstacle.key] = obstacle.ms;
  const Account& account = report.account;
  Json json = store::envelope(kReportFormat);
  json.update(
      {{"program", report.run.command},
       {"layer_loaded", report.ledger.processes > 0},
       {"observed_only", report.ledger.mode.observes},
       {"processes", report.ledger.processes.load()},
       {"launches", report.launches},
       {"reshaped_launches", report.reshaped_launches},
       {"refused_launches", report.refused_launches},
       {"unlisted_launches", report.ledger.unlisted_launches.load()},
       {"results_stored", report.stored_results},
       {"run_ms", report.run.run_ms},
       {"kernel_ms", or_null(report.kernel_ms)},
       {"kernel_wall_ms", or_null(account.kernel_ms)},
       {"transfer_ms", or_null(account.transfer_ms)},
       {"build_ms", account.build_ms},
       {"rest_ms", account.rest_ms},
       {"cause", text_or_null(std::string(largest_cause(report).key))},
       {"transfers", transfers_json(account)},
       {"builds", array_of(account.sources, builds_json)},
       {"launch_compile_ms", account.launch_compiles_ms},
       {"waits", account.waits},
       {"wait_ms", account.waits_ms},
       {"baseline", array_of(report.changes, change_json)},
       {"saved_ms", or_null(report.saved_ms)},
       {"untouched_ms", untouched},
       {"headline", headline(report)},
       {"notes", notes(report)},
       {"refusals", array_of(report.refusals, refusal_json)},
       {"rehearsals", array_of(rehearsals_in_order(report.ledger),
                               [&](const auto* each) { return rehearsal_json(report, each); })},
       {"entries",
        array_of(report.entries, [&](const auto& each) { return entry_json(report, each); })},
       {"exports", array_of(exported.launches, export_json)}});
  return json;
}

}  // namespace ndfit::analyzer
