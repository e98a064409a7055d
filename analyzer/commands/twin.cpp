#include "twin/rewrite.hpp"

#include "commands/commands.hpp"
#include "input/error.hpp"
#include "input/files.hpp"
#include "input/kernels/kernel_file.hpp"
#include "input/size.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {

std::vector<std::string> TwinCommand::form_names() {
  std::vector<std::string> names;
  names.reserve(std::size(kTwinForms));
  for (const TwinForm each : kTwinForms) names.emplace_back(name(each));
  return names;
}

int TwinCommand::run() const {
  const auto wanted = twin_form_named(replaced(lower_case(trimmed(form)), "_", "-"));
  if (!wanted)
    refuse("no form of twin is called '{}'; did you mean '{}'?", form, nearest(form, form_names()));
  KernelFile file(kernel.path, kernel.flags);
  file.scan_for("", /*keeps_trees=*/true);
  const source::KernelScan& scan = file.kernel(kernel.name);
  if (!scan.safety.allows(*wanted)) {
    refuse("{} can have no twin of the form {}: {}", scan.name, name(*wanted),
           describe(scan.twin_obstacle));
  }
  twin::Spec spec{*wanted, dims};
  if (restricts) spec.assumptions.restricted = scan.safety.may_assume.restricted;
  if (!size.empty()) {
    const Range range = parse_size(size);
    spec.dims = range.dims;
    spec.assumptions.has_constant_range = scan.safety.may_assume.has_constant_range;
    if (spec.assumptions.has_constant_range) spec.size = range.size;
  }
  if (is_looping(*wanted) && !has_one_thread_per_group(*wanted) && spec.dims > 1) spec.along = 1;
  const std::string text = twin::source_of(file.scan(kernel.name), scan.name, spec, {});
  if (json) print_json({{"kernel", scan.name}, {"form", name(*wanted)}, {"source", text}});
  if (!json) fmt::print("{}", text);
  return kSuccess;
}

}  // namespace ndfit::analyzer
