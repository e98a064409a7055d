#include "input/devices/clinfo_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "text/strings.hpp"

namespace ndfit::analyzer::clinfo {
namespace {

// Longer than any real value, and short enough for std::regex, for a message, and for a copy in
// each device.
constexpr std::size_t kLongestValue = 300;

struct Label {
  Field field;
  std::string_view text;
  std::string_view key{};  // With --raw and --json.
};

// A field's first row has the label of the usual clinfo. AMD's drivers bring another program of
// that name, whose labels follow where they differ. A field in several lines is joined up.
// clang-format off
constexpr std::array<Label, 29> kLabels{{
    {Field::platform,            "Platform Name",           "CL_PLATFORM_NAME"},
    {Field::name,                "Device Name",             "CL_DEVICE_NAME"},
    {Field::board_name,          "Device Board Name (AMD)", "CL_DEVICE_BOARD_NAME_AMD"},
    {Field::type,                "Device Type",             "CL_DEVICE_TYPE"},
    {Field::vendor_id,           "Device Vendor ID",        "CL_DEVICE_VENDOR_ID"},
    {Field::version,             "Device Version",          "CL_DEVICE_VERSION"},
    {Field::driver_version,      "Driver Version",          "CL_DRIVER_VERSION"},
    {Field::compute_units,       "Max compute units",       "CL_DEVICE_MAX_COMPUTE_UNITS"},
    {Field::clock,               "Max clock frequency",     "CL_DEVICE_MAX_CLOCK_FREQUENCY"},
    {Field::max_items_per_group, "Max work group size",     "CL_DEVICE_MAX_WORK_GROUP_SIZE"},
    {Field::max_items_per_dim,   "Max work item sizes",     "CL_DEVICE_MAX_WORK_ITEM_SIZES"},
    {Field::float_width,         "float",                   "CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT"},
    {Field::address_bits,        "Address bits",            "CL_DEVICE_ADDRESS_BITS"},
    {Field::local_mem,           "Local memory size",       "CL_DEVICE_LOCAL_MEM_SIZE"},
    {Field::non_uniform_groups,  "Non-uniform work-groups", "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT"},
    {Field::compute_capability,  "Compute Capability (NV)", "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV"},
    {Field::compute_capability,  "",                        "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV"},
    {Field::preferred_multiple,  "Preferred work group size multiple (kernel)", "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"},
    {Field::preferred_multiple,  "Preferred work group size multiple (device)", "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"},
    {Field::preferred_multiple,  "Preferred work group size multiple"},
    {Field::preferred_multiple,  "Kernel Preferred work group size multiple"},
    {Field::name,                "Name"},
    {Field::board_name,          "Board name"},
    {Field::vendor_id,           "Vendor ID"},
    {Field::version,             "Version"},
    {Field::max_items_per_dim,   "Max work items[0]"},
    {Field::max_items_per_dim,   "Max work items[1]"},
    {Field::max_items_per_dim,   "Max work items[2]"},
    {Field::float_width,         "Native vector width float"},
}};
// clang-format on

// PowerShell saves UTF-16, in which ASCII is the same but for zeros. A page in a browser gives
// spaces that do not break.
std::string as_plain_text(std::string text) {
  text.erase(std::remove(text.begin(), text.end(), '\0'), text.end());
  text.erase(0, text.find_first_not_of("\xEF\xBB\xBF\xFE\xFF"));
  text = replaced(replaced(text, "\xC2\xA0", " "), "\r\n", "\n");
  std::replace(text.begin(), text.end(), '\r', '\n');
  std::replace(text.begin(), text.end(), '\t', ' ');
  return text;
}

// With single spaces, and without the marks of a quotation or --raw's "[POCL/0]".
std::string tidied(std::string line) {
  const auto are_spaces = [](char a, char b) { return a == ' ' && b == ' '; };
  line.erase(std::unique(line.begin(), line.end(), are_spaces), line.end());
  line.erase(0, line.find_first_not_of(" >`"));
  const std::size_t end_of_tag = line.find("] CL_");
  if (line.rfind('[', 0) == 0 && end_of_tag != std::string::npos) line.erase(0, end_of_tag + 2);
  return trimmed(line);
}

std::optional<std::string> value_after(std::string_view label, const std::string& line) {
  const bool starts_with_it =
      !label.empty() && lower_case(line.substr(0, label.size())) == lower_case(std::string(label));
  if (!starts_with_it) return std::nullopt;
  const std::size_t start = std::min(line.find_first_not_of(" :=", label.size()), line.size());
  if (start == label.size() && start != line.size()) return std::nullopt;  // a longer word
  return line.substr(start);
}

struct Entry {
  Label label;
  std::string value;
};

std::optional<Entry> entry_of(const std::string& line) {
  // These start as one of the labels does.
  for (const char* other : {"Max work group size (AMD)", "Local memory size per CU (AMD)"}) {
    if (value_after(other, line)) return std::nullopt;
  }
  for (const Label& label : kLabels) {
    auto value = value_after(label.text, line);
    if (!value) value = value_after(label.key, line);
    // Where a query fails, clinfo prints the error in angle brackets.
    if (value && !value->empty() && value->front() != '<')
      return Entry{label, value->substr(0, kLongestValue)};
  }
  return std::nullopt;
}

bool is_continuation(const Label& label) {
  return label.text.empty() || label.text == "Max work items[1]" ||
         label.text == "Max work items[2]";
}

// "Name" and "Version" could start any sentence of a bug report, or be a part of other output.
bool is_only_for_amds_program(const Label& label) {
  return label.text == "Name" || label.text == "Version";
}

class Reader {
 public:
  void read(const std::string& line) {
    // The end of clinfo's output names the devices again.
    if (value_after("NULL platform behavior", line)) is_in_summary_ = true;
    if (value_after("Number of platforms", line)) is_in_summary_ = false;
    if (is_in_summary_) return;
    if (const auto entry = entry_of(line)) take(entry->label, entry->value);
    if (contains(line, "cl_arm_non_uniform_work_group_size"))
      current_[Field::arm_non_uniform_groups];
  }

  std::vector<Fields> finish() {
    end_device();
    return std::move(devices_);
  }

 private:
  void take(const Label& label, const std::string& value) {
    const bool is_known = current_.count(label.field) != 0;
    if (label.field == Field::platform) {
      end_device();
      platform_ = value;
    } else if (is_continuation(label)) {
      if (is_known && current_[label.field].size() < kLongestValue)
        current_[label.field] += ' ' + value;
    } else if (label.field == Field::preferred_multiple) {
      current_[label.field] = value;  // A kernel's multiple comes after the device's, and is surer.
    } else if (is_only_for_amds_program(label)) {
      if (current_.count(Field::compute_units) != 0) current_.emplace(label.field, value);
    } else {
      // The usual clinfo starts a device with its name, and AMD's with its type.
      if (is_known && (label.field == Field::name || label.field == Field::type)) end_device();
      current_.emplace(label.field, value);
    }
  }

  void end_device() {
    const bool is_device = current_.count(Field::name) != 0 || current_.count(Field::type) != 0 ||
                           current_.count(Field::compute_units) != 0;
    if (!platform_.empty()) current_[Field::platform] = platform_;
    if (is_device) devices_.push_back(current_);
    current_.clear();
  }

  std::vector<Fields> devices_;
  Fields current_;
  std::string platform_;
  bool is_in_summary_ = false;
};

// A paste may end in the middle of a number. No limit of a group or of local memory that is cut
// short is a multiple of 32, and all whole ones are but for VideoCore's 12.
bool ends_in_a_cut_number(const std::string& last_line) {
  const auto entry = entry_of(last_line);
  if (!entry || entry->value.find_first_not_of("0123456789") != std::string::npos) return false;
  const Field field = entry->label.field;
  const bool is_limit = field == Field::max_items_per_group || field == Field::local_mem ||
                        field == Field::address_bits;
  const unsigned long number = std::strtoul(entry->value.c_str(), nullptr, 10);
  return is_limit && number % (field == Field::local_mem ? 1024 : 32) != 0 && number != 12;
}

}  // namespace

std::string name_of(Field field) {
  const Label& label = *std::find_if(kLabels.begin(), kLabels.end(),
                                     [&](const Label& row) { return row.field == field; });
  return fmt::format("'{}' ({})", label.text, label.key);
}

std::vector<Fields> find_devices(std::string text) {
  std::vector<std::string> lines = split(as_plain_text(std::move(text)), '\n');
  std::transform(lines.begin(), lines.end(), lines.begin(), tidied);
  if (auto from_json = lines_of_json(fmt::to_string(fmt::join(lines, " ")))) {
    lines = std::move(*from_json);
  } else if (ends_in_a_cut_number(lines.back())) {
    lines.pop_back();
  }
  Reader reader;
  for (const std::string& line : lines) reader.read(line);
  return reader.finish();
}

}  // namespace ndfit::analyzer::clinfo
