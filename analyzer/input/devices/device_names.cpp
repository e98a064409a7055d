#include "input/devices/device_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <regex>

#include "model/devices/chips.hpp"

namespace ndfit::analyzer {
namespace {

// People leave these words out as often as not.
constexpr std::array kBrandWords{"amd",    "ati",   "radeon", "instinct", "nvidia",   "geforce",
                                 "tesla",  "intel", "arm",    "qualcomm", "broadcom", "graphics",
                                 "series", "gpu",   "r",      "tm"};

// A pattern matches a whole name that has no brand words and no separators.
struct OtherName {
  const char* pattern;
  const char* builtin;  // An id or a family.
};

// clang-format off
constexpr std::array<OtherName, 35> kAliases{{
    {"juniper|terascale|evergreen", "radeon-hd-5750"},
    {"cypress", "radeon-hd-5970"},
    {"barts", "radeon-hd-6870"},
    {"tahiti|gfx600", "radeon-hd-7970"},
    {"ellesmere|polaris(10)?|gfx803", "rx-580"},
    {"gfx90a|cdna", "mi250"},
    {"gfx942|mi300", "mi300x"},
    {"gfx1010|navi10|rdna", "rx-5700-xt"},
    {"gfx1030|navi21", "rx-6900-xt"},
    {"gfx1100|navi31", "rx-7900-xtx"},
    {"gfx1102|navi33", "rx-7600-xt"},
    {"gfx1201|navi48", "rx-9070-xt"},
    {"kepler", "k40"},
    {"maxwell", "gtx-980"},
    {"pascal", "gtx-1080"},
    {"volta", "v100"},
    {"turing", "t4"},
    {"ampere", "a100"},
    {"ada(lovelace)?", "rtx-4090"},
    {"hopper", "h100"},
    {"blackwell", "b200"},
    {"skylake|kabylake|coffeelake", "uhd-620"},
    {"tigerlake|gen12|xe", "iris-xe"},
    {"alchemist|arc|a770", "arc-a770"},
    {"pontevecchio|pvc", "max-1100"},
    {"battlemage|b580", "arc-b580"},
    {"lunarlake|140v", "arc-140v"},
    {"malimidgard", "midgard"},
    {"malibifrost", "bifrost"},
    {"mali(valhall)?", "mali-g78"},
    {"rk3588s?", "mali-g610"},
    {"snapdragon", "adreno-740"},
    {"m1|mac|applesilicon", "apple-m1"},
    {"videocore|vc4(cl)?|(raspberry|r)?pi[123]", "videocore-iv"},
    {"v3d|(raspberry|r)?pi4?", "videocore-vi"},
}};

// Products that are not built in, and whose names model::find_chip cannot place, since no driver
// gives it them alone. NVIDIA's names often go on with the board and the memory, as in
// "V100-SXM2-16GB", so there the first match counts.
constexpr std::array<OtherName, 30> kRelatives{{
    {"rx[45][5-9]0|(rx)?vega(56|64)|(pro)?vii|mi(25|50|60|100)|r[79][23][5-9]0x?|hd7[789][057]0", "rx-580"},
    {"u?hd[56][0-5][05]", "gen9"},
    {"mi210|mi250x", "cdna2"},
    {"mi300a|mi325x", "cdna3"},
    {"rx5[3-7]00[a-z]*", "rdna1"},
    {"rx6[3-9][05]0[a-z]*|6[168]0m|steamdeck", "rdna2"},
    {"rx7[789]00(xt|gre)?", "rdna3"},
    {"rx7600[a-z]*|7[468]0m|8[89]0m", "rdna3-small"},
    {"rx90[67]0[a-z]*", "rdna4"},
    {"k80.*", "sm_37"},
    {"(gtx750|gtx?9[2-6]0m|quadrok(620|[12]200)|mx1[13]0).*|m10", "sm_50"},
    {"(k[124]0|gtx?(6[4-9]|7[1-9])0|quadrok\\d).*|(gtx)?titan(black|z)?", "sm_35"},
    {"(gtx9[5-8]0|m[46]0|quadrom\\d|gtxtitanx).*", "sm_52"},
    {"(jetson|tegra)t?x1.*|jetsonnano.*", "sm_53"},
    {"(p100|quadrogp100)([a-z].*)?", "sm_60"},
    {"(gtx?10[1-8]0|p4|quadrop\\d|titanx|mx[1-3][1-5]0|(jetson|tegra)t?x2).*", "sm_61"},
    {"(v100|titanv|quadrogv100|(jetson)?(agx)?xavier).*", "sm_70"},
    {"(gtx16[356]0|rtx20[678]0|quadro(rtx|t)\\d|titanrtx|t(4|[56]|1[02])00?|mx[45]50).*|t4g?", "sm_75"},
    {"a[18]00([a-z].*|[48]0gb?.*)?|a30", "sm_80"},
    {"(rtx30[5-9]0|rtxa\\d|a[1-6][05]00).*|a(2|10g?|16|40)", "sm_86"},
    {"(jetson)?(agx)?orin.*", "sm_87"},
    {"(rtx40[5-9]0|rtx\\d+ada).*|l(4|20|40s?)", "sm_89"},
    {"(h[128]00|gh200).*|h20", "sm_90"},
    {"g?b200.*", "sm_100"},
    {"g?b300.*", "sm_103"},
    {"(rtx50[5-9]0|rtxpro\\d).*", "sm_120"},
    {"malig(31|51)", "bifrost-g71"},
    {"(mali|immortalis)g[679]2[05]", "valhall-3"},
    {"(apple)?m[1-9](pro|max|ultra)?", "apple"},
    {"(raspberry|r)?pi5", "videocore-6"},
}};
// clang-format on

// No name is longer, and std::regex needs stack for each character.
constexpr std::size_t kLongestName = 200;

std::string without_brand(const std::string& name) {
  std::string rest;
  for (const std::string& word : model::words_of_name(name)) {
    if (std::find(kBrandWords.begin(), kBrandWords.end(), word) == kBrandWords.end()) rest += word;
  }
  return rest;
}

template <typename Table>
std::optional<Target> look_up(const Table& table, const std::string& key) {
  for (const OtherName& row : table) {
    if (std::regex_match(key, std::regex(row.pattern))) return find_builtin(row.builtin);
  }
  return std::nullopt;
}

// Any name with "Adreno" in it is placed, so one with no number is more likely a mistake.
std::optional<Target> find_by_chip(const std::string& name) {
  const model::Chip chip = model::find_chip(name, /*vendor_id=*/0);
  if (chip.is_guess || name.find_first_of("0123456789") == std::string::npos) return std::nullopt;
  return find_builtin(std::string(chip.family));
}

}  // namespace

std::string bare_name(const std::string& name) {
  return fmt::to_string(fmt::join(model::words_of_name(name), ""));
}

std::optional<Target> find_builtin(const std::string& name) {
  const std::string wanted = bare_name(name);
  for (Target& target : builtin_targets()) {
    // All built-in CPUs are of the family "cpu", so that word is kept for an installed device.
    const std::string family(target.facts.is_cpu() ? target.id : target.facts.family->id);
    for (const std::string& own : {target.id, family, target.facts.name}) {
      if (wanted == bare_name(own)) return std::move(target);
    }
  }
  return std::nullopt;
}

std::optional<Target> find_builtin_by_other_name(const std::string& name) {
  const std::string key = without_brand(name);
  if (key.empty() || key.size() > kLongestName) return std::nullopt;
  for (Target& target : builtin_targets()) {
    if (key == without_brand(target.id) || key == without_brand(target.facts.name)) {
      return std::move(target);
    }
  }
  if (auto target = find_builtin(key)) return target;
  if (auto target = look_up(kAliases, key)) return target;

  auto relative = look_up(kRelatives, key);
  if (!relative) relative = find_by_chip(name);
  if (relative) {
    relative->notes.push_back(fmt::format(
        "'{}' is not built in, so {} stands in, with the figures of the family {}. The number of "
        "compute units and the limits may differ. For exact ones, give --device a file of "
        "clinfo's output.",
        name, relative->facts.name, relative->facts.family->id));
  }
  return relative;
}

std::vector<std::string> builtin_names() {
  std::vector<std::string> names;
  for (const Target& target : builtin_targets()) {
    names.insert(names.end(), {target.id, target.facts.name});
    if (!target.facts.is_cpu()) names.emplace_back(target.facts.family->id);
  }
  return names;
}

}  // namespace ndfit::analyzer
