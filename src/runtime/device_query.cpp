#include "runtime/device_query.hpp"

#include <CL/cl_ext.h>

#include <algorithm>
#include <vector>

#include "model/devices/identify.hpp"
#include "system/process.hpp"

namespace ndfit::runtime {
namespace {

bool has_extension(const OpenCl& cl, cl_device_id id, const char* name) {
  return query_text(cl.clGetDeviceInfo, id, CL_DEVICE_EXTENSIONS).find(name) != std::string::npos;
}

model::DeviceIdentity query_nameplate(const OpenCl& cl, cl_device_id id) {
  const auto ask = cl.clGetDeviceInfo;
  model::DeviceIdentity plate;
  plate.platform = query_text(cl.clGetPlatformInfo,
                              query<cl_platform_id>(ask, id, CL_DEVICE_PLATFORM), CL_PLATFORM_NAME);
  plate.name = query_text(ask, id, CL_DEVICE_NAME);
  plate.vendor_id = query<cl_uint>(ask, id, CL_DEVICE_VENDOR_ID);
  plate.is_cpu = (query<cl_device_type>(ask, id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
  if (has_extension(cl, id, "cl_nv_device_attribute_query")) {
    plate.compute_capability = 10 * query<cl_uint>(ask, id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                               query<cl_uint>(ask, id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
  } else if (!plate.is_cpu) {
    // A driver before OpenCL 3.0 refuses this query, and so leaves the zero.
    std::size_t multiple = 0;
    ask(id, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof multiple, &multiple, nullptr);
    plate.preferred_multiple = static_cast<unsigned>(multiple);
  }
  return plate;
}

Extent query_max_items_per_dim(const OpenCl& cl, cl_device_id id) {
  std::vector<std::size_t> sizes(
      query<cl_uint>(cl.clGetDeviceInfo, id, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS));
  check(cl.clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizes.size() * sizeof(std::size_t),
                           sizes.data(), nullptr));
  sizes.resize(3, 1);
  for (std::size_t& size : sizes) size = std::max<std::size_t>(size, 1);
  return {sizes[0], sizes[1], sizes[2]};
}

}  // namespace

model::Device query_device(const OpenCl& cl, cl_device_id id) {
  const auto ask = cl.clGetDeviceInfo;
  const std::string version = query_text(ask, id, CL_DEVICE_VERSION);
  model::Device device;
  device.compute_units = std::max(query<cl_uint>(ask, id, CL_DEVICE_MAX_COMPUTE_UNITS), 1U);
  device.lanes = std::max(query<cl_uint>(ask, id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT), 1U);
  device.max_items_per_group =
      std::max<std::size_t>(query<std::size_t>(ask, id, CL_DEVICE_MAX_WORK_GROUP_SIZE), 1);
  device.max_items_per_dim = query_max_items_per_dim(cl, id);
  device.local_mem_bytes = query<cl_ulong>(ask, id, CL_DEVICE_LOCAL_MEM_SIZE);
  device.address_bits = query<cl_uint>(ask, id, CL_DEVICE_ADDRESS_BITS);
  // OpenCL 2.x requires them, and 3.0 made them optional.
  device.non_uniform_groups =
      version < "OpenCL 3"
          ? version >= "OpenCL 2"
          : query<cl_bool>(ask, id, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) == CL_TRUE;
  device.arm_non_uniform_groups = has_extension(cl, id, "cl_arm_non_uniform_work_group_size");
  device.predates_offsets = version < "OpenCL 1.1";
  device.stack_bytes = std::min(device.stack_bytes, system::default_stack_bytes());
  device.driver_version = query_text(ask, id, CL_DRIVER_VERSION);
  model::identify(device, query_nameplate(cl, id));
  return device;
}

}  // namespace ndfit::runtime
