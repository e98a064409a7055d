// How the library finds ndfit's layer below it and hands it every call, so that one engine sees all
// of a process's launches. The two may be of different releases, so only frozen types cross here.
#pragma once

#include <ndfit/plan.hpp>

#include <cstdint>

#include "runtime/opencl.hpp"

namespace ndfit::runtime {

/// The public functions that need an engine. It can only grow at its end: a member that is added
/// raises kVersion, and may be read only from a link of that version or a later one.
struct LayerLink {
  static constexpr const char* kName = "ndfitVersionedLayerLink";
  static constexpr std::uint32_t kVersion = 3;

  std::uint32_t version = kVersion;
  decltype(OpenCl::clEnqueueNDRangeKernel) enqueue = nullptr;
  decltype(OpenCl::clGetEventProfilingInfo) profiling_info = nullptr;
  Plan (*plan)(cl_command_queue, cl_kernel, const Range&, const Options&) = nullptr;
  cl_int (*launch)(cl_command_queue, cl_kernel, const Plan&, cl_uint, const cl_event*,
                   cl_event*) = nullptr;
  std::size_t (*warm_up_plans)(cl_command_queue, cl_kernel, const Range&, const Range&, Plan*,
                               std::size_t) = nullptr;
  cl_int (*warm_up)(cl_command_queue, cl_kernel, const Range&, const Range&) = nullptr;
  void (*release_caches)() = nullptr;
  static constexpr std::uint32_t kVersionWithHalo = 3;
  Plan (*plan_with_halo)(cl_command_queue, cl_kernel, const Range&, const Options&,
                         const Extent&) = nullptr;
};

/// The name by which the library and the layer of release 0.1 look for each other. They cannot work
/// with later ones, which would reshape their pieces once more. So a later one stands aside.
inline constexpr const char* kOldLinkName = "ndfitLayerLink";

/// Null if no layer offers the link.
inline const LayerLink* find_layer(const OpenCl& cl) {
  return static_cast<const LayerLink*>(cl.clGetExtensionFunctionAddress(LayerLink::kName));
}

}  // namespace ndfit::runtime
