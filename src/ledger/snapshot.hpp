// A device and a kernel, in the form in which they lie in the ledger.
#pragma once

#include "ledger/text.hpp"
#include "model/devices/device.hpp"

namespace ndfit::ledger {

struct DeviceSnapshot {
  void set(const model::Device& device) {
    name.set(device.name);
    family_id.set(std::string(device.family->id));
    driver_id.set(std::string(device.driver->id));
    figures = device;
  }

  model::Device get() const {
    return {figures, name.get(), "", model::find_family(family_id.get()),
            model::find_driver(driver_id.get())};
  }

  Text<64> name;
  Text<32> family_id;
  Text<32> driver_id;
  model::DeviceFigures figures;
};

struct KernelSnapshot {
  Text<128> kernel;
  DeviceSnapshot device;
  Text<192> finding;  ///< The reason for the verdict, with its line.
  model::Kernel facts;
};

}  // namespace ndfit::ledger
