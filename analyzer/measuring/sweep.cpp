#include "measuring/sweep.hpp"

#include <cmath>
#include <map>

#include "advice/primes.hpp"

namespace ndfit::analyzer {
namespace {

constexpr double kCliffSlowdown = 2;
constexpr double kLevelShare = 0.85;

// Keeps the top three bits, so that a large extent is a multiple of a large power of two.
std::size_t round_near(double extent) {
  const auto whole = static_cast<std::size_t>(std::max(extent + 0.5, 1.0));
  const std::size_t grain = std::max<std::size_t>(floor_power_of_two(whole) / 8, 1);
  return (whole + grain / 2) / grain * grain;
}

// The next prime up, or else down, within the span. A dimension that is not swept stays.
std::size_t prime_near(std::size_t extent, std::size_t least, std::size_t most) {
  for (std::size_t n = extent + 1; n <= most; ++n) {
    if (is_prime(n)) return n;
  }
  for (std::size_t n = extent - 1; n >= least; --n) {
    if (is_prime(n)) return n;
  }
  return extent;
}

double predict(const std::vector<TimeSample>& samples, const SweepPoint& point) {
  return predict_ms({samples.data(), samples.size()}, point.items());
}

}  // namespace

std::vector<SweepSize> sweep_sizes(const Range& from, const Range& to, unsigned steps_per_doubling,
                                   const Extent& multiple) {
  const auto ratio = [](std::size_t a, std::size_t b) {
    return static_cast<double>(a) / static_cast<double>(b);
  };
  const double doublings = std::log2(ratio(volume(to.size), volume(from.size)));
  const auto steps = std::max<std::size_t>(std::lround(doublings * steps_per_doubling), 1);

  std::map<std::pair<std::size_t, Extent>, SweepSize> by_items;
  const auto add = [&](const Range& range, std::size_t step) {
    by_items.try_emplace({volume(range.size), range.size}, SweepSize{range, step});
  };
  for (std::size_t step = 0; step <= steps; ++step) {
    Range round = from;
    Range awkward = from;
    for (unsigned d = 0; d < from.dims; ++d) {
      const double extent = static_cast<double>(from.size[d]) *
                            std::pow(ratio(to.size[d], from.size[d]), ratio(step, steps));
      round.size[d] = step == 0       ? from.size[d]
                      : step == steps ? to.size[d]
                                      : std::clamp(round_near(extent), from.size[d], to.size[d]);
      awkward.size[d] = prime_near(round.size[d], from.size[d], to.size[d]);
      if (is_set(multiple)) round.size[d] = round_up(round.size[d], multiple[d]);
    }
    add(round, step);
    if (!is_set(multiple)) add(awkward, step);
  }
  std::vector<SweepSize> sizes;
  sizes.reserve(by_items.size());
  for (const auto& [items, size] : by_items) sizes.push_back(size);
  return sizes;
}

double SweepPoint::throughput(double launch_ms) const {
  return measured.flops ? *measured.flops / launch_ms / 1e6
                        : static_cast<double>(items()) / launch_ms / 1e3;
}

std::vector<Cliff> Sweep::cliffs() const {
  std::vector<Cliff> found;
  for (const SweepPoint& point : points) {
    for (const SweepPoint& neighbour : points) {
      // If a round size is slower than the prime beside it, that is noise and no cliff.
      if (neighbour.size.step != point.size.step || point.items() % 2 == 0) continue;
      const Cliff cliff{&point, &neighbour,
                        neighbour.driver_throughput() / point.driver_throughput(),
                        neighbour.advice_throughput() / point.advice_throughput()};
      if (cliff.driver_slowdown >= kCliffSlowdown) found.push_back(cliff);
    }
  }
  return found;
}

const SweepPoint* Sweep::level_off() const {
  const std::vector<TimeSample> all = samples();
  const auto fitted = [&](const SweepPoint& point) {
    return point.throughput(predict(all, point));
  };
  double best = 0;
  for (const SweepPoint& point : points) best = std::max(best, fitted(point));
  const SweepPoint& first =
      *std::find_if(points.begin(), points.end(),
                    [&](const SweepPoint& point) { return fitted(point) >= kLevelShare * best; });
  const bool has_plateau = first.items() <= points.back().items() / 2;
  return has_plateau ? &first : nullptr;
}

std::optional<double> Sweep::held_out_error() const {
  std::vector<double> errors;
  for (const SweepPoint& point : points) {
    const double ms = predict(samples(point.size.step), point);
    if (std::isfinite(ms))
      errors.push_back(std::abs(ms / point.measured.advice.launch.median_ms - 1));
  }
  return errors.empty() ? std::nullopt : std::optional(tuning::median(errors));
}

std::vector<TimeSample> Sweep::samples(std::size_t without_step) const {
  std::vector<TimeSample> result;
  for (const SweepPoint& point : points) {
    if (point.size.step == without_step) continue;
    result.push_back({point.items(), point.measured.advice.launch.median_ms});
  }
  return result;
}

}  // namespace ndfit::analyzer
