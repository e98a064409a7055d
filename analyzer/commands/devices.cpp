#include "commands/commands.hpp"
#include "input/devices/device_file.hpp"
#include "render/terminal.hpp"

namespace ndfit::analyzer {
namespace {

Json list_json(const std::vector<Target>& targets) {
  Json list = Json::array();
  for (const Target& target : targets) {
    list.push_back({{"id", target.id}});
    list.back().update(device_json(target));
  }
  return list;
}

void print_list(const Terminal& out, const char* title, const std::vector<Target>& targets) {
  std::vector<Row> rows{{title, "name", "family", "driver", "units", "lanes", "group"}};
  for (const Target& target : targets) {
    const model::Device& device = target.facts;
    rows.push_back({target.id, device.name,
                    std::string(device.family->id) + (device.family_is_guess ? " (guess)" : ""),
                    std::string(device.driver->id), std::to_string(device.compute_units),
                    std::to_string(device.lanes), std::to_string(device.max_items_per_group)});
  }
  out.table(rows, 4);
}

}  // namespace

int DevicesCommand::run() const {
  const Terminal out;
  if (!save_path.empty() || !device.empty()) {
    const Target target = find_target(device);
    if (!save_path.empty()) write_file(save_path, text_of(device_json(target)));
    if (json) {
      print_json(device_json(target));
    } else if (save_path.empty()) {
      print_list(out, "device", {target});
      out.paragraph("Source: " + target.source);
      out.paragraph("Source of the family's figures: " + std::string(target.facts.family->source));
    } else {
      out.paragraph("Saved " + target.facts.name + ". Use it with --device " + save_path);
    }
    const Terminal notes(json ? stderr : stdout);
    for (const std::string& note : target.caveats()) notes.paragraph("Note: " + note);
    return kSuccess;
  }

  const auto installed = installed_targets();
  if (json) {
    print_json({{"installed", list_json(installed)}, {"built_in", list_json(builtin_targets())}});
    return kSuccess;
  }
  if (installed.empty()) out.line("No OpenCL device is installed.");
  if (!installed.empty()) print_list(out, "installed", installed);
  out.line();
  print_list(out, "built in", builtin_targets());
  return kSuccess;
}

}  // namespace ndfit::analyzer
