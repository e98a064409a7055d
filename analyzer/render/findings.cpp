#include "render/findings.hpp"

#include <fmt/format.h>

namespace ndfit::analyzer {
namespace {

Json finding_json(const char* key, const source::Finding& finding) {
  return {{key, describe(finding)}, {"file", finding.file}, {"line", finding.line}};
}

// SPIR-V has no lines.
std::string place_of(const source::Finding& finding) {
  return finding.line != 0 ? fmt::format("{}:{}", finding.file, finding.line) : finding.file;
}

std::vector<std::string> forms_of(const source::KernelScan& kernel, bool are_allowed) {
  std::vector<std::string> names;
  for (const TwinForm form : kTwinForms) {
    if (kernel.safety.allows(form) == are_allowed) names.emplace_back(name(form));
  }
  return names;
}

std::string twin_note(const source::KernelScan& kernel) {
  const std::vector<std::string> refused = forms_of(kernel, /*are_allowed=*/false);
  if (refused.empty()) {
    return fmt::format("{}: note: {} can have a twin of any form", place_of(kernel.definition),
                       kernel.name);
  }
  const TwinForm last = kernel.safety.last_twin_form;
  const char* which = last == TwinForm::none      ? "no twin"
                      : last == TwinForm::copy    ? "no twin but a specialised copy"
                      : last == TwinForm::guarded ? "no twin that runs several work-items"
                                                  : "any twin but one that runs work-items in step";
  return fmt::format("{}: note: {} can have {}: {}", place_of(kernel.twin_obstacle), kernel.name,
                     which, describe(kernel.twin_obstacle));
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
  // The verdict itself says why any other kernel has no twin, and SPIR-V has none.
  const Verdict verdict = kernel.safety.verdict;
  if (verdict != Verdict::unknown && verdict != Verdict::guarded && kernel.reason.line != 0)
    out.line(twin_note(kernel));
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
  json["twin_forms"] = forms_of(kernel, /*are_allowed=*/true);
  if (!kernel.safety.allows(kTwinForms.back()))
    json["twin_obstacle"] = describe(kernel.twin_obstacle);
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
