#include <fmt/format.h>

#include "commands/commands.hpp"
#include "render/figures.hpp"
#include "render/terminal.hpp"
#include "runtime/settings.hpp"
#include "store/known_binaries.hpp"
#include "twin/runtime/binaries.hpp"

namespace ndfit::analyzer {

int StoreCommand::run() const {
  const auto settings = runtime::Settings::from_environment();
  const store::Results results(settings.store_folder);
  const std::string folder = results.folder();
  const Terminal out;
  if (action == "path") {
    json ? print_json({{"folder", folder}}) : out.line(folder);
    return kSuccess;
  }
  std::size_t removed = 0;
  std::size_t removed_sources = 0;
  if (action == "clear") {
    store::TwinBinaries(results).clear();
    removed = results.clear();
    removed_sources = store::KnownBinaries(settings.known_binaries_folder).clear();
  }

  Json all{{"folder", folder},
           {"removed", removed},
           {"removed_sources", removed_sources},
           {"results", Json::array()},
           {"kept_as_written", Json::array()},
           {"skipped", Json::array()}};
  std::map<std::string, std::vector<Row>> by_device;
  for (const auto& [path, result] : results.list()) {
    if (!result) {
      all["skipped"].push_back(path);
      continue;
    }
    const auto& [key, shape] = *result;
    const unsigned dims = shape.range.dims;
    const planner::Choice winner = shape.twin.value_or(planner::Choice{shape.local});
    const bool has_winner = shape.has_winner();
    const std::string twin = shape.twin ? strategy_text(Strategy::pad, winner.twin_form) + ' ' : "";
    all[has_winner ? "results" : "kept_as_written"].push_back(
        {{"file", path},
         {"device", key.device},
         {"driver_version", key.driver_version},
         {"kernel", key.kernel},
         {"size", size_json(shape.range)},
         {"given_local", local_json(shape.given_local, dims)},
         {"local", has_winner ? extent_json(winner.local, dims) : Json()},
         {"twin_form", shape.twin ? Json(name(winner.twin_form)) : Json()},
         {"speedup", shape.speedup},
         {"baseline", shape.is_against_written ? "as-written" : "untuned"}});
    auto& rows = by_device[key.device + ", driver " + key.driver_version];
    if (rows.empty())
      rows.push_back({"kernel", "source", "size", "given", "local", "measured speed-up"});
    rows.push_back(
        {key.kernel, key.source_digest, size_text(shape.range),
         is_set(shape.given_local) ? to_text(shape.given_local, dims) : "NULL",
         has_winner ? twin + to_text(winner.local, dims) : "as written",
         shape.is_against_written ? fmt::format("{:.2f}", shape.speedup) : "not checked"});
  }
  if (json) {
    print_json(all);
    return kSuccess;
  }

  out.line(
      action == "clear"
          ? fmt::format("Removed {} from {}, and the source of {}", counted(removed, "result"),
                        folder, counted(removed_sources, "program"))
          : fmt::format("{} in {}",
                        counted(all["results"].size() + all["kept_as_written"].size(), "result"),
                        folder));
  for (const auto& [device, rows] : by_device) {
    out.line();
    out.paragraph(device, Terminal::Tone::heading);
    out.table(rows, 2, 2);
  }
  for (const std::string path : all["skipped"]) {
    out.paragraph("Damaged or newer, and left in place: " + path, Terminal::Tone::warning);
  }
  return kSuccess;
}

}  // namespace ndfit::analyzer
