// Decides which commands the report times.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <functional>
#include <random>
#include <utility>

namespace ndfit::layer {

/// The state of the sampling of commands that are alike.
struct Picks {
  std::atomic<std::uint64_t> next{0};  ///< The command after this many is timed.
  double chance = 1;                   ///< The probability with which that was drawn.
};

/// The picks are random, because a fixed period could fall into step with the program's own. It is
/// not safe for threads.
class Sampler {
 public:
  /// `elapsed_ms` is a clock.
  explicit Sampler(std::function<double()> elapsed_ms) : elapsed_ms_(std::move(elapsed_ms)) {}

  struct Facts {
    std::uint64_t count;  ///< Of these commands so far.
    double typical_ms;
    double cost_ms;  ///< To time one.
    std::size_t backlog;
    bool wants_all;
  };

  /// Call this for each command that is picked. It returns the chance that this one had.
  double draw_next(Picks& picks, const Facts& facts) {
    if (spent_ms_ == 0) start_ms_ = elapsed_ms_();
    spent_ms_ += facts.cost_ms;
    const double next_chance =
        std::min(facts.wants_all ? 1 : chance(facts.count, facts.typical_ms, facts.cost_ms),
                 most_chance(facts.backlog));
    picks.next = facts.count + gap(next_chance);
    return std::exchange(picks.chance, next_chance);
  }

 private:
  /// The probability with which to time the launches that follow `earlier` ones like them. They
  /// take about `typical_ms`, and to time one costs `cost_ms`.
  double chance(std::uint64_t earlier, double typical_ms, double cost_ms) const {
    if (earlier < kAlwaysTimed) return 1;
    const double affordable = std::min(kShareOfKernel * typical_ms / cost_ms, 1.0);
    const double wanted = std::min(kEarlySamples / static_cast<double>(earlier), 1.0);
    // The picks thin out as the allowance runs low, so that it lasts for the whole run.
    const double left = 1 - spent_ms_ / (kShareOfProcess * (elapsed_ms_() - start_ms_) + cost_ms);
    const double least = std::max(kLeastSamples / static_cast<double>(earlier), kLeastChance);
    return std::max({affordable, wanted * left, least});
  }

  /// The timer watches only so many launches. If a program that never waits filled it, only its
  /// first launches would be timed. So the picks thin out as its backlog grows.
  static double most_chance(std::size_t backlog) {
    const double excess = std::max(static_cast<double>(backlog) - kBacklogAtFullRate, 0.0);
    return std::exp2(-excess / kBacklogThatHalvesRate);
  }

  /// How many launches to pass over before the next pick, if each has this chance.
  std::uint64_t gap(double chance) {
    return chance >= 1 ? 0 : std::geometric_distribution<std::uint64_t>(chance)(random_);
  }

  static constexpr std::uint64_t kAlwaysTimed = 3;

  // Timing may always take this share of a kernel's own time.
  static constexpr double kShareOfKernel = 0.0025;

  // While all timing is well within this share of the time since the first launch, a short kernel's
  // first launches are all timed too, and then about as many again each time that their count
  // triples.
  static constexpr double kShareOfProcess = 0.003;
  static constexpr double kEarlySamples = 64;

  // So that a kernel which starts short and grows long is noticed, this many are timed whatever the
  // cost each time that the count triples, and never a smaller share than the second.
  static constexpr double kLeastSamples = 3;
  static constexpr double kLeastChance = 1.0 / 8192;

  // With these, a backlog of 512 takes some 190,000 launches with no wait.
  static constexpr double kBacklogAtFullRate = 128;
  static constexpr double kBacklogThatHalvesRate = 32;

  std::function<double()> elapsed_ms_;
  double start_ms_ = 0;
  double spent_ms_ = 0;
  std::minstd_rand random_;
};

}  // namespace ndfit::layer
