// Matches what a driver reports to the rows of families.cpp and drivers.cpp.
#pragma once

#include "model/devices/device.hpp"

namespace ndfit::model {

struct DeviceIdentity {
  std::string platform;
  std::string name;
  unsigned vendor_id = 0;
  bool is_cpu = false;
  unsigned compute_capability = 0;  ///< NVIDIA's: 90 for sm_90.
  unsigned preferred_multiple = 0;  ///< Of a group's size. Zero if the driver states none.
};

/// Sets the device's name, driver and family, and on a GPU its lanes. An unknown chip gets the
/// nearest family, marked as a guess. The device's limits, its compute units as the driver counts
/// them and the driver's version must be set already.
void identify(Device& device, const DeviceIdentity& plate);

}  // namespace ndfit::model
