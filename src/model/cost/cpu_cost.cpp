// A CPU core runs one group at a time, as a loop over its work-items that the compiler vectorizes.
// The constants are fitted to PoCL 3.1 on an AMD EPYC with AVX2. docs/internals/model.md says how
// to refit them.
#include <algorithm>
#include <numeric>

#include "model/cost/cost.hpp"

namespace ndfit::model {
namespace {

// One scalar or vector instruction, where the core overlaps it with its neighbours.
constexpr double kOperationNs = 0.15;
// Setting up the loops of a group that has more than one item.
constexpr double kLoopNs = 15;
// Entering and leaving the vector loop, once for each row of a group.
constexpr double kRowNs = 1.0;
// One element of a run of memory that the prefetcher follows.
constexpr double kStreamNs = 0.15;
// One element that is fetched from the cache on its own.
constexpr double kGatherNs = 0.5;
// The cache miss at the start of each row, before the prefetcher has caught up.
constexpr double kJumpNs = 8;
// Fetching a line again that was evicted before its next element was needed.
constexpr double kEvictedNs = 2;
// Even rows that all fall into one set have its ways. A transposed stencil with such rows took
// about as long in groups 8 wide as 4 wide, and over twice as long in groups 16 wide.
constexpr std::size_t kRowsThatAlwaysFit = 8;
// A store costs this many loads, since its line is read first and written back later.
constexpr double kStoreWeight = 2;
constexpr double kFloatsPerLine = 16;
constexpr double kStreamsPerAccess = 2;  // further loads of one pattern mostly hit the same lines

// Compilers seldom vectorize a loop or a library call across work-items. Such kernels measured only
// 1.3 to 2.6 times as fast in long rows as in groups of one, where straight code gains every lane.
double serial_steps(const Device& device, std::size_t run) {
  constexpr double kSpeedup = 1.7;
  const std::size_t tail = run % device.lanes;
  return static_cast<double>(tail) + static_cast<double>(run - tail) / kSpeedup;
}

// Groups are handed out with x varying fastest.
bool next_group_continues_row(const Piece& piece, unsigned unit_dim) {
  for (unsigned d = 0; d < unit_dim; ++d) {
    if (piece.global[d] > piece.local[d]) return false;
  }
  return unit_dim < 3;
}

// The separate stretches of memory that a group touches. Whole rows join up along y, which is next
// to the contiguous dimension whether that is x or z, and whole planes join up in turn.
double stretches(const Access& access, const Footprint& touched, const Range& range,
                 const Extent& local) {
  if (touched.run < touched.pitch) return touched.rows;
  const bool has_gaps = access.strides[1] == Stride::far && local[1] < range.size[1];
  return has_gaps ? touched.rows / static_cast<double>(local[1]) : 1;
}

double access_ns(const Access& access, const Range& range, const Piece& piece, unsigned inner) {
  const Footprint touched = footprint(access, piece.local, range);
  const auto items = static_cast<double>(volume(piece.local));
  const double weight =
      std::min(access.count, kStreamsPerAccess) * (access.is_store ? kStoreWeight : 1);
  const double spread = std::min(1.0, touched.pitch / kFloatsPerLine);

  double ns = 0;
  if (access.strides[inner] == Stride::unit) ns = access.count * items * kStreamNs;
  if (access.strides[inner] == Stride::far) {
    ns = access.count * items * kGatherNs;
    const bool overflows_cache =
        piece.local[inner] > std::max(rows_in_cache(range, touched.unit_dim), kRowsThatAlwaysFit);
    if (overflows_cache) ns += weight * items * spread * kEvictedNs;
  }

  const bool in_order = next_group_continues_row(piece, touched.unit_dim);
  double jumps = stretches(access, touched, range, piece.local);
  if (in_order && jumps == 1) {
    // One stream, which breaks only where a piece covers part of each row.
    const auto covered = static_cast<double>(piece.global[touched.unit_dim]);
    jumps = covered >= touched.pitch ? 0 : touched.run / covered;
  }
  return ns + weight * jumps * spread * kJumpNs;
}

// The share of groups that hold padding.
double edge_share(const Range& range, const Piece& piece) {
  const Extent groups = groups_per_dim(piece);
  double full = 1;
  for (unsigned d = 0; d < range.dims; ++d) {
    if (piece.global[d] > range.size[d]) full *= 1 - 1 / static_cast<double>(groups[d]);
  }
  return 1 - full;
}

}  // namespace

// The more twos the pitch has as factors, the fewer sets the rows fall into, and one array gets
// about half the ways of each.
std::size_t rows_in_cache(const Range& range, unsigned unit_dim) {
  constexpr std::size_t kSets = 64;
  constexpr std::size_t kWays = 4;
  constexpr auto kFloatsPerWay = kSets * static_cast<std::size_t>(kFloatsPerLine);
  if (unit_dim == 3) return kWays;
  return kWays * std::min(kSets, kFloatsPerWay / std::gcd(kFloatsPerWay, range.size[unit_dim]));
}

unsigned picked_inner_dim(const Kernel& kernel) {
  if (kernel.safety.sees_groups) return 0;
  std::array<unsigned, 3> streams{};
  std::array<unsigned, 3> gathers{};
  for (const Access& access : kernel.work.accesses) {
    for (unsigned d = 0; d < 3; ++d) {
      if (access.count == 0 || access.strides[d] == Stride::none) continue;
      const bool is_stream = access.strides[d] == Stride::unit && !access.is_spaced;
      (is_stream ? streams : gathers)[d] += access.sites;
    }
  }
  unsigned picked = 0;
  for (unsigned d = 1; d < 3; ++d) {
    if (streams[d] > 0 && gathers[d] < gathers[picked]) picked = d;
  }
  return picked;
}

double cpu_piece_ns(const Device& device, const Kernel& kernel, const Range& range,
                    const Piece& piece) {
  const auto items = static_cast<double>(volume(piece.local));
  const unsigned inner = inner_dim(device, kernel, piece.local);
  const double rows = items / static_cast<double>(piece.local[inner]);
  const auto iterations = static_cast<double>(waves_per_group(device, kernel, piece.local));
  const bool is_serial = kernel.work.is_serial && !device.driver->masks_lanes;
  const double steps = is_serial ? rows * serial_steps(device, piece.local[inner]) : iterations;

  double group_ns = device.driver->group_ns + (items > 1 ? kLoopNs : 0) + rows * kRowNs +
                    steps * kernel.work.operations * kOperationNs;
  for (const Access& access : kernel.work.accesses) {
    if (access.count != 0) group_ns += access_ns(access, range, piece, inner);
  }

  const auto rounds = static_cast<double>(ceil_div(group_count(piece), device.compute_units));
  double ns = rounds * group_ns;
  if (device.driver->padded_groups_are_scalar) {
    const double edge_rounds = rounds * edge_share(range, piece);
    const double scalar_ns = (items - steps) * kernel.work.operations * kOperationNs;
    if (edge_rounds > 0) ns += std::max(edge_rounds, 1.0) * scalar_ns;
  }
  return ns;
}

}  // namespace ndfit::model
