#include "planner/candidates.hpp"

#include <algorithm>
#include <numeric>

namespace ndfit::planner {
namespace {

// Besides the largest group that fits, one this many times smaller is tried. That spreads a small
// range over more compute units.
constexpr std::size_t kSmallerGroupFactor = 8;

std::array<unsigned, 3> contiguity_order(const model::Work& work, unsigned dims) {
  std::array<double, 3> score{};
  for (const model::Access& access : work.accesses) {
    for (unsigned d = 0; d < dims; ++d) {
      if (access.strides[d] == model::Stride::unit) {
        score[d] += access.is_store ? 2 * access.count : access.count;
      }
    }
  }
  std::array<unsigned, 3> order{0, 1, 2};
  std::sort(order.begin(), order.end(), [&](unsigned a, unsigned b) {
    return score[a] != score[b] ? score[a] > score[b] : a < b;
  });
  // Where z is contiguous, y is nearly always next to it.
  if (order[0] == 2 && score[0] == score[1]) std::swap(order[1], order[2]);
  return order;
}

}  // namespace

Candidates::Candidates(const Request& request)
    : request_(request),
      rules_(request),
      divisors_(model::divisors_of(request.range, request.device)) {}

void Candidates::lay_out_for(const model::Work& work) {
  order_ = contiguity_order(work, request_.range.dims);
}

std::size_t Candidates::most_dividing_items() const {
  return volume({divisors_[0].largest(kNoLimit), divisors_[1].largest(kNoLimit),
                 divisors_[2].largest(kNoLimit)});
}

LaunchPlan Candidates::single(Strategy strategy, const Extent& global, const Extent& local) const {
  LaunchPlan plan;
  plan.range = request_.range;
  plan.options = request_.options;
  plan.strategy = strategy;
  if (strategy != Strategy::plain) plan.twin_form = request_.twin_form;
  plan.local = local;
  plan.global = global;
  plan.piece_count = 1;
  plan.pieces[0] = {request_.range.offset, global, local};
  plan.groups = group_count(plan.pieces[0]);
  return plan;
}

LaunchPlan Candidates::plain(const model::Kernel& kernel) const {
  const model::Device& device = request_.device;
  const Range& range = request_.range;
  const Extent written = written_local(request_);
  const Extent local =
      is_set(written) ? written : device.driver->null_rule(device, kernel, range, divisors_);
  return single(Strategy::plain, range.size, local);
}

std::optional<LaunchPlan> Candidates::padded(const Extent& local) const {
  Extent global{};
  for (unsigned d = 0; d < 3; ++d) {
    global[d] = saturating_mul(ceil_div(request_.range.size[d], local[d]), local[d]);
    if (global[d] > rules_.max_padded[d] || global[d] % local[d] != 0) return std::nullopt;
  }
  return single(Strategy::pad, global, local);
}

std::size_t Candidates::dividing_length(unsigned dim, std::size_t limit) const {
  limit = std::min(limit, request_.device.max_items_per_dim[dim]);
  if (!rules_.power_of_two) return divisors_[dim].largest(limit);
  return std::gcd(request_.range.size[dim], floor_power_of_two(std::max<std::size_t>(limit, 1)));
}

// A power of two that need not divide. Only padding can use one that is longer than the range.
std::size_t Candidates::ragged_length(unsigned dim, std::size_t limit) const {
  const std::size_t size = std::min(request_.range.size[dim], model::kMaxGroupItems);
  const bool pads = rules_.max_padded[dim] > request_.range.size[dim];
  if (!pads && !rules_.may_split && !rules_.may_be_non_uniform) return 1;
  limit = std::min({limit, request_.device.max_items_per_dim[dim], pads ? 2 * size - 1 : size});
  return floor_power_of_two(std::max<std::size_t>(limit, 1));
}

// The local size for a remainder of a split. One group spans the dimension in which the remainder
// is short. In the other dimensions, it takes the largest divisors that fit.
Extent Candidates::remainder_local(const Extent& global, const Extent& main_local,
                                   unsigned short_dim) const {
  Extent local{1, 1, 1};
  std::size_t room = rules_.max_items;
  for (const unsigned d : order_) {
    if (global[d] == request_.range.size[d]) {
      local[d] = dividing_length(d, room);
    } else if (d == short_dim && global[d] <= room && !rules_.power_of_two) {
      local[d] = global[d];
    } else {
      const std::size_t limit = std::min(room, request_.device.max_items_per_dim[d]);
      local[d] = std::gcd(global[d], floor_power_of_two(limit));
      if (d != short_dim && main_local[d] <= room) local[d] = std::max(local[d], main_local[d]);
    }
    room /= local[d];
  }
  return local;
}

LaunchPlan Candidates::split(const Extent& local, Peel peel, Remainders remainders) const {
  LaunchPlan plan = single(Strategy::split, request_.range.size, local);
  Piece& main = plan.pieces[0];
  for (unsigned step = 0; step < 3; ++step) {
    const unsigned d = order_[peel == Peel::rows_first ? step : 2 - step];
    const std::size_t left_over = main.global[d] % local[d];
    if (left_over == 0) continue;

    Piece rest{main.offset, main.global};
    rest.global[d] = left_over;
    main.global[d] -= left_over;
    // A remainder at the end keeps the main block aligned. It goes in front only where the driver
    // could not hold its offset.
    if (main.offset[d] + main.global[d] <= request_.device.driver->max_offset) {
      rest.offset[d] += main.global[d];
    } else {
      main.offset[d] += left_over;
    }
    if (remainders == Remainders::custom) rest.local = remainder_local(rest.global, local, d);
    plan.pieces[plan.piece_count++] = rest;
  }
  plan.groups = 0;
  for (const Piece& piece : Pieces(plan)) plan.groups += group_count(piece);
  return plan;
}

void Candidates::offer_if_legal(const LaunchPlan& plan, CandidateSink& sink) const {
  for (const Piece& piece : Pieces(plan)) {
    if (!fits(request_, rules_, piece)) return;
  }
  sink.take(plan);
}

void Candidates::offer_splits(const Extent& local, unsigned ragged_dims,
                              CandidateSink& sink) const {
  if (request_.device.shares_compiled_shapes() && is_reusable(local)) {
    offer_if_legal(split(local, Peel::rows_first, Remainders::reusable), sink);
  }
  offer_if_legal(split(local, Peel::rows_first, Remainders::custom), sink);
  if (ragged_dims > 1) offer_if_legal(split(local, Peel::rows_last, Remainders::custom), sink);
}

void Candidates::offer(const Extent& local, CandidateSink& sink) const {
  const Extent& size = request_.range.size;
  if (volume(local) == 0) return;
  const double groups = static_cast<double>(volume(size)) / static_cast<double>(volume(local));
  if (!sink.wants(groups, 1)) return;

  unsigned ragged_dims = 0;
  bool is_inside = true;
  for (unsigned d = 0; d < 3; ++d) {
    if (size[d] % local[d] != 0) ++ragged_dims;
    is_inside = is_inside && local[d] <= size[d];
  }
  if (ragged_dims == 0) return offer_if_legal(single(Strategy::divisor, size, local), sink);

  if (rules_.may_be_non_uniform && is_inside) {
    return offer_if_legal(single(Strategy::non_uniform, size, local), sink);
  }
  if (rules_.may_pad) {
    if (const auto plan = padded(local)) offer_if_legal(*plan, sink);
  }
  if (rules_.may_split && is_inside && sink.wants(groups, ragged_dims + 1)) {
    offer_splits(local, ragged_dims, sink);
  }
}

void Candidates::offer_reusable(CandidateSink& sink) const {
  offer({1, 1, 1}, sink);
  for (unsigned d = 0; d < request_.range.dims; ++d) {
    for (const std::size_t run : kReusableRuns) {
      Extent local{1, 1, 1};
      local[d] = run;
      if (run > 1) offer(local, sink);
    }
  }
}

// For the dimension that is contiguous in memory, this tries each power of two, and a divisor
// between each two of them. For the other dimensions, it only tries to fill the room that is left
// in the group.
void Candidates::offer_filled(Extent local, unsigned level, CandidateSink& sink) const {
  if (level == request_.range.dims) return offer(local, sink);
  const unsigned d = order_[level];
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a group has an item
  const std::size_t room = rules_.max_items / volume(local);
  const auto try_length = [&](std::size_t length) {
    local[d] = length;
    offer_filled(local, level + 1, sink);
  };

  const std::size_t step = level == 0 ? 2 : kSmallerGroupFactor;
  std::size_t last_ragged = 1;
  std::size_t last_dividing = 1;
  for (std::size_t limit = room; limit > 1; limit /= step) {
    const std::size_t ragged = ragged_length(d, limit);
    const std::size_t dividing = dividing_length(d, limit);
    if (dividing != last_dividing && dividing > 1) try_length(dividing);
    if (ragged != last_ragged && ragged > 1 && ragged != dividing) try_length(ragged);
    last_ragged = ragged;
    last_dividing = dividing;
  }
  try_length(1);
}

void Candidates::offer_all(CandidateSink& sink) const {
  if (!rules_.may_choose) return;
  if (request_.compiled != nullptr) {
    for (const CompiledShape& shape : *request_.compiled) offer(shape.local, sink);
    return;
  }
  if (request_.device.shares_compiled_shapes()) offer_reusable(sink);
  offer_filled({1, 1, 1}, 0, sink);
}

}  // namespace ndfit::planner
