#pragma once

#include "model/devices/device.hpp"
#include "runtime/opencl.hpp"

namespace ndfit::runtime {

/// Asks the driver for a device's figures, and matches it to a chip family and a driver's row.
model::Device query_device(const OpenCl& cl, cl_device_id id);

}  // namespace ndfit::runtime
