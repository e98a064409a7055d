#include "running/entry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

// Compiles that took this share of an entry's running time show in its saving, and are named.
constexpr double kNotableCompileShare = 0.05;

template <typename Counts>
std::uint64_t launches_besides_trials(const Counts& counts) {
  return counts.launches - counts.trial_launches;
}

void add_if_known(std::optional<double>& sum, std::optional<double> term) {
  if (term) sum = sum.value_or(0) + *term;
}

// Times that were taken close together are preferred, since a kernel's work may change in a run.
std::optional<double> saving_of(const ReportShape& shape, double written_each_ms) {
  const std::optional<double> own_ms = shape.each_ms();
  if (!own_ms) return std::nullopt;
  const double written_ms = shape.paired_own_ms > 0
                                ? *own_ms * shape.paired_written_ms / shape.paired_own_ms
                                : written_each_ms;
  return static_cast<double>(shape.launches) * (written_ms - *own_ms) - shape.compile_ms;
}

// The standard deviation of a launch's time over its mean. Nothing if too few were timed.
std::optional<double> relative_spread(const ReportShape& shape) {
  if (shape.timed_later_launches < 2) return std::nullopt;
  const auto count = static_cast<double>(shape.timed_later_launches);
  const double mean = shape.timed_ms / count;
  const double variance = (shape.timed_ms_squared - count * mean * mean) / (count - 1);
  return std::sqrt(std::max(variance, 0.0)) / mean;
}

// The standard error of its mean time. With too few times, it is taken to vary as `other` does.
double standard_error_ms(const ReportShape& shape, const ReportShape& other) {
  const double spread = relative_spread(shape).value_or(relative_spread(other).value_or(0));
  const auto count = static_cast<double>(std::max<std::uint64_t>(shape.timed_later_launches, 1));
  return spread * shape.each_ms().value_or(0) / std::sqrt(count);
}

void compare_with_written(ReportEntry& entry, const ReportShape& written) {
  entry.timed_as_written = written.timed_first_launches + written.timed_later_launches;
  // The two sides of a class may have run at different sizes.
  const auto written_ms = entry.row().entry.is_class ? std::nullopt : written.each_ms();
  // An error in the time as written counts for every reshaped launch alike.
  double error_ms =
      static_cast<double>(entry.reshaped_launches) * standard_error_ms(written, entry.used());
  for (const ReportShape& shape : entry.shapes) {
    if (shape.is_as_written()) continue;
    if (written_ms) add_if_known(entry.saved_ms, saving_of(shape, *written_ms));
    const auto count = static_cast<double>(shape.launches);
    error_ms = std::hypot(error_ms, count * standard_error_ms(shape, written));
  }
  entry.saving_margin_ms = 2 * error_ms;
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

  const ledger::Times& times = more.times;
  if (times.first_ms > 0) ++timed_first_launches;
  first_ms += times.first_ms;
  compile_ms += times.compile_ms;
  paired_written_ms += times.paired_written_ms;
  paired_own_ms += times.paired_own_ms;
  if (times.timed_launches == 0) return;
  const std::uint64_t later = std::max(more.launches - 1, times.timed_launches);
  timed_later_launches += times.timed_launches;
  timed_ms += times.timed_ms;
  timed_ms_squared += times.timed_ms_squared;
  later_launches += later;
  later_ms += times.later_ms(later);
}

std::optional<double> ReportShape::each_ms() const {
  if (later_launches > 0) return later_ms / static_cast<double>(later_launches);
  if (timed_first_launches > 0) return first_ms / static_cast<double>(timed_first_launches);
  return std::nullopt;
}

std::optional<double> ReportShape::total_ms() const {
  const std::optional<double> each = each_ms();
  if (!each) return std::nullopt;
  return first_ms + *each * static_cast<double>(launches - timed_first_launches);
}

std::string ReportShape::text() const {
  if (is_as_written()) return "as written";
  return fmt::format("{} {}", strategy_text(row->shape.strategy, row->shape.twin_form),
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
  saving_margin_ms = std::hypot(saving_margin_ms, more.saving_margin_ms);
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
  for (const ledger::Row& row : ledger.rows) {
    if (!row.is_complete || row.launches == 0) continue;
    const bool is_as_written = row.shape.strategy == Strategy::plain;
    merged[row.entry][{strategy_text(row.shape.strategy, row.shape.twin_form),
                       is_as_written ? Extent{} : row.shape.local}]
        .add(row);
  }

  std::vector<ReportEntry> entries;
  for (const auto& [key, shapes] : merged) {
    ReportEntry& entry = entries.emplace_back();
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
