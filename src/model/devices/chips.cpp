#include "model/devices/chips.hpp"

#include <algorithm>
#include <array>

namespace ndfit::model {
namespace {

constexpr bool kGuess = true;

// In both tables the first row that has one of the name's words counts. A star stands for any
// ending.
struct VendorMatch {
  Vendor vendor;
  unsigned pci_id;  // Zero where drivers report none, or several. Apple's never reports one.
  std::string_view words;
};

constexpr std::array<VendorMatch, 6> kVendors{{
    {Vendor::amd, 0x1002, "amd radeon gfx* navi* polaris* vega*"},
    {Vendor::intel, 0x8086, "intel iris arc uhd"},
    {Vendor::arm, 0, "mali immortalis"},
    {Vendor::qualcomm, 0x5143, "adreno"},
    {Vendor::apple, 0, "apple"},
    {Vendor::broadcom, 0, "videocore v3d"},
}};

struct ChipMatch {
  Chip chip;
  std::string_view words;
};

// clang-format off
constexpr std::array<ChipMatch, 39> kChips{{
    // AMD's driver gives LLVM's name for a chip, or a code name for an old one. Mesa gives the code
    // names in its amd_family.c, which also says which gfx number each of them is.
    {{Vendor::amd, "terascale2"}, "juniper cypress barts"},
    {{Vendor::amd, "cdna2"}, "gfx90a mi200"},
    {{Vendor::amd, "cdna3"}, "gfx94*"},
    {{Vendor::amd, "cdna3", kGuess}, "gfx95*"},
    {{Vendor::amd, "rdna1"}, "gfx101* navi10 navi12 navi14"},
    {{Vendor::amd, "rdna2"}, "gfx103* navi2* sienna navy dimgrey beige vangogh rembrandt raphael"},
    {{Vendor::amd, "rdna3"}, "gfx1100 gfx1101 gfx1151 navi31 navi32 halo"},
    {{Vendor::amd, "rdna3-small"}, "gfx1102 gfx1103 gfx1150 gfx1152 navi33 phoenix* strix1 krackan1"},
    {{Vendor::amd, "rdna3-small", kGuess}, "gfx11*"},
    {{Vendor::amd, "rdna4"}, "gfx1200 gfx1201"},
    {{Vendor::amd, "rdna4", kGuess}, "gfx1* navi*"},
    {{Vendor::amd, "gcn"}, "gfx6* gfx7* gfx8* gfx90* tahiti pitcairn verde capeverde oland hainan "
                           "bonaire kabini kaveri hawaii tonga iceland carrizo fiji stoney "
                           "ellesmere baffin polaris* vega* raven* renoir mi100"},
    // Apple's and Microsoft's drivers give only the product's name. The old HD series used the same
    // numbers as the RX series does.
    {{Vendor::amd, "gcn", kGuess}, "hd"},
    {{Vendor::amd, "rdna1"}, "5300* 5500* 5600* 5700* w5500* w5700*"},
    {{Vendor::amd, "rdna2"}, "6400 6500* 6600* 6650* 6700* 6750* 6800* 6900* 6950* w6600* w6800*"},
    {{Vendor::amd, "rdna3"}, "7700 7800* 7900* w7800 w7900"},
    {{Vendor::amd, "rdna3-small"}, "7600* 740m 760m 780m 880m 890m"},
    {{Vendor::amd, "rdna4"}, "9060* 9070*"},
    {{Vendor::amd, "gcn", kGuess}, "*"},

    // Mesa adds Intel's three letters for the processor, as in "UHD Graphics 620 (KBL GT2)". Gen11
    // has the figures of Gen9, and Xe-LPG those of Xe-HPG.
    {{Vendor::intel, "xe2"}, "lnl bmg 130v 140v b570 b580 b50 b60"},
    {{Vendor::intel, "xe-hpg"}, "dg2 mtl arl a3* a5* a7* 130t 140t"},
    {{Vendor::intel, "xe-lp"}, "tgl rkl adl rpl dg1 xe gen12lp 710 730 750 770"},
    {{Vendor::intel, "xe-hpc"}, "max"},  // after Iris Xe MAX
    {{Vendor::intel, "gen9"}, "skl kbl cfl whl cml aml icl gen9 gen11 510 515 520 530 540 550 580 "
                              "610 615 617 620 630 640 645 650 655"},
    {{Vendor::intel, "gen9", kGuess}, "hd 5100 5200"},  // older ones
    {{Vendor::intel, "xe-lp", kGuess}, "*"},

    // The models of each generation are in Arm's libGPUInfo.
    {{Vendor::arm, "midgard"}, "t6* t7* t8*"},
    {{Vendor::arm, "bifrost-g71"}, "g71 g72"},
    {{Vendor::arm, "bifrost-g71", kGuess}, "g31 g51"},  // the same lanes, but more threads
    {{Vendor::arm, "bifrost"}, "g52 g76"},
    {{Vendor::arm, "valhall"}, "g57 g68 g77 g78 g78ae"},
    {{Vendor::arm, "valhall-3"}, "g310 g510 g610 g710 g615 g715"},
    {{Vendor::arm, "valhall-3", kGuess}, "*"},

    // Qualcomm's driver often names no model. Those before the 600 series have fewer lanes.
    {{Vendor::qualcomm, "adreno", kGuess}, "30* 32* 33* 40* 41* 42* 43* 50* 51* 53* 54* fd3* fd4* fd5*"},
    {{Vendor::qualcomm, "adreno"}, "*"},

    {{Vendor::apple, "apple"}, "*"},

    {{Vendor::broadcom, "videocore-4"}, "iv"},
    {{Vendor::broadcom, "videocore-6"}, "v3d vi vii"},
    {{Vendor::broadcom, "videocore-6", kGuess}, "*"},
}};
// clang-format on

bool has_word(const std::vector<std::string>& words, std::string_view pattern) {
  if (pattern == "*") return true;
  const bool is_prefix = pattern.back() == '*';
  if (is_prefix) pattern.remove_suffix(1);
  return std::any_of(words.begin(), words.end(), [&](const std::string& word) {
    return is_prefix ? word.rfind(pattern, 0) == 0 : word == pattern;
  });
}

bool has_any(const std::vector<std::string>& words, std::string_view patterns) {
  while (!patterns.empty()) {
    const std::string_view pattern = patterns.substr(0, patterns.find(' '));
    if (has_word(words, pattern)) return true;
    patterns.remove_prefix(std::min(pattern.size() + 1, patterns.size()));
  }
  return false;
}

Vendor vendor_of(const std::vector<std::string>& words, unsigned vendor_id) {
  for (const VendorMatch& match : kVendors) {
    if ((vendor_id != 0 && vendor_id == match.pci_id) || has_any(words, match.words)) {
      return match.vendor;
    }
  }
  return Vendor::other;
}

}  // namespace

// The C library's tests for letters depend on the locale of the program that ndfit runs in.
std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words;
  bool is_in_word = false;
  for (char c : name) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    const bool belongs = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
    if (belongs && !is_in_word) words.emplace_back();
    if (belongs) words.back() += c;
    is_in_word = belongs;
  }
  return words;
}

Chip find_chip(std::string_view name, unsigned vendor_id) {
  const std::vector<std::string> words = words_of_name(name);
  const Vendor vendor = vendor_of(words, vendor_id);
  for (const ChipMatch& match : kChips) {
    if (match.chip.vendor == vendor && has_any(words, match.words)) return match.chip;
  }
  return kUnknownChip;
}

}  // namespace ndfit::model
