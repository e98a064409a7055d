// A run's entries, grouped by kernel.
#include <algorithm>
#include <map>

#include "running/report.hpp"

namespace ndfit::analyzer {
namespace {

// Of a program's digest, which also names its folder in an export.
constexpr std::size_t kShownDigits = 6;

// "-D A" is one option.
std::vector<std::string> options_of(const ReportKernel& kernel) {
  std::vector<std::string> options;
  for (const std::string& word : source::split_options(kernel.row().options.get())) {
    if (options.empty() || word[0] == '-') {
      options.push_back(word);
    } else {
      options.back() += ' ' + word;
    }
  }
  return options;
}

void tell_apart(const std::vector<ReportKernel*>& namesakes) {
  std::set<std::string> programs;
  std::set<std::string> devices;
  std::map<std::string, std::set<const ReportKernel*>> users_of_option;
  for (const ReportKernel* kernel : namesakes) {
    programs.insert(kernel->row().program.get());
    devices.insert(kernel->row().device.name.get());
    for (const std::string& option : options_of(*kernel)) users_of_option[option].insert(kernel);
  }
  for (ReportKernel* kernel : namesakes) {
    const ledger::Row& row = kernel->row();
    kernel->label = row.kernel.get();
    if (programs.size() > 1) {
      kernel->label += " in program " + row.program.get().substr(0, kShownDigits);
    }
    if (devices.size() > 1) kernel->label += " on " + row.device.name.get();
    for (const std::string& option : options_of(*kernel)) {
      if (users_of_option[option].size() == namesakes.size()) continue;
      kernel->own_options += (kernel->own_options.empty() ? "" : " ") + option;
    }
  }
}

}  // namespace

std::string ReportKernel::verdict() const {
  return name(row().facts.safety.verdict) + (": " + row().finding.get());
}

std::vector<std::string> ReportKernel::edits() const {
  std::vector<std::string> all;
  for (const ReportEntry* entry : entries) {
    const bool is_new = std::find(all.begin(), all.end(), entry->edit) == all.end();
    if (is_new && !entry->edit.empty()) all.push_back(entry->edit);
  }
  return all;
}

std::vector<ReportKernel> grouped_by_kernel(const std::vector<ReportEntry>& entries) {
  std::vector<ReportKernel> kernels;
  std::map<std::uint64_t, std::size_t> places;
  for (const ReportEntry& entry : entries) {
    const auto [place, is_new] = places.try_emplace(entry.row().entry.kernel_id, kernels.size());
    if (is_new) kernels.emplace_back();
    kernels[place->second].entries.push_back(&entry);
    kernels[place->second].add(entry);
  }
  std::stable_sort(kernels.begin(), kernels.end(),
                   [](const auto& a, const auto& b) { return a.kernel_ms > b.kernel_ms; });

  std::map<std::string, std::vector<ReportKernel*>> by_name;
  for (ReportKernel& kernel : kernels) by_name[kernel.row().kernel.get()].push_back(&kernel);
  for (const auto& namesakes : by_name) tell_apart(namesakes.second);
  return kernels;
}

}  // namespace ndfit::analyzer
