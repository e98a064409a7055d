#include "tuning/timing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace ndfit::tuning {

Timing Timing::of(std::vector<double> samples_ms) {
  std::sort(samples_ms.begin(), samples_ms.end());
  const std::size_t n = samples_ms.size();
  return {(samples_ms.at((n - 1) / 2) + samples_ms[n / 2]) / 2, samples_ms[n / 4],
          samples_ms[n - 1 - n / 4] - samples_ms[n / 4], n};
}

double Timing::noise_ms() const {
  constexpr double kErrorPerSpread = 1.253 / 1.349;
  return kErrorPerSpread * spread_ms / std::sqrt(static_cast<double>(runs));
}

bool is_faster(const Timing& candidate, const Timing& current) {
  constexpr double kStandardErrors = 3;
  constexpr double kLeastGain = 0.02;
  // It takes a launch about this long to use a stored result.
  constexpr double kLeastGainMs = 0.001;
  const double noise_ms = kStandardErrors * std::hypot(candidate.noise_ms(), current.noise_ms());
  return current.median_ms - candidate.median_ms >
         std::max({noise_ms, kLeastGain * current.median_ms, kLeastGainMs});
}

std::vector<Timing> interleave(const std::vector<Contender>& contenders, const Effort& effort) {
  for (const Contender& contender : contenders) contender();
  std::vector<std::vector<double>> samples(contenders.size());
  std::vector<std::size_t> order(contenders.size());
  std::iota(order.begin(), order.end(), 0);
  std::minstd_rand random;
  double spent_ms = 0;
  for (std::size_t round = 0;
       round < effort.least_rounds || (round < effort.most_rounds && spent_ms < effort.budget_ms);
       ++round) {
    std::shuffle(order.begin(), order.end(), random);
    spent_ms += wall_ms([&] {
      for (const std::size_t i : order) samples[i].push_back(contenders[i]());
    });
  }
  std::vector<Timing> timings(samples.size());
  std::transform(samples.begin(), samples.end(), timings.begin(), Timing::of);
  return timings;
}

}  // namespace ndfit::tuning
