// The sizes are small, because these also run under Oclgrind. Buffers have no slack.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
#include <algorithm>
#include <numeric>
#include <thread>

#include "on_device.hpp"

namespace ndfit::test {
namespace {

using Floats = std::vector<float>;

Floats ramp(std::size_t count) {
  Floats values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<float>(i % 251);
  return values;
}

Floats mapped(Floats values) {
  for (float& value : values) value = 2 * value + 1;
  return values;
}

struct Templates : OnDevice {
  void prepare(const char* name, std::size_t in_count, std::size_t out_count) {
    kernel = session.kernel(ndfitTemplateSource(name), name);
    in = session.buffer(ramp(in_count));
    out = session.buffer(Floats(out_count));
    host::set_arguments(kernel.get(), in.get(), out.get());
  }

  // A fixed local size, so that there is padding on every device.
  void run_padded(const Range& range, const Extent& local) const {
    runtime::check(kUnderTest(session.queue(), kernel.get(), range.dims, range.offset.data(),
                              range.size.data(), local.data(), 0, nullptr, nullptr));
  }

  Floats result() const { return session.read<float>(out.get()); }

  host::Owned<cl_kernel> kernel;
  host::Owned<cl_mem> in;
  host::Owned<cl_mem> out;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(templates, Templates)

BOOST_AUTO_TEST_CASE(the_padding_skips_a_loop_that_is_the_same_for_all_work_items) {
  kernel = session.kernel(std::string(ndfitGuardSource()) + R"(
      kernel void k(global const float* in, global float* out, int taps, NDFIT_RANGE) {
        NDFIT_GUARD_1D;
        const int i = get_global_id(0);
        float sum = 1;
        for (int k = 0; k < taps; ++k) if (i - k >= 0) sum += in[k] * in[i - k];
        out[i] = sum;
      })",
                          "k");
  in = session.buffer(Floats(1024));
  out = session.buffer(Floats(1024));
  host::set_arguments(kernel.get(), in.get(), out.get(), 16);
  run_padded(1000, {256});
  const Floats written = result();
  BOOST_TEST(std::count(written.begin(), written.end(), 1.0F) == 1000);
}

BOOST_AUTO_TEST_CASE(maps_write_each_element) {
  for (const Range range : {Range(4099), Range(67, 31), Range(13, 1, 7), Range(17, 5, 3)}) {
    const std::size_t count = volume(range.size);
    const std::string name = "map_" + std::to_string(range.dims) + "d";
    prepare(name.c_str(), count, count);
    runtime::check(enqueue(kernel.get(), range));
    BOOST_TEST((result() == mapped(ramp(count))), name);
    session.write(out.get(), Floats(count));
    run_padded(range, {8, 4, 2});
    BOOST_TEST((result() == mapped(ramp(count))), name);
  }
}

BOOST_AUTO_TEST_CASE(the_guard_follows_an_offset) {
  prepare("map_1d", 2000, 2000);
  run_padded(offset_by(1009, {100, 0, 0}), {64, 1, 1});
  const Floats values = result();
  BOOST_TEST(std::count(values.begin(), values.end(), 0.0F) == 2000 - 1009);
  BOOST_TEST(values[100] * values[1108] != 0);
}

BOOST_AUTO_TEST_CASE(a_grid_stride_loop_skips_nothing) {
  prepare("grid_stride", 5000, 5000);
  host::set_arguments(kernel.get(), in.get(), out.get(), cl_ulong{5000});
  run_padded(1009, {64, 1, 1});
  BOOST_TEST((result() == mapped(ramp(5000))));
}

BOOST_AUTO_TEST_CASE(a_reduction_has_one_sum_for_each_planned_group) {
  for (const std::size_t size : {1, 991, 4099}) {
    prepare("reduce_sum", size, 1);
    Options options;
    options.local_mem_bytes_per_item = sizeof(float);
    const Plan chosen = plan(session.queue(), kernel.get(), size, options);
    out = session.buffer(Floats(chosen.groups));
    host::set_arguments(kernel.get(), in.get(), out.get());
    runtime::check(clSetKernelArg(kernel.get(), 2, chosen.local[0] * sizeof(float), nullptr));
    runtime::check(launch(session.queue(), kernel.get(), chosen));
    const Floats sums = result();
    const Floats values = ramp(size);
    BOOST_TEST(std::accumulate(sums.begin(), sums.end(), 0.0) ==
               std::accumulate(values.begin(), values.end(), 0.0));
  }
}

BOOST_AUTO_TEST_CASE(a_tiled_stencil_repeats_the_true_edges) {
  constexpr int kWidth = 67;
  constexpr int kHeight = 31;
  const Floats image = ramp(std::size_t{kWidth} * kHeight);
  prepare("tiled_stencil", image.size(), image.size());
  const Plan chosen = plan(session.queue(), kernel.get(), {kWidth, kHeight}, {}, /*halo=*/{1, 1});
  const std::size_t tile = (chosen.local[0] + 2) * (chosen.local[1] + 2);
  runtime::check(clSetKernelArg(kernel.get(), 2, tile * sizeof(float), nullptr));
  runtime::check(launch(session.queue(), kernel.get(), chosen));

  const auto at = [&](int x, int y) {
    return image[std::clamp(y, 0, kHeight - 1) * kWidth + std::clamp(x, 0, kWidth - 1)];
  };
  const Floats values = result();
  for (int i = 0; i < kWidth * kHeight; ++i) {
    const int x = i % kWidth;
    const int y = i / kWidth;
    const float sum = at(x, y) + at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1);
    BOOST_TEST_REQUIRE(std::abs(values[i] - sum / 5) < 1e-3);
  }
}

BOOST_AUTO_TEST_CASE(a_tile_suits_its_halo_and_fits_local_memory) {
  prepare("tiled_stencil", 1, 1);
  const cl::CommandQueue queue(session.queue(), /*retainObject=*/true);
  const cl::Kernel stencil(kernel.get(), /*retainObject=*/true);
  const cl::NDRange image(1919, 1079);
  const Extent compact = plan(queue, stencil, image).local;
  BOOST_TEST(std::min(compact[0], compact[1]) >= 4U);
  BOOST_TEST(plan(queue, stencil, image, {}, {16, 0}).local[0] >= 64U);
  BOOST_TEST(plan(queue, stencil, image, {}, {0, 16}).local[1] >= 16U);

  Options options;
  options.local_mem_bytes_per_item =
      cl::Device(session.device(), /*retainObject=*/true).getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() / 100;
  const Extent fitted = plan(queue, stencil, image, options, {2, 2}).local;
  BOOST_TEST((fitted[0] + 4) * (fitted[1] + 4) <= 100U);
  BOOST_TEST(volume(fitted) >= 8U);
  BOOST_TEST(volume(plan(queue, stencil, image, options, {400, 400}).local) == 1U);
}

BOOST_AUTO_TEST_CASE(a_masked_kernel_with_no_tile_keeps_its_rows) {
  const std::string source = std::string(ndfitGuardSource()) + R"(
      kernel void swap_pairs(global float* a, local float* pairs, NDFIT_RANGE) {
        NDFIT_MASK_2D(inside);
        const size_t i = get_global_id(1) * ndfit_global_size(0) + get_global_id(0);
        const size_t mine = get_local_id(1) * get_local_size(0) + get_local_id(0);
        pairs[mine] = inside ? a[i] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (inside) a[i] = pairs[mine ^ 1];
      })";
  kernel = session.kernel(source, "swap_pairs");
  BOOST_TEST(plan(session.queue(), kernel.get(), {4096, 4096}).local[0] >= 128U);
}

BOOST_AUTO_TEST_CASE(a_kernel_that_outlives_its_program_gets_each_new_range) {
  prepare("map_1d", 4099, 4099);
  run_padded(67, {64, 1, 1});
  const auto survivor = host::Owned<cl_kernel>(kernel.get(), clReleaseKernel);
  clRetainKernel(survivor.get());
  kernel = {};
  ndfitReleaseCaches();
  runtime::check(enqueue(survivor.get(), 4099));
  BOOST_TEST((result() == mapped(ramp(4099))));
}

BOOST_AUTO_TEST_CASE(threads_that_share_a_guarded_kernel_each_get_their_own_range) {
  kernel = session.kernel(std::string(ndfitGuardSource()) + R"(
      kernel void k(global uint* out, NDFIT_RANGE) { NDFIT_GUARD_1D; atomic_inc(out); })",
                          "k");
  out = session.buffer(std::vector<cl_uint>(1));
  host::set_arguments(kernel.get(), out.get());
  const auto launch_many = [&](std::size_t size) {
    for (int i = 0; i < 100; ++i) run_padded(size, {64, 1, 1});
  };
  std::thread other(launch_many, 3);
  launch_many(61);
  other.join();
  BOOST_TEST(session.read<cl_uint>(out.get())[0] == 6400);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
