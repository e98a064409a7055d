#include <unistd.h>

#include <filesystem>
#include <map>

#include "commands/commands.hpp"
#include "input/error.hpp"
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

struct Results {
  void add(const KernelFile& file) {
    OtherDrivers other_drivers(file);
    std::map<std::string, std::size_t> listed;
    for (const source::KernelScan* kernel : file.kernels()) {
      const auto other = other_drivers.verdict_of(*kernel, listed[kernel->name]++);
      is_json ? kernels.push_back(kernel_json(*kernel, other)) : findings.add(*kernel, other);
      ++verdicts[kernel->safety.verdict];
      ++kernel_count;
      warnings += kernel->warnings.size();
    }
  }

  std::string summary() const {
    std::vector<std::string> counts;
    counts.reserve(verdicts.size());
    for (const auto& [verdict, count] : verdicts)
      counts.push_back(fmt::format("{} {}", count, name(verdict)));
    return fmt::format("{}: {}; {}", counted(kernel_count, "kernel"), fmt::join(counts, ", "),
                       counted(warnings, "warning"));
  }

  bool is_json;
  Json kernels = Json::array();
  Findings findings{};
  std::map<Verdict, std::size_t> verdicts{};
  std::size_t kernel_count = 0;
  std::size_t warnings = 0;
  std::vector<std::string> unread{};  // A message for each file or folder.
  bool has_bad_input = false;
};

// A file that the user names must have a kernel, and one in a folder need not.
void check_file(const std::string& path, const BuildFlags& flags, bool is_named,
                Results& results) try {
  const KernelFile file(path, flags);
  if (!file.kernels().empty()) return results.add(file);
  if (is_named || file.may_hide_a_kernel()) refuse("{}", file.why_no_kernel());
} catch (const Error& error) {
  results.unread.emplace_back(error.what());
  results.has_bad_input = results.has_bad_input || is_named;
}

void check_folder(const std::string& folder, const BuildFlags& flags, Results& results) {
  const std::vector<std::string> paths = source_files_in(folder);
  const std::size_t earlier_count = results.kernel_count;
  const Progress progress;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    progress.show(static_cast<double>(i) / static_cast<double>(paths.size()), paths[i]);
    check_file(paths[i], flags, /*is_named=*/false, results);
  }
  if (results.kernel_count != earlier_count) return;
  results.unread.push_back(fmt::format("{} has no kernel that ndfit can read, in {}", folder,
                                       counted(paths.size(), "source file")));
  results.has_bad_input = true;
}

}  // namespace

int CheckCommand::run() const {
  if (paths.empty() && isatty(STDIN_FILENO) != 0)
    refuse("name a file or a folder, or pipe a source in");
  Results results{json};
  bool has_many_files = paths.size() > 1;
  for (const std::string& path : paths.empty() ? std::vector<std::string>{"-"} : paths) {
    std::error_code unreadable;
    const bool is_folder = path != "-" && std::filesystem::is_directory(path, unreadable);
    is_folder ? check_folder(path, flags, results)
              : check_file(path, flags, /*is_named=*/true, results);
    has_many_files = has_many_files || is_folder;
  }

  const Terminal out;
  if (json) print_json({{"kernels", results.kernels}, {"unread", results.unread}});
  results.findings.print(out);
  if (!json && has_many_files && results.kernel_count != 0) out.line(results.summary());
  flush_stdout();
  for (const std::string& message : results.unread) print_error(message);

  if (results.has_bad_input) return kBadInput;
  const bool has_unknown = results.verdicts.count(Verdict::unknown) != 0 || !results.unread.empty();
  const bool fails =
      (fails_on_warning && results.warnings != 0) || (fails_on_unknown && has_unknown);
  return fails ? kFailedCheck : kSuccess;
}

}  // namespace ndfit::analyzer
