#include "twin/plans.hpp"

#include <algorithm>

#include "planner/candidates.hpp"
#include "planner/planner.hpp"

namespace ndfit::planner {
namespace {

constexpr std::size_t kUsualLanes = 1024;

}  // namespace

std::vector<TwinForm> forms_to_tune(Request request) {
  request.is_tuned = true;
  const model::Safety& safety = request.kernel.safety;
  std::vector forms{TwinForm::copy, TwinForm::guarded, TwinForm::items_4, TwinForm::items_2,
                    TwinForm::items_8};
  if (request.device.is_cpu()) {
    forms = {TwinForm::passes, TwinForm::tiles, TwinForm::copy, TwinForm::guarded,
             TwinForm::passes_4};
  } else if (safety.allows(TwinForm::passes_4)) {
    forms = {TwinForm::copy, TwinForm::passes_4, TwinForm::passes_8, TwinForm::guarded,
             TwinForm::items_4};
  }
  const auto is_ruled_out = [&](TwinForm form) {
    return !may_have_twin(request, form) || (form == TwinForm::copy && !safety.may_assume.any());
  };
  forms.erase(std::remove_if(forms.begin(), forms.end(), is_ruled_out), forms.end());
  return forms;
}

bool is_tunable(const Request& request) {
  return may_tune(request) || !forms_to_tune(request).empty();
}

std::optional<LaunchPlan> plan_of_twin(const Request& raw_request, const Choice& choice) {
  Request request = normalized(raw_request);
  request.twin_form = choice.twin_form;
  const model::Safety& safety = request.kernel.safety;
  const bool is_as_written = choice.local == request.options.local;
  const bool must_keep_groups = choice.twin_form == TwinForm::copy && safety.sees_groups;
  const bool is_compiled_anew = request.reusable_shapes_only && !is_as_written &&
                                !has_one_thread_per_group(choice.twin_form) &&
                                !is_reusable(choice.local);
  if (!may_have_twin(request, choice.twin_form) || volume(choice.local) == 0 ||
      (must_keep_groups && !is_as_written) || is_compiled_anew ||
      (choice.assumptions & safety.may_assume) != choice.assumptions) {
    return std::nullopt;
  }
  const Candidates candidates(request);
  auto plan = candidates.padded(choice.local);
  if (!plan || !fits(request, candidates.rules(), plan->pieces[0])) return std::nullopt;
  if (plan->global == request.range.size) plan->strategy = Strategy::divisor;
  plan->assumptions = choice.assumptions;
  return plan;
}

Extent usual_local(const Request& raw_request, TwinForm form) {
  Request request = normalized(raw_request);
  if (!may_have_twin(request, form)) return {};
  if (is_set(request.options.local) && !has_one_thread_per_group(form))
    return request.options.local;
  request.twin_form = form;
  const auto plan = least_regret(request);
  if (!plan || form != TwinForm::passes) return plan ? plan->local : Extent{};

  // The model knows which dimension is contiguous, but nothing of lanes.
  const auto d = std::max_element(plan->local.begin(), plan->local.end()) - plan->local.begin();
  const std::size_t share_of_unit =
      ceil_div(volume(request.range.size), std::size_t{request.device.compute_units});
  Extent local{1, 1, 1};
  local[d] = std::min(
      {kUsualLanes, share_of_unit, request.range.size[d], request.device.max_items_per_dim[d]});
  return local;
}

std::optional<LaunchPlan> forced_plan(Request request, TwinForm form,
                                      const Assumptions& assumptions) {
  // So that one compile serves every size.
  request.reusable_shapes_only = form != TwinForm::copy && request.device.shares_compiled_shapes();
  if (form == TwinForm::none) {
    const std::vector<TwinForm> forms = forms_to_tune(request);
    const auto looping = std::find_if(forms.begin(), forms.end(), is_looping);
    if (looping != forms.end()) form = *looping;
  }
  for (const TwinForm each : {form, TwinForm::guarded, TwinForm::copy}) {
    auto plan = plan_of_twin(request, {usual_local(request, each), each, assumptions});
    if (!plan) continue;
    plan->reason = Reason::twin_forced;
    return plan;
  }
  return std::nullopt;
}

}  // namespace ndfit::planner
