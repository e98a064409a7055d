// The chip families. To add one, add a row here and a match in chips.cpp.
#include <array>

#include "model/devices/device.hpp"

namespace ndfit::model {
namespace {

constexpr std::size_t kKiB = 1024;
constexpr std::size_t kMost16BitCount = 65535;

struct Residency {
  unsigned waves;
  unsigned groups;
};

struct Registers {
  unsigned per_lane;
  unsigned granule;
};

constexpr Family gpu(std::string_view id, std::string_view source, unsigned lanes, unsigned simds,
                     Residency residency, std::size_t local_mem_kib) {
  Family family{id, source};
  family.lanes = lanes;
  family.simds_per_unit = simds;
  family.waves_per_unit = residency.waves;
  family.groups_per_unit = residency.groups;
  family.single_wave_groups_per_unit = residency.groups;
  family.local_mem_bytes_per_unit = local_mem_kib * kKiB;
  return family;
}

// Every SM has 65,536 registers, shared among its partitions and given out 256 at a time.
constexpr Family nvidia(std::string_view id, Residency residency, std::size_t local_mem_kib,
                        bool ampere_or_later, unsigned partitions = 4) {
  Family family = gpu(id, "cuda_occupancy.h of CUDA 13.0; arch_traits.h of NVIDIA's CCCL",
                      /*lanes=*/32, partitions, residency, local_mem_kib);
  family.max_groups_in_y_and_z = kMost16BitCount;
  family.max_registers_per_item = 255;
  family.registers_per_lane = 65536 / 32 / partitions;
  family.register_granule = 256 / 32;
  family.local_mem_granule_bytes = ampere_or_later ? 128 : 256;
  family.local_mem_reserved_bytes = ampere_or_later ? kKiB : 0;
  return family;
}

// CUDA 13 has dropped Kepler and Maxwell.
constexpr Family early_nvidia(std::string_view id, Residency residency, std::size_t local_mem_kib,
                              unsigned registers = 65536) {
  Family family = nvidia(id, residency, local_mem_kib, /*ampere_or_later=*/false);
  family.source = "NVIDIA's CUDA Occupancy Calculator";
  family.registers_per_lane = registers / family.lanes / family.simds_per_unit;
  return family;
}

constexpr Family amd(std::string_view id, std::string_view source, unsigned lanes, unsigned simds,
                     Residency residency, Registers registers, std::size_t local_mem_kib,
                     std::size_t local_mem_granule_bytes) {
  Family family = gpu(id, source, lanes, simds, residency, local_mem_kib);
  family.single_wave_groups_per_unit = simds == 1 ? residency.groups : residency.waves;
  family.registers_per_lane = registers.per_lane;
  family.register_granule = registers.granule;
  // An RDNA SIMD has 1024 registers or more for each lane, but an instruction can name only 256.
  family.max_registers_per_item = registers.per_lane < 1024 ? registers.per_lane : 256;
  family.local_mem_granule_bytes = local_mem_granule_bytes;
  return family;
}

// RDNA4 hands a wavefront its group ids in y and z in 16 bits each. rocminfo shows the limit.
constexpr Family with_16_bit_group_ids(Family family) {
  family.max_groups_in_y_and_z = kMost16BitCount;
  return family;
}

// A unit is an Xe core or sub-slice, a SIMD is an EU, and a wave is a hardware thread. Intel's
// compiler picks 8, 16 or 32 lanes for each kernel, and takes 32 unless registers run short: ocloc
// 22.43 did so for each of six small kernels, on Gen9, Xe-LP, Xe-HPG and Xe-HPC.
constexpr Family intel(std::string_view id, unsigned eus, unsigned threads_per_eu,
                       std::size_t local_mem_kib) {
  const unsigned threads = eus * threads_per_eu;
  Family family = gpu(id, "Intel's GPU Occupancy Calculator; the lanes from Intel's compiler",
                      /*lanes=*/32, eus, {threads, threads}, local_mem_kib);
  family.local_mem_granule_bytes = kKiB;
  return family;
}

// A unit is a shader core, and a SIMD is an execution engine. All its threads are resident while
// each needs no more than `lean_registers`, and every doubling of that halves them. Local memory is
// ordinary cached memory, and limits nothing.
constexpr Family mali(std::string_view id, unsigned lanes, unsigned engines, unsigned threads,
                      unsigned lean_registers, unsigned most_registers) {
  const unsigned waves = threads / lanes;
  Family family = gpu(id,
                      "Arm's Mali GPU datasheet of 2021; the engines from Arm's libGPUInfo; the "
                      "registers from Mesa's Panfrost driver",
                      lanes, engines, {waves, waves}, 0);
  family.local_mem_bytes_per_unit = kNoLimit;
  family.registers_per_lane = waves / engines * lean_registers;
  family.register_granule = lean_registers;
  family.rounds_registers_to_power_of_two = true;
  family.max_registers_per_item = most_registers;
  return family;
}

constexpr Family typical(std::string_view id, std::string_view source, unsigned lanes) {
  return gpu(id, source, lanes, /*simds=*/4, {/*waves=*/32, /*groups=*/16}, /*local_mem_kib=*/64);
}

// The vendor does not say how many wavefronts a unit holds.
constexpr Family lanes_only(std::string_view id, unsigned lanes, std::string_view source) {
  Family family = typical(id, source, lanes);
  family.occupancy_is_public = false;
  return family;
}

// VC4CL runs one group at a time, with a work-item on each of the 12 QPUs. They stand for the
// lanes.
constexpr Family videocore_4() {
  Family family = gpu("videocore-4", "VC4CL's source", /*lanes=*/12, /*simds=*/1,
                      {/*waves=*/1, /*groups=*/1}, 0);
  family.local_mem_bytes_per_unit = kNoLimit;
  return family;
}

constexpr std::string_view kAmdGuide = "AMD's OpenCL Optimization guide";
constexpr std::string_view kLlvm = "LLVM's AMDGPUBaseInfo.cpp; ROCm's GPU architecture tables";
constexpr bool kBeforeAmpere = false;
constexpr bool kSinceAmpere = true;

// clang-format off
constexpr std::array kFamilies{
    Family{"cpu", "a core runs one group at a time", true},
    typical("generic-gpu", "typical figures, from no one chip", 32),

    //            id       {waves, groups} KiB
    early_nvidia("sm_35",  {64, 16},  48),
    early_nvidia("sm_37",  {64, 16}, 112, /*registers=*/131072),
    early_nvidia("sm_50",  {64, 32},  64),
    early_nvidia("sm_52",  {64, 32},  96),
    early_nvidia("sm_53",  {64, 32},  64),

    //      id       {waves, groups} KiB
    nvidia("sm_60",  {64, 32},  64, kBeforeAmpere, 2),
    nvidia("sm_61",  {64, 32},  96, kBeforeAmpere),
    nvidia("sm_70",  {64, 32},  96, kBeforeAmpere),
    nvidia("sm_75",  {32, 16},  64, kBeforeAmpere),
    nvidia("sm_80",  {64, 32}, 164, kSinceAmpere),
    nvidia("sm_86",  {48, 16}, 100, kSinceAmpere),
    nvidia("sm_87",  {48, 16}, 164, kSinceAmpere),
    nvidia("sm_89",  {48, 24}, 100, kSinceAmpere),
    nvidia("sm_90",  {64, 32}, 228, kSinceAmpere),
    nvidia("sm_100", {64, 32}, 228, kSinceAmpere),
    nvidia("sm_103", {64, 32}, 228, kSinceAmpere),
    nvidia("sm_110", {48, 24}, 228, kSinceAmpere),
    nvidia("sm_120", {48, 24}, 100, kSinceAmpere),

    // On RDNA a unit is a work-group processor, which is how the driver counts.
    //   id            source  lanes SIMDs {waves, groups} {registers, granule} KiB, granule
    amd("terascale2",  kAmdGuide, 64, 1, {32,  8}, { 248,  1},  32, 256),
    amd("gcn",         kAmdGuide, 64, 4, {40, 16}, { 256,  4},  64, 256),
    amd("cdna2",       kLlvm,     64, 4, {32, 16}, { 512,  8},  64, 512),
    amd("cdna3",       kLlvm,     64, 4, {32, 16}, { 512,  8},  64, 512),
    amd("rdna1",       kLlvm,     32, 4, {80, 32}, {1024,  8}, 128, 512),
    amd("rdna2",       kLlvm,     32, 4, {64, 32}, {1024, 16}, 128, 512),
    amd("rdna3",       kLlvm,     32, 4, {64, 32}, {1536, 24}, 128, 512),
    amd("rdna3-small", kLlvm,     32, 4, {64, 32}, {1024, 16}, 128, 512),
    with_16_bit_group_ids(
    amd("rdna4",       kLlvm,     32, 4, {64, 32}, {1536, 24}, 128, 512)),

    //     id     EUs, threads, KiB
    intel("gen9",    8, 7,  64),
    intel("xe-lp",  16, 7,  64),
    intel("xe-hpg", 16, 8, 128),
    intel("xe-hpc",  8, 8, 128),
    intel("xe2",     8, 8, 128),

    // Midgard has no wavefronts: each thread runs on its own, in registers of four floats.
    //    id         lanes engines threads  registers: lean, most
    mali("midgard",      1, 2,  256,  4, 16),
    mali("bifrost-g71",  4, 3,  384, 64, 64),
    mali("bifrost",      8, 3,  768, 32, 64),
    mali("valhall",     16, 2, 1024, 32, 64),

    //          id           lanes source
    lanes_only("valhall-3",   16, "Mesa's Panfrost driver"),
    lanes_only("adreno",      64, "Mesa's Freedreno driver; a simple kernel may get 128 lanes"),
    lanes_only("apple",       32, "Dawn's Metal backend; Dougall Johnson's notes on the M1"),
    lanes_only("videocore-6", 16, "Mesa's V3D driver"),
    videocore_4(),
};
// clang-format on

}  // namespace

const Family* find_family(std::string_view id) {
  for (const Family& family : kFamilies) {
    if (family.id == id) return &family;
  }
  return nullptr;
}

std::vector<std::string_view> family_ids() {
  std::vector<std::string_view> ids;
  ids.reserve(kFamilies.size());
  for (const Family& family : kFamilies) ids.push_back(family.id);
  return ids;
}

}  // namespace ndfit::model
