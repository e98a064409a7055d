#include "reference_shapes.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace ndfit::bench {
namespace {

// Each remainder's local size is the main block's, cut down to what divides it.
Shape split(const Range& range, const Extent& local) {
  Shape shape{false, {{{}, range.size, local}}};
  for (unsigned d = 0; d < range.dims; ++d) {
    Piece rest = shape.pieces[0];
    rest.global[d] %= local[d];
    if (rest.global[d] == 0) continue;
    rest.offset[d] = shape.pieces[0].global[d] -= rest.global[d];
    for (unsigned e = 0; e < range.dims; ++e) {
      if (rest.global[e] % local[e] != 0) rest.local[e] = 1;
    }
    shape.pieces.push_back(rest);
  }
  return shape;
}

std::set<std::size_t> lengths_for(const Range& range, unsigned d, std::size_t limit, bool is_cpu) {
  // A CPU driver may compile each shape, so there the grid is coarser.
  const std::size_t step = is_cpu && range.dims > 1 ? 4 : 2;
  std::set<std::size_t> lengths{1};
  for (std::size_t n = step; n <= limit && n / 2 < range.size[d]; n *= step) lengths.insert(n);
  const model::Divisors divisors(range.size[d], limit);
  lengths.insert({divisors.largest(limit), divisors.largest(256)});
  return lengths;
}

}  // namespace

Shape padded(const Range& range, const Extent& local) {
  Piece piece{{}, range.size, local};
  for (unsigned d = 0; d < 3; ++d) piece.global[d] = round_up(range.size[d], local[d]);
  return {true, {piece}};
}

Extent textbook_local(const Range& range) {
  return range.dims == 1 ? Extent{256, 1, 1} : Extent{16, 16, 1};
}

Extent arrayfire_local(const Range& range) {
  Extent local{1, 1, 1};
  for (unsigned d = 0; d < range.dims; ++d) {
    while (local[d] < range.size[d] && volume(local) < 128) local[d] *= 2;
  }
  return local;
}

std::vector<Shape> exhaustive_shapes(const model::Device& device, std::size_t max_items,
                                     const Range& range, bool pads) {
  constexpr std::size_t kLeastItems = 16;
  const auto lengths = [&](unsigned d) {
    return lengths_for(range, d, std::min(max_items, device.max_items_per_dim[d]), device.is_cpu());
  };
  std::vector<Shape> shapes;
  const auto add = [&](const Shape& shape) {
    for (const Piece& piece : shape.pieces) {
      for (unsigned d = 0; d < 3; ++d) {
        const std::size_t groups = groups_per_dim(piece)[d];
        if (groups == 0 || groups > device.driver->max_groups_per_dim[d]) return;
      }
    }
    shapes.push_back(shape);
  };
  for (const std::size_t x : lengths(0)) {
    for (const std::size_t y : lengths(1)) {
      for (const std::size_t z : lengths(2)) {
        const Extent local{x, y, z};
        if (volume(local) < kLeastItems || volume(local) > max_items) continue;
        add(split(range, local));
        if (pads && !divides(local, range.size)) add(padded(range, local));
      }
    }
  }
  return shapes;
}

}  // namespace ndfit::bench
