#include "model/devices/identify.hpp"

#include <algorithm>
#include <array>

#include "model/devices/chips.hpp"

namespace ndfit::model {
namespace {

// Half of the smallest stack on which ndfit promises to run.
constexpr std::size_t kCallersFreeStackBytes = std::size_t{16} << 10;

struct DriverMatch {
  std::string_view platform;  // a part of its name
  bool is_cpu;
  std::string_view driver;
  Version least_version{};
  std::string_view device{};  // a part of its name
};

// The first match counts.
constexpr std::array<DriverMatch, 20> kDriverMatches{{
    {"Portable Computing Language", true, "pocl"},
    {"FPGA", true, "generic-cpu"},
    {"Intel", true, "intel-cpu"},
    {"Oclgrind", true, "oclgrind"},
    {"rusticl", true, "llvmpipe-26", {26, 2}},
    {"rusticl", true, "llvmpipe"},
    {"", true, "generic-cpu"},
    {"NVIDIA", false, "nvidia"},
    {"AMD", false, "amd"},
    {"Intel(R) OpenCL", false, "intel-gpu"},  // Beignet and the FPGA boards have other names.
    {"rusticl", false, "mesa-26", {26, 2}},
    {"rusticl", false, "mesa"},
    {"clvk", false, "clvk"},
    {"VideoCore IV", false, "vc4cl"},
    {"ARM Platform", false, "mali"},
    {"QUALCOMM", false, "adreno"},
    {"PowerVR", false, "powervr"},
    {"Apple", false, "apple", {}, "Apple"},
    {"Apple", false, "apple", {}, "Radeon"},
    {"", false, "generic-gpu"},
}};

// In any letter case, which the C library would take from the program's locale.
bool contains(std::string_view text, std::string_view part) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  const auto is_same = [&](char a, char b) { return lower(a) == lower(b); };
  return part.empty() ||
         std::search(text.begin(), text.end(), part.begin(), part.end(), is_same) != text.end();
}

// llvmpipe reports a vector width of 1. Its name has the true one: "llvmpipe (LLVM 19, 256 bits)".
unsigned llvmpipe_lanes(std::string_view name) {
  constexpr unsigned kBitsPerFloat = 32;
  constexpr unsigned kUsualBits = 256;
  constexpr std::string_view kBeforeBits = ", ";
  const std::size_t at = name.rfind(kBeforeBits);
  const unsigned bits =
      at == std::string_view::npos ? 0 : leading_number(name.substr(at + kBeforeBits.size()));
  return (bits >= kBitsPerFloat ? bits : kUsualBits) / kBitsPerFloat;
}

// These two devices of PoCL have no threads, and run a group on the stack of whoever enqueues it.
bool runs_on_the_callers_stack(const Device& device) {
  return device.driver->id == "pocl" &&
         (device.name.rfind("basic", 0) == 0 || device.name.rfind("cpu-minimal", 0) == 0);
}

void identify_nvidia(Device& device, unsigned capability) {
  constexpr unsigned kOldest = 35;
  constexpr unsigned kNewest = 999;
  unsigned nearest = std::clamp(capability, kOldest, kNewest);
  while ((device.family = find_family("sm_" + std::to_string(nearest))) == nullptr) --nearest;
  device.family_is_guess = nearest != capability;
}

// Intel's names often show no generation, as in "Intel(R) Graphics [0x46a6]". The limits that its
// own driver reports do. Later chips report the same ones as Xe2, so that is only a guess.
Chip intel_chip_by_limits(const Device& device) {
  constexpr std::size_t kGen9Items = 256;
  constexpr std::size_t kXeLpItems = 512;
  constexpr std::size_t kXeHpgLocalMemBytes = std::size_t{64} << 10;
  if (device.max_items_per_group <= kGen9Items) return {Vendor::intel, "gen9"};
  if (device.max_items_per_group <= kXeLpItems) return {Vendor::intel, "xe-lp"};
  if (device.local_mem_bytes <= kXeHpgLocalMemBytes) return {Vendor::intel, "xe-hpg"};
  return {Vendor::intel, "xe2", /*is_guess=*/true};
}

// How many of the compute units that the driver reports make up one that runs a group.
unsigned reported_units_in_one(const Device& device, Vendor vendor) {
  const std::string_view driver = device.driver->id;
  const bool is_rusticl = driver.rfind("mesa", 0) == 0;
  // Intel's and Apple's drivers count EUs, and Mesa's iris driver counts whole sub-slices.
  if (vendor == Vendor::intel && !is_rusticl && driver != "clvk") {
    return device.family->simds_per_unit;
  }
  // AMD's driver counts RDNA's work-group processors, and the others count the two CUs in each.
  return driver != "amd" && driver != "clvk" && device.family->id.rfind("rdna", 0) == 0 ? 2 : 1;
}

void identify_by_name(Device& device, const DeviceIdentity& plate) {
  const bool is_fpga = contains(plate.platform, "FPGA");
  Chip chip = is_fpga ? kUnknownChip : find_chip(plate.name, plate.vendor_id);
  const bool name_says_nothing = chip.is_guess && chip.family == "xe-lp";
  if (name_says_nothing && device.driver->id == "intel-gpu") chip = intel_chip_by_limits(device);
  device.family = find_family(chip.family);
  device.family_is_guess = chip.is_guess;
  // Mesa's Freedreno driver reports this for every chip. Those chips have two units or a few more.
  constexpr unsigned kUnitsNotCounted = 9999;
  if (device.compute_units == kUnitsNotCounted) device.compute_units = 2;
  device.compute_units = static_cast<unsigned>(
      ceil_div(device.compute_units, reported_units_in_one(device, chip.vendor)));
}

// RDNA and Adreno have wavefronts of two widths, and a guessed family may have the wrong one. Other
// drivers state a multiple that is not their width: Intel's is that of two fused threads.
bool takes_stated_lanes(const Device& device, const DeviceIdentity& plate) {
  constexpr unsigned kLeastLanes = 4;
  constexpr unsigned kMostLanes = 128;
  const std::string_view family = device.family->id;
  const unsigned lanes = plate.preferred_multiple;
  return (family.rfind("rdna", 0) == 0 || family == "adreno" || family == "generic-gpu") &&
         lanes >= kLeastLanes && lanes <= kMostLanes && is_power_of_two(lanes);
}

}  // namespace

void identify(Device& device, const DeviceIdentity& plate) {
  device.name = plate.name;
  // Xeon Phi and the FPGA emulator call themselves accelerators, but run groups on x86 cores.
  const bool is_disguised_cpu =
      contains(plate.name, "Many Integrated Core") || contains(plate.name, "FPGA Emulation");
  const bool is_cpu = plate.is_cpu || is_disguised_cpu;
  device.driver = find_driver(
      std::find_if(kDriverMatches.begin(), kDriverMatches.end(), [&](const DriverMatch& match) {
        return match.is_cpu == is_cpu && contains(plate.platform, match.platform) &&
               device.version() >= match.least_version && contains(plate.name, match.device);
      })->driver);

  if (is_cpu) {
    device.family = find_family("cpu");
    device.family_is_guess = is_disguised_cpu;
    if (device.driver->masks_lanes) device.lanes = llvmpipe_lanes(plate.name);
    if (runs_on_the_callers_stack(device)) device.stack_bytes = kCallersFreeStackBytes;
    return;
  }
  if (plate.compute_capability != 0) {
    identify_nvidia(device, plate.compute_capability);
  } else {
    identify_by_name(device, plate);
  }
  device.lanes =
      takes_stated_lanes(device, plate) ? plate.preferred_multiple : device.family->lanes;
}

}  // namespace ndfit::model
