#include "planner/baseline.hpp"

#include <algorithm>

#include "planner/cliffs.hpp"

namespace ndfit::planner {
namespace {

// Where no costs were measured, only a cliff is certain enough to act on.
constexpr double kUnmeasuredGain = 2;

// A predicted loss up to this is below what a benchmark can tell from noise.
constexpr double kToleratedLoss = 1.03;

// Each further piece of a split is one more compile, which this many launches must repay. At PoCL's
// 60 ms that is 20 us a launch: what groups of one cost at the smallest prime that gets them.
constexpr double kLaunchesToRepayCompile = 3000;

// The scan counts straight code fairly well. For a loop whose bound is a variable it guesses 256
// trips, where there may be one or thousands.
constexpr double kGuessedTrips = 256;
constexpr double kLighterFactor = 8;
constexpr double kHeavierStraightFactor = 2;
constexpr double kHeavierLoopFactor = 64;

// A group is starved if it fills at most a quarter of the lanes. Some drivers report one lane for
// hardware that has more, so at least this many are assumed.
constexpr std::size_t kStarvedShareDivisor = 4;
constexpr std::size_t kLeastAssumedLanes = 16;

// A driver whose rule is unknown may find a good shape, unless the range has no divisor for one. If
// it may use a short last group instead, so does ndfit, whose one launch then costs nothing more.
bool driver_may_do_better(const Request& request, const Candidates& candidates) {
  const model::Device& device = request.device;
  if (device.driver->null_rule_is_known || is_set(request.options.local)) return false;
  const std::size_t lanes = std::max<std::size_t>(device.lanes, kLeastAssumedLanes);
  return candidates.most_dividing_items() > lanes / kStarvedShareDivisor;
}

// The GPU costs are an H100's, and say little of another vendor's chip. What holds on every GPU is
// that idle lanes and units do no work, and that neighbours in a wavefront should be neighbours in
// memory. A launch with neither fault is left alone there.
bool is_trusted(const model::Device& device, const model::Kernel& kernel, const LaunchPlan& plain) {
  if (device.is_cpu() || device.driver->least_gain) return false;
  if (Cliffs(device, kernel, plain).has_wrong_order()) return false;
  const double busy_share =
      model::lane_use(device, kernel, plain) * model::unit_utilization(device, kernel, plain);
  return busy_share * kUnmeasuredGain > 1;
}

bool loses(const model::Times& plan, const model::Times& baseline) {
  return plan.alone_ns > kToleratedLoss * baseline.alone_ns ||
         plan.in_batch_ns > kToleratedLoss * baseline.in_batch_ns;
}

}  // namespace

Baseline::Baseline(const Request& request, const Candidates& candidates,
                   const model::Orders& orders)
    : request_(request),
      orders_(orders),
      driver_may_do_better_(driver_may_do_better(request, candidates)) {
  for (unsigned order = 0; order < orders.size(); ++order) {
    // A driver's compiler may see the order that the scan could not, and choose by it.
    const LaunchPlan plain = candidates.plain(orders[order]);
    Prediction& prediction = predictions_[order];
    prediction.is_trusted = is_trusted(request.device, orders[order], plain);
    prediction.times = model::predicted_times(request.device, orders[order], plain);
    prediction.discounted_ns = model::discounted_ns(request.device, orders[order], plain);
    for (unsigned doubt = 0; doubt < kDoubtCount; ++doubt) {
      prediction.times_in_doubt[doubt] =
          model::predicted_times(request.device, in_doubt(orders[order], doubt), plain);
    }
  }
}

model::Kernel Baseline::in_doubt(model::Kernel kernel, unsigned doubt) const {
  model::Work& work = kernel.work;
  if (doubt == kLighter) {
    // On a CPU, an idle core costs a long loop half of its speed, and a split costs a short one
    // only microseconds. So there a loop is never taken to run just once.
    const bool may_be_guessed =
        work.is_serial && work.operations >= kGuessedTrips && !request_.device.is_cpu();
    const double factor = may_be_guessed ? kGuessedTrips : kLighterFactor;
    work.operations /= factor;
    for (model::Access& access : work.accesses) {
      access.count = std::min(access.count, std::max(access.count / factor, 1.0));
    }
  } else {
    work.operations *= work.is_serial ? kHeavierLoopFactor : kHeavierStraightFactor;
    work.is_serial = doubt == kHeavierInScalars;
  }
  return kernel;
}

// Reusable shapes are shared by all of a kernel's sizes, and a warm-up has paid for its own.
double Baseline::least_saving_ns(const LaunchPlan& plan) const {
  constexpr double kNsPerMs = 1e6;
  if (request_.reusable_shapes_only || request_.compiled != nullptr) return 0;
  const double more_compiles = plan.piece_count - 1;
  return more_compiles * request_.device.driver->compile_ms * kNsPerMs / kLaunchesToRepayCompile;
}

bool Baseline::is_clearly_beaten_in(unsigned order, const LaunchPlan& plan) const {
  if (driver_may_do_better_ || predictions_[order].is_trusted) return false;
  const model::Device& device = request_.device;
  const double least_gain =
      device.has_measured_costs() ? *device.driver->least_gain : kUnmeasuredGain;
  return predictions_[order].discounted_ns >=
         least_gain * model::discounted_ns(device, orders_[order], plan);
}

bool Baseline::is_beaten_by(const LaunchPlan& plan) const {
  const model::Device& device = request_.device;
  for (unsigned order = 0; order < orders_.size(); ++order) {
    if (!is_clearly_beaten_in(order, plan)) return false;
    const Prediction& prediction = predictions_[order];
    const model::Times own = model::predicted_times(device, orders_[order], plan);
    if (loses(own, prediction.times)) return false;
    if (prediction.times.alone_ns - own.alone_ns < least_saving_ns(plan)) return false;
    for (unsigned doubt = 0; doubt < kDoubtCount; ++doubt) {
      if (loses(model::predicted_times(device, in_doubt(orders_[order], doubt), plan),
                prediction.times_in_doubt[doubt])) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace ndfit::planner
