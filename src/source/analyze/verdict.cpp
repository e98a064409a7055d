#include "source/analyze/verdict.hpp"

#include <algorithm>
#include <map>

#include "source/uniform_returns.hpp"

namespace ndfit::source {
namespace {

using Bodies = std::vector<const Declaration*>;

bool takes_range(const Declaration* body) { return body->ends_with_range; }

// The guard that every definition of the function starts with.
std::optional<GuardLine> common_guard(const Bodies& bodies) {
  const auto has_same_guard = [&](const Declaration* body) {
    return body->guard && body->guard->place.is(bodies.front()->guard->place.text);
  };
  const bool is_common =
      !bodies.empty() && std::all_of(bodies.begin(), bodies.end(), has_same_guard);
  return is_common ? bodies.front()->guard : std::nullopt;
}

// The guard means what it says only if the functions that it calls are the driver's.
bool replaces_work_item_function(const Unit& unit, const Program& program) {
  const std::array names{"get_global_id", "get_local_id", "get_group_id"};
  return std::any_of(names.begin(), names.end(), [&](std::string_view name) {
    const auto symbol = unit.find_symbol(name);
    return symbol && program.find_function(*symbol) != nullptr;
  });
}

// A launch knows only the number of parameters, so every body with that many must end with the
// range.
RangeIndex range_index_of(const Bodies& bodies, const Program& program) {
  std::map<std::size_t, bool> is_certain;  // by the number of parameters
  for (const Declaration* body : bodies) {
    const bool may_have_unseen_rival = !program.is_complete && !body->world.empty();
    bool& entry = is_certain.try_emplace(body->parameter_count, true).first->second;
    entry = entry && body->ends_with_range && !may_have_unseen_rival;
  }
  RangeIndex index;
  for (const auto& [count, certain] : is_certain) {
    if (certain) index.positions.push_back(static_cast<unsigned>(count - 1));
  }
  return index;
}

bool may_miss_range(const Bodies& bodies, const RangeIndex& index) {
  return std::any_of(bodies.begin(), bodies.end(), [&](const Declaration* body) {
    return body->ends_with_range && !(index == static_cast<unsigned>(body->parameter_count - 1));
  });
}

// The guard's own reads of the group and the size count unless the launch sets the range they see.
Features with_guard_reads(Features features, const Bodies& bodies) {
  const bool launch_sets_range = features[Feature::foreign_range] == nullptr &&
                                 std::all_of(bodies.begin(), bodies.end(), takes_range);
  if (launch_sets_range) return features;
  features[Feature::group] = features.first_of({Feature::group, Feature::guard_group});
  features[Feature::size] = features.first_of({Feature::size, Feature::guard_size});
  return features;
}

// What would go wrong under padding in spite of the guard.
const Evidence* defeats(const GuardLine& guard, const Features& features) {
  if (guard.masks) return features.first_of({Feature::assembly, Feature::size});
  return features.first_of(
      {Feature::assembly, Feature::size, Feature::collective, Feature::group_count});
}

}  // namespace

KernelScan judge(const Function& function, const Unit& unit, const Program& program,
                 const Reach& reach) {
  const Bodies bodies = reach.bodies_of(function);
  const Features features = with_guard_reads(reach.of(function), bodies);
  const auto finding_of = [&](const Evidence* evidence) {
    Finding finding = unit.finding(evidence->cause, evidence->place);
    finding.condition = reach.condition_of(function, evidence->feature);
    return finding;
  };

  KernelScan kernel;
  kernel.name = function.name.text;
  kernel.range_index = range_index_of(bodies, program);
  const bool is_range_uncertain = may_miss_range(bodies, kernel.range_index);
  if (is_range_uncertain) {
    kernel.warnings.push_back(
        unit.finding(Cause::uncertain_range, function.name.site(), function.name.text));
  }
  kernel.safety.sees_padding = features[Feature::size] != nullptr;
  if (unit.obstacle) {
    kernel.reason = *unit.obstacle;
    return kernel;
  }
  if (features[Feature::opaque] != nullptr || bodies.empty()) {
    kernel.reason = bodies.empty() ? unit.finding(Cause::undefined_function, function.name)
                                   : finding_of(features[Feature::opaque]);
    return kernel;
  }

  kernel.is_floating_point = function.is_floating_point;
  kernel.safety.has_relaxed_maths = unit.has_relaxed_maths();
  // Assembly, and a built-in that the scan does not know, could touch anything.
  kernel.safety.has_side_effects =
      program.shared_variable || features.first_of({Feature::prints, Feature::assembly}) != nullptr;

  kernel.polls = features[Feature::polls] != nullptr;

  auto guard = common_guard(bodies);
  if (guard && replaces_work_item_function(unit, program)) guard.reset();
  const Evidence* defeat = guard ? defeats(*guard, features) : nullptr;
  if (defeat != nullptr) {
    kernel.warnings.push_back(unit.finding(Cause::guard_defeated, defeat->place));
  } else if (!guard && !is_range_uncertain &&
             std::any_of(bodies.begin(), bodies.end(), takes_range)) {
    kernel.warnings.push_back(
        unit.finding(Cause::misplaced_guard, function.name.site(), function.name.text));
  }

  // A loop that waits ends only if the driver runs the work-items in an order that suits it, and
  // any other shape may change that order. No guard helps, so this reason comes first. But a masked
  // kernel was written for ndfit's shapes, and would go wrong in the driver's.
  const Evidence* wait = guard && guard->masks ? nullptr : features[Feature::waits];
  const Evidence* use_of_group =
      features.first_of({Feature::collective, Feature::group, Feature::group_count,
                         Feature::required_size, Feature::assembly, Feature::written_struct});
  const Evidence* group =
      features[Feature::waits] != nullptr ? features[Feature::waits] : use_of_group;
  kernel.safety.only_waits = wait != nullptr && use_of_group == nullptr;
  const Evidence* size = features.first_of({Feature::size, Feature::offset});
  kernel.safety.sees_groups = group != nullptr;
  // Assembly, and built-ins such as __builtin_alloca, can take any amount of the stack. A struct
  // that a group shares is not private at all. With no bound, a guarded kernel still gets the local
  // size that it is given, and otherwise no larger groups than the driver would make.
  if (features.first_of({Feature::assembly, Feature::written_struct}) == nullptr) {
    kernel.safety.private_bytes = reach.private_bytes_of(function);
  }
  if (guard && defeat == nullptr && wait == nullptr) {
    kernel.safety.verdict = Verdict::guarded;
    kernel.safety.guarded_dims = guard->dims;
    kernel.reason = unit.finding(Cause::guard, guard->place);
  } else if (group != nullptr) {
    kernel.safety.verdict = Verdict::group_dependent;
    kernel.reason = finding_of(group);
  } else if (size != nullptr) {
    kernel.safety.verdict = Verdict::size_dependent;
    kernel.reason = finding_of(size);
  } else {
    kernel.safety.verdict = Verdict::splittable;
    kernel.reason = unit.finding(Cause::ids_only, function.name.site(), function.name.text);
  }
  return kernel;
}

const Token* return_before_barrier(const Definition& definition, const Unit& unit,
                                   const Program& program, const Reach& reach) {
  const auto is_collective = [&](const Token& name) {
    const BuiltIn& built_in = unit.built_in(name.symbol);
    const Function* function = program.find_function(name.symbol);
    return built_in.feature == Feature::collective ||
           (function != nullptr && reach.of(*function)[Feature::collective] != nullptr);
  };
  const auto find_other_than = [&](const std::set<const Token*>& harmless) -> const Token* {
    const Span body = definition.body;
    const Token* first_return = nullptr;
    bool in_return = false;  // A barrier inside the returned expression comes before the return.
    for (std::size_t i = 0; i < body.size(); ++i) {
      const Token& token = body[i];
      const auto guard = as_guard(token);
      const bool returns = token.is("return") || (guard && !guard->masks);
      if (first_return == nullptr && returns && harmless.count(&token) == 0) {
        first_return = &token;
        in_return = true;
      }
      if (token.is(";")) in_return = false;
      const bool is_call = token.is_name() && body[i + 1].is("(");
      if (first_return != nullptr && !in_return && is_call && is_collective(token))
        return first_return;
    }
    return nullptr;
  };
  const Token* const any_return = find_other_than({});
  if (any_return == nullptr || !definition.is_kernel) return any_return;
  return find_other_than(uniform_returns(definition, unit, program));
}

}  // namespace ndfit::source
