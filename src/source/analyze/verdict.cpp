#include "source/analyze/verdict.hpp"

#include <algorithm>
#include <map>

namespace ndfit::source {
namespace {

using Bodies = std::vector<const Summary*>;

bool takes_range(const Summary* body) { return body->ends_with_range; }

// The guard that every definition of the function starts with.
std::optional<Guard> common_guard(const Bodies& bodies) {
  const auto has_same_guard = [&](const Summary* body) {
    return body->guard && body->guard->place.is(bodies.front()->guard->place.text);
  };
  const bool is_common =
      !bodies.empty() && std::all_of(bodies.begin(), bodies.end(), has_same_guard);
  return is_common ? bodies.front()->guard : std::nullopt;
}

std::vector<bool> common_floating_point(const Bodies& bodies) {
  const std::vector<bool>& first = bodies.front()->is_floating_point;
  const auto is_same = [&](const Summary* body) { return body->is_floating_point == first; };
  return std::all_of(bodies.begin(), bodies.end(), is_same) ? first : std::vector<bool>();
}

// Past the parameters of one body, all counts as read and written anyway.
std::vector<ArgumentAccess> accesses_of(const Bodies& bodies, const ReadsAndWrites& accesses) {
  std::vector<ArgumentAccess> each(
      std::min(bodies.front()->parameter_count, kMaxFollowedParameters));
  ParameterSet memory;
  for (const Summary* body : bodies) memory |= ~body->plain_values;
  for (std::size_t i = 0; i < each.size(); ++i) {
    each[i] = {memory[i] && accesses.read[i], memory[i] && accesses.written[i]};
  }
  return each;
}

// The guard means what it says only if the functions that it calls are the driver's.
bool replaces_work_item_function(const TranslationUnit& unit, const Program& program) {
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
  for (const Summary* body : bodies) {
    const bool may_have_unseen_rival = !program.is_complete && !body->configuration.empty();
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
  return std::any_of(bodies.begin(), bodies.end(), [&](const Summary* body) {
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
const Evidence* defeats(const Guard& guard, const Features& features) {
  if (guard.masks) return features.first_of({Feature::assembly, Feature::size});
  return features.first_of(
      {Feature::assembly, Feature::size, Feature::collective, Feature::group_count});
}

}  // namespace

KernelScan judge(const Function& function, const TranslationUnit& unit, const Program& program,
                 const Summaries& summaries, const CallGraph& graph) {
  const Bodies bodies = graph.bodies_of(function);
  const Features features = with_guard_reads(graph.of(function), bodies);
  const auto finding_of = [&](const Evidence* evidence) {
    Finding finding = unit.finding(evidence->cause, evidence->place);
    finding.condition = graph.condition_of(function, evidence->feature);
    return finding;
  };

  KernelScan kernel;
  kernel.name = function.name.text;
  kernel.is_kernel = function.is_kernel && function.has_body;
  kernel.range_index = range_index_of(bodies, program);
  const bool is_range_uncertain = may_miss_range(bodies, kernel.range_index);
  if (is_range_uncertain) {
    kernel.warnings.push_back(
        unit.finding(Cause::uncertain_range, function.name.site(), function.name.text));
  }
  kernel.safety.sees_padding = features[Feature::size] != nullptr;
  const Evidence* opaque = features[Feature::opaque];
  const bool lacks_name = unit.obstacle
                              ? unit.obstacle->cause == Cause::undeclared_name
                              : opaque != nullptr && opaque->cause == Cause::undeclared_name;
  if (lacks_name) kernel.undeclared_names = summaries.undeclared_names;
  if (unit.obstacle) {
    kernel.reason = *unit.obstacle;
    return kernel;
  }
  if (opaque != nullptr || bodies.empty()) {
    kernel.reason = bodies.empty() ? unit.finding(Cause::undefined_function, function.name)
                                   : finding_of(opaque);
    // These settle the verdict, whatever else the kernel does, and it allows no more than unknown.
    // Of a kernel that takes the range, the user needs to hear what keeps it from being guarded.
    const Evidence* group =
        features.first_of({Feature::collective, Feature::group, Feature::group_count});
    if (group != nullptr && !graph.is_part() &&
        std::none_of(bodies.begin(), bodies.end(), takes_range)) {
      kernel.safety.verdict = Verdict::group_dependent;
      kernel.reason = finding_of(group);
    }
    return kernel;
  }

  kernel.is_floating_point = common_floating_point(bodies);
  if (features[Feature::assembly] == nullptr) {
    kernel.accesses = accesses_of(bodies, graph.accesses_of(function));
  }
  kernel.safety.has_relaxed_maths = unit.has_relaxed_maths();
  // Assembly, and a built-in that the scan does not know, could touch anything.
  kernel.safety.has_side_effects =
      summaries.shared_variable ||
      features.first_of({Feature::prints, Feature::assembly}) != nullptr;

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
    kernel.safety.private_bytes = graph.private_bytes_of(function);
  }
  if (guard && defeat == nullptr && wait == nullptr) {
    kernel.safety.verdict = Verdict::guarded;
    kernel.safety.guarded_dims = guard->dims;
    kernel.safety.guard_has_two_branches = guard->has_two_branches;
    kernel.safety.guards_splittable_code = group == nullptr && size == nullptr;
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

}  // namespace ndfit::source
