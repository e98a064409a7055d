#include "running/entry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "tuning/timing.hpp"

namespace ndfit::analyzer {
namespace {

// Compiles that took this share of an entry's running time show in its saving, and are named.
constexpr double kNotableCompileShare = 0.05;

// Launches whose times spread by more than this share of their mean differ in their work.
constexpr double kUnevenSpread = 0.5;

template <typename Counts>
std::uint64_t launches_besides_trials(const Counts& counts) {
  return counts.launches - counts.trial_launches;
}

void add_if_known(std::optional<double>& sum, std::optional<double> term) {
  if (term) sum = sum.value_or(0) + *term;
}

// The standard deviation of a launch's time over its mean. Nothing if too few were timed.
std::optional<double> relative_spread(const ReportShape& shape) {
  if (shape.timed_later_launches < 2) return std::nullopt;
  const auto count = static_cast<double>(shape.timed_later_launches);
  const double mean = shape.timed_ms / count;
  const double variance = (shape.timed_ms_squared - count * mean * mean) / (count - 1);
  return std::sqrt(std::max(variance, 0.0)) / mean;
}

// Half of a 95% confidence interval for its mean time. The factor is a little over Student's t.
double margin_of_mean_ms(const ReportShape& shape, double spread) {
  const auto count = static_cast<double>(shape.timed_later_launches);
  return (2 + 5 / (count - 1)) * spread * shape.each_ms().value_or(0) / std::sqrt(count);
}

struct Saving {
  double ms;
  std::optional<double> margin_ms;
};

Saving saving_of(const ReportShape& shape, double own_ms, const ReportShape& written,
                 double written_mean_ms) {
  // Times that were taken close together are preferred, since a kernel's work may change in a run.
  const double written_ms = shape.paired_own_ms > 0
                                ? own_ms * shape.paired_written_ms / shape.paired_own_ms
                                : written_mean_ms;
  const auto launches = static_cast<double>(shape.launches);
  Saving saving{launches * (written_ms - own_ms) - shape.compile_ms, std::nullopt};

  const std::optional<double> own_spread = relative_spread(shape);
  const std::optional<double> written_spread = relative_spread(written);
  if (!own_spread || !written_spread) return saving;
  // Then the launches as written have missed the rare long ones, whose gain could be anything.
  if (*own_spread > kUnevenSpread && *written_spread < *own_spread / 2) return saving;

  const double noise_ms =
      std::hypot(margin_of_mean_ms(written, std::max(*own_spread, *written_spread)),
                 margin_of_mean_ms(shape, *own_spread));
  // The first launch is taken to gain what the others do, though it may have more work.
  const double firsts_ms =
      shape.first_ms - static_cast<double>(shape.timed_first_launches) * own_ms;
  saving.margin_ms = launches * (noise_ms + std::abs(written_ms - written_mean_ms)) +
                     std::abs(firsts_ms * (written_ms / own_ms - 1));
  return saving;
}

void compare_with_written(ReportEntry& entry, const ReportShape& written) {
  entry.timed_as_written = written.timed_first_launches + written.timed_later_launches;
  const std::optional<double> written_ms = written.each_ms();
  // The two sides of a class may have run at different sizes, and only long launches are sliced.
  if (!written_ms || entry.row().entry.is_class || entry.sliced_launches > 0) return;
  for (const ReportShape& shape : entry.shapes) {
    const std::optional<double> own_ms = shape.each_ms();
    if (shape.is_as_written() || !own_ms) continue;
    const Saving saving = saving_of(shape, *own_ms, written, *written_ms);
    add_if_known(entry.saved_ms, saving.ms);
    // An error in the time as written counts for every shape alike.
    if (entry.saving_margin_ms && saving.margin_ms) {
      *entry.saving_margin_ms += *saving.margin_ms;
    } else {
      entry.saving_margin_ms.reset();
    }
  }
}

// What does not depend on the merging of a row with the others of its shape.
Totals extremes_and_slices_of(const ledger::Row& row) {
  Totals totals;
  totals.slices = row.times.slices;
  if (row.plan.is_sliced()) totals.sliced_launches = row.launches;
  if (row.times.greatest_ms == 0) return totals;
  totals.least_ms = row.times.least_ms;
  totals.greatest_ms = row.times.greatest_ms;
  if (!row.plan.is_sliced()) totals.longest_call_ms = row.times.greatest_ms;
  return totals;
}

void sum_up_shapes(ReportEntry& entry) {
  const ReportShape* written = nullptr;
  std::uint64_t launches_with_time = 0;
  for (const ReportShape& shape : entry.shapes) {
    entry.launches += shape.launches;
    entry.trial_launches += shape.trial_launches;
    add_if_known(entry.kernel_ms, shape.total_ms());
    if (shape.total_ms()) launches_with_time += shape.launches;
    if (shape.is_as_written()) {
      written = &shape;
    } else {
      entry.reshaped_launches += shape.launches;
      entry.extra_compile_ms += shape.compile_ms;
      entry.saved_ms.reset();
    }
  }
  // The shapes that were timed stand in for the others.
  if (entry.kernel_ms) {
    *entry.kernel_ms *=
        static_cast<double>(entry.launches) / static_cast<double>(launches_with_time);
  }
  if (written != nullptr) compare_with_written(entry, *written);
}

double trials_ms(const ReportEntry& entry) {
  double ms = 0;
  for (const ReportShape& shape : entry.shapes) {
    ms += static_cast<double>(shape.trial_launches) * shape.each_ms().value_or(0);
  }
  return ms;
}

std::string decision_text(const ReportEntry& entry) {
  const ledger::Row& row = entry.row();
  const bool is_as_written = entry.used().is_as_written();
  if (row.entry.is_mended) {
    return entry.has_required_local()
               ? "Mended: it was given the local size that the kernel requires"
               : "Mended: the local size as written is not legal here";
  }
  if (row.shape.reason == Reason::tuned) {
    return is_as_written ? "Left alone: in tuning, no other shape was measured to be faster"
                         : "Reshaped: in tuning, this shape was measured to be the fastest";
  }
  // The planner's reasons speak of the driver's shape, but the program may have chosen it.
  const char* written = is_set(row.given_local) ? "the given size" : "the driver's shape";
  return (is_as_written ? "Left alone: " : "Reshaped: ") +
         replaced(describe(row.shape.reason), "the driver's shape", written);
}

std::pair<double, double> rank_of(const ReportEntry& entry) {
  return {entry.kernel_ms.value_or(0),
          static_cast<double>(entry.launches) * entry.predicted.used_ns};
}

}  // namespace

void ReportShape::add(const ledger::Row& more) {
  if (row == nullptr || launches_besides_trials(more) > launches_besides_trials(*row)) row = &more;
  launches += more.launches;
  trial_launches += more.trial_launches;

  const ledger::LaunchTimes& times = more.times;
  if (times.first_ms > 0) ++timed_first_launches;
  first_ms += times.first_ms;
  compile_ms += times.compile_ms;
  paired_written_ms += times.paired_written_ms;
  paired_own_ms += times.paired_own_ms;
  if (times.timed == 0) return;
  const std::uint64_t later = std::max(more.launches - 1, times.timed);
  timed_later_launches += times.timed;
  timed_ms += times.timed_ms;
  timed_ms_squared += times.timed_ms_squared;
  later_launches += later;
  std::copy_n(times.examples_ms.begin(),
              std::min<std::size_t>(times.timed, times.examples_ms.size()),
              std::back_inserter(examples_ms));
  later_ms += times.later_ms(later);
}

std::optional<double> ReportShape::each_ms() const {
  if (later_launches > 0) return later_ms / static_cast<double>(later_launches);
  if (timed_first_launches > 0) return first_ms / static_cast<double>(timed_first_launches);
  return std::nullopt;
}

std::optional<double> ReportShape::quiet_ms() const {
  return examples_ms.empty() ? each_ms() : tuning::Timing::of(examples_ms).quiet_ms;
}

std::optional<double> ReportShape::total_ms() const {
  const std::optional<double> each = each_ms();
  if (!each) return std::nullopt;
  return first_ms + *each * static_cast<double>(launches - timed_first_launches);
}

std::string ReportShape::text() const {
  if (is_as_written()) return "as written";
  return fmt::format(
      "{} {}",
      row->plan.is_sliced() ? "sliced" : strategy_text(row->shape.strategy, row->shape.twin_form),
      to_text(row->plan.local, row->plan.range.dims));
}

void Totals::add(const Totals& more) {
  if (more.reshaped_launches > 0) {
    if (reshaped_launches == 0) saved_ms.reset();
    add_if_known(saved_ms, more.saved_ms);
  }
  launches += more.launches;
  trial_launches += more.trial_launches;
  reshaped_launches += more.reshaped_launches;
  timed_as_written += more.timed_as_written;
  add_if_known(kernel_ms, more.kernel_ms);
  if (more.least_ms) least_ms = std::min(least_ms.value_or(*more.least_ms), *more.least_ms);
  greatest_ms = std::max(greatest_ms, more.greatest_ms);
  longest_call_ms = std::max(longest_call_ms, more.longest_call_ms);
  sliced_launches += more.sliced_launches;
  slices.add(more.slices);
  if (saving_margin_ms && more.saving_margin_ms) {
    saving_margin_ms = std::hypot(*saving_margin_ms, *more.saving_margin_ms);
  } else {
    saving_margin_ms.reset();
  }
  extra_compile_ms += more.extra_compile_ms;
}

std::string ReportEntry::size() const {
  const ledger::EntryKey& key = row().entry;
  const std::string text = (key.is_class ? "like " : "") + size_text(range());
  return key.contiguous[0] != 0 ? fmt::format("{} along {}", text, key.contiguous.data()) : text;
}

std::string ReportEntry::given_local() const {
  return is_set(row().given_local) ? to_text(row().given_local, range().dims) : "NULL";
}

std::string ReportEntry::reason(bool with_finding) const {
  const Reason why = row().shape.reason;
  const bool is_kernels_doing = why == Reason::unknown_kernel || why == Reason::group_dependent ||
                                why == Reason::no_better_divisor || why == Reason::local_size_given;
  std::string text = decision_text(*this);
  if (with_finding && is_kernels_doing) text += " (" + row().finding.get() + ')';
  text += '.';
  if (trial_launches > 0) {
    text += " Trials took " + counted(trial_launches, "launch", "es");
    const double ms = trials_ms(*this);
    text += ms > 0 ? " and " + duration_text(ms) + '.' : ".";
  }
  if (saved_ms && extra_compile_ms > kNotableCompileShare * kernel_ms.value_or(0)) {
    text += fmt::format(" Compiling other shapes cost {}.", duration_text(extra_compile_ms));
  }
  return text;
}

bool ReportEntry::has_own_reason() const {
  return reshaped_launches > 0 ||
         (verdict() != Verdict::unknown && verdict() != Verdict::group_dependent);
}

std::vector<ReportEntry> merged_entries(const ledger::Ledger& ledger) {
  using ShapeKey = std::pair<std::string, Extent>;
  std::map<ledger::EntryKey, std::map<ShapeKey, ReportShape>> merged;
  std::map<ledger::EntryKey, Totals> of_rows;
  for (const ledger::Row& row : ledger.rows) {
    if (!row.is_complete || row.launches == 0) continue;
    const bool is_as_written = row.shape.strategy == Strategy::plain;
    merged[row.entry][{strategy_text(row.shape.strategy, row.shape.twin_form),
                       is_as_written ? Extent{} : row.shape.local}]
        .add(row);
    of_rows[row.entry].add(extremes_and_slices_of(row));
  }

  std::vector<ReportEntry> entries;
  for (const auto& [key, shapes] : merged) {
    ReportEntry& entry = entries.emplace_back();
    entry.add(of_rows[key]);
    for (const auto& shape : shapes) entry.shapes.push_back(shape.second);
    std::stable_sort(entry.shapes.begin(), entry.shapes.end(), [](const auto& a, const auto& b) {
      return launches_besides_trials(a) > launches_besides_trials(b);
    });
    sum_up_shapes(entry);
    entry.predicted = predictions_for(entry.row());
  }
  std::stable_sort(entries.begin(), entries.end(),
                   [](const auto& a, const auto& b) { return rank_of(a) > rank_of(b); });
  return entries;
}

}  // namespace ndfit::analyzer
