#include "model/drivers/null_rules.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace ndfit::model {
namespace {

constexpr std::size_t kNvidiaUsualItems = 256;

// For each dimension in turn, the largest power of two that divides it and still fits.
Extent fill_with_powers_of_two(const Device& device, const Range& range, std::size_t room) {
  Extent local{};
  for (unsigned d = 0; d < 3; ++d) {
    local[d] =
        std::gcd(range.size[d], floor_power_of_two(std::min(room, device.max_items_per_dim[d])));
    room /= local[d];
  }
  return local;
}

std::optional<Extent> amd_image_tile(const Device& device, const Kernel& kernel,
                                     const Range& range) {
  constexpr Extent kLargeTile{16, 16, 1};
  constexpr Extent kSmallTile{8, 8, 1};
  const std::size_t limit = group_limit(device, kernel);
  const bool fits = limit % device.lanes == 0 && limit >= volume(kSmallTile);
  if (!kernel.work.uses_images || !fits || !divides(kLargeTile, range.size)) return std::nullopt;
  return kernel.work.writes_images || limit != volume(kLargeTile) ? kSmallTile : kLargeTile;
}

}  // namespace

Extent greedy_rule(const Device& device, const Kernel& kernel, const Range& /*range*/,
                   const RangeDivisors& divisors) {
  Extent local{};
  std::size_t room = group_limit(device, kernel);
  for (unsigned d = 0; d < 3; ++d) {
    local[d] = divisors[d].largest(std::min(room, device.max_items_per_dim[d]));
    room /= local[d];
  }
  return local;
}

// Fitted to driver 580. Only x is ever used. The search goes past the kernel's reported limit, to
// the device's, if it finds less than a warp below it.
Extent nvidia_rule(const Device& device, const Kernel& kernel, const Range& /*range*/,
                   const RangeDivisors& divisors) {
  const std::size_t usual =
      divisors[0].largest(std::min(kNvidiaUsualItems, kernel.max_items_per_group));
  if (usual >= device.lanes) return {usual, 1, 1};
  const std::size_t limit =
      has_firm_limit(device, kernel) ? group_limit(device, kernel) : device.max_items_per_group;
  return {divisors[0].largest(limit), 1, 1};
}

// Measured on an H100: NULL takes 1 us longer than the same size given if it finds 61, and 6 us if
// it finds 13 or 1. That fits two searches that count down by one.
double nvidia_search_ns(const Extent& chosen) {
  constexpr double kStepNs = 5;
  constexpr std::size_t kMostItems = 1024;
  const std::size_t x = std::min(chosen[0], kMostItems);
  const bool takes_one_search = x >= 32 && x <= kNvidiaUsualItems;
  return kStepNs * static_cast<double>(kNvidiaUsualItems + (takes_one_search ? 0 : kMostItems) - x);
}

// From FindLocalWorkSize in ROCm's runtime. A kernel with images gets tiles if they fit the range.
// Otherwise, where a short last group is allowed and the divisors fill no whole wavefront, it lays
// a full group along the longest dimension.
Extent amd_rule(const Device& device, const Kernel& kernel, const Range& range,
                const RangeDivisors& divisors) {
  constexpr std::size_t kFloatsPerCacheLine = 16;
  if (const auto tile = amd_image_tile(device, kernel, range)) return *tile;
  const std::size_t limit = group_limit(device, kernel);
  Extent local = greedy_rule(device, kernel, range, divisors);
  const bool is_poor = volume(local) % device.lanes != 0 || local[0] < kFloatsPerCacheLine;
  if (!is_poor || !allows_non_uniform_groups(device, kernel)) return local;

  const auto longest = static_cast<unsigned>(
      std::max_element(range.size.begin(), range.size.end()) - range.size.begin());
  local = {1, 1, 1};
  if (longest != 0 && range.size[0] >= kFloatsPerCacheLine / 2) {
    local[0] = std::min(kFloatsPerCacheLine, limit);
  }
  local[longest] = std::min(limit / local[0], range.size[longest]);
  return local;
}

// From suggest_local_size in Rusticl, up to Mesa 26.1. A group below one sub-group takes in a whole
// short dimension.
Extent mesa_rule(const Device& device, const Kernel& kernel, const Range& range,
                 const RangeDivisors& /*divisors*/) {
  const std::size_t limit = group_limit(device, kernel);
  Extent local = fill_with_powers_of_two(device, range, limit);
  const std::size_t items = volume(local);
  for (unsigned d = 0; d < range.dims && items < device.lanes; ++d) {
    if (range.size[d] <= device.max_items_per_dim[d] &&
        // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a group has an item
        range.size[d] / local[d] * items < limit / items) {
      local[d] = range.size[d];
      break;
    }
  }
  return local;
}

// From suggest_local_size in Rusticl, since Mesa 26.2. It first takes the twos that make up one
// sub-group, and then tries three ways to fill the rest of the group. The one that leaves the
// fewest lanes idle wins, and then the largest.
Extent mesa_26_rule(const Device& device, const Kernel& kernel, const Range& range,
                    const RangeDivisors& /*divisors*/) {
  const std::size_t lanes = floor_power_of_two(device.lanes);
  const std::size_t limit = group_limit(device, kernel);
  if (limit < lanes) return fill_with_powers_of_two(device, range, limit);

  Extent base = fill_with_powers_of_two(device, range, lanes);
  if (volume(base) < lanes) base = {1, 1, 1};
  // By a slip, Mesa 26.2 looks for those twos in x alone.
  if (device.version() < Version{26, 3}) base = {base[0], 1, 1};

  using Factor = std::size_t (*)(std::size_t size, std::size_t room);
  constexpr std::array<Factor, 3> kWays{
      [](std::size_t size, std::size_t room) { return std::gcd(size, room); },
      [](std::size_t size, std::size_t room) { return std::gcd(size, floor_power_of_two(room)); },
      [](std::size_t size, std::size_t room) { return Divisors(size, room).largest(room); }};
  const auto merit = [&](const Extent& local) {
    const std::size_t items = volume(local);
    return std::pair(static_cast<float>(items) / static_cast<float>(round_up(items, lanes)), items);
  };
  Extent best{1, 1, 1};
  for (const Factor factor_of : kWays) {
    Extent local = base;
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a group has an item
    std::size_t room = limit / lanes * lanes / volume(base);
    for (unsigned d = 0; d < 3; ++d) {
      const std::size_t factor =
          factor_of(range.size[d] / base[d], std::min(room, device.max_items_per_dim[d] / base[d]));
      local[d] *= factor;
      room /= factor;
    }
    if (merit(local) >= merit(best)) best = local;
  }
  return best;
}

// From select_work_group_size in clvk's device.cpp. It doubles x and y in turn, and never uses z.
Extent clvk_rule(const Device& device, const Kernel& kernel, const Range& range,
                 const RangeDivisors& /*divisors*/) {
  constexpr std::size_t kMostItems = 64;
  const std::size_t limit = std::min(kMostItems, group_limit(device, kernel));
  Extent local{1, 1, 1};
  for (Extent before{}; local != before;) {
    before = local;
    for (unsigned d = 0; d < 2; ++d) {
      if (range.size[d] % (2 * local[d]) == 0 && 2 * volume(local) <= limit) local[d] *= 2;
    }
  }
  return local;
}

// From split_global_work_size in VC4CL's Kernel.cpp: the whole range if it fits, else only x.
Extent vc4cl_rule(const Device& device, const Kernel& kernel, const Range& range,
                  const RangeDivisors& divisors) {
  const std::size_t limit = limit_in_any_dim(device, kernel);
  return volume(range.size) <= limit ? range.size : Extent{divisors[0].largest(limit), 1, 1};
}

}  // namespace ndfit::model
