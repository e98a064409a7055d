#include "runtime/device_query.hpp"

#include <CL/cl_ext.h>

#include <algorithm>
#include <vector>

#include "model/devices/identify.hpp"
#include "system/process.hpp"

namespace ndfit::runtime {
namespace {

class DeviceQuery {
 public:
  DeviceQuery(const OpenCl& cl, cl_device_id id) : cl_(cl), id_(id) {}

  template <typename Value>
  Value get(cl_device_info key) const {
    return query<Value>(cl_.clGetDeviceInfo, id_, key);
  }
  std::string text(cl_device_info key) const { return query_text(cl_.clGetDeviceInfo, id_, key); }

  model::Nameplate nameplate() const {
    model::Nameplate plate;
    plate.platform = query_text(cl_.clGetPlatformInfo, get<cl_platform_id>(CL_DEVICE_PLATFORM),
                                CL_PLATFORM_NAME);
    plate.name = text(CL_DEVICE_NAME);
    plate.vendor_id = get<cl_uint>(CL_DEVICE_VENDOR_ID);
    plate.is_cpu = (get<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
    if (text(CL_DEVICE_EXTENSIONS).find("cl_nv_device_attribute_query") != std::string::npos) {
      plate.compute_capability = 10 * get<cl_uint>(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                                 get<cl_uint>(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    }
    return plate;
  }

  Extent max_items_per_dim() const {
    std::vector<std::size_t> sizes(get<cl_uint>(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS));
    check(cl_.clGetDeviceInfo(id_, CL_DEVICE_MAX_WORK_ITEM_SIZES,
                              sizes.size() * sizeof(std::size_t), sizes.data(), nullptr));
    sizes.resize(3, 1);
    for (std::size_t& size : sizes) size = std::max<std::size_t>(size, 1);
    return {sizes[0], sizes[1], sizes[2]};
  }

  // OpenCL 2.x requires them, and 3.0 made them optional.
  bool has_non_uniform_groups() const {
    const std::string version = text(CL_DEVICE_VERSION);
    if (version < "OpenCL 3") return version >= "OpenCL 2";
    return get<cl_bool>(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) == CL_TRUE;
  }

 private:
  const OpenCl& cl_;
  cl_device_id id_;
};

}  // namespace

model::Device query_device(const OpenCl& cl, cl_device_id id) {
  const DeviceQuery ask(cl, id);
  model::Device device;
  device.compute_units = std::max(ask.get<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS), 1U);
  device.lanes = std::max(ask.get<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT), 1U);
  device.max_items_per_group =
      std::max<std::size_t>(ask.get<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE), 1);
  device.max_items_per_dim = ask.max_items_per_dim();
  device.local_mem_bytes = ask.get<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
  device.address_bits = ask.get<cl_uint>(CL_DEVICE_ADDRESS_BITS);
  device.non_uniform_groups = ask.has_non_uniform_groups();
  device.predates_offsets = ask.text(CL_DEVICE_VERSION) < "OpenCL 1.1";
  device.stack_bytes = std::min(device.stack_bytes, system::default_stack_bytes());
  device.driver_version = ask.text(CL_DRIVER_VERSION);
  model::identify(device, ask.nameplate());
  return device;
}

}  // namespace ndfit::runtime
