#include "input/devices/clinfo.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include "input/devices/clinfo_fields.hpp"
#include "input/devices/device_file.hpp"
#include "input/devices/device_names.hpp"
#include "input/error.hpp"
#include "model/devices/identify.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

using clinfo::Field;

// No plan can be made without these. They come early, so that even a short paste has them.
constexpr std::array kNeededFields{Field::compute_units, Field::max_items_per_dim,
                                   Field::max_items_per_group};

constexpr std::size_t kMaxDevices = 100;
constexpr unsigned kNvidiaId = 0x10de;

// For a paste that starts after the platform's name. A device's name or versions give it away.
struct PlatformHint {
  const char* part;
  const char* platform;
};

constexpr std::array<PlatformHint, 17> kPlatformHints{{
    {"pocl", "Portable Computing Language"},
    {"clvk", "clvk"},
    {"vc4cl", "VideoCore IV"},
    {"cuda", "NVIDIA"},
    {"amd-app", "AMD"},
    {"(hsa", "AMD"},
    {"fpga", "Intel(R) FPGA"},
    {" neo", "Intel(R) OpenCL"},
    {"(build ", "Intel(R) OpenCL"},
    {"radeonsi", "rusticl"},
    {"mesa intel", "rusticl"},
    {"llvmpipe", "rusticl"},
    {"panfrost", "rusticl"},
    {"mali-", "ARM Platform"},
    {"qualcomm", "QUALCOMM"},
    {"powervr", "PowerVR"},
    {"apple m", "Apple"},
}};

// Makes one device of its fields. It goes on after a fault, so that the device can still be listed.
class Builder {
 public:
  explicit Builder(const clinfo::Fields& fields) : fields_(fields) {}

  ClinfoDevice build() {
    model::Device device;
    for (const Field field : kNeededFields) {
      if (!has(field)) fail(fmt::format("lacks {}; is the text cut short?", name_of(field)));
    }
    const bool is_cut_short = !fault_.empty();
    const model::DeviceIdentity plate = identity();
    device.compute_units = count(Field::compute_units).value_or(1);
    device.max_items_per_group = count(Field::max_items_per_group).value_or(1);
    device.max_items_per_dim = max_items_per_dim();
    // Some drivers report a clock of 0.
    const unsigned mhz = number(Field::clock, R"((\d+) ?(?:mhz)?)", 0, kMaxDeviceCount).value_or(0);
    if (mhz != 0) device.clock_mhz = mhz;
    device.local_mem_bytes = local_mem_bytes();
    device.address_bits = number(Field::address_bits, R"((\d+)(?:,.*)?)", 32, 64).value_or(64);
    device.driver_version = text(Field::driver_version);
    read_version(device);
    device.arm_non_uniform_groups = has(Field::arm_non_uniform_groups);
    model::identify(device, plate);
    if (device.is_cpu() && !device.driver->masks_lanes) device.lanes = float_width();

    if (!fault_.empty()) fault_ = plate.name + ' ' + fault_;
    return {{"", device, "clinfo's output", nullptr, notes_}, fault_, is_cut_short};
  }

 private:
  bool has(Field field) const { return fields_.count(field) != 0; }
  std::string text(Field field) const { return has(field) ? fields_.at(field) : ""; }

  void fail(const std::string& fault) {
    if (fault_.empty()) fault_ = fault;
  }
  void fail_to_read(Field field, const std::string& expected) {
    fail(fmt::format("has '{}' for {}, which must be {}", text(field), name_of(field), expected));
  }
  void assume(Field field, const std::string& what) {
    notes_.push_back(fmt::format("clinfo's output lacks {}, so {}.", name_of(field), what));
  }

  // The groups of the pattern, as numbers. Empty unless it matches all of the value.
  std::vector<unsigned long long> numbers_in(Field field, const char* pattern,
                                             int base = 10) const {
    const std::string value = text(field);
    std::smatch match;
    std::regex_match(value, match, std::regex(pattern, std::regex::icase));
    std::vector<unsigned long long> numbers;
    for (std::size_t i = 1; i < match.size(); ++i) {
      numbers.push_back(std::strtoull(match.str(i).c_str(), nullptr, base));
    }
    return numbers;
  }

  std::optional<unsigned> number(Field field, const char* pattern, unsigned least, unsigned most) {
    if (!has(field)) return std::nullopt;
    const auto numbers = numbers_in(field, pattern);
    if (!numbers.empty() && numbers[0] >= least && numbers[0] <= most) return numbers[0];
    fail_to_read(field, fmt::format("a whole number from {} to {}", least, most));
    return std::nullopt;
  }

  std::optional<unsigned> count(Field field) {
    return number(field, R"((\d+))", 1, kMaxDeviceCount);
  }

  Extent max_items_per_dim() {
    const auto sizes = numbers_in(Field::max_items_per_dim, R"((\d+)[ x,/]+(\d+)[ x,/]+(\d+))");
    const auto is_count = [](auto size) { return size >= 1 && size <= kMaxDeviceCount; };
    if (!sizes.empty() && std::all_of(sizes.begin(), sizes.end(), is_count)) {
      return {sizes[0], sizes[1], sizes[2]};
    }
    fail_to_read(Field::max_items_per_dim, "three whole numbers, as in 1024x1024x64");
    return {1, 1, 1};
  }

  // The text has the preferred width first, and then the native one: "8 / 16".
  unsigned float_width() {
    constexpr unsigned kLeastUsualWidth = 4;
    if (!has(Field::float_width)) assume(Field::float_width, "vectors of 4 floats are assumed");
    const auto width = number(Field::float_width, R"((?:\d+ ?/ ?)?(\d+))", 0, kMaxDeviceCount);
    return std::max(width.value_or(kLeastUsualWidth), 1U);
  }

  // As in "32768 (32KiB)".
  std::size_t local_mem_bytes() {
    constexpr unsigned kLeastInFullProfile = 32 << 10;
    if (!has(Field::local_mem)) assume(Field::local_mem, "32 KiB are assumed");
    return number(Field::local_mem, R"((\d+)(?: ?\(.*)?)", 0, kMaxDeviceBytes)
        .value_or(kLeastInFullProfile);
  }

  // OpenCL 2.x requires groups that need not be uniform, and 3.0 made them optional.
  void read_version(model::Device& device) {
    const auto version = numbers_in(Field::version, R"(OpenCL (\d)\.(\d).*)");
    const bool is_known = !version.empty();
    device.predates_offsets = is_known && version[0] == 1 && version[1] == 0;
    device.non_uniform_groups = is_known && version[0] == 2;
    const Field field = Field::non_uniform_groups;
    if (has(field)) {
      const std::string value = replaced(lower_case(text(field)), "cl_", "");
      device.non_uniform_groups = value == "yes" || value == "true";
      if (!device.non_uniform_groups && value != "no" && value != "false") {
        fail_to_read(field, "Yes or No");
      }
    } else if (!is_known || version[0] > 2) {
      assume(field, "a local size is taken to have to divide the range");
    }
  }

  // "0x1002" in the text, "1002h" from AMD's program, and in decimal in JSON.
  unsigned vendor_id() {
    constexpr int kHexadecimal = 16;
    auto id = numbers_in(Field::vendor_id, R"((\d+))");
    if (id.empty()) id = numbers_in(Field::vendor_id, "(?:0x)?([0-9a-f]+)h?", kHexadecimal);
    if (id.empty() && has(Field::vendor_id)) fail_to_read(Field::vendor_id, "a number");
    return id.empty() ? 0 : static_cast<unsigned>(id[0]);
  }

  unsigned compute_capability() {
    const Field field = Field::compute_capability;
    const auto parts = numbers_in(field, R"((\d\d?)[. ](\d))");
    if (parts.empty() && has(field)) fail_to_read(field, "a version, such as 8.6");
    return parts.empty() ? 0 : static_cast<unsigned>(10 * parts[0] + parts[1]);
  }

  // Zero if the name is not that of a known product.
  unsigned capability_by_name(const std::string& name) {
    constexpr std::string_view kPrefix = "sm_";
    const auto known = find_builtin_by_other_name(name);
    const std::string_view family = known ? known->facts.family->id : "";
    const bool is_nvidias = family.rfind(kPrefix, 0) == 0;
    assume(Field::compute_capability, is_nvidias
                                          ? fmt::format("the name gives the family {}", family)
                                          : "the chip is not recognised");
    return is_nvidias ? model::leading_number(family.substr(kPrefix.size())) : 0;
  }

  std::string platform() {
    if (has(Field::platform)) return text(Field::platform);
    const std::string clues = lower_case(text(Field::name) + ' ' + text(Field::version) + ' ' +
                                         text(Field::driver_version));
    for (const PlatformHint& hint : kPlatformHints) {
      if (!contains(clues, hint.part)) continue;
      assume(Field::platform, fmt::format("it is taken to be {}", hint.platform));
      return hint.platform;
    }
    assume(Field::platform, "the driver is unknown");
    return "";
  }

  bool is_cpu() {
    const std::string type = lower_case(text(Field::type));
    const std::array kinds{"cpu", "gpu", "accelerator", "custom", "default"};
    if (!has(Field::type)) {
      assume(Field::type, "the device is taken to be a GPU");
    } else if (std::none_of(kinds.begin(), kinds.end(),
                            [&](const char* kind) { return contains(type, kind); })) {
      fail_to_read(Field::type, "CPU, GPU or Accelerator");
    }
    return contains(type, "cpu");
  }

  model::DeviceIdentity identity() {
    model::DeviceIdentity plate;
    plate.name = text(has(Field::name) ? Field::name : Field::board_name);
    if (plate.name.empty()) plate.name = "An unnamed device";
    if (!has(Field::name)) assume(Field::name, "the chip may not be recognised");
    plate.platform = platform();
    plate.vendor_id = vendor_id();
    plate.is_cpu = is_cpu();
    plate.compute_capability = compute_capability();
    if (plate.vendor_id == kNvidiaId || contains(lower_case(plate.platform), "nvidia")) {
      if (plate.compute_capability == 0) plate.compute_capability = capability_by_name(plate.name);
    }
    plate.preferred_multiple = model::leading_number(text(Field::preferred_multiple));
    return plate;
  }

  const clinfo::Fields& fields_;
  std::vector<std::string> notes_;
  std::string fault_;
};

// clinfo's output may be whole, and say that there is nothing to list.
std::optional<std::string> why_no_device(const std::string& text) {
  const std::string words = bare_name(text);
  if (contains(words, "platforms0") || words == "platforms" || words == "platformsdevices" ||
      contains(words, "clgetplatformids1001")) {
    return "that machine has no OpenCL driver; install its GPU vendor's, or PoCL for its CPU";
  }
  if (contains(words, "devices0")) {
    return "that machine has an OpenCL driver, but the driver finds no device";
  }
  return std::nullopt;
}

}  // namespace

bool is_clinfo(const std::string& text) {
  const std::string plain = lower_case(replaced(text, std::string_view("\0", 1), ""));
  const auto has = [&](const char* part) { return contains(plain, part); };
  if (has("\"format\"") || has("\"format_version\"")) return false;
  return has("cl_device") || has("cl_platform") || has("platform") || has("compute units") ||
         has("device name");
}

std::vector<ClinfoDevice> read_clinfo(const std::string& path, const std::string& text) {
  const std::vector<clinfo::Fields> found = clinfo::find_devices(text);
  if (found.empty()) {
    if (const auto cause = why_no_device(text)) refuse("{}: {}", path, *cause);
    refuse("{} describes no device: it lacks {}. Give all that clinfo prints, without -l", path,
           name_of(Field::name));
  }
  if (found.size() > kMaxDevices) refuse("{} has more than {} devices", path, kMaxDevices);

  std::vector<ClinfoDevice> devices;
  devices.reserve(found.size());
  for (const clinfo::Fields& fields : found) devices.push_back(Builder(fields).build());
  const auto rank = [](const ClinfoDevice& device) {
    return std::pair(device.is_cut_short, !device.is_cut_short && device.target.facts.is_cpu());
  };
  std::stable_sort(devices.begin(), devices.end(),
                   [&](auto& a, auto& b) { return rank(a) < rank(b); });
  for (std::size_t i = 0; i < devices.size(); ++i) devices[i].target.id = std::to_string(i);
  return devices;
}

}  // namespace ndfit::analyzer
