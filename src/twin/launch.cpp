#include "twin/launch.hpp"

namespace ndfit::twin {

// A CPU wants the lanes side by side in memory, and a GPU its threads. The plan's shape shows which
// dimension is the contiguous one.
unsigned dimension_of_lanes(const LaunchPlan& plan) {
  const Extent& local = plan.local;
  if (plan.range.dims == 1 || !is_looping(plan.twin_form)) return 0;
  if (!has_one_thread_per_group(plan.twin_form)) {
    return is_in_step(plan.twin_form) && local[0] < local[1] ? 0 : 1;
  }
  for (unsigned d = 0; d < 3; ++d) {
    if (local[d] > 1) return d;
  }
  return 0;
}

// Only a copy can stand in for a kernel that requires its local size, and a copy keeps the groups.
Extent groups_as_written(const LaunchPlan& plan) {
  return is_set(plan.options.local) ? plan.options.local : plan.local;
}

Piece launch_of(const LaunchPlan& plan) {
  if (!is_looping(plan.twin_form)) return plan.pieces[0];
  Piece piece{{}, plan.global, plan.local};
  if (has_one_thread_per_group(plan.twin_form)) return {{}, groups_per_dim(piece), {1, 1, 1}};
  const unsigned d = dimension_of_lanes(plan);
  const std::size_t threads =
      ceil_div(plan.range.size[d], std::size_t{items_per_thread(plan.twin_form)});
  piece.global[d] = round_up(threads, plan.local[d]);
  return piece;
}

// In the order of kNumbers in lines.hpp.
Numbers numbers_of(const LaunchPlan& plan) {
  Numbers numbers{};
  std::size_t count = 0;
  for (const Extent& extent :
       {plan.range.size, plan.range.offset, groups_as_written(plan), plan.local}) {
    for (const std::size_t number : extent) numbers[count++] = static_cast<std::int32_t>(number);
  }
  return numbers;
}

}  // namespace ndfit::twin
