#include "render/advice.hpp"

#include "advice/diagnosis.hpp"
#include "commands/commands.hpp"
#include "input/error.hpp"
#include "input/size.hpp"

namespace ndfit::analyzer {
namespace {

AdviceOptions options_for(const std::string& size, const AdviseCommand& command) {
  AdviceOptions options{parse_size(size), {}, command.runners_up, std::nullopt};
  options.local = parse_local(command.local, options.range);
  if (!command.warm_up_to.empty()) {
    options.warm_up_to = parse_end_of_span(command.warm_up_to, options.range);
  }
  return options;
}

// Says why the launch as written fails the check, if it does.
std::optional<std::string> failure(const Advice& advice, std::optional<double> least_share) {
  const bool is_padded = advice.kernel.facts.safety.verdict == Verdict::guarded;
  if (const auto& problem = advice.problem; problem && !problem->only_needs_passing) {
    if (!problem->padding_mends_it || (!is_padded && (least_share || !advice.given))) {
      return "the local size " + problem->limit;
    }
  }
  const model::Figures& figures = advice.as_written().figures;
  for (const auto& [what, share] : {std::pair("lane use", figures.lane_use),
                                    std::pair("core utilization", figures.core_utilization)}) {
    if (least_share && !(share >= *least_share)) {
      return fmt::format("{} on {}: predicted {} of {} is below {}", size_text(advice.range),
                         advice.target.facts.name, what, percent(share), percent(least_share));
    }
  }
  if (least_share > 0 && advice.has_wrong_order()) {
    return fmt::format("{} on {}: in groups of {}, neighbours lie a row apart in memory",
                       size_text(advice.range), advice.target.facts.name,
                       to_text(advice.as_written().plan.local, advice.range.dims));
  }
  return std::nullopt;
}

}  // namespace

int AdviseCommand::run() const {
  std::vector<AdviceOptions> all_options;
  all_options.reserve(sizes.size());
  for (const std::string& size : sizes) all_options.push_back(options_for(size, *this));
  std::optional<KernelFile> file;
  if (!kernel.path.empty()) {
    file.emplace(kernel.path, kernel.flags);
    setenv("CUDA_CACHE_DISABLE", "1", 1);  // Only a fresh compile logs its registers.
  }

  std::vector<Target> targets{find_target(devices.empty() ? "" : devices[0])};
  for (std::size_t i = 1; i < devices.size(); ++i) targets.push_back(find_target(devices[i]));

  const Terminal out;
  Json all = Json::array();
  std::vector<std::string> failures;
  for (const Target& target : targets) {
    if (file) file->scan_for(target.facts.driver->id);
    const AdvisedKernel advised(target, file ? &*file : nullptr, kernel.name, resources);
    if (advised.refusal) {
      all.push_back(refusal_json(target, advised));
      failures.push_back(fmt::format("{} is illegal: {}", advised.scan->name, *advised.refusal));
      continue;
    }
    for (const AdviceOptions& options : all_options) {
      const AdvisedKernel launched = advised.at(options.range, arguments);
      const Advice advice(target, launched, options);
      const bool is_first = &target == targets.data() && &options == all_options.data();
      if (!json && !is_first) out.line();
      json ? all.push_back(advice_json(advice)) : print(out, advice);
      if (const auto why = failure(advice, fail_below)) failures.push_back(*why);
    }
  }
  if (json) print_json(all.size() == 1 ? all[0] : all);
  flush_stdout();  // The failures come after the advice, also where both go to one file.
  for (const std::string& why : failures) Terminal(stderr).paragraph("ndfit: " + why);
  return failures.empty() ? kSuccess : kFailedCheck;
}

}  // namespace ndfit::analyzer
