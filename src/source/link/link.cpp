#include "source/link/link.hpp"

#include <deque>
#include <unordered_map>

#include "source/bytes.hpp"
#include "source/digest.hpp"
#include "source/word_list.hpp"

namespace ndfit::source {
namespace {

bool is_unknown(const KernelScan& scan) { return scan.safety.verdict == Verdict::unknown; }
bool sees_groups(const KernelScan& scan) { return scan.safety.sees_groups; }
bool sees_size(const KernelScan& scan) { return scan.safety.verdict == Verdict::size_dependent; }
bool sees_padding(const KernelScan& scan) { return scan.safety.sees_padding; }
bool has_side_effects(const KernelScan& scan) { return scan.safety.has_side_effects; }
bool polls(const KernelScan& scan) { return scan.polls; }
bool waits(const KernelScan& scan) { return scan.reason.cause == Cause::may_wait; }

void take_back(KernelScan& kernel, const Finding& reason) {
  const bool saw_padding = kernel.safety.sees_padding;
  kernel.safety = {};
  kernel.safety.sees_padding = saw_padding;
  kernel.is_floating_point.clear();
  kernel.reason = reason;
}

// `group` and `size` are functions that the kernel reaches and its own scan did not cover, or null.
// A guard is given up, since it may not hide padding from them.
void limit(KernelScan& kernel, const KernelScan* group, const KernelScan* size) {
  model::Safety& safety = kernel.safety;
  if ((group == nullptr && size == nullptr) || safety.verdict == Verdict::group_dependent) return;
  if (group == nullptr && safety.verdict == Verdict::size_dependent) return;
  safety.sees_groups = safety.sees_groups || group != nullptr;
  safety.verdict = safety.sees_groups ? Verdict::group_dependent : Verdict::size_dependent;
  safety.guarded_dims = 0;
  kernel.reason = (group != nullptr ? group : size)->reason;
}

// A wait rules out more than any other use of the group does, so it becomes the reason.
void limit_to_plain_call(KernelScan& kernel, const KernelScan& waiting) {
  if (!kernel.safety.sees_groups) kernel.safety.only_waits = waiting.safety.only_waits;
  limit(kernel, &waiting, nullptr);
  kernel.reason = waiting.reason;
  kernel.safety.last_twin_form = TwinForm::none;
}

// The functions of all parts, and the calls between them.
class LinkedCalls {
 public:
  explicit LinkedCalls(const Parts& parts) {
    for (const auto& part : parts) {
      for (const PartFunction& function : part->functions) {
        if (!function.exported_name.empty()) {
          exports_[function.exported_name].push_back({part.get(), &function, nodes_.size()});
        }
        nodes_.push_back({&function.scan});
      }
    }
    std::size_t first = 0;
    for (const auto& part : parts) {
      add_calls(*part, first);
      first += part->functions.size();
    }
    add_waits();
  }

  /// For each function, one that it can reach, that its scan does not cover and that passes `test`.
  /// Null where there is none.
  std::vector<const KernelScan*> find_reachable(bool (*test)(const KernelScan&)) const {
    std::vector<const KernelScan*> found(nodes_.size());
    std::vector<std::size_t> to_pass_on;
    const auto mark = [&](std::size_t index, const KernelScan* scan) {
      if (found[index] != nullptr) return;
      found[index] = scan;
      to_pass_on.push_back(index);
    };
    for (const Node& node : nodes_) {
      if (!test(*node.scan)) continue;
      for (const Caller& caller : node.callers) {
        if (!caller.covers_callee) mark(caller.index, node.scan);
      }
    }
    while (!to_pass_on.empty()) {
      const std::size_t index = to_pass_on.back();
      to_pass_on.pop_back();
      for (const Caller& caller : nodes_[index].callers) mark(caller.index, found[index]);
    }
    return found;
  }

  /// For each function, the private memory of the calls that its scan does not cover. A function
  /// that leads to recursion is never finished, and so gets no bound.
  std::vector<Bytes> added_private_bytes() const {
    std::vector<Bytes> finished(nodes_.size());
    std::vector<Bytes> so_far(nodes_.size(), std::size_t{0});
    std::vector<std::size_t> open_calls(nodes_.size());
    std::vector<std::size_t> ready;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      open_calls[i] = nodes_[i].call_count;
      if (open_calls[i] == 0) ready.push_back(i);
    }
    while (!ready.empty()) {
      const std::size_t index = ready.back();
      ready.pop_back();
      finished[index] = so_far[index];
      const Bytes whole = sum(finished[index], nodes_[index].scan->safety.private_bytes);
      for (const Caller& caller : nodes_[index].callers) {
        so_far[caller.index] =
            sum(so_far[caller.index], caller.covers_callee ? finished[index] : whole);
        if (--open_calls[caller.index] == 0) ready.push_back(caller.index);
      }
    }
    return finished;
  }

 private:
  struct Caller {
    std::size_t index;
    bool covers_callee;
  };
  struct Node {
    const KernelScan* scan;
    std::vector<Caller> callers{};
    std::size_t call_count = 0;
  };
  struct Export {
    const Part* part;
    const PartFunction* function;
    std::size_t index;
  };

  struct Repetition {
    std::size_t caller;
    std::size_t callee;
    const Finding* loop;
  };

  // A loop that calls a poll is treated as a call of a function that waits.
  void add_waits() {
    const auto reached = find_reachable(polls);
    for (const auto& [caller, callee, loop] : repetitions_) {
      if (reached[callee] == nullptr && !nodes_[callee].scan->polls) continue;
      KernelScan& stand_in = stand_ins_.emplace_back();
      stand_in.safety = model::Safety::of(Verdict::group_dependent);
      stand_in.reason = *loop;
      nodes_.push_back({&stand_in});
      add_call({caller, /*covers_callee=*/false}, nodes_.size() - 1);
    }
  }

  void add_calls(const Part& part, std::size_t first) {
    for (std::size_t i = 0; i < part.functions.size(); ++i) {
      for (const std::size_t callee : part.functions[i].calls) {
        add_call({first + i, part.has_followed_calls}, first + callee);
      }
      for (const auto& [callee, loop] : part.functions[i].looped_calls) {
        repetitions_.push_back({first + i, first + callee, &loop});
      }
      for (const Reference& reference : part.functions[i].references) {
        resolve(part, first + i, reference);
      }
    }
  }

  void add_call(const Caller& caller, std::size_t callee) {
    nodes_[callee].callers.push_back(caller);
    ++nodes_[caller.index].call_count;
  }

  void add_unknown_call(std::size_t caller, const Finding& reason) {
    Finding& kept = stand_ins_.emplace_back().reason = reason;
    kept.subject = reason.subject.substr(0, kMaxSubjectLength);
    nodes_.push_back({&stand_ins_.back()});
    add_call({caller, /*covers_callee=*/false}, nodes_.size() - 1);
  }

  // Every other part's function of that name counts, since it may replace even a built-in.
  void resolve(const Part& part, std::size_t caller, const Reference& reference) {
    const Finding& place = reference.if_missing;
    bool is_found = false;
    for (const Export& callee : exports_[place.subject]) {
      if (callee.part == &part) continue;
      is_found = is_found || callee.function->is_always_defined;
      add_call({caller, /*covers_callee=*/false}, callee.index);
      if (reference.loop) repetitions_.push_back({caller, callee.index, &*reference.loop});
      // Its scan took it on trust that the range is the one that a launch sets.
      if (callee.function->takes_range) {
        add_unknown_call(caller, {Cause::not_understood, "passing NDFIT_RANGE to another part",
                                  place.file, place.line});
      }
    }
    if (reference.is_needed && !is_found) add_unknown_call(caller, place);
  }

  std::vector<Node> nodes_;           // The parts' functions in order, and then the stand-ins.
  std::deque<KernelScan> stand_ins_;  // For calls that lead to nothing known, and for waits.
  std::vector<Repetition> repetitions_;
  std::unordered_map<std::string_view, std::vector<Export>> exports_;
};

// A guard's calls are not among the references, so no part may replace a work-item function.
std::optional<Finding> find_obstacle(const Parts& parts) {
  for (const auto& part : parts) {
    if (part->obstacle) return part->obstacle;
    for (const PartFunction& function : part->functions) {
      const std::string& name = function.exported_name;
      if (parts.size() > 1 && lists("get_global_id get_local_id get_group_id", name)) {
        return Finding{Cause::not_understood, "a part that defines " + name};
      }
    }
  }
  return std::nullopt;
}

// If several functions have one name, nothing says which of them a launch runs.
void take_back_namesakes(std::vector<KernelScan>& functions) {
  std::unordered_map<std::string_view, std::size_t> counts;
  for (const KernelScan& function : functions) ++counts[function.name];
  for (KernelScan& function : functions) {
    if (counts[function.name] == 1) continue;
    take_back(function, {Cause::not_understood, "several definitions of " + function.name});
    function.range_index = {};
  }
}

}  // namespace

ProgramScan link(const Parts& parts) {
  const LinkedCalls graph(parts);
  const auto unknown = graph.find_reachable(is_unknown);
  const auto group = graph.find_reachable(sees_groups);
  const auto size = graph.find_reachable(sees_size);
  const auto padding = graph.find_reachable(sees_padding);
  const auto added_bytes = graph.added_private_bytes();
  const auto waiting = graph.find_reachable(waits);
  const auto side_effect = graph.find_reachable(has_side_effects);
  const auto obstacle = find_obstacle(parts);
  const auto any_part = [&](bool Part::*fact) {
    return std::any_of(parts.begin(), parts.end(), [&](const auto& part) { return *part.*fact; });
  };
  const bool keeps_state = any_part(&Part::keeps_state);
  const bool has_relaxed_maths = any_part(&Part::has_relaxed_maths);

  ProgramScan program;
  program.unlisted.reason = obstacle.value_or(Finding{Cause::unlisted_name});
  std::size_t next = 0;
  for (const auto& part : parts) {
    program.digest = digest(std::to_string(part->digest), program.digest);
    for (const PartFunction& function : part->functions) {
      const std::size_t index = next++;
      if (!function.may_be_launched) continue;
      KernelScan& kernel = program.functions.emplace_back(function.scan);
      kernel.safety.sees_padding = kernel.safety.sees_padding || padding[index] != nullptr;
      kernel.safety.private_bytes = sum(kernel.safety.private_bytes, added_bytes[index]);
      if (is_unknown(kernel)) continue;
      kernel.safety.has_side_effects |= keeps_state || side_effect[index] != nullptr;
      kernel.safety.has_relaxed_maths = has_relaxed_maths;
      if (obstacle || unknown[index] != nullptr) {
        take_back(kernel, obstacle ? *obstacle : unknown[index]->reason);
      } else if (waiting[index] != nullptr) {
        limit_to_plain_call(kernel, *waiting[index]);
      } else {
        limit(kernel, group[index], size[index]);
      }
    }
  }
  take_back_namesakes(program.functions);
  return program;
}

}  // namespace ndfit::source
