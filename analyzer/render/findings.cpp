#include "render/findings.hpp"

#include <fmt/format.h>

#include "planner/rules.hpp"

namespace ndfit::analyzer {
namespace {

Json finding_json(const char* key, const source::Finding& finding) {
  return {{key, describe(finding)}, {"file", finding.file}, {"line", finding.line}};
}

// The verdict itself explains why any other kernel has no twin.
bool could_use_twin(const source::KernelScan& kernel) {
  const Verdict verdict = kernel.safety.verdict;
  return verdict == Verdict::splittable || verdict == Verdict::size_dependent ||
         kernel.safety.allows_passes;
}

std::string twin_note(const source::KernelScan& kernel) {
  const model::Safety& safety = kernel.safety;
  if (safety.allows_passes) {
    return fmt::format("under the layer, a tuned twin can run the loop of {} pass by pass on a CPU",
                       kernel.name);
  }
  if (!safety.allows_twin)
    return fmt::format("{} can have no twin: {}", kernel.name, describe(kernel.twin_obstacle));
  return fmt::format("under the layer, a tuned twin can pad the range of {}{}", kernel.name,
                     safety.allows_item_loops ? ", and loop over its items" : "");
}

// SPIR-V has no lines.
std::string place_of(const source::Finding& finding) {
  return finding.line != 0 ? fmt::format("{}:{}", finding.file, finding.line) : finding.file;
}

}  // namespace

void print_findings(const Terminal& out, const source::KernelScan& kernel,
                    const std::optional<OtherVerdict>& other) {
  const std::string place = place_of(kernel.reason);
  out.line(fmt::format("{}: {} is {}: {}", place, kernel.name, name(kernel.safety.verdict),
                       describe(kernel.reason)));
  if (other) {
    out.line(fmt::format("{}: note: {} is {} on a driver without {}, such as {}", place,
                         kernel.name, name(other->verdict), other->macro, other->driver));
  }
  if (const std::vector<std::string>& names = kernel.undeclared_names; !names.empty()) {
    out.line(fmt::format("{}: note: the source lacks {}; if its build defines them, add -D {}=...",
                         place, fmt::join(names, ", "), fmt::join(names, "=... -D ")));
  }
  if (could_use_twin(kernel) && kernel.reason.line != 0) {  // SPIR-V has no lines, and no twins.
    out.line(place + ": note: " + twin_note(kernel));
  }
  for (const source::Finding& warning : kernel.warnings) {
    out.line(place_of(warning) + ": warning: " + describe(warning), Terminal::Tone::warning);
  }
}

Json kernel_json(const source::KernelScan& kernel, const std::optional<OtherVerdict>& other) {
  Json json{{"name", kernel.name}, {"verdict", name(kernel.safety.verdict)}};
  json.update(finding_json("reason", kernel.reason));
  if (other) {
    json["other_driver"] = {
        {"driver", other->driver}, {"lacks", other->macro}, {"verdict", name(other->verdict)}};
  }
  json["twin_forms"] = Json::array();
  for (const TwinForm form : kTwinForms) {
    if (planner::allows(kernel.safety, form)) json["twin_forms"].push_back(name(form));
  }
  if (json["twin_forms"].empty()) json["twin_obstacle"] = describe(kernel.twin_obstacle);
  json["arguments"] = Json::array();
  for (const auto& [reads, writes] : kernel.accesses) {
    json["arguments"].push_back({{"reads", reads}, {"writes", writes}});
  }
  if (!kernel.undeclared_names.empty()) json["undeclared"] = kernel.undeclared_names;
  json["warnings"] = Json::array();
  for (const source::Finding& warning : kernel.warnings) {
    json["warnings"].push_back(finding_json("message", warning));
  }
  return json;
}

}  // namespace ndfit::analyzer
