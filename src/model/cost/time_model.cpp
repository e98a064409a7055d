// Time against size is flat while launch cost rules, and bends again at each level of cache. So no
// one formula fits, and the model is a local regression on logarithmic axes.
#include <ndfit/share.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace ndfit {
namespace {

// Samples within about this many octaves count alike, which averages out their noise.
constexpr double kSmoothingOctaves = 0.5;

// A round size runs in one launch, where another size may need two. So a prediction for either kind
// rests mostly on the samples of that kind.
constexpr std::size_t kRound = 16;
constexpr double kOtherKindWeight = 1e-3;

struct Line {
  double log_ms;  // at the size asked for
  double slope;
};

template <typename Visit>
void for_each_point(const TimeModel& model, Visit visit) {
  std::for_each_n(model.samples, model.count, [&](const TimeSample& sample) {
    if (sample.items == 0 || !(sample.ms > 0) || std::isinf(sample.ms)) return;
    visit(std::log2(static_cast<double>(sample.items)), std::log2(sample.ms),
          sample.items % kRound == 0);
  });
}

Line fit_at(const TimeModel& model, double log_items, bool is_round) {
  double weights = 0;
  double sum_x = 0;
  double sum_y = 0;
  double sum_xx = 0;
  double sum_xy = 0;
  for_each_point(model, [&](double position, double y, bool is_round_too) {
    const double x = position - log_items;
    const double weight = std::pow(x * x + kSmoothingOctaves * kSmoothingOctaves, -3) *
                          (is_round == is_round_too ? 1 : kOtherKindWeight);
    weights += weight;
    sum_x += weight * x;
    sum_y += weight * y;
    sum_xx += weight * x * x;
    sum_xy += weight * x * y;
  });
  // Samples at a single size show no slope, so time is taken to be in proportion.
  constexpr double kLeastVariance = 1e-6;
  const double variance = (sum_xx - sum_x * sum_x / weights) / weights;
  const double covariance = (sum_xy - sum_x * sum_y / weights) / weights;
  const double slope = variance > kLeastVariance ? covariance / variance : 1;
  return {(sum_y - slope * sum_x) / weights, slope};
}

}  // namespace

double predict_ms(const TimeModel& model, std::size_t items) noexcept {
  constexpr double kForEver = std::numeric_limits<double>::infinity();
  if (items == 0) return 0;
  double least = kForEver;
  double most = -kForEver;
  for_each_point(model, [&](double position, double /*y*/, bool /*is_round*/) {
    least = std::min(least, position);
    most = std::max(most, position);
  });
  if (least > most) return kForEver;

  const double position = std::log2(static_cast<double>(items));
  const double inside = std::clamp(position, least, most);
  const Line line = fit_at(model, inside, items % kRound == 0);
  const double slope = position > most ? std::max(line.slope, 1.0) : std::max(line.slope, 0.0);
  return std::exp2(line.log_ms + slope * (position - inside));
}

std::size_t share(const TimeModel& first, const TimeModel& second, std::size_t items) noexcept {
  std::size_t low = 0;
  for (std::size_t high = items; low < high;) {
    const std::size_t middle = low + (high - low) / 2;
    if (predict_ms(first, middle) < predict_ms(second, items - middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const auto finish_ms = [&](std::size_t own) {
    return std::max(predict_ms(first, own), predict_ms(second, items - own));
  };
  return std::min({items, std::size_t{0}, low},
                  [&](std::size_t a, std::size_t b) { return finish_ms(a) < finish_ms(b); });
}

}  // namespace ndfit
