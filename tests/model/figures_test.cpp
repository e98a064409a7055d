#include "model/cost/figures.hpp"

#include "planner/planner.hpp"
#include "support/devices.hpp"
#include "support/test.hpp"

#ifdef NDFIT_HAS_CUDA
#include <cuda_occupancy.h>
#endif

namespace ndfit::test {
namespace {

model::Figures figures_of(const model::Device& device, const Range& range, const Extent& local) {
  const model::Kernel kernel;
  planner::Request request{device, kernel, range};
  request.options.local = local;
  return model::figures(device, kernel, planner::plain(request));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(figures)

BOOST_AUTO_TEST_CASE(groups_of_one_can_fill_every_slot_and_core_and_still_waste_the_lanes) {
  model::Device device = gpu("gcn", "amd");
  device.lanes = 64;
  const model::Figures seen = figures_of(device, 1194877, {1, 1, 1});
  BOOST_TEST(seen.occupancy.value() == 1);
  BOOST_TEST(seen.core_utilization > 0.99);
  BOOST_TEST(seen.lane_use == 1.0 / 64);
  BOOST_TEST(seen.wavefronts.value() == 1194877);
}

BOOST_AUTO_TEST_CASE(a_short_last_group_has_only_the_wavefronts_it_needs) {
  BOOST_TEST(figures_of(gpu(), 257, {256, 1, 1}).wavefronts.value() == 9);
  BOOST_TEST(figures_of(gpu(), {17, 17}, {16, 16, 1}).wavefronts.value() == 8 + 1 + 1 + 1);
}

BOOST_AUTO_TEST_CASE(three_groups_keep_two_cores_three_quarters_busy) {
  const model::Figures seen = figures_of(cpu(), 192, {64, 1, 1});
  BOOST_TEST(seen.core_utilization == 0.75);
  BOOST_TEST(seen.rounds == 2);
  BOOST_TEST(seen.tail == 0.5);
  BOOST_TEST(!seen.occupancy);
}

BOOST_AUTO_TEST_CASE(a_mali_core_halves_its_threads_for_each_doubling_of_registers) {
  const auto threads = [](const char* family, unsigned registers) {
    model::Device device = gpu(family, "generic-gpu");
    device.lanes = device.family->lanes;
    model::Kernel kernel;
    kernel.registers_per_item = registers;
    kernel.local_mem_bytes = 32768;
    return 64 * model::occupancy(device, kernel, 64).groups_per_unit;
  };
  BOOST_TEST(threads("midgard", 4) == 256);
  BOOST_TEST(threads("midgard", 5) == 128);
  BOOST_TEST(threads("midgard", 9) == 64);
  BOOST_TEST(threads("bifrost-g71", 64) == 384);
  BOOST_TEST(threads("bifrost", 33) == 384);
  BOOST_TEST(threads("valhall", 32) == 1024);
  BOOST_TEST(threads("valhall", 33) == 512);
}

#ifdef NDFIT_HAS_CUDA
BOOST_AUTO_TEST_CASE(resident_groups_equal_those_of_the_cuda_toolkit) {
  for (const int sm : {60, 61, 70, 75, 80, 86, 87, 89, 90, 100, 103, 110, 120}) {
    const model::Device device = gpu(("sm_" + std::to_string(sm)).c_str());
    cudaOccDeviceProp chip;
    chip.computeMajor = sm / 10;
    chip.computeMinor = sm % 10;
    chip.maxThreadsPerBlock = 1024;
    chip.maxThreadsPerMultiprocessor = 32 * static_cast<int>(device.family->waves_per_unit);
    chip.regsPerBlock = chip.regsPerMultiprocessor = 65536;
    chip.warpSize = 32;
    chip.numSms = 1;
    chip.sharedMemPerBlock = chip.sharedMemPerBlockOptin = device.local_mem_bytes;
    chip.sharedMemPerMultiprocessor = device.family->local_mem_bytes_per_unit;
    chip.reservedSharedMemPerBlock = device.family->local_mem_reserved_bytes;

    for (int items = 1; items <= 1024; items += 31) {
      for (int registers = 1; registers <= 255; registers += 7) {
        for (const std::size_t bytes : {0, 1, 1000, 4096, 7169, 20000, 49152, 49153}) {
          cudaOccFuncAttributes function;
          function.maxThreadsPerBlock = 1024;
          function.numRegs = registers;
          function.sharedSizeBytes = bytes;
          const cudaOccDeviceState state;
          cudaOccResult expected{};
          BOOST_TEST_REQUIRE(cudaOccMaxActiveBlocksPerMultiprocessor(&expected, &chip, &function,
                                                                     &state, items,
                                                                     0) == CUDA_OCC_SUCCESS);
          model::Kernel kernel;
          kernel.registers_per_item = registers;
          kernel.local_mem_bytes = bytes;
          BOOST_TEST_REQUIRE(model::occupancy(device, kernel, items).groups_per_unit ==
                                 static_cast<std::size_t>(expected.activeBlocksPerMultiprocessor),
                             "sm_" << sm << ": " << items << ", " << registers << ", " << bytes);
        }
      }
    }
  }
}
#else
BOOST_AUTO_TEST_CASE(resident_groups_equal_those_of_the_cuda_toolkit,
                     *boost::unit_test::precondition([](auto /*test*/) { return false; })) {}
#endif

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
