#include "planner/slices.hpp"

#include <algorithm>
#include <cmath>

#include "model/cost/figures.hpp"
#include "planner/planner.hpp"

namespace ndfit::planner {
namespace {

// A slice aims at this share of the limit, which leaves room for noise and for uneven work.
constexpr double kAimedShare = 0.65;

// A GPU runs half empty at the end of each slice, so there they should be few. It aims higher where
// its rate has held steady within this share, or a slice does not even fill it.
constexpr double kBoldShare = 0.9;
constexpr double kSteadyShare = 0.08;

// While a slice's time has hardly grown with its size, it is doubled even if that may be too long.
constexpr double kHardlyLonger = 1.2;

// Where even the smallest slice is over the limit, slices may take this many times as long as that.
constexpr double kStretchOverLimit = 1.5;

constexpr double kMostGrowth = 8;

// A slice gives each compute unit as many groups as the others. If it loses no more than this share
// by it, that is a multiple of the groups that a unit holds at once.
constexpr double kMostLostToRounds = 0.15;

// Cheap work-items at the start of a range say little of the rest. So a slice has at most this
// share of the range, or else what an earlier launch did in the aimed time.
constexpr double kMostShareOfRange = 1.0 / 16;
constexpr double kLeastCapInRounds = 4;  // Of what the device holds at once.

// With no time at all to go by. This keeps a limit of 50 ms for a launch of 12 s.
constexpr double kBlindSlices = 256;

// A slice is made of whole groups, and a CPU driver makes groups of up to 4096 work-items, each of
// which may run a long loop. To start a group of 64 costs little beside such loops. A small range
// is long only if its work-items are, so it gets smaller groups still.
constexpr std::size_t kMostLoopingItems = 64;
constexpr std::size_t kLeastGroupsPerCore = 256;

std::size_t most_items_per_group(const Request& request) {
  const model::Device& device = request.device;
  if (!device.is_cpu() || !request.kernel.work.is_serial) return kNoLimit;
  const std::size_t items = volume(request.range.size) / device.compute_units / kLeastGroupsPerCore;
  return std::min(floor_power_of_two(std::max<std::size_t>(items, device.lanes)),
                  kMostLoopingItems);
}

// The driver sees only the slices, so it can no longer refuse the whole.
bool would_be_accepted(const Request& request, const LaunchPlan& plain) {
  const bool may_be_ragged = model::allows_non_uniform_groups(request.device, request.kernel);
  Rules rules(request);
  rules.max_items = kNoLimit;  // The first slice meets this limit too.
  return (may_be_ragged || divides(plain.local, plain.global)) &&
         fits(request, rules, plain.pieces[0]);
}

std::optional<LaunchPlan> in_groups_of_own(const Request& request) {
  if (is_binding(request)) return std::nullopt;
  model::Kernel kernel = request.kernel;
  kernel.safety.verdict = Verdict::splittable;
  kernel.safety.guarded_dims = 0;
  kernel.safety.takes_range = false;
  kernel.max_items_per_group = std::min(kernel.max_items_per_group, most_items_per_group(request));
  return least_regret({request.device, kernel, request.range});
}

}  // namespace

bool can_be_sliced(const model::Safety& safety) {
  return safety.verdict == Verdict::splittable ||
         (safety.verdict == Verdict::guarded && safety.guards_splittable_code);
}

Slicing slicing_of(const Request& request, const LaunchPlan& plan) {
  const auto because = [](const char* obstacle) { return Slicing{std::nullopt, obstacle}; };
  const model::Device& device = request.device;
  if (!can_be_sliced(request.kernel.safety)) {
    const bool is_guarded = request.kernel.safety.verdict == Verdict::guarded;
    return because(is_guarded ? "besides its guard, it reads its groups or its offset" : nullptr);
  }
  if (!device.honours_offsets()) return because("its driver is not known to honour global offsets");
  for (unsigned d = 0; d < 3; ++d) {
    if (request.range.offset[d] + request.range.size[d] > device.driver->max_offset) {
      return because("its offsets would pass the driver's limit");
    }
  }
  std::optional<LaunchPlan> sliced = plan.on_twin() ? plain(request) : plan;
  const bool is_plain = sliced->strategy == Strategy::plain;
  if (plan.piece_count == 0 || (is_plain && !would_be_accepted(request, *sliced))) {
    return because("it is not a legal launch");
  }

  const bool is_callers = sliced->local == request.options.local || is_binding(request);
  const bool is_guessed = is_plain && !device.driver->null_rule_verified;
  const bool is_too_large = volume(sliced->local) > most_items_per_group(request);
  if (sliced->strategy == Strategy::pad || (!is_callers && (is_guessed || is_too_large))) {
    sliced = in_groups_of_own(request);
  }
  if (!sliced) return because("its groups cannot be kept in slices");
  if (sliced->groups <= device.compute_units) {
    return because("it has no more groups than the device has compute units");
  }
  sliced->options = plan.options;
  sliced->strategy = Strategy::split;
  sliced->reason = Reason::time_limit;
  return {sliced};
}

std::uint64_t likeness_of(std::uint64_t kernel_id, const Range& range, const Integers& integers) {
  std::uint64_t hash = mixed(kernel_id, {bit_width(volume(range.size)), range.dims, 0});
  for (std::size_t i = 0; i < integers.count; ++i) {
    hash = mixed(hash, {bit_width(static_cast<std::uint32_t>(integers.words[i])), i, 0});
  }
  return hash;
}

Capacity::Capacity(const Request& request, const LaunchPlan& plan)
    : units(request.device.compute_units),
      groups_per_unit(std::max<std::size_t>(
          model::figures(request.device, request.kernel, plan).groups_per_unit, 1)),
      items(units * groups_per_unit * volume(plan.local)),
      is_cpu(request.device.is_cpu()) {}

Piece Cutter::next(double items) {
  const Piece& whole = plan_.pieces[piece_];
  const Extent groups = groups_per_dim(whole);
  const double per_unit = items / static_cast<double>(volume(whole.local) * capacity_.units);
  const double whole_rounds =
      per_unit - std::fmod(per_unit, static_cast<double>(capacity_.groups_per_unit));
  const double chosen =
      whole_rounds >= (1 - kMostLostToRounds) * per_unit ? whole_rounds : per_unit;
  const std::size_t wanted = capacity_.units * static_cast<std::size_t>(std::max(chosen, 1.0));

  // The box takes up whole rows, and then whole planes, for as long as it starts on one and fits.
  Piece box = whole;
  std::size_t taken = 1;
  std::size_t step = 1;  // The groups from one place to the next in this dimension.
  for (unsigned d = 0; d < 3; ++d) {
    const std::size_t first = groups_done_ / step % groups[d];
    const std::size_t count =
        taken == step ? std::clamp<std::size_t>(wanted / step, 1, groups[d] - first) : 1;
    box.offset[d] += first * whole.local[d];
    box.global[d] = std::min(count * whole.local[d], whole.global[d] - first * whole.local[d]);
    taken *= count;
    step *= groups[d];
  }
  groups_done_ += taken;
  if (groups_done_ == volume(groups)) {
    ++piece_;
    groups_done_ = 0;
  }
  return box;
}

Pace::Pace(double limit_ms, std::size_t all_items, const Capacity& capacity,
           std::optional<double> expected_ms)
    : limit_ms_(limit_ms),
      all_items_(static_cast<double>(all_items)),
      items_at_once_(static_cast<double>(capacity.items)),
      is_cpu_(capacity.is_cpu),
      expected_ms_(expected_ms),
      most_items_(std::max(kMostShareOfRange * all_items_, kLeastCapInRounds * items_at_once_)) {
  if (!expected_ms) return;
  const double known_items = all_items_ * std::min(kAimedShare * limit_ms / *expected_ms, 1.0);
  most_items_ = std::max(most_items_, known_items);
  items_ = known_items / kMostGrowth / kMostGrowth;
}

void Pace::note(std::size_t items, double ms) {
  const auto done = static_cast<double>(items);
  if (quickest_ms_) {
    ++later_slices_;
    later_items_ += done;
    later_ms_ += ms;
  }
  quickest_ms_ = std::min(quickest_ms_.value_or(ms), ms);
  const double allowed_ms =
      *quickest_ms_ < limit_ms_ ? limit_ms_ : kStretchOverLimit * *quickest_ms_;
  if (ms > allowed_ms) may_overreach_ = false;
  // The end of a row can make a slice small, and then most of its time is that of any launch.
  if (done < items_ / 2 && ms < kAimedShare * allowed_ms) return;

  const auto taking = [&](double share) {
    return done * std::min(share * allowed_ms / ms, kMostGrowth);
  };
  const bool is_steady = std::abs(ms_per_item_ * done / ms - 1) < kSteadyShare;
  ms_per_item_ = ms / done;
  double to_fill = taking(kBoldShare);
  if (may_overreach_ && ms < kHardlyLonger * *quickest_ms_) to_fill = std::max(to_fill, 2 * done);
  items_ = std::max(taking(is_steady && !is_cpu_ ? kBoldShare : kAimedShare),
                    std::min(to_fill, items_at_once_));
  items_ = std::min(items_, most_items_);
}

void Pace::go_blind() {
  const auto at_rate_of = [&](double ms) {
    return all_items_ * std::min(kAimedShare * limit_ms_ / ms, 1.0);
  };
  items_ = std::max({items_, all_items_ / kBlindSlices, items_at_once_});
  if (expected_ms_) {
    items_ = at_rate_of(*expected_ms_);
  } else if (const std::optional<double> ms = whole_ms()) {
    items_ = std::min(items_, at_rate_of(*ms));  // A few small slices are a poor guide.
  }
}

std::optional<double> Pace::whole_ms() const {
  if (!quickest_ms_ || later_slices_ == 0) return std::nullopt;
  // Each slice costs what the quickest did, and one launch would cost that only once.
  return *quickest_ms_ + (later_ms_ - later_slices_ * *quickest_ms_) * all_items_ / later_items_;
}

}  // namespace ndfit::planner
