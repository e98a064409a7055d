#include "twin/rewrite.hpp"

#include "commands/commands.hpp"
#include "input/error.hpp"
#include "input/files.hpp"
#include "input/kernels/kernel_file.hpp"
#include "input/size.hpp"
#include "planner/rules.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {

int TwinCommand::run() const {
  const auto wanted = twin_form_named(replaced(lower_case(trimmed(form)), "_", "-"));
  if (!wanted) refuse("no form of twin is called '{}'; 'ndfit twin --help' lists them", form);
  const KernelFile file(kernel.path, kernel.flags);
  const source::KernelScan& scan = file.kernel(kernel.name);
  if (!scan.safety.allows_twin && !scan.safety.allows_passes) {
    refuse("{} can have no twin: {}", scan.name, describe(scan.twin_obstacle));
  }
  if (!planner::allows(scan.safety, *wanted)) {
    refuse("{} can have no twin of the form {}; docs/twins.md lists what that form needs",
           scan.name, name(*wanted));
  }
  Range range;
  range.dims = dims;
  const auto spec = twin::Spec::of(scan.safety, *wanted, size.empty() ? range : parse_size(size));
  const std::string text = twin::source_of(file.text(kernel.name), scan, spec);
  if (json) print_json({{"kernel", scan.name}, {"form", name(*wanted)}, {"source", text}});
  if (!json) fmt::print("{}", text);
  return kSuccess;
}

}  // namespace ndfit::analyzer
