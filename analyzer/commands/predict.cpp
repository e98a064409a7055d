#include "commands/commands.hpp"
#include "input/error.hpp"
#include "input/size.hpp"
#include "render/measurement.hpp"

namespace ndfit::analyzer {
namespace {

struct SavedSweep {
  explicit SavedSweep(const std::string& path) try {
    const store::Document json = read_json(path, kSweepFormat);
    device = json.at("device");
    kernel = json.value("kernel", "");
    for (const store::Document& point : json.at("points")) {
      samples.push_back({point.at("items"), point.at("advice").at("launch_ms")});
    }
    if (!std::isfinite(predict_ms(model(), 1))) refuse("{} has no measured times", path);
  } catch (const Json::exception& error) {
    refuse("{} is damaged: {}", path, store::cause_of(error));
  }

  TimeModel model() const { return {samples.data(), samples.size()}; }

  bool spans(std::size_t items) const {
    return items == 0 || (items >= samples.front().items && items <= samples.back().items);
  }

  std::string device;
  std::string kernel;
  std::vector<TimeSample> samples;
};

}  // namespace

int PredictCommand::run() const {
  const Range range = parse_size(size);
  const std::size_t items = volume(range.size);
  const std::vector<SavedSweep> saved(sweeps.begin(), sweeps.end());

  if (saved.front().kernel != saved.back().kernel) {
    Terminal(stderr).line("ndfit: note: the sweeps are of different kernels, " +
                          saved.front().kernel + " and " + saved.back().kernel);
  }

  // A range is cut across its last dimension, so each device takes whole rows.
  std::array<std::size_t, 2> parts{items, 0};
  if (saved.size() == 2) {
    const std::size_t row = items / range.size[range.dims - 1];
    const std::size_t first = share(saved[0].model(), saved[1].model(), items);
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): parse_size refuses an empty range
    parts[0] = (first / row + (first % row > row / 2 ? 1 : 0)) * row;
    parts[1] = items - parts[0];
  }

  Json devices = Json::array();
  std::vector<Row> rows{{"predicted", "alone", "share", "work-items", "time"}};
  bool is_extrapolated = false;
  for (std::size_t i = 0; i < saved.size(); ++i) {
    const double alone_ms = predict_ms(saved[i].model(), items);
    const double part_ms = predict_ms(saved[i].model(), parts[i]);
    const double fraction = static_cast<double>(parts[i]) / static_cast<double>(items);
    is_extrapolated = is_extrapolated || !saved[i].spans(items) || !saved[i].spans(parts[i]);
    devices.push_back({{"device", saved[i].device},
                       {"alone_ms", alone_ms},
                       {"share", fraction},
                       {"items", parts[i]},
                       {"launch_ms", part_ms}});
    rows.push_back({saved[i].device, rounded(alone_ms) + " ms", percent(fraction),
                    with_commas(parts[i]), rounded(part_ms) + " ms"});
  }
  if (json) {
    print_json({{"basis", "predicted"}, {"extrapolated", is_extrapolated}, {"devices", devices}});
    return kSuccess;
  }

  const Terminal out;
  if (saved.size() == 2) {
    out.table(rows);
  } else {
    out.paragraph(fmt::format("{} work-items are predicted to take {} on {}.", size_text(range),
                              rows[1][1], rows[1][0]));
  }
  out.line("Times are from enqueue to finish, without transfers.");
  if (is_extrapolated) out.line("A size is outside those that were swept, so trust it less.");
  return kSuccess;
}

}  // namespace ndfit::analyzer
