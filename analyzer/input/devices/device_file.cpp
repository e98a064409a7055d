#include "input/devices/device_file.hpp"

#include <algorithm>

#include "input/error.hpp"

namespace ndfit::analyzer {
namespace {

constexpr store::Format kFormat{"ndfit-device", 1, 1};

class Fields {
 public:
  Fields(const std::string& path, const store::Document& json) : path_(path), json_(json) {}

  std::string text(const char* key) const {
    if (!at(key).is_string()) refuse("{}: {} must be a text in quotes", path_, key);
    return at(key);
  }

  bool flag(const char* key) const {
    if (!at(key).is_boolean()) refuse("{}: {} must be true or false", path_, key);
    return at(key);
  }

  bool has_flag(const char* key) const { return json_.contains(key) && flag(key); }

  unsigned number(const char* key, unsigned least, unsigned most) const {
    if (!is_within(at(key), least, most)) {
      refuse("{}: {} must be a whole number from {} to {}", path_, key, least, most);
    }
    return at(key);
  }

  unsigned count(const char* key) const { return number(key, 1, kMaxDeviceCount); }

  Extent extent(const char* key) const {
    const store::Document& list = at(key);
    const auto is_count = [](const auto& value) { return is_within(value, 1, kMaxDeviceCount); };
    if (!list.is_array() || list.size() < 3 || !std::all_of(list.begin(), list.end(), is_count)) {
      refuse("{}: {} must be a list of three whole numbers from 1 to {}", path_, key,
             kMaxDeviceCount);
    }
    return {list[0], list[1], list[2]};
  }

 private:
  static bool is_within(const store::Document& value, unsigned least, unsigned most) {
    return value.is_number_integer() && value >= least && value <= most;
  }

  const store::Document& at(const char* key) const {
    if (!json_.contains(key)) refuse("{} lacks the field {}", path_, key);
    return json_[key];
  }

  const std::string& path_;
  const store::Document& json_;
};

store::Document parse(const std::string& path, const std::string& text) try {
  if (text.find_first_of("{[") == std::string::npos) {
    refuse("{} is neither a saved device nor clinfo's output", path);
  }
  return store::parse_json(text, kFormat);
} catch (const store::BadFile& error) {
  const bool is_of_another_format = std::string_view(error.what()).rfind("is not", 0) == 0;
  refuse("{} {}{}", path, error.what(),
         is_of_another_format ? ": its field format is missing, or names another" : "");
}

}  // namespace

Json device_json(const Target& target) {
  const model::Device& device = target.facts;
  Json json = store::envelope(kFormat);
  json.update({{"name", device.name},
               {"source", target.source},
               {"family", device.family->id},
               {"family_is_guess", device.family_is_guess},
               {"driver", device.driver->id},
               {"driver_version", device.driver_version},
               {"compute_units", device.compute_units},
               {"clock_mhz", device.clock_mhz},
               {"lanes", device.lanes},
               {"max_items_per_group", device.max_items_per_group},
               {"max_items_per_dim", device.max_items_per_dim},
               {"local_mem_bytes", device.local_mem_bytes},
               {"address_bits", device.address_bits},
               {"non_uniform_groups", device.non_uniform_groups}});
  if (device.predates_offsets) json["predates_offsets"] = true;
  if (device.arm_non_uniform_groups) json["arm_non_uniform_groups"] = true;
  return json;
}

Target parse_saved_device(const std::string& path, const std::string& text) {
  const store::Document json = parse(path, text);
  const Fields fields(path, json);

  model::Device device;
  device.name = fields.text("name");
  device.family = model::find_family(fields.text("family"));
  device.family_is_guess = fields.flag("family_is_guess");
  if (device.family == nullptr) {
    device.family = model::find_family("generic-gpu");
    device.family_is_guess = true;
  }
  device.driver = model::find_driver(fields.text("driver"));
  if (device.driver == nullptr) refuse("{}: unknown driver {}", path, json["driver"].dump());
  device.driver_version = fields.text("driver_version");
  device.compute_units = fields.count("compute_units");
  device.clock_mhz = fields.count("clock_mhz");
  device.lanes = fields.count("lanes");
  device.max_items_per_group = fields.count("max_items_per_group");
  device.max_items_per_dim = fields.extent("max_items_per_dim");
  device.local_mem_bytes = fields.number("local_mem_bytes", 0, kMaxDeviceBytes);
  device.address_bits = fields.number("address_bits", 32, 64);
  device.non_uniform_groups = fields.flag("non_uniform_groups");
  device.predates_offsets = fields.has_flag("predates_offsets");
  device.arm_non_uniform_groups = fields.has_flag("arm_non_uniform_groups");
  return {path, device, fields.text("source")};
}

}  // namespace ndfit::analyzer
