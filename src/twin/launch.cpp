#include "twin/launch.hpp"

namespace ndfit::twin {

Piece launch_of(const LaunchPlan& plan) {
  const Range& range = plan.range;
  if (plan.twin_form == TwinForm::guarded) return plan.pieces[0];
  Piece piece{{}, plan.global, plan.local};
  if (has_one_thread_per_group(plan.twin_form)) return {{}, groups_per_dim(piece), {1, 1, 1}};
  const unsigned d = range.dims == 1 ? 0 : 1;
  const std::size_t threads =
      ceil_div(range.size[d], std::size_t{items_per_thread(plan.twin_form)});
  piece.global[d] = round_up(threads, plan.local[d]);
  return piece;
}

// In the order of kNumbers in lines.hpp.
Numbers numbers_of(const LaunchPlan& plan) {
  Extent tile = plan.local;
  // Passes have one dimension, so the tile's height is free to carry the given local size.
  if (plan.twin_form == TwinForm::passes) tile[1] = plan.options.local[0];
  Numbers numbers{};
  std::size_t count = 0;
  for (const Extent& extent : {plan.range.size, plan.range.offset, tile}) {
    for (const std::size_t number : extent) numbers[count++] = static_cast<std::int32_t>(number);
  }
  return numbers;
}

}  // namespace ndfit::twin
