#include "planner/slices.hpp"

#include "planner/planner.hpp"
#include "support/devices.hpp"
#include "support/random.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

using planner::Capacity;
using planner::Cutter;
using planner::Pace;

constexpr double kLimitMs = 50;

model::Kernel kernel_of(Verdict verdict) {
  model::Kernel kernel;
  kernel.safety = model::Safety::of(verdict);
  return kernel;
}

std::optional<LaunchPlan> sliced(const planner::Request& request) {
  return planner::slicing_of(planner::normalized(request), planner::choose(request)).plan;
}

// The times of the slices on a device where one takes `ms_of` its work-items.
template <typename Time>
std::vector<double> slice_times(const model::Device& device, const Range& range, Time ms_of) {
  const model::Kernel kernel = kernel_of(Verdict::splittable);
  const planner::Request request{device, kernel, range};
  const LaunchPlan plan = sliced(request).value_or(LaunchPlan());
  const Capacity capacity(request, plan);
  Pace pace(kLimitMs, volume(range.size), capacity, std::nullopt);
  std::vector<double> times;
  for (Cutter cutter(plan, capacity); !cutter.is_done();) {
    const std::size_t items = volume(cutter.next(pace.items()).global);
    pace.note(items, times.emplace_back(ms_of(static_cast<double>(items))));
  }
  return times;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(slices)

BOOST_AUTO_TEST_CASE(launches_are_alike_within_a_power_of_two_but_not_across_a_flag) {
  const auto likeness = [](std::size_t size, std::int32_t argument) {
    planner::Integers integers;
    integers.add(argument);
    return planner::likeness_of(7, Range{size}, integers);
  };
  BOOST_TEST(likeness(1024, 64) == likeness(2047, 127));
  BOOST_TEST(likeness(1024, 64) != likeness(2048, 64));
  BOOST_TEST(likeness(1024, 64) != likeness(1024, 128));
  BOOST_TEST(likeness(1024, 0) != likeness(1024, 1));
}

BOOST_AUTO_TEST_CASE(cover_each_work_item_once_in_whole_groups) {
  Random random{19};
  model::Device device = gpu();
  device.compute_units = 3;
  const model::Kernel kernel = kernel_of(Verdict::splittable);
  int launches = 0;
  for (int round = 0; round < 300; ++round) {
    Range range;
    Options options;
    range.dims = 1 + random.below(3);
    const bool gives_local = random.below(2) == 0;
    for (unsigned d = 0; d < range.dims; ++d) {
      const std::size_t local = 1 + random.below(5);
      range.size[d] = local * (1 + random.below(range.dims == 1 ? 2000 : 12));
      range.offset[d] = random.below(3) * 7;
      if (gives_local) options.local[d] = local;
    }
    const planner::Request request = planner::normalized({device, kernel, range, options});
    const auto plan = sliced(request);
    if (!plan) continue;
    ++launches;

    std::vector<int> runs(volume(range.size));
    for (Cutter cutter(*plan, {request, *plan}); !cutter.is_done();) {
      const Piece slice = cutter.next(static_cast<double>(random.below(runs.size())));
      BOOST_TEST_REQUIRE(divides(slice.local, slice.global));
      BOOST_TEST_REQUIRE((!gives_local || slice.local == request.options.local));
      for (std::size_t i = 0; i < volume(slice.global); ++i) {
        const Extent in_slice{i % slice.global[0], i / slice.global[0] % slice.global[1],
                              i / slice.global[0] / slice.global[1]};
        Extent id{};
        for (unsigned d = 0; d < 3; ++d) id[d] = slice.offset[d] + in_slice[d] - range.offset[d];
        BOOST_TEST_REQUIRE((id[0] < range.size[0] && id[1] < range.size[1]));
        ++runs.at((id[2] * range.size[1] + id[1]) * range.size[0] + id[0]);
      }
    }
    BOOST_TEST_REQUIRE((runs == std::vector(runs.size(), 1)));
  }
  BOOST_TEST(launches > 150);
}

BOOST_AUTO_TEST_CASE(are_refused_wherever_they_could_be_noticed) {
  const model::Device device = gpu();
  const model::Kernel splittable = kernel_of(Verdict::splittable);
  BOOST_TEST(sliced({device, splittable, 1 << 24}).has_value());
  for (const Verdict verdict :
       {Verdict::unknown, Verdict::group_dependent, Verdict::size_dependent, Verdict::guarded}) {
    BOOST_TEST(!sliced({device, kernel_of(verdict), 1 << 24}), name(verdict));
  }

  // The driver must refuse this local size, which all slices but the last would hide from it.
  Options ragged;
  ragged.local = {64, 1, 1};
  BOOST_TEST(!sliced({device, splittable, (1 << 24) + 1, ragged}));
  BOOST_TEST(!sliced({device, splittable, std::size_t{1} << 32}));  // NVIDIA's offsets are ints.

  model::Device old_device = device;
  old_device.predates_offsets = true;
  BOOST_TEST(!sliced({old_device, splittable, 1 << 24}));
}

BOOST_AUTO_TEST_CASE(keep_the_limit_and_are_few_whatever_a_work_item_costs) {
  const model::Device device = gpu();
  for (const double whole_ms : {1000.0, 11000.0}) {
    for (const Range& range : {Range(100000007), Range(8192, 8192), Range(500, 500, 500)}) {
      const double ms_per_item = whole_ms / static_cast<double>(volume(range.size));
      const auto times =
          slice_times(device, range, [&](double items) { return 0.2 + items * ms_per_item; });
      BOOST_TEST(*std::max_element(times.begin(), times.end()) <= kLimitMs);
      BOOST_TEST(static_cast<double>(times.size()) < 20 + 3 * whole_ms / kLimitMs);
    }
  }
}

BOOST_AUTO_TEST_CASE(still_fill_a_gpu_whose_one_work_item_is_over_the_limit) {
  const model::Device device = gpu();
  const double at_once = 2048.0 * device.compute_units;
  const auto times = slice_times(device, Range(64 * static_cast<std::size_t>(at_once)),
                                 [&](double items) { return 80 * std::ceil(items / at_once); });
  BOOST_TEST(times.size() < 70);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
