// ndfit's C++ interface: plan first, then launch. Handles are borrowed, and nothing throws.
#ifndef NDFIT_NDFIT_HPP
#define NDFIT_NDFIT_HPP

#include <ndfit/ndfit.h>
#include <ndfit/plan.hpp>
#include <ndfit/share.hpp>

#include <utility>

namespace ndfit {

/// Plans a launch of `kernel` on `queue`. Bad handles or an empty range give a plain plan with
/// Reason::invalid_launch, whose launch returns the driver's answer.
NDFIT_EXPORT Plan plan(cl_command_queue queue, cl_kernel kernel, const Range& range,
                       const Options& options = {}) noexcept;

/// The same for a kernel whose groups each load a tile into local memory, with `halo` more elements
/// on each side. The groups' shape suits that halo, and the whole tile fits if each element takes
/// options.local_mem_bytes_per_item.
NDFIT_EXPORT Plan plan(cl_command_queue queue, cl_kernel kernel, const Range& range,
                       const Options& options, const Extent& halo) noexcept;

/// Enqueues a plan. A kernel that can see its groups gets exactly plan.local and plan.groups, or an
/// error. A plan that is not safe for this kernel is refused with CL_INVALID_VALUE.
NDFIT_EXPORT cl_int launch(cl_command_queue queue, cl_kernel kernel, const Plan& plan,
                           cl_uint num_events_in_wait_list = 0,
                           const cl_event* event_wait_list = nullptr,
                           cl_event* event = nullptr) noexcept;

/// The launches that compile every shape needed for the sizes from `least` to `most`. Writes up to
/// `capacity` of them and returns how many there are. Zero means that the span is invalid, or that
/// the driver compiles each shape and the kernel can be neither split nor padded.
NDFIT_EXPORT std::size_t warm_up_plans(cl_command_queue queue, cl_kernel kernel, const Range& least,
                                       const Range& most, Plan* plans,
                                       std::size_t capacity) noexcept;

/// Runs those launches and waits for them. They really run, so first set scratch arguments that
/// suit `most`. Afterwards every size in the span keeps to their shapes. Where there are no such
/// launches it returns CL_INVALID_OPERATION.
NDFIT_EXPORT cl_int warm_up(cl_command_queue queue, cl_kernel kernel, const Range& least,
                            const Range& most) noexcept;

/// A raw handle, or an object of opencl.hpp that holds one, such as a cl::Kernel. With it, the
/// functions below take those objects as the ones above take handles.
template <typename Handle>
struct Borrowed {
  Borrowed(Handle raw) : handle(raw) {}
  template <typename Wrapper, typename = decltype(Handle{std::declval<const Wrapper&>()()})>
  Borrowed(const Wrapper& wrapper) : handle(wrapper()) {}

  Handle handle;
};

inline Plan plan(Borrowed<cl_command_queue> queue, Borrowed<cl_kernel> kernel, const Range& range,
                 const Options& options = {}) noexcept {
  return plan(queue.handle, kernel.handle, range, options);
}

inline Plan plan(Borrowed<cl_command_queue> queue, Borrowed<cl_kernel> kernel, const Range& range,
                 const Options& options, const Extent& halo) noexcept {
  return plan(queue.handle, kernel.handle, range, options, halo);
}

inline cl_int launch(Borrowed<cl_command_queue> queue, Borrowed<cl_kernel> kernel, const Plan& plan,
                     cl_uint num_events_in_wait_list = 0, const cl_event* event_wait_list = nullptr,
                     cl_event* event = nullptr) noexcept {
  return launch(queue.handle, kernel.handle, plan, num_events_in_wait_list, event_wait_list, event);
}

inline std::size_t warm_up_plans(Borrowed<cl_command_queue> queue, Borrowed<cl_kernel> kernel,
                                 const Range& least, const Range& most, Plan* plans,
                                 std::size_t capacity) noexcept {
  return warm_up_plans(queue.handle, kernel.handle, least, most, plans, capacity);
}

inline cl_int warm_up(Borrowed<cl_command_queue> queue, Borrowed<cl_kernel> kernel,
                      const Range& least, const Range& most) noexcept {
  return warm_up(queue.handle, kernel.handle, least, most);
}

}  // namespace ndfit

#endif
