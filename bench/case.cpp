#include "case.hpp"

#include <fmt/format.h>
#include <ndfit/ndfit.hpp>

#include <algorithm>

#include "api/kernel_cache.hpp"
#include "planner/planner.hpp"

namespace ndfit::bench {
namespace {

constexpr tuning::Effort kHeat{3, 15, 100};
constexpr tuning::Effort kSemifinal{5, 41, 50};
constexpr std::size_t kSemifinalists = 5;
constexpr std::size_t kLeastFinalRounds = 7;
constexpr std::size_t kMostFinalRounds = 501;

// A GPU's launches are short, so it takes more of them to hide the wait at the end of a batch.
constexpr int kBatchOnCpu = 4;
constexpr int kBatchOnGpu = 16;

std::string text_of(const Shape& shape, unsigned dims) {
  const char* how = shape.is_padded ? "pad" : shape.pieces.size() > 1 ? "split" : "divisor";
  return fmt::format("{} {}", how, to_text(shape.pieces[0].local, dims));
}

// In the order in which a launch enqueues them.
Shape shape_of(const Plan& plan, const model::Driver& driver) {
  Shape shape{false, {plan.pieces.begin(), plan.pieces.begin() + plan.piece_count}};
  if (driver.remainders_go_first) std::reverse(shape.pieces.begin(), shape.pieces.end());
  return shape;
}

// A shared machine changes speed by half from one moment to the next. So each contender is compared
// with NULL round by round, and gets the median of those ratios.
Times time_against_null(const std::map<Contender, tuning::Contender>& entrants, double budget_ms) {
  std::map<Contender, std::vector<double>> samples;
  std::vector<tuning::Contender> recorders;
  recorders.reserve(entrants.size());
  for (const auto& entry : entrants) {
    recorders.emplace_back([&] { return samples[entry.first].emplace_back(entry.second()); });
  }
  tuning::interleave(recorders, {kLeastFinalRounds, kMostFinalRounds, budget_ms});

  const std::vector<double> null_ms = samples.at(Contender::null);
  Times times;
  for (auto& [contender, ms] : samples) {
    std::transform(ms.begin(), ms.end(), null_ms.begin(), ms.begin(), std::divides());
    times[contender] = tuning::median(null_ms) * tuning::median(ms);
  }
  return times;
}

}  // namespace

Case::Case(const Rig& rig, const Workload& workload, const Builds& builds, const Range& range,
           const ShapeOptions& options)
    : rig_(rig),
      builds_(builds),
      range_(range),
      options_(options),
      driver_(driver_of(rig.session.context())),
      queue_(driver_.clCreateCommandQueue(rig.session.context(), rig.session.device(), 0, nullptr),
             driver_.clReleaseCommandQueue) {
  for (const auto* build : {&builds.plain, &builds.by_hand, &builds.guarded}) {
    if (build->get() != nullptr) rig.set_arguments(build->get(), range, workload.extra);
  }
  estimate_ = estimate_for(builds.plain.get());
  if (options.skips_search) return;

  const auto max_items =
      runtime::query<std::size_t>(clGetKernelWorkGroupInfo, builds.plain.get(),
                                  rig.session.device(), CL_KERNEL_WORK_GROUP_SIZE);
  // NVIDIA runs groups above the limit that it reports for a kernel.
  const std::size_t limit = rig.device.is_cpu() ? max_items : rig.device.max_items_per_group;
  shapes_ = exhaustive_shapes(rig.device, limit, range, options.compares_padding);
}

// Straight from the planner, so that neither stored results nor earlier sizes sway it.
Plan Case::estimate_for(cl_kernel kernel) const {
  const auto record = api::KernelCache(runtime::loader(), store::Results({}))
                          .find(rig_.session.queue(), kernel)
                          .record;
  return planner::choose({rig_.device, record->facts, range_});
}

int Case::launches_in(Pace pace) const {
  if (pace == Pace::one_by_one) return 1;
  return rig_.device.is_cpu() ? kBatchOnCpu : kBatchOnGpu;
}

void Case::enqueue(cl_kernel kernel, const Piece& piece, bool has_local) const {
  runtime::check(driver_.clEnqueueNDRangeKernel(
      queue_.get(), kernel, range_.dims, piece.offset.data(), piece.global.data(),
      has_local ? piece.local.data() : nullptr, 0, nullptr, nullptr));
}

tuning::Contender Case::past_layer(Pace pace, Launch launch) const {
  return [this, count = launches_in(pace), launch = std::move(launch)] {
    const double ms = tuning::wall_ms([&] {
      for (int i = 0; i < count; ++i) launch();
      runtime::check(driver_.clFinish(queue_.get()));
    });
    return ms / count;
  };
}

tuning::Contender Case::past_layer(Pace pace, const Shape& shape) const {
  cl_kernel kernel = (shape.is_padded ? builds_.by_hand : builds_.plain).get();
  return past_layer(pace, [this, kernel, shape] {
    for (const Piece& piece : shape.pieces) enqueue(kernel, piece, true);
  });
}

tuning::Contender Case::through_layer(Pace pace) const {
  return [this, count = launches_in(pace)] {
    const double ms = rig_.time_ms([&] {
      for (int i = 0; i < count; ++i) {
        runtime::check(clEnqueueNDRangeKernel(rig_.session.queue(), builds_.plain.get(),
                                              range_.dims, nullptr, range_.size.data(), nullptr, 0,
                                              nullptr, nullptr));
      }
    });
    return ms / count;
  };
}

std::map<Contender, tuning::Contender> Case::fixed_contenders(Pace pace) const {
  const auto null = past_layer(pace, [this] {
    enqueue(builds_.plain.get(), {range_.offset, range_.size}, false);
  });
  const bool is_kept = estimate_.strategy == Strategy::plain;
  std::map<Contender, tuning::Contender> all{
      {Contender::null, null},
      {Contender::null_again, null},
      {Contender::estimate,
       is_kept ? null : past_layer(pace, shape_of(estimate_, *rig_.device.driver))}};
  if (options_.compares_padding) {
    const Plan guarded = estimate_for(builds_.guarded.get());
    all[Contender::guarded] = [this, guarded, count = launches_in(pace)] {
      const double ms = rig_.time_ms([&] {
        for (int i = 0; i < count; ++i) {
          runtime::check(launch(rig_.session.queue(), builds_.guarded.get(), guarded));
        }
      });
      return ms / count;
    };
    all[Contender::textbook] = past_layer(pace, padded(range_, textbook_local(range_)));
    all[Contender::arrayfire] = past_layer(pace, padded(range_, arrayfire_local(range_)));
  }
  return all;
}

void Case::compile() const {
  for (const auto& entry : fixed_contenders(Pace::one_by_one)) entry.second();
  for (const Shape& shape : shapes_) past_layer(Pace::one_by_one, shape)();
}

std::vector<Shape> Case::fastest_first(Pace pace, const tuning::Effort& effort,
                                       bool is_listed) const {
  std::vector<tuning::Contender> contenders;
  contenders.reserve(shapes_.size());
  for (const Shape& shape : shapes_) contenders.push_back(past_layer(pace, shape));
  const auto timings = tuning::interleave(contenders, effort);
  std::multimap<double, Shape> by_time;
  for (std::size_t i = 0; i < shapes_.size(); ++i) by_time.emplace(timings[i].quiet_ms, shapes_[i]);
  std::vector<Shape> sorted;
  for (const auto& [ms, shape] : by_time) {
    if (is_listed) {
      fmt::print("  trial {} in {} pieces: {:.5f} ms each of {}\n", text_of(shape, range_.dims),
                 shape.pieces.size(), ms, launches_in(pace));
    }
    sorted.push_back(shape);
  }
  return sorted;
}

void Case::prepare() {
  if (shapes_.empty()) return;
  if (options_.lists_trials) fastest_first(Pace::in_batches, kHeat, true);
  shapes_ = fastest_first(Pace::one_by_one, kHeat, options_.lists_trials);
  shapes_.resize(std::min(shapes_.size(), kSemifinalists));
}

std::pair<Times, std::string> Case::race(Pace pace) const {
  auto entrants = fixed_contenders(pace);
  if (has_layer()) entrants[Contender::tuned] = through_layer(pace);
  std::string winner;
  if (!shapes_.empty()) {
    const Shape shape = fastest_first(pace, kSemifinal, false).front();
    entrants[Contender::searched] = past_layer(pace, shape);
    winner = text_of(shape, range_.dims);
  }

  return {time_against_null(entrants, options_.case_ms), winner};
}

}  // namespace ndfit::bench
