// Checks plans with arithmetic of its own, for random devices, kernels and ranges.
#include <map>
#include <set>

#include "planner/planner.hpp"
#include "support/devices.hpp"
#include "support/random.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

__extension__ using Wide = unsigned __int128;

model::Device random_device(Random& random) {
  model::Device device = random.one_in(2)
                             ? cpu(random.pick({"pocl", "intel-cpu", "generic-cpu"}))
                             : gpu(random.pick({"sm_60", "sm_90", "terascale2", "rdna3", "xe-lp"}),
                                   random.pick({"nvidia", "amd", "intel-gpu", "mesa", "clvk",
                                                "vc4cl", "mali", "mesa-26", "generic-gpu"}));
  device.compute_units = static_cast<unsigned>(random.of_bits(9));
  device.lanes = 1U << random.below(7);
  device.max_items_per_group = random.of_bits(14);
  for (std::size_t& limit : device.max_items_per_dim) limit = random.of_bits(14);
  device.address_bits = random.one_in(4) ? 32 : 64;
  device.non_uniform_groups = random.one_in(4);
  return device;
}

model::Kernel random_kernel(Random& random) {
  model::Kernel kernel = kernel_that_is(static_cast<Verdict>(random.below(5)));
  if (kernel.safety.guarded_dims != 0) {
    kernel.safety.guarded_dims = 1 + static_cast<unsigned>(random.below(3));
    kernel.safety.sees_groups = random.one_in(3);
  }
  if (random.one_in(2)) kernel.max_items_per_group = random.of_bits(11);
  kernel.non_uniform_groups = random.one_in(2);
  if (random.one_in(3)) kernel.safety.private_bytes = random.of_bits(24);
  if (random.one_in(10)) kernel.safety.private_bytes.reset();
  kernel.work.operations = static_cast<double>(random.of_bits(14));
  for (model::Access& access : kernel.work.accesses) {
    for (auto& stride : access.strides) stride = static_cast<model::Stride>(random.below(3));
  }
  return kernel;
}

Range random_range(Random& random) {
  Range range;
  range.dims = 1 + static_cast<unsigned>(random.below(3));
  const auto near_limit = [&] {
    return random.pick({std::size_t{1} << 31, std::size_t{1} << 32, kNoLimit}) - random.below(3000);
  };
  for (unsigned d = 0; d < range.dims; ++d) {
    range.size[d] =
        random.one_in(12) ? near_limit() : random.of_bits(random.one_in(8) ? 64 : 36 / range.dims);
    if (random.one_in(4)) {
      range.offset[d] = random.one_in(2) ? random.of_bits(64) : near_limit() - range.size[d];
    }
  }
  return range;
}

Options random_options(Random& random) {
  Options options;
  options.guards_itself = random.one_in(8);
  options.power_of_two = random.one_in(8);
  if (random.one_in(8)) options.max_items_per_group = random.of_bits(10);
  if (random.one_in(8)) options.local_mem_bytes_per_item = random.of_bits(12);
  return options;
}

Extent random_local(Random& random, unsigned dims) {
  Extent local{1, 1, 1};
  for (unsigned d = 0; d < dims; ++d) local[d] = random.of_bits(9 / dims);
  return local;
}

void require(bool holds, const char* what) {
  if (!holds) BOOST_FAIL(what);
}

void check_limits(const planner::Request& request, const Piece& piece, bool may_be_ragged) {
  const model::Device& device = request.device;
  const model::Kernel& kernel = request.kernel;
  const Range& range = request.range;
  const Options& options = request.options;
  const std::size_t items = volume(piece.local);
  require(items >= 1 && items <= std::min(device.max_items_per_group, kernel.max_items_per_group),
          "the group is too large");
  require(options.max_items_per_group == 0 || items <= options.max_items_per_group,
          "over the maximum");
  require(items * options.local_mem_bytes_per_item <= device.local_mem_bytes,
          "over the local memory");
  if (device.is_cpu() && kernel.safety.private_bytes) {
    require(items == 1 || items * *kernel.safety.private_bytes < device.stack_bytes,
            "over the stack");
  } else if (device.is_cpu() && options.max_items_per_group == 0) {
    require(items <= volume(planner::plain(request).local), "may be over the stack");
  }
  for (unsigned d = 0; d < 3; ++d) {
    const Wide end = Wide{piece.offset[d]} + piece.global[d];
    require(piece.global[d] != 0 && piece.local[d] <= device.max_items_per_dim[d], "bad extent");
    require(may_be_ragged || piece.global[d] % piece.local[d] == 0, "does not divide");
    require(!options.power_of_two || is_power_of_two(piece.local[d]), "no power of two");
    require(groups_per_dim(piece)[d] <= device.driver->max_groups_per_dim[d], "too many groups");
    require(piece.global[d] <= device.driver->max_global_size, "too many work-items");
    require(piece.offset[d] <= std::max(range.offset[d], device.driver->max_offset), "bad offset");
    for (const unsigned bits : {31U, 32U, 64U}) {
      require(end < Wide{1} << bits || Wide{range.offset[d]} + range.size[d] >= Wide{1} << bits,
              "crosses a limit that the plain call keeps");
    }
  }
}

// The pieces' borders cut the range into cells. Each cell must lie in exactly one piece.
void check_cover(const LaunchPlan& plan, const Extent& size) {
  std::array<std::set<Wide>, 3> borders;
  for (unsigned d = 0; d < 3; ++d) {
    borders[d] = {plan.range.offset[d], Wide{plan.range.offset[d]} + size[d]};
    for (const Piece& piece : Pieces(plan)) {
      borders[d].insert({piece.offset[d], Wide{piece.offset[d]} + piece.global[d]});
    }
  }
  const auto holds = [](const Extent& offset, const Extent& extent, const std::array<Wide, 3>& id) {
    for (unsigned d = 0; d < 3; ++d) {
      if (id[d] < offset[d] || id[d] >= Wide{offset[d]} + extent[d]) return 0;
    }
    return 1;
  };
  for (const Wide x : borders[0]) {
    for (const Wide y : borders[1]) {
      for (const Wide z : borders[2]) {
        int runs = 0;
        for (const Piece& piece : Pieces(plan))
          runs += holds(piece.offset, piece.global, {x, y, z});
        require(runs == holds(plan.range.offset, size, {x, y, z}), "not run exactly once");
      }
    }
  }
}

void check_strategy(const planner::Request& request, const LaunchPlan& plan) {
  const model::Safety& safety = request.kernel.safety;
  const bool promised = request.options.guards_itself;
  require(plan.piece_count == 1 || safety.verdict == Verdict::splittable,
          "split against the verdict");
  require(plan.piece_count == 1 || request.device.driver->honours_offsets,
          "offsets may be dropped");
  require(!safety.sees_groups || safety.guarded_dims != 0 || promised ||
              planner::constrains(request.options),
          "changed a kernel that sees its groups");
  require(plan.strategy != Strategy::non_uniform ||
              (request.device.non_uniform_groups && request.kernel.non_uniform_groups),
          "non-uniform without support");
  for (unsigned d = 0; d < 3; ++d) {
    if (plan.global[d] == plan.range.size[d]) continue;
    require(d < safety.guarded_dims || (promised && !safety.sees_padding), "padded with no guard");
    require(plan.range.size[d] > 1, "padded a dimension of 1");
    require(plan.global[d] - plan.range.size[d] < plan.local[d], "padded by a whole group");
  }
}

void check(const planner::Request& request, const LaunchPlan& plan) {
  require(planner::is_safe(request, plan), "is_safe refuses it");
  if (plan.strategy == Strategy::plain) return;
  std::size_t groups = 0;
  for (const Piece& piece : Pieces(plan)) {
    check_limits(request, piece, plan.strategy == Strategy::non_uniform);
    groups += group_count(piece);
  }
  require(groups == plan.groups, "the group count is wrong");
  check_cover(plan, plan.global);
  check_strategy(request, plan);
}

}  // namespace

BOOST_AUTO_TEST_CASE(every_plan_is_legal_and_runs_each_item_once) {
  std::map<Strategy, int> counts;
  for (std::uint64_t seed = 0; seed < 40000; ++seed) {
    Random random(seed);
    const model::Device device = random_device(random);
    const model::Kernel kernel = random_kernel(random);
    const planner::Request request{
        device, kernel, random_range(random), random_options(random), false, random.one_in(4)};
    BOOST_TEST_CONTEXT("seed " << seed) {
      const LaunchPlan plan = planner::choose(request);
      check(request, plan);
      ++counts[plan.strategy];
      if (seed % 40 != 0) continue;
      for (const LaunchPlan& other : planner::ranked(request)) check(request, other);
    }
  }
  BOOST_TEST(counts.size() == 5);
  for (const auto& [strategy, count] : counts) BOOST_TEST(count > 200, strategy << ": " << count);
}

BOOST_AUTO_TEST_CASE(a_given_or_required_local_size_is_kept_and_at_most_padded_to) {
  int padded = 0;
  for (std::uint64_t seed = 0; seed < 10000; ++seed) {
    Random random(seed);
    const model::Device device = random_device(random);
    model::Kernel kernel = random_kernel(random);
    planner::Request request{device, kernel, random_range(random), random_options(random)};
    request.disabled = random.one_in(8);
    const Extent local = random_local(random, request.range.dims);
    (random.one_in(2) ? request.options.local : kernel.required_local) = local;
    BOOST_TEST_CONTEXT("seed " << seed) {
      const LaunchPlan plan = planner::choose(request);
      require(planner::is_safe(request, plan), "is_safe refuses it");
      require(planner::ranked(request).empty() && !planner::may_tune(request), "it has candidates");
      if (plan.strategy == Strategy::plain) continue;
      ++padded;
      require(plan.strategy == Strategy::pad && plan.local == local, "the local size changed");
      require(divides(local, plan.global), "does not divide");
      check_cover(plan, plan.global);
      for (unsigned d = 0; d < 3; ++d) {
        const std::size_t padding = plan.global[d] - request.range.size[d];
        require(padding < local[d], "padded by a whole group");
        require(padding == 0 || d < kernel.safety.guarded_dims || request.options.guards_itself,
                "padded with no guard");
      }
    }
  }
  BOOST_TEST(padded > 500);
}

BOOST_AUTO_TEST_CASE(a_plan_with_any_one_number_changed_is_refused) {
  const model::Device device = gpu();
  const model::Kernel kernel = kernel_that_is(Verdict::splittable);
  const planner::Request request{device, kernel, {4099, 4093}};
  const LaunchPlan plan = planner::with_local(request, {16, 16, 1}).value();
  for (unsigned i = 0; i < plan.piece_count; ++i) {
    for (const auto field : {&Piece::offset, &Piece::global}) {
      for (unsigned d = 0; d < 3; ++d) {
        LaunchPlan changed = plan;
        ++(changed.pieces[i].*field)[d];
        BOOST_TEST(!planner::is_safe(request, changed));
      }
    }
  }
}

}  // namespace ndfit::test
