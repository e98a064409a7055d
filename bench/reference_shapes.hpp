// The shapes that ndfit is compared with. They are made without its planner.
#pragma once

#include <vector>

#include "model/devices/device.hpp"

namespace ndfit::bench {

struct Shape {
  bool is_padded = false;
  std::vector<Piece> pieces;
};

Shape padded(const Range& range, const Extent& local);

/// 256, or 16x16.
Extent textbook_local(const Range& range);

/// ArrayFire's rule: 128 items in a group, x filled first.
Extent arrayfire_local(const Range& range);

/// Powers of two and large divisors in every dimension, each split and, if asked, padded.
std::vector<Shape> exhaustive_shapes(const model::Device& device, std::size_t max_items,
                                     const Range& range, bool pads);

}  // namespace ndfit::bench
