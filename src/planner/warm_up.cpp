#include "planner/warm_up.hpp"

#include <functional>
#include <random>

#include "planner/planner.hpp"

namespace ndfit::planner {
namespace {

// A span is sampled at this many sizes. A shape that none of them needs is rare, and the sizes that
// would get it can use another.
constexpr std::size_t kRandomSamples = 3000;

// The sizes to sample: the ends of the span, and one size for each power of two between them. Each
// comes with the round sizes next to it, and with the sizes that leave the longest remainders.
std::vector<std::size_t> telling_extents(std::size_t least, std::size_t most) {
  std::set<std::size_t> extents;
  const auto add_around = [&](std::size_t size) {
    for (const std::size_t run : kReusableRuns) {
      const std::size_t round = size / run * run;
      for (const std::size_t extent : {round - 1, round, round + 1, round + run - 1, round + run}) {
        if (extent >= least && extent <= most) extents.insert(extent);
      }
    }
  };
  for (std::size_t size = most; size > least; size /= 2) add_around(size);
  add_around(least);
  add_around(CompiledShape::kLeastWideGrid);
  return {extents.begin(), extents.end()};
}

std::set<Extent, std::greater<>> sample_sizes(const Range& least, const Range& most) {
  std::set<Extent, std::greater<>> sizes{least.size, most.size};
  std::array<std::vector<std::size_t>, 3> extents;
  for (unsigned d = 0; d < 3; ++d) extents[d] = telling_extents(least.size[d], most.size[d]);
  std::minstd_rand random;
  for (std::size_t i = 0; i < kRandomSamples; ++i) {
    Extent size{};
    size[0] = extents[0][i % extents[0].size()];
    for (unsigned d = 1; d < 3; ++d) size[d] = extents[d][random() % extents[d].size()];
    sizes.insert(size);
  }
  return sizes;
}

// Takes the plan that compiles the most missing shapes, again and again. In a tie it takes the
// first, which has the largest range.
std::vector<LaunchPlan> cover(const std::vector<LaunchPlan>& plans) {
  std::vector<LaunchPlan> chosen;
  for (CompiledShapes compiled;;) {
    const LaunchPlan& best = *std::max_element(plans.begin(), plans.end(), [&](auto& a, auto& b) {
      return count_missing(compiled, a) < count_missing(compiled, b);
    });
    if (count_missing(compiled, best) == 0) return chosen;
    add_shapes(compiled, best);
    chosen.push_back(best);
  }
}

}  // namespace

bool is_in_span(const Range& range, const Range& least, const Range& most) {
  for (unsigned d = 0; d < std::min(range.dims, 3U); ++d) {
    if (range.size[d] < least.size[d] || range.size[d] > most.size[d] ||
        (range.offset[d] == 0) != (least.offset[d] == 0)) {
      return false;
    }
  }
  return range.dims == least.dims && range.dims == most.dims;
}

std::vector<LaunchPlan> warm_up_plans(const Request& request, const Range& most,
                                      const TunedShapes& tuned) {
  const Range least = normalized(request).range;
  Request sample = request;
  sample.range.size = most.size;
  const Range end = normalized(sample).range;
  if (!is_in_span(least, least, most) || !is_plannable(normalized(request)) ||
      !is_plannable(normalized(sample))) {
    return {};
  }
  if (!request.device.shares_compiled_shapes() || least.size == end.size) {
    return {tuned.choose(sample)};
  }
  if (!can_save_compiles(request) && !is_set(request.kernel.required_local)) return {};

  std::vector<LaunchPlan> plans;
  for (const TunedShape& shape : tuned.shapes) {
    sample.range.size = shape.range.size;
    if (is_in_span(sample.range, least, end)) plans.push_back(tuned.choose(sample));
  }
  sample.reusable_shapes_only = true;
  for (const Extent& size : sample_sizes(least, end)) {
    sample.range.size = size;
    const LaunchPlan plan = choose(sample);
    if (divides(plan.local, plan.pieces[0].global)) plans.push_back(plan);
  }
  return plans.empty() ? plans : cover(plans);
}

}  // namespace ndfit::planner
