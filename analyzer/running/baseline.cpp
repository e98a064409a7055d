#include "running/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "input/error.hpp"
#include "input/files.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

using Kind = KernelChange::Kind;
using Sizes = KernelFigures::mapped_type;

// A shared machine's speed was measured to differ by a quarter from run to run, and a kernel that
// takes 1.5 times as long must be caught.
constexpr double kClearRatio = 1.3;

// A launch's time differs by this much from run to run, however short it is.
constexpr double kLeastDifferenceMs = 0.002;
// All of a kernel's launches together differ by this much, through cold caches and sleeping cores.
constexpr double kLeastTotalOnCpuMs = 0.5;
constexpr double kLeastTotalOnGpuMs = 0.03;

// A change to only some launches may show in the mean alone. One interruption moves that too, but
// not by all of these.
constexpr double kGrossRatio = 3;
constexpr double kGrossDifferenceMs = 1;
constexpr double kGrossTotalMs = 250;

constexpr std::size_t kMaxReportBytes = std::size_t{64} << 20;  // A full report has about 25 MiB.

std::optional<double> number_in(const store::Document& entry, const char* key) {
  const auto found = entry.find(key);
  if (found == entry.end() || found->is_null() || found->get<double>() <= 0) return std::nullopt;
  return found->get<double>();
}

KernelFigures figures_of(const std::vector<ReportEntry>& entries) {
  KernelFigures kernels;
  for (const ReportEntry& entry : entries) {
    Sizes& sizes = kernels[entry.row().kernel.get()];
    const Extent& size = entry.range().size;
    if (const std::optional<double> mean_ms = entry.used().each_ms()) {
      sizes.insert({{size.begin(), size.begin() + entry.range().dims},
                    {entry.row().device.name.get(), static_cast<double>(entry.launches), *mean_ms,
                     entry.least_ms, entry.used().quiet_ms(), entry.row().device.get().is_cpu()}});
    }
  }
  return kernels;
}

double launches_in(const Sizes& sizes) {
  double launches = 0;
  for (const auto& each : sizes) launches += each.second.launches;
  return launches;
}

// Of the entries in a range of them, each by its share of their launches.
template <typename Iterator, typename Figure>
double average(std::pair<Iterator, Iterator> entries, Figure figure) {
  double launches = 0;
  double ms = 0;
  for (auto each = entries.first; each != entries.second; ++each) {
    launches += each->second.launches;
    ms += each->second.launches * figure(each->second);
  }
  return ms / launches;
}

struct Pair {
  bool has_grown(double noise_ms) const {
    return now_ms > kClearRatio * before_ms && now_ms - before_ms > noise_ms;
  }
  bool has_shrunk(double noise_ms) const { return Pair{now_ms, before_ms}.has_grown(noise_ms); }

  double before_ms = 0;
  double now_ms = 0;
};

// The sizes that both runs have are compared, with this run's mix of them on both sides.
template <typename Figure>
std::optional<Pair> at_common_sizes(const Sizes& before, const Sizes& now, Figure figure) {
  Pair sum;
  double launches = 0;
  for (const auto& [size, figures] : now) {
    if (before.count(size) == 0) continue;
    launches += figures.launches;
    sum.before_ms += figures.launches * average(before.equal_range(size), figure);
    sum.now_ms += figures.launches * figure(figures);
  }
  if (launches == 0) return std::nullopt;
  return Pair{sum.before_ms / launches, sum.now_ms / launches};
}

KernelChange change_of(const std::string& kernel, const Sizes& before, const Sizes& now) {
  const bool has_only_means = !before.begin()->second.quiet_ms;
  std::vector<std::string> remarks;
  const auto compared = [&](std::optional<double> LaunchFigures::*member) {
    const auto figure = [&](const LaunchFigures& each) {
      return has_only_means || member == nullptr ? each.mean_ms
                                                 : (each.*member).value_or(each.mean_ms);
    };
    if (const auto common = at_common_sizes(before, now, figure)) return *common;
    remarks = {"at other sizes"};
    return Pair{average(std::pair(before.begin(), before.end()), figure),
                average(std::pair(now.begin(), now.end()), figure)};
  };
  const Pair quiet = compared(&LaunchFigures::quiet_ms);
  const Pair least = compared(&LaunchFigures::least_ms);
  const Pair mean = compared(nullptr);
  const auto is_new = [&](const auto& each) { return before.count(each.first) == 0; };
  if (remarks.empty() && std::any_of(now.begin(), now.end(), is_new)) {
    remarks.emplace_back("without its new sizes");
  }

  // Noise only adds time, so a true change shows in the least time too. But a launch with less
  // work than the others, such as a warm-up, says nothing of them.
  const double launches = launches_in(now);
  const double total_noise_ms =
      now.begin()->second.is_on_cpu ? kLeastTotalOnCpuMs : kLeastTotalOnGpuMs;
  const double noise_ms = std::max(kLeastDifferenceMs, total_noise_ms / launches);
  const bool least_is_typical = least.before_ms > quiet.before_ms / kClearRatio;
  KernelChange change{kernel, Kind::same, quiet.before_ms, quiet.now_ms};
  if (quiet.has_grown(noise_ms) && (least.has_grown(noise_ms) || !least_is_typical)) {
    change.kind = Kind::slower;
  } else if (mean.now_ms > kGrossRatio * mean.before_ms &&
             mean.has_grown(std::max(kGrossDifferenceMs, kGrossTotalMs / launches))) {
    change = {kernel, Kind::slower, mean.before_ms, mean.now_ms};
    remarks.emplace_back("by its mean time");
  } else if (quiet.has_shrunk(noise_ms) && (least.has_shrunk(noise_ms) || !least_is_typical)) {
    change.kind = Kind::faster;
  }

  if (before.begin()->second.device != now.begin()->second.device) {
    remarks.emplace_back("on another device");
  }
  if (launches != launches_in(before)) {
    remarks.push_back(fmt::format("in {} launches, not {}", launches, launches_in(before)));
  }
  change.remark = listed(remarks);
  return change;
}

}  // namespace

KernelFigures read_baseline(const std::string& path) try {
  const store::Document report = read_json(path, kReportFormat, kMaxReportBytes);
  KernelFigures kernels;
  for (const store::Document& entry : report.at("entries")) {
    const std::optional<double> mean_ms = number_in(entry, "measured_device_ms");
    const std::optional<double> launches = number_in(entry, "launches");
    if (!mean_ms || !launches) continue;
    kernels[entry.at("kernel")].insert(
        {entry.at("size").get<std::vector<std::size_t>>(),
         {entry.at("device"), *launches, *mean_ms, number_in(entry, "least_ms"),
          number_in(entry, "quiet_ms")}});
  }
  if (kernels.empty())
    refuse("{} has no timed kernel; make it with 'ndfit run --time --report'", path);
  return kernels;
} catch (const store::Document::exception& error) {
  refuse("{} is damaged: {}", path, store::cause_of(error));
}

const char* KernelChange::kind_name() const {
  constexpr std::array kNames{"slower", "faster", "same", "added", "removed"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::vector<KernelChange> compare_with(const KernelFigures& baseline,
                                       const std::vector<ReportEntry>& entries) {
  const KernelFigures kernels = figures_of(entries);
  const auto typical_ms = [](const Sizes& sizes) {
    return average(std::pair(sizes.begin(), sizes.end()),
                   [](const LaunchFigures& each) { return each.quiet_ms.value_or(each.mean_ms); });
  };
  std::vector<KernelChange> changes;
  for (const auto& [kernel, now] : kernels) {
    if (now.empty()) continue;
    const auto before = baseline.find(kernel);
    changes.push_back(before != baseline.end()
                          ? change_of(kernel, before->second, now)
                          : KernelChange{kernel, Kind::added, 0, typical_ms(now)});
  }
  for (const auto& [kernel, before] : baseline) {
    if (kernels.count(kernel) == 0)
      changes.push_back({kernel, Kind::removed, typical_ms(before), 0});
  }
  std::stable_sort(changes.begin(), changes.end(),
                   [](const auto& a, const auto& b) { return a.kind < b.kind; });
  return changes;
}

std::size_t count_of(const std::vector<KernelChange>& changes, Kind kind) {
  return std::count_if(changes.begin(), changes.end(),
                       [&](const KernelChange& each) { return each.kind == kind; });
}

}  // namespace ndfit::analyzer
