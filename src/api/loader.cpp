#include "runtime/opencl.hpp"

namespace ndfit::runtime {

const OpenCl& loader() {
  static const OpenCl table = [] {
    OpenCl cl{};
    cl.clEnqueueNDRangeKernel = clEnqueueNDRangeKernel;
    cl.clFinish = clFinish;
    cl.clFlush = clFlush;
    cl.clGetCommandQueueInfo = clGetCommandQueueInfo;
    cl.clGetDeviceInfo = clGetDeviceInfo;
    cl.clGetEventInfo = clGetEventInfo;
    cl.clGetEventProfilingInfo = clGetEventProfilingInfo;
    cl.clGetExtensionFunctionAddress = clGetExtensionFunctionAddress;
    cl.clGetKernelArgInfo = clGetKernelArgInfo;
    cl.clGetKernelInfo = clGetKernelInfo;
    cl.clGetKernelWorkGroupInfo = clGetKernelWorkGroupInfo;
    cl.clGetPlatformInfo = clGetPlatformInfo;
    cl.clGetProgramBuildInfo = clGetProgramBuildInfo;
    cl.clGetProgramInfo = clGetProgramInfo;
    cl.clReleaseEvent = clReleaseEvent;
    cl.clReleaseProgram = clReleaseProgram;
    cl.clRetainEvent = clRetainEvent;
    cl.clRetainProgram = clRetainProgram;
    cl.clSetKernelArg = clSetKernelArg;
    return cl;
  }();
  return table;
}

}  // namespace ndfit::runtime
