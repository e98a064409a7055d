#include "planner/planner.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "planner/baseline.hpp"
#include "planner/cliffs.hpp"
#include "planner/score.hpp"

namespace ndfit::planner {
namespace {

class Best final : public CandidateSink {
 public:
  /// Given a baseline, it takes only plans that may replace it.
  explicit Best(const Scorer& scorer, const Baseline* baseline = nullptr)
      : scorer_(scorer), baseline_(baseline) {}

  bool wants(double groups, unsigned piece_count) const override {
    return scorer_.least(groups, piece_count) < score_;
  }

  void take(const LaunchPlan& candidate) override {
    const double score = scorer_(candidate);
    if (score >= score_ || (baseline_ != nullptr && !baseline_->is_beaten_by(candidate))) return;
    score_ = score;
    plan = candidate;
  }

  std::optional<LaunchPlan> plan;

 private:
  Scorer scorer_;
  const Baseline* baseline_;
  double score_ = kNever;
};

class BestForEachLocal final : public CandidateSink {
 public:
  explicit BestForEachLocal(const Scorer& scorer) : scorer_(scorer) {}

  bool wants(double /*groups*/, unsigned /*piece_count*/) const override { return true; }

  void take(const LaunchPlan& candidate) override {
    const double score = scorer_(candidate);
    if (score == kNever) return;
    const auto [entry, is_new] = plans_.try_emplace(candidate.local, score, candidate);
    if (!is_new && score < entry->second.first) entry->second = {score, candidate};
  }

  std::vector<LaunchPlan> best_first() const {
    std::multimap<double, LaunchPlan> by_score;
    for (const auto& entry : plans_) by_score.insert(entry.second);
    std::vector<LaunchPlan> plans;
    for (const auto& entry : by_score) plans.push_back(entry.second);
    return plans;
  }

 private:
  Scorer scorer_;
  std::map<Extent, std::pair<double, LaunchPlan>> plans_;
};

LaunchPlan because(Reason reason, LaunchPlan plan) {
  plan.reason = reason;
  return plan;
}

// Why the plain call is made, as far as that is known without a search.
Reason reason_to_stay(const Request& request, const Rules& rules) {
  if (is_set(request.options.local) && is_set(kept_local(request))) return Reason::local_size_given;
  if (is_set(request.kernel.required_local)) return Reason::required_size;
  if (request.disabled) return Reason::disabled;
  if (rules.may_choose) return Reason::driver_is_good;
  return request.kernel.safety.verdict == Verdict::unknown ? Reason::unknown_kernel
                                                           : Reason::group_dependent;
}

// The searches for one request, which must be normalized and plannable.
class Search {
 public:
  explicit Search(const Request& request)
      : request_(request), candidates_(request), orders_(request.kernel, request.range) {}

  LaunchPlan choose() {
    const Rules& rules = candidates_.rules();
    LaunchPlan plain = candidates_.plain();
    plain.reason = reason_to_stay(request_, rules);
    if (!rules.may_choose) {
      if (!rules.may_pad || divides(plain.local, plain.global)) return plain;
      return because(plain.reason, candidates_.padded(plain.local).value_or(plain));
    }
    if (rules.must_choose) {
      // The driver would ignore the caller's limits, so there is no baseline.
      const auto plan = least_regret();
      return plan ? because(Reason::constrained, *plan) : plain;
    }
    return scorer(only(0)).allows(plain) ? improve_on(plain) : closest_to(plain);
  }

  std::optional<LaunchPlan> least_regret() {
    ReferenceTimes best_times{};
    for (unsigned order = 0; order < orders_.size(); ++order) {
      const auto plan = fastest_in(order);
      if (!plan || orders_.size() == 1) return plan;
      best_times[order] = ranking_ns(order, *plan);
    }
    Best best(scorer(best_times));
    offer_all(0, best);
    return best.plan;
  }

  std::optional<LaunchPlan> with_local(const Extent& local) {
    if (!candidates_.rules().may_choose) return std::nullopt;
    Best best(scorer(plain_times()));
    for (const model::Kernel& kernel : orders_) {
      candidates_.lay_out_for(kernel.work);
      candidates_.offer(local, best);
    }
    return best.plan;
  }

  std::vector<LaunchPlan> ranked() {
    std::vector<std::vector<LaunchPlan>> lists;
    ReferenceTimes best_times{};
    for (unsigned order = 0; order < orders_.size(); ++order) {
      BestForEachLocal all(scorer(only(order)));
      offer_all(order, all);
      lists.push_back(all.best_first());
      if (lists.back().empty()) return {};
      best_times[order] = ranking_ns(order, lists.back().front());
    }
    if (orders_.size() > 1) {
      // The shapes that suit all orders are the ones for a kernel that mixes them.
      BestForEachLocal all(scorer(best_times));
      offer_all(0, all);
      lists.push_back(all.best_first());
    }
    return in_turns(lists);
  }

 private:
  // The plan with the least regret among those that may replace the plain call, or else that call.
  LaunchPlan improve_on(const LaunchPlan& plain) {
    // Most launches end here, with no search.
    const Cliffs cliffs(request_.device, request_.kernel, plain);
    if (!cliffs.any()) return orders_.size() > 1 ? because(Reason::unknown_order, plain) : plain;

    const Baseline baseline(request_, candidates_, orders_);
    const LaunchPlan fastest = fastest_in(0, &plain).value_or(plain);
    const auto stay = [&] { return because(why_uncured(cliffs, plain, fastest), plain); };
    const auto change_to = [&](const LaunchPlan& plan) {
      return because(cliffs.cured_by(plan), plan);
    };
    if (!baseline.is_clearly_beaten_in(0, fastest)) return stay();
    if (orders_.size() == 1 && baseline.is_beaten_by(fastest)) return change_to(fastest);

    ReferenceTimes best_times{ranking_ns(0, fastest)};
    for (unsigned order = 1; order < orders_.size(); ++order) {
      const auto plan = fastest_in(order);
      if (!plan || !baseline.is_clearly_beaten_in(order, *plan)) return stay();
      best_times[order] = ranking_ns(order, *plan);
    }
    Best best(scorer(best_times), &baseline);
    offer_all(0, best);
    return best.plan ? change_to(*best.plan) : stay();
  }

  // `fastest` is the best plan that was found for the first of the orders.
  Reason why_uncured(const Cliffs& cliffs, const LaunchPlan& plain,
                     const LaunchPlan& fastest) const {
    const Rules& rules = candidates_.rules();
    const bool only_divisors = !rules.may_split && !rules.may_pad && !rules.may_be_non_uniform;
    const bool lacks_divisor = only_divisors && cliffs.has_idle_lanes();
    if (lacks_divisor && volume(plain.local) == candidates_.most_dividing_items()) {
      return Reason::no_better_divisor;
    }
    const bool has_candidate = fastest.strategy != Strategy::plain;
    if (has_candidate && !request_.device.has_measured_costs()) return Reason::unmeasured_device;
    if (orders_.size() > 1) return Reason::unknown_order;
    if (has_candidate) return Reason::unsure_gain;
    return lacks_divisor ? Reason::no_better_divisor : Reason::driver_is_good;
  }

  // The plain call would cost a compile. Its stand-in is the plan with the least to lose against
  // it.
  LaunchPlan closest_to(const LaunchPlan& plain) {
    Best best(scorer(plain_times()));
    offer_all(0, best);
    if (!best.plan) return plain;
    const Cliffs cliffs(request_.device, request_.kernel, plain);
    return because(cliffs.any() ? cliffs.cured_by(*best.plan) : Reason::fewer_compiles, *best.plan);
  }

  std::optional<LaunchPlan> fastest_in(unsigned order, const LaunchPlan* to_beat = nullptr) {
    Best best(scorer(only(order)));
    if (to_beat != nullptr) best.take(*to_beat);
    offer_all(order, best);
    return best.plan;
  }

  void offer_all(unsigned order, CandidateSink& sink) {
    candidates_.lay_out_for(orders_[order].work);
    candidates_.offer_all(sink);
  }

  ReferenceTimes plain_times() const {
    ReferenceTimes times{};
    for (unsigned order = 0; order < orders_.size(); ++order) {
      times[order] = ranking_ns(order, candidates_.plain(orders_[order]));
    }
    return times;
  }

  double ranking_ns(unsigned order, const LaunchPlan& plan) const {
    return model::predicted_times(request_.device, orders_[order], plan).ranking_ns();
  }

  Scorer scorer(const ReferenceTimes& reference_times) const {
    return {request_, candidates_.rules(), orders_, reference_times};
  }

  const Request& request_;
  Candidates candidates_;
  model::Orders orders_;
};

}  // namespace

std::vector<LaunchPlan> in_turns(const std::vector<std::vector<LaunchPlan>>& lists) {
  std::vector<LaunchPlan> plans;
  std::set<std::pair<Extent, TwinForm>> seen;
  std::size_t longest = 0;
  for (const auto& list : lists) longest = std::max(longest, list.size());
  for (std::size_t place = 0; place < longest; ++place) {
    for (const auto& list : lists) {
      if (place < list.size() && seen.emplace(list[place].local, list[place].twin_form).second) {
        plans.push_back(list[place]);
      }
    }
  }
  return plans;
}

LaunchPlan unplanned(const Range& range, const Options& options) {
  LaunchPlan plan{{range, options}};
  plan.global = range.size;
  return plan;
}

bool can_save_compiles(const Request& request) {
  return request.device.shares_compiled_shapes() && can_save_compiles(request, Rules(request));
}

LaunchPlan plain(const Request& raw_request) {
  const Request request = normalized(raw_request);
  if (!is_plannable(request)) return unplanned(request.range, request.options);
  const Candidates candidates(request);
  return because(reason_to_stay(request, candidates.rules()), candidates.plain());
}

LaunchPlan choose(const Request& raw_request) {
  const Request request = normalized(raw_request);
  if (!is_plannable(request)) return unplanned(request.range, request.options);
  return Search(request).choose();
}

std::optional<LaunchPlan> least_regret(const Request& raw_request) {
  const Request request = normalized(raw_request);
  if (!is_plannable(request)) return std::nullopt;
  return Search(request).least_regret();
}

std::optional<LaunchPlan> with_local(const Request& raw_request, const Extent& local) {
  const Request request = normalized(raw_request);
  if (!is_plannable(request)) return std::nullopt;
  return Search(request).with_local(local);
}

std::vector<LaunchPlan> ranked(const Request& raw_request) {
  const Request request = normalized(raw_request);
  if (!is_plannable(request)) return {};
  return Search(request).ranked();
}

}  // namespace ndfit::planner
