// The built-in devices. The limits of a compute unit are in src/model/devices/families.cpp.
#include <array>

#include "input/devices/target.hpp"

namespace ndfit::analyzer {
namespace {

constexpr std::size_t kKiB = 1024;

// What a driver reports for all the devices of one line.
struct Line {
  const char* driver;
  std::size_t max_items_per_group;
  Extent max_items_per_dim;
  std::size_t local_mem_kib;
  bool non_uniform_groups;
  unsigned address_bits = 64;
  unsigned cpu_lanes = 0;  // A GPU has those of its family.
};

constexpr Extent each(std::size_t items) { return {items, items, items}; }

struct Product {
  const char* id;
  const char* name;
  const char* family;
  Line line;
  unsigned compute_units;
  unsigned clock_mhz;
  const char* source;  // of the units and the clock, and of limits that differ within a line
};

// clang-format off
//                         driver         group  x, y, z      KiB  non-uniform  address bits
constexpr Line kEarlyAmd  {"amd",          256, each(256),     32, false};
constexpr Line kRocmLine  {"amd",          256, each(1024),    64, true};
constexpr Line kNvidia    {"nvidia",      1024, {1024, 1024, 64}, 48, false};
constexpr Line kIntelGen9 {"intel-gpu",    256, each(256),     64, true};
constexpr Line kIntelLp   {"intel-gpu",    512, each(512),     64, true};
constexpr Line kIntelHpg  {"intel-gpu",   1024, each(1024),    64, true};
constexpr Line kIntelHpc  {"intel-gpu",   1024, each(1024),   128, true};
constexpr Line kMidgard   {"mali",         256, each(256),     32, false};
constexpr Line kMaliG71   {"mali",         384, each(256),     32, true};
constexpr Line kMaliG52   {"mali",         384, each(384),     32, true};
constexpr Line kMaliG78   {"mali",         512, each(512),     32, true};
constexpr Line kMaliG610  {"mali",        1024, each(1024),    32, true};
constexpr Line kAdreno    {"adreno",      1024, each(1024),    32, true};
constexpr Line kApple     {"apple",        256, each(256),     32, false};
constexpr Line kVc4cl     {"vc4cl",         12, each(12),      32, false, 32};
constexpr Line kV3d       {"mesa",         256, each(256),     32, false, 32};
constexpr Line kAnyGpu    {"generic-gpu",  256, each(256),     32, false};
constexpr Line kXeonPhi   {"intel-cpu",   8192, each(8192),    32, false, 64, /*cpu_lanes=*/16};
constexpr Line pocl(unsigned lanes) { return {"pocl", 4096, each(4096), 512, false, 64, lanes}; }

constexpr const char* kRocm = "ROCm's GPU architecture tables";
constexpr const char* kXla = "OpenXLA's GPU target specifications";
constexpr const char* kPress = "the vendor's figures, as quoted by the trade press";
constexpr const char* kGeneric = "typical figures, from no one chip";

// On RDNA a unit is a work-group processor of two CUs, and on Intel's GPUs an Xe core. The first
// device of a family stands for it.
constexpr std::array<Product, 52> kProducts{{
    // id              name                         family        line      units  MHz
    {"radeon-hd-5750", "Radeon HD 5750",            "terascale2", kEarlyAmd,  9,  700, "amdarea51.de, as the renamed HD 6750"},
    {"radeon-hd-5970", "Radeon HD 5970 (one chip)", "terascale2", kEarlyAmd, 20,  725, "amdarea51.de"},
    {"radeon-hd-6870", "Radeon HD 6870",            "terascale2", kEarlyAmd, 14,  900, "amdarea51.de"},
    {"radeon-hd-7970", "Radeon HD 7970",            "gcn",        kEarlyAmd, 32,  925, "AMD's OpenCL Optimization guide"},
    {"rx-580",         "Radeon RX 580",             "gcn",        kRocmLine, 36, 1340, "fpsbench.com"},
    {"mi250",          "Instinct MI250 (one die)",  "cdna2",      kRocmLine,104, 1700, kRocm},
    {"mi300x",         "Instinct MI300X",           "cdna3",      kRocmLine,304, 2100, kRocm},
    {"rx-5700-xt",     "Radeon RX 5700 XT",         "rdna1",      kRocmLine, 20, 1905, kPress},
    {"rx-6900-xt",     "Radeon RX 6900 XT",         "rdna2",      kRocmLine, 40, 2250, "ROCm's tables; the clock from XDA"},
    {"rx-7900-xtx",    "Radeon RX 7900 XTX",        "rdna3",      kRocmLine, 48, 2500, "ROCm's tables; the clock from Guru3D"},
    {"rx-7600-xt",     "Radeon RX 7600 XT",         "rdna3-small", kRocmLine, 16, 2755, "fpsbench.com"},
    {"rx-9070-xt",     "Radeon RX 9070 XT",         "rdna4",      kRocmLine, 32, 2400, "a log of ROCm 7.1 in OpenCL-Benchmark's tracker"},

    {"k40",            "Tesla K40",                 "sm_35",      kNvidia,   15,  745, kPress},
    {"k80",            "Tesla K80 (one chip)",      "sm_37",      kNvidia,   13,  875, kPress},
    {"gtx-750-ti",     "GeForce GTX 750 Ti",        "sm_50",      kNvidia,    5, 1085, kPress},
    {"gtx-980",        "GeForce GTX 980",           "sm_52",      kNvidia,   16, 1216, kPress},
    {"jetson-nano",    "Jetson Nano",               "sm_53",      kNvidia,    1,  921, kPress},
    {"p100",           "Tesla P100",                "sm_60",      kNvidia,   56, 1480, kPress},
    {"gtx-1080",       "GeForce GTX 1080",          "sm_61",      kNvidia,   20, 1733, kPress},
    {"v100",           "Tesla V100 SXM2",           "sm_70",      kNvidia,   80, 1530, kXla},
    {"t4",             "Tesla T4",                  "sm_75",      kNvidia,   40, 1590, "a published deviceQuery log"},
    {"a100",           "A100",                      "sm_80",      kNvidia,  108, 1410, kPress},
    {"rtx-3090",       "GeForce RTX 3090",          "sm_86",      kNvidia,   82, 1695, kPress},
    {"jetson-orin",    "Jetson AGX Orin",           "sm_87",      kNvidia,   16, 1300, "a device log in tmcdonell/cuda's tracker"},
    {"rtx-4090",       "GeForce RTX 4090",          "sm_89",      kNvidia,  128, 2520, "a clpeak log in clpeak's tracker"},
    {"h100",           "H100 SXM",                  "sm_90",      kNvidia,  132, 1980, "the device, through driver 580"},
    {"h200",           "H200",                      "sm_90",      kNvidia,  132, 1980, "the device, through driver 580"},
    {"b200",           "B200",                      "sm_100",     kNvidia,  148, 1965, kXla},
    {"b300",           "B300 SXM6",                 "sm_103",     kNvidia,  148, 2032, kXla},
    {"jetson-thor",    "Jetson Thor",               "sm_110",     kNvidia,   20, 1049, "a deviceQuery log in CUTLASS's tracker"},
    {"rtx-5090",       "GeForce RTX 5090",          "sm_120",     kNvidia,  170, 2407, kPress},

    {"uhd-620",        "UHD Graphics 620",          "gen9",       kIntelGen9, 3, 1150, "clpeak's results; the limits from Intel's driver 22.43"},
    {"iris-xe",        "Iris Xe (96 EUs)",          "xe-lp",      kIntelLp,   6, 1300, kPress},
    {"arc-a770",       "Arc A770",                  "xe-hpg",     kIntelHpg, 32, 2400, "a clpeak log in clpeak's tracker"},
    {"max-1100",       "Data Center GPU Max 1100",  "xe-hpc",     kIntelHpc, 56, 1550, "OpenCL-Benchmark's results"},
    {"arc-b580",       "Arc B580",                  "xe2",        kIntelHpc, 20, 2850, "OpenCL-Benchmark's results"},
    {"arc-140v",       "Arc 140V (Lunar Lake)",     "xe2",        kIntelHpc,  8, 1950, kPress},

    {"mali-t628",      "Mali-T628 (two cores)",     "midgard",    kMidgard,   2,  600, "a clinfo log in PlaidML's tracker"},
    {"mali-g71",       "Mali-G71 MP8",              "bifrost-g71", kMaliG71,  8, 1037, "a clinfo log of a HiKey 960; the clock from Arm's Compute Library's tracker"},
    {"mali-g52",       "Mali-G52 MP2",              "bifrost",    kMaliG52,   2,  750, "a clinfo log in the tracker of Arm's Compute Library"},
    {"mali-g78",       "Mali-G78 MP20",             "valhall",    kMaliG78,  20,  848, "hmc-tech.com; the group limit is taken to be half of a core's threads, as on the G52"},
    {"mali-g610",      "Mali-G610 MC4",             "valhall-3",  kMaliG610,  4, 1000, "a device log in Arm NN's tracker"},
    {"adreno-740",     "Adreno 740",                "adreno",     kAdreno,    6,    1, "Mesa's Freedreno driver; the group limit is assumed, and Qualcomm's driver reports a clock of 1 MHz"},
    {"apple-m1",       "Apple M1",                  "apple",      kApple,     8, 1000, "clinfo logs of M1 to M4 in hashcat's tracker, and other device logs"},
    {"videocore-iv",   "VideoCore IV (Pi 3)",       "videocore-4", kVc4cl,    1,  300, "clinfo logs in VC4CL's tracker; its local memory is main memory, of which 32 KiB is assumed"},
    {"videocore-vi",   "VideoCore VI (Pi 4)",       "videocore-6", kV3d,      1,  500, "Mesa's V3D driver; the clock from QPULib's tracker"},
    {"generic-gpu",    "A GPU of no known family",  "generic-gpu", kAnyGpu,   8, 1000, kGeneric},

    {"avx2",           "A CPU with AVX2",           "cpu",        pocl(8),    8, 3000, kGeneric},
    {"avx-512",        "A CPU with AVX-512",        "cpu",        pocl(16),  16, 3000, kGeneric},
    {"neon",           "A CPU with NEON",           "cpu",        pocl(4),    8, 3000, kGeneric},
    {"phenom-ii-x6",   "Phenom II X6 1090T",        "cpu",        pocl(4),    6, 3200, "users' device logs"},
    {"xeon-phi-5110p", "Xeon Phi 5110P",            "cpu",        kXeonPhi, 236, 1052, "clpeak's results"},
}};
// clang-format on

}  // namespace

std::vector<Target> builtin_targets() {
  std::vector<Target> targets;
  for (const Product& product : kProducts) {
    const Line& line = product.line;
    model::Device device;
    device.name = product.name;
    device.family = model::find_family(product.family);
    device.driver = model::find_driver(line.driver);
    device.compute_units = product.compute_units;
    device.clock_mhz = product.clock_mhz;
    device.lanes = device.is_cpu() ? line.cpu_lanes : device.family->lanes;
    device.max_items_per_group = line.max_items_per_group;
    device.max_items_per_dim = line.max_items_per_dim;
    device.local_mem_bytes = line.local_mem_kib * kKiB;
    device.address_bits = line.address_bits;
    device.non_uniform_groups = line.non_uniform_groups;
    device.arm_non_uniform_groups = device.driver->id == "mali";
    targets.push_back({product.id, device, product.source});
  }
  return targets;
}

}  // namespace ndfit::analyzer
