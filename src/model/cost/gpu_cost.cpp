// A GPU launch is bound by the slowest of: starting groups, issuing instructions, the cache's
// transactions, memory bandwidth, and latency that too few resident wavefronts fail to hide.
// The constants are fitted to an H100. docs/internals/model.md says how to refit them.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "model/cost/cost.hpp"
#include "model/cost/occupancy.hpp"

namespace ndfit::model {
namespace {

// A reported clock cannot be trusted: phones say 1 MHz. Every GPU is taken to be as fast as an
// H100, since a clock that is too slow makes a split's further enqueues look cheaper than they are.
constexpr double kCycleNs = 1 / 1.98;

constexpr double kPrologueOperations = 12;  // computing ids and addresses
constexpr double kFloatsPerLine = 32;
constexpr double kFloatsPerSector = 8;
constexpr double kLoadCyclesPerLine = 1.5;    // 1 from the first-level cache, 2 from the second
constexpr double kStoreCyclesPerSector = 4;   // stores go through to the second level
constexpr double kStreamCyclesPerItem = 0.9;  // three floats at one unit's share of the bandwidth
constexpr double kMemoryLatencyCycles = 1000;
constexpr double kOperationLatencyCycles = 4;
constexpr double kUnhiddenShare = 0.1;  // of the lesser bounds, since overlap is never perfect

// A wavefront takes a group's work-items with x varying fastest.
Extent wave_box(const Extent& local, std::size_t lanes) {
  Extent box{};
  for (unsigned d = 0; d < 3; ++d) {
    box[d] = std::min(local[d], lanes);
    lanes = ceil_div(lanes, box[d]);
  }
  return box;
}

double blocks_touched(const Footprint& touched, double floats_per_block) {
  return std::min(touched.rows * std::ceil(touched.run / floats_per_block),
                  std::ceil(touched.rows * touched.pitch / floats_per_block));
}

double cache_cycles_per_wave(const Work& work, const Range& range, const Extent& box) {
  double cycles = 0;
  for (const Access& access : work.accesses) {
    if (access.count == 0) continue;
    const Footprint touched = footprint(access, box, range);
    cycles += access.count *
              (access.is_store ? blocks_touched(touched, kFloatsPerSector) * kStoreCyclesPerSector
                               : blocks_touched(touched, kFloatsPerLine) * kLoadCyclesPerLine);
  }
  return cycles;
}

}  // namespace

double gpu_piece_ns(const Device& device, const Kernel& kernel, const Range& range,
                    const Piece& piece) {
  const Occupancy resident = occupancy(device, kernel, volume(piece.local));
  const auto groups = static_cast<double>(ceil_div(group_count(piece), device.compute_units));
  const double waves = groups * static_cast<double>(resident.waves_per_group);
  const double rounds =
      std::ceil(groups / std::max(1.0, static_cast<double>(resident.groups_per_unit)));
  const double operations = kernel.work.operations + kPrologueOperations;
  const auto items = static_cast<double>(std::min(volume(piece.global), volume(range.size)));

  const std::array cycles{
      groups * device.driver->group_ns / kCycleNs,
      waves * operations / device.family->simds_per_unit,
      waves * cache_cycles_per_wave(kernel.work, range, wave_box(piece.local, device.lanes)),
      items / device.compute_units * kStreamCyclesPerItem,
      rounds * (kMemoryLatencyCycles + operations * kOperationLatencyCycles),
  };
  const double slowest = *std::max_element(cycles.begin(), cycles.end());
  const double others = std::accumulate(cycles.begin(), cycles.end(), -slowest);
  return (slowest + others * kUnhiddenShare) * kCycleNs;
}

}  // namespace ndfit::model
