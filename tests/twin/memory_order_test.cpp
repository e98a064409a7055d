// The layer takes a kernel's order in memory from the values of its arguments.
#include "support/test.hpp"
#include "twin/rig.hpp"

namespace ndfit::test {

BOOST_AUTO_TEST_CASE(strides_in_arguments_give_the_shape_of_an_order_that_is_spelt_out) {
  TwinRig rig(with_twins(runtime::TwinUse::never));
  constexpr cl_int kSide = 1021;
  const Range range{kSide, kSide};
  std::vector<Extent> locals;
  rig.before_any_launch = [&](const std::size_t* local) {
    locals.push_back(local != nullptr ? Extent{local[0], local[1]} : Extent{});
  };
  const auto kernel_with = [&](const std::string& index) {
    return rig.kernel(
        "kernel void k(global uint* out, int across, int down) {"
        "int x = get_global_id(0), y = get_global_id(1); out[" +
        index + "] += x + 2 * y; }");
  };
  const auto shape_of = [&](cl_kernel kernel, cl_int across, cl_int down) {
    rig.set(kernel, 1, across);
    rig.set(kernel, 2, down);
    const auto plain = rig.output(kernel, range, volume(range.size), TwinRig::Way::plain_call);
    locals.clear();
    BOOST_TEST((rig.output(kernel, range, volume(range.size)) == plain));
    return locals;
  };

  const auto rows = shape_of(kernel_with("x + y * down").get(), 1, kSide);
  const auto columns = shape_of(kernel_with("x * across + y").get(), kSide, 1);
  BOOST_TEST_REQUIRE((rows != columns));
  const auto strided = kernel_with("x * across + y * down");
  for (int round = 0; round < 2; ++round) {
    BOOST_TEST((shape_of(strided.get(), 1, kSide) == rows));
    BOOST_TEST((shape_of(strided.get(), kSide, 1) == columns));
  }
}

}  // namespace ndfit::test
