// What `ndfit run --tune` made of each kernel, in words.
#include <fmt/format.h>

#include "advice/measured_edit.hpp"
#include "running/selection.hpp"
#include "running/sentences.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

using ledger::Rehearsed;
using State = Rehearsed::State;

constexpr double kShareWorthTuning = 0.02;  // Of the kernels' time.
constexpr double kShareOfRunWorthTuning = 0.002;

// What a search of one kernel takes beside its launches, and about how many launches it makes.
// Builds take most of the first figure.
constexpr double kLeastSearchMs = 4000;
constexpr double kLaunchesOfASearch = 400;

bool has_winner(const Rehearsed& rehearsed) {
  return rehearsed.has_result() && rehearsed.strategy != Strategy::plain;
}

std::string result_of(const Rehearsed& rehearsed) {
  std::string text =
      rehearsed.twin_does_not_pay
          ? "only a twin was faster, and its launches so far would not repay its loading"
          : "no shape beat the launch as written";
  if (has_winner(rehearsed)) {
    text = fmt::format("{} {}{} has a measured {:.2f} times the speed",
                       strategy_text(rehearsed.strategy, rehearsed.twin_form),
                       to_text(rehearsed.local, rehearsed.range.dims),
                       rehearsed.assumptions.any() ? ", specialised," : "", rehearsed.speedup);
  }
  text += fmt::format(" ({} in {})", counted(rehearsed.trials, "trial"),
                      duration_text(rehearsed.spent_ms));
  if (rehearsed.trials_with_other_bytes > 0) {
    text += fmt::format("; {} gave other bytes, and lost", rehearsed.trials_with_other_bytes);
  }
  if (!rehearsed.is_complete)
    text += "; the budget ended the search, so a later tuning run repeats it";
  return text;
}

bool awaits_tuning(const ReportEntry& entry) {
  const Reason reason = entry.row().shape.reason;
  return entry.predicted.can_be_tuned && reason != Reason::tuned && reason != Reason::disabled &&
         reason != Reason::twin_forced;
}

std::vector<std::string> what_tuning_tries(const Report& report) {
  const auto any = [&](auto test) {
    return std::any_of(report.entries.begin(), report.entries.end(), [&](const ReportEntry& entry) {
      return awaits_tuning(entry) && test(entry.row().facts.safety);
    });
  };
  using model::Safety;
  std::vector<std::string> tries;
  if (any([](const Safety& safety) {
        return !safety.sees_groups || safety.allows(TwinForm::guarded);
      }))
    tries.emplace_back("other local sizes");
  if (any([](const Safety& safety) { return safety.may_assume.restricted != 0; }))
    tries.emplace_back("`restrict`");
  if (any([](const Safety& safety) { return safety.may_assume.has_constants(); }))
    tries.emplace_back("constants");
  if (any([](const Safety& safety) { return safety.allows(TwinForm::tiles); }))
    tries.emplace_back("several work-items in each thread");
  return tries;
}

double predicted_tuning_ms(const Report& report) {
  double ms = 0;
  for (const ReportKernel& kernel : report.kernels) {
    const ReportEntry& longest = *kernel.entries.front();
    if (!awaits_tuning(longest) ||
        kernel.kernel_ms < kShareWorthTuning * report.kernel_ms.value_or(0))
      continue;
    const double launch_ms = longest.used().each_ms().value_or(0);
    ms += std::min(kLeastSearchMs + kLaunchesOfASearch * launch_ms,
                   tuning::default_budget_ms(launch_ms));
  }
  return ms;
}

}  // namespace

std::string tuning_note(const Report& report) {
  const Selection untuned(report, awaits_tuning);
  const bool is_lost_in_the_run =
      untuned.kernel_ms && untuned.kernel_ms < kShareOfRunWorthTuning * report.run.run_ms;
  if (report.ledger.mode.tunes || untuned.launches == 0 || is_lost_in_the_run ||
      untuned.kernel_ms.value_or(0) < kShareWorthTuning * report.kernel_ms.value_or(0)) {
    return "";
  }
  return fmt::format(
      "Not yet tuned: {} of {}. One run with --tune would try {}, for a predicted {:.0f} s more.",
      launches_text(untuned.launches), untuned.names(), listed(what_tuning_tries(report)),
      std::max(predicted_tuning_ms(report), kLeastSearchMs) / 1000);
}

std::string title_of(const Rehearsed& rehearsed) {
  std::string title = rehearsed.kernel.get() + " over " + size_text(rehearsed.range);
  if (!is_set(rehearsed.given_local)) return title;
  return title + " in groups of " + to_text(rehearsed.given_local, rehearsed.range.dims);
}

std::string outcome_of(const Rehearsed& rehearsed) {
  switch (rehearsed.state.load()) {
    case State::stored: return result_of(rehearsed);
    case State::not_stored:
      return result_of(rehearsed) + ", but the store is full for this kernel or cannot be written";
    case State::known:
      return "an earlier run has tuned it, and 'ndfit store clear' would forget that";
    case State::too_short: return "it has too little of the kernels' time to be worth a search";
    case State::obstructed:
      return fmt::format("it could not be rehearsed, because {}", describe(rehearsed.obstacle));
    case State::unwritten:
    case State::searching: break;
  }
  return "the program ended during its search; if it crashed there, NDFIT_TWINS=0 rules out a twin "
         "as the cause";
}

std::string edit_of(const Report& report, const Rehearsed& rehearsed) {
  if (!rehearsed.has_edit()) return "";
  return report.places.text_for(rehearsed.kernel_id) + ": " +
         describe(rehearsed.edit, rehearsed.range);
}

std::string paragraph_on(const Report& report, const Rehearsed& rehearsed) {
  const std::string text = title_of(rehearsed) + ": " + outcome_of(rehearsed) + '.';
  return rehearsed.has_edit()
             ? fmt::format("{} Smallest edit, at {}.", text, edit_of(report, rehearsed))
             : text;
}

std::string tuning_summary(const Report& report) {
  if (!report.ledger.mode.tunes) return "";
  const auto& all = report.ledger.rehearsals;
  if (all.begin() == all.end()) {
    return "Nothing was tuned, since no launch allows another shape or a twin.";
  }
  if (report.stored_results == 0) return "Tuning stored nothing new.";
  const auto winners = std::count_if(all.begin(), all.end(), [](const Rehearsed& each) {
    return has_winner(each) && each.state == State::stored;
  });
  return fmt::format("Tuning stored {}, {} with a faster shape. Later runs use what is stored.",
                     counted(report.stored_results, "result"), winners);
}

std::vector<const Rehearsed*> rehearsals_in_order(const ledger::Ledger& ledger) {
  std::vector<const Rehearsed*> all;
  for (const Rehearsed& each : ledger.rehearsals) {
    if (each.state != State::unwritten) all.push_back(&each);
  }
  const auto rank = [](const Rehearsed* each) {
    return std::tuple(has_winner(*each), each->has_result(), each->state != State::too_short);
  };
  std::stable_sort(all.begin(), all.end(), [&](auto* a, auto* b) { return rank(a) > rank(b); });
  return all;
}

}  // namespace ndfit::analyzer
