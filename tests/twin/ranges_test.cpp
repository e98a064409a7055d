// In every form, each work-item of any range runs once, with the ids and sizes of the plain call.
#include "support/random.hpp"
#include "support/test.hpp"
#include "twin/generator.hpp"
#include "twin/rig.hpp"

namespace ndfit::test {
namespace {

constexpr std::size_t kRoom = 2048;  // after the range, for a stray work-item to write to

// A work-item that sees a wrong size or offset counts a thousand times.
constexpr const char* kCountsItems = R"(
    #define PLACE(d) (get_global_id(d) - get_global_offset(d))
    #define IS_TRUE(d, s) (get_global_size(d) == size.s && get_global_offset(d) == offset.s)
    kernel void k(global uint* out, uint4 size, uint4 offset) {
      out[(PLACE(2) * size.y + PLACE(1)) * size.x + PLACE(0)] +=
          IS_TRUE(0, x) && IS_TRUE(1, y) && IS_TRUE(2, z) ? 1 : 1000;
    })";

constexpr const char* kCountsPasses = R"(
    kernel void k(global uint* out, uint4 size, uint4 offset) {
      for (uint i = get_global_id(0); i < offset.x + size.x; i += get_global_size(0))
        out[i - offset.x] += 1;
    })";

// PoCL compiles a grid of under 65,535 items apart, so lengths and offsets lie on both sides of
// that.
Range random_range(Random& random, unsigned dims) {
  Range range;
  range.dims = dims;
  const std::size_t long_dim = random.below(dims);
  for (unsigned d = 0; d < dims; ++d) {
    range.size[d] = d == long_dim ? random.pick<std::size_t>({1, 7, 64, 251, 4099, 65534, 70001})
                                  : random.pick<std::size_t>({1, 2, 3});
    range.offset[d] = random.pick<std::size_t>({0, 0, 1, 63, 64, 1000, 65535, 3000017});
  }
  return range;
}

cl_uint4 vector_of(const Extent& e) {
  return {{static_cast<cl_uint>(e[0]), static_cast<cl_uint>(e[1]), static_cast<cl_uint>(e[2])}};
}

}  // namespace

BOOST_AUTO_TEST_CASE(each_work_item_runs_once_in_every_form_at_any_offset) {
  Random random(16);
  for (const TwinForm form : kTwinForms) {
    const TwinRig rig(forcing(form));
    const bool has_passes = is_in_step(form);
    const auto counting = rig.kernel(has_passes ? kCountsPasses : kCountsItems);
    int launches = 0;
    for (std::uint64_t i = 0; i < seed_count(12); ++i, ++launches) {
      const Range range = random_range(random, has_passes ? 1 : 1 + i % 3);
      Extent size = range.size;
      if (has_passes) size[0] = 2 * size[0] + 5;
      rig.set(counting.get(), 1, vector_of(size));
      rig.set(counting.get(), 2, vector_of(range.offset));
      std::vector<cl_uint> once(volume(size), 1);
      once.resize(once.size() + kRoom);
      BOOST_TEST((rig.output(counting.get(), range, once.size()) == once),
                 name(form) << " over " << to_text(range.size, range.dims) << " at "
                            << to_text(range.offset, range.dims));
      BOOST_TEST((rig.latest_form == form));
    }
    BOOST_TEST(rig.twin_launches == launches);
  }
}

}  // namespace ndfit::test
