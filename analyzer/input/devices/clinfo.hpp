// Devices from the output of clinfo, as people paste it into a bug report.
#pragma once

#include "input/devices/target.hpp"

namespace ndfit::analyzer {

struct ClinfoDevice {
  Target target;      ///< Its id is its position in the list.
  std::string fault;  ///< Empty if it can be used. Otherwise it names the field at fault.
  bool is_cut_short = false;
};

/// Whether the text is meant as clinfo's output, and not as a saved device.
bool is_clinfo(const std::string& text);

/// GPUs come first, and devices that were cut short last. Refuses a text with no device.
std::vector<ClinfoDevice> read_clinfo(const std::string& path, const std::string& text);

}  // namespace ndfit::analyzer
