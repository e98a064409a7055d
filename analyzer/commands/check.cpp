#include <map>

#include "commands/commands.hpp"
#include "input/kernels/kernel_file.hpp"
#include "render/findings.hpp"
#include "render/terminal.hpp"
#include "source/preprocess/compiler_macros.hpp"

namespace ndfit::analyzer {
namespace {

// Where a verdict hangs on one vendor's macro, this finds the verdict on a driver that lacks it.
class OtherDrivers {
 public:
  explicit OtherDrivers(const KernelFile& file) : file_(file) {}

  std::optional<OtherVerdict> verdict_of(const source::KernelScan& kernel,
                                         std::size_t namesakes_before) {
    const std::string& condition = kernel.reason.condition;
    const std::string macro = condition.substr(0, condition.find(' '));
    const auto driver = source::driver_without(macro);
    if (!driver) return std::nullopt;
    const auto [scanned, is_new] = verdicts_.try_emplace(*driver);
    if (is_new) {
      KernelFile copy = file_;
      copy.scan_for(*driver);
      for (const auto* other : copy.kernels())
        scanned->second[other->name].push_back(other->safety.verdict);
    }
    const std::vector<Verdict>& others = scanned->second[kernel.name];
    if (namesakes_before >= others.size() || others[namesakes_before] == kernel.safety.verdict) {
      return std::nullopt;
    }
    return OtherVerdict{*driver, macro, others[namesakes_before]};
  }

 private:
  const KernelFile& file_;
  // By driver and name. Several strings of a host file may have a kernel of the same name.
  std::map<std::string_view, std::map<std::string, std::vector<Verdict>>> verdicts_;
};

}  // namespace

int CheckCommand::run() const {
  const Terminal out;
  Json kernels = Json::array();
  bool has_warned = false;
  bool lacks_kernel = false;
  for (const std::string& path : paths) {
    const KernelFile file(path, flags);
    const auto found = file.kernels();
    if (found.empty()) print_error(file.why_no_kernel());
    lacks_kernel = lacks_kernel || found.empty();
    OtherDrivers other_drivers(file);
    std::map<std::string, std::size_t> listed;
    for (const source::KernelScan* kernel : found) {
      const auto other = other_drivers.verdict_of(*kernel, listed[kernel->name]++);
      has_warned = has_warned || !kernel->warnings.empty();
      json ? kernels.push_back(kernel_json(*kernel, other)) : print_findings(out, *kernel, other);
    }
  }
  if (json) print_json({{"kernels", kernels}});
  if (lacks_kernel) return kBadInput;
  return has_warned && fails_on_warning ? kFailedCheck : kSuccess;
}

}  // namespace ndfit::analyzer
