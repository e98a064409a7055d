// Compares occupancy on AMD's chips with what Clang's amdgcn target reports in its assembly.
#include <cstdlib>
#include <sstream>

#include "model/cost/occupancy.hpp"
#include "model/devices/identify.hpp"
#include "support/temp_dir.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

struct Case {
  std::size_t items;
  unsigned registers;
  std::size_t local_mem_bytes;
};

// Clang counts wavefronts, not whole groups, against the registers, and it does not round local
// memory up. So registers are tried with groups of one wavefront, and memory in whole granules.
std::vector<Case> cases_for(const model::Device& device) {
  std::vector<Case> cases;
  for (unsigned registers = 4; registers <= 256; registers += 4) {
    cases.push_back({device.lanes, registers, 0});
    cases.push_back({device.lanes, registers - 3, 0});
  }
  for (const std::size_t items : {32, 64, 96, 128, 192, 256, 320, 512, 768, 1024}) {
    for (const std::size_t bytes : {0, 512, 4096, 10240, 32768}) cases.push_back({items, 8, bytes});
  }
  return cases;
}

// A kernel claims its registers by telling the compiler that it overwrites the last of them.
std::string source_of(const std::vector<Case>& cases) {
  std::ostringstream source;
  unsigned count = 0;
  for (const auto& [items, registers, bytes] : cases) {
    source << "kernel __attribute__((reqd_work_group_size(" << items << ", 1, 1))) void k"
           << ++count << "() {\n";
    if (bytes != 0) {
      source << "  local char memory[" << bytes << "];\n"
             << "  __asm volatile(\"\" :: \"s\"(memory));\n";
    }
    source << "  __asm volatile(\"\" ::: \"v" << registers - 1 << "\");\n}\n";
  }
  return source.str();
}

std::vector<std::size_t> waves_per_simd_by_clang(const std::string& chip,
                                                 const std::vector<Case>& cases) {
  constexpr std::string_view kLabel = "; Occupancy: ";
  const TempDir dir;
  dir.write("k.cl", source_of(cases));
  const std::string command =
      "cd '" + dir.path() +
      "' && " NDFIT_AMDGPU_CLANG
      " --target=amdgcn-amd-amdhsa -nogpulib -cl-no-stdinc -O1 -S k.cl -mcpu=" +
      chip;
  BOOST_TEST_REQUIRE(std::system(command.c_str()) == 0);
  std::vector<std::size_t> waves;
  std::istringstream assembly(dir.read("k.s"));
  for (std::string line; std::getline(assembly, line);) {
    if (line.rfind(kLabel, 0) == 0) waves.push_back(std::stoul(line.substr(kLabel.size())));
  }
  return waves;
}

bool has_clang(boost::unit_test::test_unit_id /*test*/) {
  return !std::string_view(NDFIT_AMDGPU_CLANG).empty();
}

}  // namespace

BOOST_AUTO_TEST_CASE(occupancy_on_amd_equals_clangs, *boost::unit_test::precondition(has_clang)) {
  std::size_t compared = 0;
  for (const char* chip : {"gfx803", "gfx906", "gfx90a", "gfx942", "gfx1010", "gfx1030", "gfx1100",
                           "gfx1102", "gfx1103", "gfx1150", "gfx1151", "gfx1201"}) {
    model::Device device;
    device.local_mem_bytes = 65536;
    identify(device, {"AMD Accelerated Parallel Processing", chip, /*vendor_id=*/0x1002});
    BOOST_TEST(!device.family_is_guess, chip);

    const std::vector<Case> cases = cases_for(device);
    const std::vector<std::size_t> expected = waves_per_simd_by_clang(chip, cases);
    BOOST_TEST_REQUIRE(expected.size() == cases.size());
    for (std::size_t i = 0; i < cases.size(); ++i, ++compared) {
      model::Kernel kernel;
      kernel.registers_per_item = cases[i].registers;
      kernel.local_mem_bytes = cases[i].local_mem_bytes;
      const model::Occupancy own = model::occupancy(device, kernel, cases[i].items);
      const std::size_t waves =
          ceil_div(own.groups_per_unit * own.waves_per_group, device.family->simds_per_unit);
      BOOST_TEST(waves == expected[i], chip << ": " << cases[i].items << " items, "
                                            << cases[i].registers << " registers, "
                                            << cases[i].local_mem_bytes << " bytes: " << waves
                                            << " wavefronts, but " << expected[i] << " by Clang");
    }
  }
  BOOST_TEST_MESSAGE("Occupancy was compared with Clang's in " << compared << " cases");
}

}  // namespace ndfit::test
