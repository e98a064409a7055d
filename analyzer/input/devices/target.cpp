#include "input/devices/target.hpp"

#include <filesystem>

#include "host/session.hpp"
#include "input/devices/clinfo.hpp"
#include "input/devices/device_file.hpp"
#include "input/devices/device_names.hpp"
#include "input/error.hpp"
#include "runtime/device_query.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

// Whether `name` picks this one from a list of devices. An empty name picks any.
bool is_picked(const Target& target, const std::string& name) {
  const bool is_position = name.size() < 3 && name.find_first_not_of("0123456789") == name.npos;
  if (is_position) return name.empty() || target.id == name;
  const std::string wanted = bare_name(name);
  return !wanted.empty() && (bare_name(target.facts.name).find(wanted) != name.npos ||
                             wanted == bare_name(std::string(target.facts.driver->id)) ||
                             wanted == (target.facts.is_cpu() ? "cpu" : "gpu"));
}

std::optional<Target> match_installed(const std::vector<Target>& targets, const std::string& name) {
  for (const Target& target : targets) {
    if (is_picked(target, name)) return target;
  }
  return std::nullopt;
}

Target pick_from_clinfo(const std::string& path, const std::string& text, const std::string& part) {
  const std::vector<ClinfoDevice> devices = read_clinfo(path, text);
  std::vector<std::string> listed;
  listed.reserve(devices.size());
  for (const ClinfoDevice& device : devices) {
    listed.push_back(fmt::format("{} is {}{}", device.target.id, device.target.facts.name,
                                 device.fault.empty() ? "" : " (not readable)"));
  }
  for (const ClinfoDevice& device : devices) {
    if (!is_picked(device.target, part)) continue;
    if (!device.fault.empty()) refuse("{}: {}", path, device.fault);
    Target target = device.target;
    if (devices.size() > 1 && part.empty()) {
      target.notes.push_back(
          fmt::format("{0} has {1} devices: {2}. This is the first; --device {0}:1 picks the next.",
                      path, devices.size(), fmt::join(listed, ", ")));
    }
    target.id = part.empty() ? path : fmt::format("{}:{}", path, part);
    return target;
  }
  refuse("{} has no device '{}': {}", path, part, fmt::join(listed, ", "));
}

Target read_device(const std::string& path, const std::string& part) {
  const std::string text = read_file(path);
  if (is_clinfo(text)) return pick_from_clinfo(path, text, part);
  Target saved = parse_saved_device(path, text);
  if (!part.empty()) refuse("{} is one saved device, so leave out ':{}'", path, part);
  return saved;
}

bool is_file(const std::filesystem::path& path) {
  std::error_code unusable;
  return exists(path, unusable) && !is_directory(path, unusable);
}

// "FILE", or "FILE:PART" for one of its devices.
std::optional<Target> find_in_file(const std::string& name) {
  if (is_file(name)) return read_device(name, "");
  const std::size_t colon = name.rfind(':');
  if (colon != std::string::npos && is_file(name.substr(0, colon))) {
    return read_device(name.substr(0, colon), name.substr(colon + 1));
  }
  // What is plainly meant as a file gets the reason why it cannot be read.
  const std::filesystem::path path = name;
  const std::string extension = lower_case(path.extension());
  if (path.has_parent_path() || extension == ".json" || extension == ".txt") {
    return read_device(name, "");
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> Target::caveats() const {
  std::vector<std::string> all = notes;
  if (facts.family_is_guess) {
    all.push_back(fmt::format("This chip is unknown, so the figures of the family {} stand in.",
                              facts.family->id));
  }
  if (!facts.family->occupancy_is_public) {
    all.emplace_back(
        "Occupancy is unknown. ndfit has no public figure for how many wavefronts this chip holds "
        "at once, only its lanes and its limits.");
  }
  return all;
}

std::vector<Target> installed_targets() {
  std::vector<Target> targets;
  for (cl_device_id id : host::installed_devices()) {
    model::Device device = runtime::query_device(runtime::loader(), id);
    const auto mhz = runtime::query<cl_uint>(clGetDeviceInfo, id, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    if (mhz != 0) device.clock_mhz = mhz;
    targets.push_back({std::to_string(targets.size()), device, "its driver", id});
  }
  return targets;
}

Target find_target(const std::string& name) {
  // A built-in name wins over a file's, unless a folder is named too, as in ./h100.
  if (name.find('/') == std::string::npos) {
    if (auto target = find_builtin(name)) return std::move(*target);
  }
  if (auto target = find_in_file(name)) return std::move(*target);
  const auto installed = installed_targets();
  if (auto target = match_installed(installed, name)) return std::move(*target);
  if (name.empty()) {
    refuse("no OpenCL device is installed; name a built-in one, such as --device h100");
  }
  if (auto target = find_builtin_by_other_name(name)) return std::move(*target);

  std::vector<std::string> known = builtin_names();
  for (const Target& target : installed) known.push_back(target.facts.name);
  if (const auto meant = close_match(trimmed(name), known)) {
    refuse("no device is called '{}'; did you mean '{}'? 'ndfit devices' lists them", name, *meant);
  }
  refuse(
      "no device is called '{}'; 'ndfit devices' lists them, and --device also takes a file of "
      "clinfo's output",
      name);
}

Target find_installed_target(const std::string& name) {
  const auto installed = installed_targets();
  if (auto target = match_installed(installed, name)) return std::move(*target);
  if (installed.empty()) refuse("no OpenCL device is installed; PoCL gives one on any CPU");
  refuse("no installed device is called '{}'; the first is '{}', and 'ndfit devices' lists them",
         name, installed[0].facts.name);
}

}  // namespace ndfit::analyzer
