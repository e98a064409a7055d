#include "advice/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "advice/primes.hpp"
#include "model/cost/cost.hpp"
#include "model/cost/orders.hpp"
#include "planner/planner.hpp"
#include "text/numbers.hpp"

namespace ndfit::analyzer {
namespace {

double busy_share(const model::Figures& figures) {
  return std::min(figures.lane_use, figures.core_utilization);
}

// A dimension is named as the cause only if the driver would do better with a round size there.
bool is_to_blame(const Advice& advice, unsigned d, std::size_t limit) {
  const model::Device& device = advice.target.facts;
  const model::Kernel& kernel = advice.kernel.facts;
  Range round = advice.range;
  round.size[d] -= round.size[d] % floor_power_of_two(std::min(round.size[d], limit));
  const model::Figures then =
      model::figures(device, kernel, planner::plain({device, kernel, round}));
  const model::Figures& now = advice.driver.figures;
  return now.lane_use < kNoteworthyShare * then.lane_use ||
         now.core_utilization < kNoteworthyShare * then.core_utilization;
}

std::string cause(const Advice& advice) {
  const model::Device& device = advice.target.facts;
  const LaunchPlan& plain = advice.driver.plan;
  const std::string local = to_text(plain.local, advice.range.dims);
  if (plain.reason == Reason::required_size) return "The kernel requires groups of " + local;

  const std::size_t limit =
      std::min(device.max_items_per_group, advice.kernel.facts.max_items_per_group);
  const bool is_poor = busy_share(advice.driver.figures) < kNoteworthyShare;
  std::vector<std::string> clauses;
  for (unsigned d = 0; is_poor && d < advice.range.dims; ++d) {
    const std::size_t size = advice.range.size[d];
    const std::size_t divisor = model::Divisors(size, limit).largest(limit);
    if (size <= device.lanes || !is_to_blame(advice, d, limit)) continue;
    if (is_prime(size)) {
      clauses.push_back(with_commas(size) + " is prime");
    } else if (divisor < device.lanes) {
      clauses.push_back(
          fmt::format("{} has no divisor from {} to {}", with_commas(size), divisor + 1, limit));
    }
  }
  clauses.erase(std::unique(clauses.begin(), clauses.end()), clauses.end());
  if (clauses.empty()) return "The driver is likely to pick groups of " + local;
  const bool must_divide = !model::allows_non_uniform_groups(device, advice.kernel.facts);
  return fmt::format(
      "{}, so the driver, {}, is likely to pick groups of {}", fmt::join(clauses, " and "),
      must_divide ? "whose local size must divide the range" : "if it looks for a divisor", local);
}

std::string losses(const model::Device& device, const model::Figures& figures) {
  std::string text;
  if (figures.lane_use < kNoteworthyShare) {
    text += fmt::format(" On average {:.3g} of the {} lanes of a {} {} work.",
                        figures.lane_use * device.lanes, device.lanes,
                        device.is_cpu() ? "vector" : "wavefront",
                        figures.lane_use * device.lanes == 1 ? "does" : "do");
  }
  if (figures.core_utilization < kNoteworthyShare) {
    const char* unit = device.is_cpu() ? "core" : "compute unit";
    text += fmt::format(" A group runs on one {}, so with {} the {} are busy {} of the time.", unit,
                        counted(figures.groups, "group"), counted(device.compute_units, unit),
                        percent(figures.core_utilization));
  }
  return text;
}

// The launch with NULL crosses a limit, and the planner has not replaced it.
bool fails_with_null(const Advice& advice) {
  return advice.problem && !advice.problem->only_needs_passing && !is_set(advice.given_local) &&
         advice.advice.plan.strategy == Strategy::plain;
}

std::string remedy(const Advice& advice) {
  const LaunchPlan& plan = advice.advice.plan;
  const unsigned dims = plan.range.dims;
  const std::string local = to_text(plan.local, dims);
  const char* why = describe(plan.reason);
  switch (plan.strategy) {
    case Strategy::plain: break;
    case Strategy::divisor:
      if (plan.local == advice.driver.plan.local) {
        return "ndfit names that shape itself, which spares the driver its search.";
      }
      return fmt::format("ndfit uses groups of {}: {}.", local, why);
    case Strategy::non_uniform:
      return fmt::format("ndfit uses groups of {}, the last of them short: {}.", local, why);
    case Strategy::pad:
      return fmt::format("ndfit pads the range to {}, in groups of {}: {}.",
                         size_text(plan.global, dims), local, why);
    case Strategy::split:
      return fmt::format("ndfit runs {} in groups of {}, and the rest in {}: {}.",
                         size_text(plan.pieces[0].global, dims), local,
                         counted(plan.piece_count - 1, "more launch", "es"), why);
  }
  if (fails_with_null(advice)) return "ndfit passes that launch on as it is, and does not mend it.";
  return fmt::format("ndfit keeps that choice: {}.", why);
}

std::string next_step(const Advice& advice) {
  const Verdict verdict = advice.kernel.facts.safety.verdict;
  const Reason reason = advice.advice.plan.reason;
  if (advice.first_candidate &&
      (reason == Reason::unsure_gain || reason == Reason::unmeasured_device)) {
    return fmt::format(" The model's best has groups of {}, and 'ndfit tune' can time it.",
                       to_text(advice.first_candidate->local, advice.range.dims));
  }
  if (advice.guarded && verdict == Verdict::size_dependent) {
    return " With the guard, and ndfit_global_size for get_global_size, it could pad the range.";
  }
  if (advice.guarded &&
      (advice.advice.plan.piece_count > 1 || reason == Reason::no_better_divisor)) {
    return " With the guard in the kernel, one padded launch would do.";
  }
  const auto& scan = advice.kernel.scan;
  if (scan && scan->reason.cause == source::Cause::may_wait) return "";
  if (verdict == Verdict::group_dependent && advice.advice.figures.lane_use < kNoteworthyShare) {
    return " With the masking guard it could pad the range; see 'ndfit template reduce_sum'.";
  }
  return "";
}

std::optional<std::string> memory_order_note(const Advice& advice) {
  const AdvisedKernel& kernel = advice.kernel;
  const std::vector<std::string>& missing = kernel.missing_arguments;
  if (!missing.empty()) {
    return fmt::format(
        "The order in memory depends on {}, which the layer sees at each launch. Until you add "
        "--arg {}=VALUE, a shape must win for each order.",
        fmt::join(missing, ", "), fmt::join(missing, "=VALUE --arg "));
  }
  if (model::Orders(kernel.facts, advice.range).size() > 1) {
    return "For some accesses the scan cannot tell which dimension is contiguous in memory, so a "
           "shape must win "
           "for each.";
  }
  const std::string contiguous = model::contiguous_dims(kernel.facts.work);
  if (contiguous.empty()) return std::nullopt;
  if (contiguous.size() == 1) return fmt::format("In memory, {} is contiguous.", contiguous[0]);
  return fmt::format("In memory, some accesses are contiguous along {}.",
                     fmt::join(contiguous, " and some along "));
}

// A kernel that sees its groups must keep the size that it was written for.
bool keeps_given(const Advice& advice) {
  if (!advice.given) return false;
  const model::Safety& safety = advice.kernel.facts.safety;
  if (advice.problem && safety.verdict != Verdict::guarded) return false;
  return safety.sees_groups ||
         (busy_share(advice.given->figures) >= kNoteworthyShare && !advice.has_wrong_order());
}

std::string low_occupancy(const Advice& advice) {
  const model::Figures& figures = advice.given->figures;
  if (figures.occupancy.value_or(1) >= kNoteworthyShare) return "";
  std::string text = fmt::format(" Its occupancy is {}, limited by {}.", percent(figures.occupancy),
                                 name(figures.limiter.value()));
  if (!advice.fuller) return text;
  return text +
         fmt::format(" A local size of {} raises that to {}{}.",
                     to_text(advice.fuller->plan.local, advice.range.dims),
                     percent(advice.fuller->figures.occupancy),
                     advice.kernel.facts.safety.sees_groups ? ", if the kernel allows it" : "");
}

// A local size that would be refused has its own message, and earns no praise.
std::string given_text(const Advice& advice) {
  if (!is_set(advice.given_local)) return "";
  if (!advice.given || (advice.problem && advice.kernel.facts.safety.verdict != Verdict::guarded)) {
    return "With NULL: ";
  }
  std::string faults = losses(advice.target.facts, advice.given->figures);
  if (advice.has_wrong_order()) faults += " Neighbours in a group lie a row apart in memory.";
  const char* judgement = faults.empty() ? "leaves wavefront slots empty." : "is wasteful.";
  faults += low_occupancy(advice);
  return fmt::format("ndfit keeps a local size that you give. {} {}{} With NULL: ",
                     to_text(advice.given_local, advice.range.dims),
                     faults.empty() ? "keeps lanes and cores busy." : judgement, faults);
}

// A legal size that starves the lanes would only trade an error for a cliff.
bool is_worth_offering(const Extent& legal_local, const Advice& advice) {
  const std::size_t wanted =
      std::min<std::size_t>(advice.target.facts.lanes, volume(advice.given_local));
  return !advice.problem->padding_mends_it || 2 * volume(legal_local) >= wanted;
}

std::string array_text(const Extent& extent, unsigned dims) {
  return fmt::format("{{{}}}", fmt::join(extent.begin(), extent.begin() + dims, ", "));
}

}  // namespace

std::string diagnose(const Advice& advice) {
  return given_text(advice) + cause(advice) + '.' +
         losses(advice.target.facts, advice.driver.figures) + ' ' + remedy(advice) +
         next_step(advice) +
         (advice.twin ? " After one run with 'ndfit run --tune', a twin can pad it with no edit."
                      : "");
}

std::vector<std::string> caveats(const Advice& advice) {
  const model::Device& device = advice.target.facts;
  const AdvisedKernel& kernel = advice.kernel;
  std::vector<std::string> notes;
  if (!kernel.scan) {
    notes.emplace_back(
        "With no --source, the kernel is taken to be splittable, with a short loop, and to walk "
        "memory along x.");
  }
  if (device.is_cpu() && kernel.scan && kernel.scan->grid_stride_line != 0) {
    notes.push_back("These figures do not show the cost of a grid-stride loop. " +
                    grid_stride_advice(kernel.scan->grid_stride_line,
                                       kernel.facts.safety.allows(TwinForm::passes)));
  }
  for (const std::string& note : advice.target.caveats()) notes.push_back(note);
  if (!device.driver->null_rule_is_known) {
    notes.emplace_back(
        "This driver's rule for NULL is not known, so its choice is unverified. The largest "
        "divisors stand in for it.");
  } else if (!device.driver->null_rule_verified) {
    notes.push_back(
        fmt::format("The rule for the driver's choice ({}) is unverified: it has not "
                    "been checked against that driver.",
                    device.driver->id));
  }
  if (!device.has_measured_costs()) {
    notes.emplace_back(
        "This device's costs were never measured, so ndfit acts only on a large gain.");
  }
  if (!device.honours_offsets() && kernel.facts.safety.verdict == Verdict::splittable) {
    notes.emplace_back(
        "This driver is not known to honour global offsets, so ndfit splits no launch on it.");
  }
  if (!advice.problem && !is_set(advice.given_local)) {
    if (const auto excess = excess_of_groups(device, advice.driver.plan.pieces[0])) {
      notes.push_back(fmt::format(
          "The driver's likely choice {}. It copes with that for NULL, but may refuse that local "
          "size if you give it.",
          *excess));
    }
  }
  if (kernel.scan && advice.range.dims > 1) {
    if (const auto note = memory_order_note(advice)) notes.push_back(*note);
  }
  if (device.driver->picks_inner_dim && advice.range.dims > 1) {
    notes.push_back(fmt::format(
        "This driver fills vectors along one dimension of its own choice, guessed to be {}.",
        "xyz"[model::picked_inner_dim(kernel.facts)]));
  }
  if (device.family->registers_per_lane != 0 && !kernel.registers_per_item) {
    notes.emplace_back("Register use is unknown, so occupancy is an upper bound; see --registers.");
  }
  if (kernel.scan && !kernel.is_built && kernel.facts.safety.sees_groups &&
      kernel.facts.local_mem_bytes == kernel.scan->local_mem_bytes &&
      (kernel.scan->takes_local_memory || kernel.scan->local_mem_bytes == 0)) {
    notes.emplace_back(
        "The kernel was not compiled, so any local memory is unknown but for its own variables; "
        "see --local-mem.");
  }
  return notes;
}

std::string grid_stride_advice(unsigned line, bool allows_passes) {
  return fmt::format(
      "The loop on line {} steps by the global size. That suits a GPU, but a CPU runs each "
      "work-item's loop to its end, and so jumps through memory. If it makes many trips, that is "
      "often several times slower. If "
      "the order of its trips does not matter, give each work-item one contiguous block of "
      "indices.{}",
      line, allows_passes ? " Or run once with 'ndfit run --tune', whose twin needs no edit." : "");
}

std::string describe(const Problem& problem, const Advice& advice) {
  std::string text = fmt::format("The local size {}, so {}.", problem.limit, problem.outcome);
  if (problem.only_needs_passing) {
    text += fmt::format(" Pass {} as the local size, or let 'ndfit run --override-local' do that.",
                        to_text(problem.legal_local.value(), advice.range.dims));
  } else if (problem.legal_local && is_worth_offering(*problem.legal_local, advice)) {
    text += fmt::format(" {} is legal.", to_text(*problem.legal_local, advice.range.dims));
  }
  if (problem.padding_mends_it) {
    const bool has_guard = advice.kernel.facts.safety.verdict == Verdict::guarded;
    text += has_guard ? " This kernel has the guard, so" : " With the guard in the kernel,";
    text += advice.given ? fmt::format(" ndfit pads the range to {}.",
                                       size_text(advice.given->plan.global, advice.range.dims))
                         : " ndfit pads the range to fit.";
  }
  return text;
}

std::vector<std::string> host_code(const Advice& advice) {
  const unsigned dims = advice.range.dims;
  std::optional<Extent> local;
  if (fails_with_null(advice)) {
    local = advice.problem->legal_local;
    if (!local) return {};
  } else if (keeps_given(advice)) {
    const bool may_change = advice.fuller && !advice.kernel.facts.safety.sees_groups;
    local = (may_change ? advice.fuller : advice.given)->plan.local;
  } else if (is_set(advice.kernel.facts.required_local)) {
    local = advice.driver.plan.local;
  } else if (advice.has_wrong_order() && advice.advice.plan.strategy == Strategy::plain &&
             advice.first_candidate && advice.first_candidate->strategy == Strategy::divisor) {
    local = advice.first_candidate->local;
  }
  std::vector<std::string> lines{
      fmt::format("const size_t global[] = {};", array_text(advice.range.size, dims))};
  if (local) {
    lines.push_back(fmt::format("const size_t local[] = {};", array_text(*local, dims)));
  }
  lines.push_back(
      fmt::format("ndfitEnqueueNDRangeKernel(queue, kernel, {}, NULL, global, {}, 0, NULL, NULL);",
                  dims, local ? "local" : "NULL"));
  return lines;
}

}  // namespace ndfit::analyzer
