#include "model/devices/identify.hpp"

#include <sstream>

#include "support/test.hpp"

namespace ndfit::test {

BOOST_AUTO_TEST_CASE(a_chip_gets_its_family_or_the_nearest_one) {
  const auto identified = [](const model::DeviceIdentity& plate) {
    model::Device device;
    identify(device, plate);
    return std::string(device.driver->id) + ' ' + std::string(device.family->id) +
           (device.family_is_guess ? "?" : "");
  };
  BOOST_TEST(identified({"NVIDIA CUDA", "H100", 0x10de, false, 90}) == "nvidia sm_90");
  BOOST_TEST(identified({"NVIDIA CUDA", "New", 0x10de, false, 130}) == "nvidia sm_120?");
  BOOST_TEST(identified({"NVIDIA CUDA", "Old", 0x10de, false, 30}) == "nvidia sm_35?");
  BOOST_TEST(identified({"AMD Accelerated", "gfx90a:xnack-", 0x1002}) == "amd cdna2");
  BOOST_TEST(identified({"AMD Accelerated", "gfx1201", 0x1002}) == "amd rdna4");
  BOOST_TEST(identified({"AMD Accelerated", "gfx1310", 0x1002}) == "amd rdna4?");
  BOOST_TEST(identified({"rusticl", "PowerVR", 0x1010}) == "mesa generic-gpu?");
  BOOST_TEST(identified({"Intel(R) OpenCL", "EPYC", 0x8086, true}) == "intel-cpu cpu");
  BOOST_TEST(identified({"PowerVR Rogue", "PowerVR Rogue G6230"}) == "powervr generic-gpu?");
  BOOST_TEST(identified({"Intel(R) OpenCL", "Intel(R) Many Integrated Core Acceleration Card",
                         0x8086}) == "intel-cpu cpu?");
  BOOST_TEST(identified({"Intel(R) FPGA Emulation Platform for OpenCL(TM)",
                         "Intel(R) FPGA Emulation Device", 0x1172}) == "generic-cpu cpu?");
  BOOST_TEST(identified({"Intel(R) FPGA SDK for OpenCL(TM)", "pac_a10 : Intel PAC Platform",
                         0x1172}) == "generic-gpu generic-gpu?");
  BOOST_TEST(identified({"Intel Gen OCL Driver", "Intel(R) HD Graphics 530", 0x8086}) ==
             "generic-gpu gen9");
}

BOOST_AUTO_TEST_CASE(a_gpu_gets_its_lanes_and_its_units_however_the_driver_names_and_counts_them) {
  struct Report {
    model::DeviceIdentity plate;
    unsigned units;
    const char* expected;
    std::size_t max_items = 1024;
    std::size_t local_mem_kib = 64;
  };
  constexpr unsigned kAmd = 0x1002;
  constexpr unsigned kIntel = 0x8086;
  const char* const neo = "Intel(R) OpenCL Graphics";
  const std::vector<Report> reports{
      {{neo, "Intel(R) UHD Graphics 620", kIntel}, 24, "intel-gpu gen9 3x32", 256},
      {{neo, "Intel(R) UHD Graphics [0x9bca]", kIntel}, 23, "intel-gpu gen9 3x32", 256},
      {{neo, "Intel(R) Graphics [0x46a6]", kIntel}, 96, "intel-gpu xe-lp 6x32", 512},
      {{neo, "Intel(R) Iris(R) Xe MAX Graphics", kIntel}, 96, "intel-gpu xe-lp 6x32", 512},
      {{neo, "Intel(R) HD Graphics 4600", kIntel}, 20, "intel-gpu gen9? 3x32", 512},
      {{neo, "Intel(R) Arc(TM) Graphics", kIntel}, 128, "intel-gpu xe-hpg 8x32"},
      {{neo, "Intel(R) Arc(TM) Graphics", kIntel}, 64, "intel-gpu xe2? 8x32", 1024, 128},
      {{neo, "Intel(R) Arc(TM) 140V GPU (16GB)", kIntel}, 64, "intel-gpu xe2 8x32"},
      {{neo, "Intel(R) Data Center GPU Max 1100", kIntel}, 448, "intel-gpu xe-hpc 56x32"},
      {{"rusticl", "Mesa Intel(R) UHD Graphics 620 (KBL GT2)", kIntel}, 3, "mesa gen9 3x32"},
      {{"rusticl", "Mesa Intel(R) Graphics (LNL)", kIntel}, 8, "mesa xe2 8x32"},
      {{"Apple", "AMD Radeon Pro 5500M Compute Engine"}, 24, "apple rdna1 12x32"},
      {{"Clover", "AMD Radeon RX 6600 (DIMGREY_CAVEFISH, DRM 3.42.0)"},
       28,
       "generic-gpu rdna2 14x32"},
      {{"Clover", "AMD Radeon HD 7800 Series"}, 20, "generic-gpu gcn? 20x64"},
      {{"rusticl", "FD630", 0x5143}, 9999, "mesa adreno 2x64"},
      {{"Apple", "Intel(R) UHD Graphics 630", 0x1024500}, 24, "generic-gpu gen9 3x32"},
      {{"AMD Accelerated", "gfx1031", kAmd}, 20, "amd rdna2 20x32"},
      {{"AMD Accelerated", "Ellesmere", kAmd}, 36, "amd gcn 36x64"},
      {{"rusticl", "AMD Radeon RX 6700 XT (radeonsi, navi22, LLVM 19)", kAmd},
       40,
       "mesa rdna2 20x32"},
      {{"rusticl", "AMD Radeon Graphics (radeonsi, gfx1103_r1)", kAmd},
       12,
       "mesa rdna3-small 6x32"},
      {{"rusticl", "AMD Radeon RX 580 (radeonsi, polaris10)", kAmd}, 36, "mesa gcn 36x64"},
      {{"ARM Platform", "Mali-T860", 0x8602000}, 4, "mali midgard 4x1"},
      {{"ARM Platform", "Mali-G71", 0x60a00002}, 8, "mali bifrost-g71 8x4"},
      {{"ARM Platform", "Mali-G710 r0p0", 0xa8620000}, 7, "mali valhall-3 7x16"},
      {{"rusticl", "Mali-G52 r1 (Panfrost)", 0}, 2, "mesa bifrost 2x8"},
      {{"QUALCOMM Snapdragon(TM)", "QUALCOMM Adreno(TM)", 0x5143}, 3, "adreno adreno 3x64"},
      {{"rusticl", "FD530", 0x5143}, 4, "mesa adreno? 4x64"},
      {{"Apple", "Apple M3 Pro", 0x1027f00}, 14, "apple apple 14x32"},
      {{"OpenCL for the Raspberry Pi VideoCore IV GPU", "VideoCore IV GPU", 0xa5c},
       1,
       "vc4cl videocore-4 1x12"},
      {{"clvk", "V3D 4.2", 0x14e4}, 1, "clvk videocore-6 1x16"},
  };
  for (const Report& report : reports) {
    model::Device device;
    device.compute_units = report.units;
    device.max_items_per_group = report.max_items;
    device.local_mem_bytes = report.local_mem_kib << 10;
    identify(device, report.plate);
    std::ostringstream seen;
    seen << device.driver->id << ' ' << device.family->id << (device.family_is_guess ? "? " : " ")
         << device.compute_units << 'x' << device.lanes;
    BOOST_TEST(seen.str() == report.expected, report.plate.name << " is " << seen.str());
  }
}

BOOST_AUTO_TEST_CASE(rusticl_is_told_apart_by_version_and_llvmpipe_has_the_lanes_in_its_name) {
  const auto identified = [](const char* version, const char* name, bool is_cpu) {
    model::Device device;
    device.driver_version = version;
    identify(device, {"rusticl", name, 0, is_cpu});
    return std::string(device.driver->id) + ' ' + std::to_string(device.lanes);
  };
  BOOST_TEST(identified("25.0.7-2", "llvmpipe (LLVM 19.1.7, 256 bits)", true) == "llvmpipe 8");
  BOOST_TEST(identified("26.2.6-1", "llvmpipe (LLVM 22.1.8, 128 bits)", true) == "llvmpipe-26 4");
  BOOST_TEST(identified("", "", true) == "llvmpipe 8");
  BOOST_TEST(identified("26.1.8", "PowerVR", false) == "mesa 32");
  BOOST_TEST(identified("27.0.0-devel", "PowerVR", false) == "mesa-26 32");
}

BOOST_AUTO_TEST_CASE(a_device_without_threads_may_count_on_little_stack) {
  const auto stack_kib = [](const char* name) {
    model::Device device;
    identify(device, {"Portable Computing Language", name, 0, /*is_cpu=*/true});
    return device.stack_bytes / 1024;
  };
  BOOST_TEST(stack_kib("basic-haswell-AMD EPYC") == 16);
  BOOST_TEST(stack_kib("cpu-minimal-haswell-AMD EPYC") == 16);
  BOOST_TEST(stack_kib("cpu-haswell-AMD EPYC") == 8192);
}

}  // namespace ndfit::test
