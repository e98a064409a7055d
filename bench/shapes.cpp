// Runs a table of kernels at their sizes, and prints a line for each case and a summary.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case.hpp"

namespace ndfit::bench {
namespace {

const char* label(Contender contender) {
  constexpr std::array kLabels{"NULL",  "again", "estimate", "tuned",
                               "guard", "256",   "128",      "search"};
  return kLabels.at(static_cast<std::size_t>(contender));
}

const char* label(Pace pace) { return pace == Pace::one_by_one ? "single" : "batch"; }

struct Result {
  std::string title;
  bool is_changed;  ///< The estimate is not the plain call.
  Times times;

  double against_null(Contender contender) const {
    return times.at(contender) / times.at(Contender::null);
  }

  /// Speed as a share of the best, which is the search's winner unless NULL beats it.
  std::optional<double> share_of_best(Contender contender) const {
    if (times.count(Contender::searched) == 0) return std::nullopt;
    return std::min(times.at(Contender::searched), times.at(Contender::null)) / times.at(contender);
  }
};

void print(const Result& result, Pace pace, const std::string& shapes) {
  fmt::print("{:32}{:7}{:9.4f} ms", result.title, label(pace), result.times.at(Contender::null));
  for (const auto& entry : result.times) {
    if (entry.first == Contender::null) continue;
    fmt::print("  {} {:5.3f}", label(entry.first), result.against_null(entry.first));
    const auto share = result.share_of_best(entry.first);
    if (share && (entry.first == Contender::estimate || entry.first == Contender::tuned)) {
      fmt::print(" ({:4.2f})", *share);
    }
  }
  fmt::print("  {}\n", shapes);
  std::fflush(stdout);
}

double geometric_mean(const std::vector<double>& values) {
  double logs = 0;
  for (const double value : values) logs += std::log(value);
  return std::exp(logs / static_cast<double>(values.size()));
}

void summarize(const std::vector<Result>& results, Contender contender, const std::string& name) {
  std::vector<double> ratios;
  std::vector<double> shares;
  const Result* worst = nullptr;
  for (const Result& result : results) {
    if (result.times.count(contender) == 0) continue;
    ratios.push_back(result.against_null(contender));
    if (worst == nullptr || ratios.back() > worst->against_null(contender)) worst = &result;
    if (const auto share = result.share_of_best(contender)) shares.push_back(*share);
  }
  if (worst == nullptr) return;
  fmt::print("  {:15}{:6}{:10.3f}{:>10}{:10.3f}  {}\n", name, ratios.size(), geometric_mean(ratios),
             shares.empty() ? "" : fmt::format("{:.3f}", geometric_mean(shares)),
             worst->against_null(contender), worst->title);
}

void summarize(const std::vector<Result>& results, Pace pace) {
  fmt::print("\n{:17}{:>6}{:>10}{:>10}{:>10}\n", label(pace), "cases", "mean/NULL", "of best",
             "worst/NULL");
  for (const Contender contender :
       {Contender::null_again, Contender::estimate, Contender::tuned, Contender::guarded,
        Contender::textbook, Contender::arrayfire}) {
    summarize(results, contender, label(contender));
  }
  // Where the estimate is NULL itself, its ratio is only noise.
  std::vector<Result> changed;
  std::copy_if(results.begin(), results.end(), std::back_inserter(changed),
               [](const Result& result) { return result.is_changed; });
  summarize(changed, Contender::estimate, "where changed");
}

bool is_chosen(const std::vector<std::string>& chosen, const std::string& name) {
  return chosen.empty() || std::find(chosen.begin(), chosen.end(), name) != chosen.end();
}

Builds build(const Rig& rig, const Workload& workload, bool has_guards) {
  if (!has_guards) return {rig.build(workload, Guard::none), {}, {}};
  return {rig.build(workload, Guard::none), rig.build(workload, Guard::by_hand),
          rig.build(workload, Guard::ndfit)};
}

}  // namespace

void compare_shapes(const Rig& rig, const std::vector<Workload>& kernels,
                    const ShapeOptions& options) {
  fmt::print(
      "NULL's time, and the others' as multiples of it. \"again\" is NULL once more, and\n"
      "\"tuned\" is the layer after a tuning run. In brackets, speed as a share of the best.\n"
      "Last come the shapes of the estimate and of the search's winner.\n");
  std::map<Pace, std::vector<Result>> results;
  for (const Workload& workload : kernels) {
    if (!is_chosen(options.only, workload.name)) continue;
    const Builds builds = build(rig, workload, options.compares_padding);
    for (const Range& range : sizes_for(workload, !rig.device.is_cpu())) {
      const std::string size = to_text(range.size, range.dims);
      if (!is_chosen(options.sizes, size)) continue;
      Case each(rig, workload, builds, range, options);
      if (options.only_launches) {
        rig.launch_for_tuning(builds.plain.get(), range);
        continue;
      }
      const Plan& estimate = each.estimate();
      const bool is_changed = estimate.strategy != Strategy::plain;
      if (options.skips_kept && !is_changed) continue;
      const std::string title = workload.name + ' ' + size;
      const std::string shape =
          fmt::format("{} {}", name(estimate.strategy), to_text(estimate.local, range.dims));
      if (options.only_compiles) {
        each.compile();
        fmt::print("{:32}{}: {}\n", title, shape, describe(estimate.reason));
        continue;
      }

      each.prepare();
      for (const Pace pace : kPaces) {
        const auto [times, winner] = each.race(pace);
        results[pace].push_back({title, is_changed, times});
        print(results[pace].back(), pace, winner.empty() ? shape : shape + " | " + winner);
      }
    }
  }
  for (const auto& [pace, of_pace] : results) summarize(of_pace, pace);
}

}  // namespace ndfit::bench
