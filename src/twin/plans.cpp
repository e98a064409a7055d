#include "twin/plans.hpp"

#include <algorithm>

#include "planner/candidates.hpp"
#include "planner/planner.hpp"

namespace ndfit::planner {
namespace {

// One pass of a block should cover a page or so, so that the CPU's prefetcher gets going. Smaller
// blocks spread better over the cores. On PoCL, 1024 items were 1.2 times as fast as 128 or 4096.
constexpr std::size_t kUsualBlock = 1024;

}  // namespace

// A kernel that loops over its range already has no use for another loop around it.
std::vector<TwinForm> forms_to_tune(const Request& request) {
  std::vector forms{TwinForm::guarded, TwinForm::items_2, TwinForm::items_4, TwinForm::items_8};
  if (request.device.is_cpu()) {
    const bool has_passes = request.kernel.safety.allows_passes;
    forms = {TwinForm::guarded, has_passes ? TwinForm::passes : TwinForm::tiles};
  }
  const auto is_ruled_out = [&](TwinForm form) { return !may_have_twin(request, form); };
  forms.erase(std::remove_if(forms.begin(), forms.end(), is_ruled_out), forms.end());
  return forms;
}

bool is_tunable(const Request& request) {
  return may_tune(request) || !forms_to_tune(request).empty();
}

std::optional<LaunchPlan> plan_of_passes(const Request& raw_request, std::size_t block) {
  Request request = normalized(raw_request);
  request.twin_form = TwinForm::passes;
  if (!may_have_twin(request, TwinForm::passes) || block == 0) return std::nullopt;
  const Candidates candidates(request);
  auto plan = candidates.padded({block, 1, 1});
  return plan && fits(request, candidates.rules(), plan->pieces[0]) ? plan : std::nullopt;
}

std::optional<LaunchPlan> plan_in_form(Request request, TwinForm form) {
  if (form == TwinForm::passes) {
    const std::size_t share_of_unit =
        ceil_div(request.range.size[0], std::size_t{request.device.compute_units});
    return plan_of_passes(request, std::min(kUsualBlock, share_of_unit));
  }
  request.twin_form = form;
  return may_have_twin(request, form) ? least_regret(request) : std::nullopt;
}

std::optional<LaunchPlan> forced_plan(Request request, TwinForm form) {
  request.reusable_shapes_only = true;  // So one compile serves the twin at every size.
  request.tuning_may_replace_local = false;
  if (form == TwinForm::none) {
    const std::vector<TwinForm> forms = forms_to_tune(request);
    if (!forms.empty()) form = forms.back();
  }
  auto plan = plan_in_form(request, form);
  if (!plan) plan = plan_in_form(request, TwinForm::guarded);
  if (plan) plan->reason = Reason::twin_forced;
  return plan;
}

}  // namespace ndfit::planner
