// The local size that Intel's driver for GPUs gives a launch with NULL. It follows
// computeWorkgroupSizeND in the compute runtime's local_work_size.cpp. Left out are the bounds that
// barriers and local memory put on a group of 2 or 3 dimensions.
#include <cmath>
#include <numeric>
#include <utility>

#include "model/drivers/null_rules.hpp"

namespace ndfit::model {
namespace {

constexpr std::size_t kMostThreadsInGroup = 32;

// A kernel with images gets tiles of 4 rows and at most 8 threads, or else about 4 times as wide as
// they are high.
constexpr std::size_t kImageRows = 4;
constexpr std::size_t kMostThreadsInImageGroup = 8;
constexpr double kImageAspect = 4;

class Rule {
 public:
  Rule(const Device& device, const Kernel& kernel, const Range& range,
       const RangeDivisors& divisors)
      : kernel_(kernel),
        range_(range),
        divisors_(divisors),
        lanes_(device.lanes),
        limit_(limit_in_any_dim(device, kernel)) {}

  Extent choose() const {
    if (kernel_.local_mem_bytes == 0) {
      if (const auto local = powers_of_two()) return *local;
    }
    if (volume(range_.size) <= limit_) return range_.size;
    if (range_.dims == 1) return {product_of_small_primes(), 1, 1};
    const Extent local = best_divisors(/*is_x_longest=*/true);
    return is_starved(local) ? best_divisors(/*is_x_longest=*/false) : local;
  }

 private:
  bool is_starved(const Extent& local) const { return 2 * volume(local) <= lanes_; }

  // Nothing unless they fill a hardware thread.
  std::optional<Extent> powers_of_two() const {
    const std::size_t longest = floor_power_of_two(lanes_ * kMostThreadsInGroup);
    Extent local{};
    for (unsigned d = 0; d < 3; ++d) local[d] = std::gcd(range_.size[d], longest);
    if (volume(local) < lanes_) return std::nullopt;

    std::size_t room = std::min(longest, floor_power_of_two(limit_));
    const bool is_too_large = volume(local) > room;
    if (kernel_.work.uses_images && std::min({local[0], local[1], room}) >= kImageRows) {
      if (is_too_large) {
        room = std::min(room, floor_power_of_two(lanes_ * kMostThreadsInImageGroup));
      }
      if (range_.dims == 2 || !is_too_large) {
        local[0] = std::min(local[0], room / kImageRows);
        local[1] = kImageRows;
      }
    }
    for (std::size_t& length : local) {
      length = std::min(length, room);
      room /= length;
    }
    return local;
  }

  // It takes each prime as often as it can, smallest first. So 753 = 3 x 251 gets 3, where 251
  // would have fitted.
  std::size_t product_of_small_primes() const {
    constexpr std::size_t kLargestPrime = 251;
    std::size_t length = 1;
    for (std::size_t factor = 2; factor <= kLargestPrime; ++factor) {
      while (length * factor <= limit_ && range_.size[0] % (length * factor) == 0) length *= factor;
    }
    return length;
  }

  Extent best_divisors(bool is_x_longest) const {
    if (!kernel_.work.uses_images) return with_fewest_threads(is_x_longest);
    const auto misfit = [](const Extent& local) {
      const double aspect = static_cast<double>(local[0]) / static_cast<double>(local[1]);
      return std::abs(std::log(aspect / kImageAspect));
    };
    const Extent tile = least_tile(is_x_longest, misfit);
    if (!is_starved(tile)) return tile;
    return least_tile(is_x_longest, [&](const Extent& local) {
      return std::pair(limit_ - volume(local), misfit(local));
    });
  }

  // The driver lists only the divisors below the limit. These two walk them from the largest down.
  std::size_t first_length(unsigned dim, std::size_t room) const {
    return divisors_[dim].largest(std::min(room, limit_ - 1));
  }
  std::size_t next_length(unsigned dim, std::size_t length) const {
    return length == 1 ? 0 : divisors_[dim].largest(length - 1);
  }

  // Of equally good shapes the driver keeps the first, which is the longest in x.
  Extent with_fewest_threads(bool is_x_longest) const {
    Extent best{1, 1, 1};
    const auto threads_for = [&](const Extent& local) { return ceil_div(volume(local), lanes_); };
    // Where x must be the longest, the driver compares it with the largest divisor of y.
    const std::size_t least_x = is_x_longest ? first_length(1, limit_) : 1;
    for (std::size_t x = first_length(0, limit_); x >= least_x; x = next_length(0, x)) {
      for (std::size_t y = first_length(1, limit_ / x); y != 0; y = next_length(1, y)) {
        const std::size_t room = std::min(limit_ / x / y, is_x_longest ? y : limit_);
        for (std::size_t z = first_length(2, room); z != 0; z = next_length(2, z)) {
          const Extent local{x, y, z};
          if (threads_for(local) * volume(best) < threads_for(best) * volume(local)) best = local;
        }
      }
    }
    return best;
  }

  template <typename Cost>
  Extent least_tile(bool is_x_longest, Cost cost) const {
    Extent best{first_length(0, limit_), 1, 1};
    for (std::size_t x = best[0]; x != 0; x = next_length(0, x)) {
      const std::size_t room = std::min(limit_ / x, is_x_longest ? x : limit_);
      for (std::size_t y = first_length(1, room); y != 0; y = next_length(1, y)) {
        if (cost(Extent{x, y, 1}) < cost(best)) best = {x, y, 1};
      }
    }
    return best;
  }

  const Kernel& kernel_;
  const Range& range_;
  const RangeDivisors& divisors_;
  std::size_t lanes_;
  std::size_t limit_;
};

}  // namespace

Extent intel_gpu_rule(const Device& device, const Kernel& kernel, const Range& range,
                      const RangeDivisors& divisors) {
  return Rule(device, kernel, range, divisors).choose();
}

}  // namespace ndfit::model
