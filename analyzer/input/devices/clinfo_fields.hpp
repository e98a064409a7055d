// Finds the fields of each device in clinfo's output, whatever its form. Their values stay text.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ndfit::analyzer::clinfo {

enum class Field {
  platform,
  name,
  board_name,
  type,
  vendor_id,
  version,
  driver_version,
  compute_units,
  clock,
  max_items_per_group,
  max_items_per_dim,
  float_width,
  address_bits,
  local_mem,
  non_uniform_groups,
  compute_capability,
  preferred_multiple,
  arm_non_uniform_groups,  ///< It is there if the device lists that extension.
};

using Fields = std::map<Field, std::string>;

/// The label in the usual text, and the key in JSON: "'Max compute units' (CL_DEVICE_...)".
std::string name_of(Field field);

/// In the order of the text. It reads as far as it can, and skips what it does not know.
std::vector<Fields> find_devices(std::string text);

/// Turns the output of `clinfo --json` into the lines of `clinfo --raw`, as far as it is whole.
/// Other text may stand around it. Nothing if there is no such output in the text.
std::optional<std::vector<std::string>> lines_of_json(const std::string& text);

}  // namespace ndfit::analyzer::clinfo
