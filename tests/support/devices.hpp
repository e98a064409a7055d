// Facts for planning with no driver.
#pragma once

#include "model/cost/orders.hpp"
#include "model/devices/device.hpp"

namespace ndfit::test {

inline model::Device gpu(const char* family = "sm_90", const char* driver = "nvidia") {
  model::Device device;
  device.family = model::find_family(family);
  device.driver = model::find_driver(driver);
  device.compute_units = 132;
  device.clock_mhz = 1980;
  device.lanes = 32;
  device.max_items_per_group = 1024;
  device.max_items_per_dim = {1024, 1024, 64};
  device.local_mem_bytes = 49152;
  return device;
}

inline model::Device cpu(const char* driver = "pocl") {
  model::Device device = gpu("cpu", driver);
  device.compute_units = 2;
  device.lanes = 16;
  device.max_items_per_group = 4096;
  device.max_items_per_dim = {4096, 4096, 4096};
  return device;
}

/// As Rusticl reports it on any CPU with AVX2.
inline model::Device llvmpipe(const char* driver) {
  model::Device device = cpu(driver);
  device.compute_units = 8;
  device.lanes = 8;
  device.max_items_per_group = 1024;
  device.max_items_per_dim = {1024, 1024, 1024};
  return device;
}

/// A short loop that walks memory along x.
inline model::Kernel kernel_that_is(Verdict verdict) {
  model::Kernel kernel = model::contiguous_along({}, 0);
  kernel.safety = model::Safety::of(verdict);
  return kernel;
}

inline constexpr model::Strides kRowMajor = model::Work::kRowMajor;
inline constexpr model::Strides kColumnMajor{kRowMajor[1], kRowMajor[0], kRowMajor[2]};
inline constexpr model::Strides kUnknownOrder = model::Work::kUnknownOrder;

/// Straight code with one load and one store.
inline model::Kernel with_accesses(Verdict verdict, model::Strides load, model::Strides store) {
  model::Kernel kernel = kernel_that_is(verdict);
  kernel.work = {6, false, {{{load, false, 1}, {store, true, 1}}}};
  return kernel;
}

}  // namespace ndfit::test
