/* Switches existing code to ndfit with no edit:
 *
 *   cc -include ndfit/override.h app.c $(pkg-config --cflags --libs ndfit)
 *
 * This header includes nothing, because the program may yet choose its OpenCL version. The
 * declarations in <CL/cl.h> are renamed along with the calls, and so declare ndfit's functions. */
#ifndef NDFIT_OVERRIDE_H
#define NDFIT_OVERRIDE_H

/* Their launches are inline functions, which have then been compiled with the plain call. */
#if defined(CL_HPP_) || defined(BOOST_COMPUTE_COMMAND_QUEUE_HPP) || \
    defined(VIENNACL_OCL_ENQUEUE_HPP_)
#error "Include <ndfit/override.h> before opencl.hpp or any other C++ wrapper of OpenCL."
#endif

#define clEnqueueNDRangeKernel ndfitEnqueueNDRangeKernel
#define clGetEventProfilingInfo ndfitGetEventProfilingInfo

#endif
