#include "render/findings.hpp"

#include <fmt/format.h>

namespace ndfit::analyzer {
namespace {

Json finding_json(const char* key, const source::Finding& finding) {
  return {{key, describe(finding)},
          {"file", finding.file},
          {"line", finding.line},
          {"column", finding.column != 0 ? Json(finding.column) : Json()}};
}

// SPIR-V has no lines.
std::string place_of(const source::Finding& finding) {
  if (finding.line == 0) return finding.file;
  if (finding.column == 0) return fmt::format("{}:{}", finding.file, finding.line);
  return fmt::format("{}:{}:{}", finding.file, finding.line, finding.column);
}

std::vector<std::string> allowed_forms(const source::KernelScan& kernel) {
  std::vector<std::string> names;
  for (const TwinForm form : kTwinForms) {
    if (kernel.safety.allows(form)) names.emplace_back(name(form));
  }
  return names;
}

std::string limit_on_twins(const source::KernelScan& kernel) {
  const TwinForm last = kernel.safety.last_twin_form;
  const char* which = last == TwinForm::none      ? "no twin"
                      : last == TwinForm::copy    ? "no twin but a specialised copy"
                      : last == TwinForm::guarded ? "no twin that runs several work-items"
                                                  : "any twin but one that runs work-items in step";
  return fmt::format("can have {}: {}", which, describe(kernel.twin_obstacle));
}

}  // namespace

void Findings::add_note(const source::Finding& place, const std::string& subject,
                        const std::string& rest) {
  const auto [first, is_new] = line_of_note_.try_emplace(rest, lines_.size());
  if (is_new) {
    lines_.push_back({fmt::format("{}: note: {} {}", place_of(place), subject, rest)});
  } else {
    ++lines_[first->second].repeats;
  }
}

void Findings::add(const source::KernelScan& kernel, const std::optional<OtherVerdict>& other) {
  const Verdict verdict = kernel.safety.verdict;
  lines_.push_back({fmt::format("{}: {} is {}: {}", place_of(kernel.reason), kernel.name,
                                name(verdict), describe(kernel.reason))});
  if (other) {
    add_note(kernel.reason, kernel.name,
             fmt::format("is {} on a driver without {}, such as {}", name(other->verdict),
                         other->macro, other->driver));
  }
  if (const std::vector<std::string>& names = kernel.undeclared_names; !names.empty()) {
    add_note(kernel.reason, "the source",
             fmt::format("lacks {}; if its build defines them, add -D {}=..., and if another file "
                         "does, add --before FILE",
                         fmt::join(names, ", "), fmt::join(names, "=... -D ")));
  }
  // The verdict itself says why any other kernel has no twin, and SPIR-V has none.
  if (verdict != Verdict::unknown && verdict != Verdict::guarded && kernel.reason.line != 0) {
    if (kernel.safety.allows(kTwinForms.back())) {
      add_note(kernel.definition, kernel.name, "can have a twin of any form");
    } else {
      add_note(kernel.twin_obstacle, kernel.name, limit_on_twins(kernel));
    }
  }
  for (const source::Finding& warning : kernel.warnings) {
    lines_.push_back(
        {place_of(warning) + ": warning: " + describe(warning), Terminal::Tone::warning});
  }
}

void Findings::print(const Terminal& out) const {
  for (const auto& [text, tone, repeats] : lines_) {
    out.line(repeats == 0
                 ? text
                 : fmt::format("{} (likewise for {})", text, counted(repeats, "more kernel")),
             tone);
  }
}

Json kernel_json(const source::KernelScan& kernel, const std::optional<OtherVerdict>& other) {
  Json json{{"name", kernel.name}, {"verdict", name(kernel.safety.verdict)}};
  json.update(finding_json("reason", kernel.reason));
  if (other) {
    json["other_driver"] = {
        {"driver", other->driver}, {"lacks", other->macro}, {"verdict", name(other->verdict)}};
  }
  json["twin_forms"] = allowed_forms(kernel);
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
