// The layer over the real driver, in this process, with a spy between the two.
#pragma once

#include <functional>

#include "host/session.hpp"
#include "layer/layer.hpp"

namespace ndfit::test {

using runtime::Owned;

runtime::Settings with_twins(runtime::TwinUse use);

/// Every launch that may have a twin gets this form, or else the guarded one.
runtime::Settings forcing(TwinForm form, bool with_constants = false);

/// There can be one at a time.
struct TwinRig {
  explicit TwinRig(const runtime::Settings& settings = forcing(TwinForm::guarded),
                   ledger::Ledger* ledger = nullptr);

  /// These go through the layer. The kernel is named k.
  Owned<cl_program> build(const std::string& source, const std::string& options = "") const;
  Owned<cl_kernel> kernel_of(cl_program program) const;
  Owned<cl_kernel> kernel(const std::string& source, const std::string& options = "") const;
  Owned<cl_mem> zeros(std::size_t count) const;
  cl_int enqueue(cl_kernel kernel, const Range& range, cl_event* event = nullptr) const;

  template <typename Value>
  void set(cl_kernel kernel, cl_uint index, const Value& value) const {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a cl_mem is passed by value
    runtime::check(cl.clSetKernelArg(kernel, index, sizeof value, &value));
  }

  /// Runs a kernel whose first parameter is a buffer of this many zeros.
  enum class Way { through_layer, plain_call };
  std::vector<cl_uint> output(cl_kernel kernel, const Range& range, std::size_t count,
                              Way way = Way::through_layer) const;

  /// Whether the twin ran, and gave the plain call's output.
  bool twin_agrees(cl_kernel kernel, const Range& range, std::size_t count) const;

  const std::size_t* local_or_null() const { return is_set(local) ? local.data() : nullptr; }
  Extent local{};  ///< The local size that launches give. Zeros for NULL.

  // What reaches the driver of twins. Builds count only from source. The functions may return an
  // error in its place.
  std::atomic<int> twins_created{0};
  std::atomic<int> twins_released{0};
  std::atomic<int> twin_builds{0};
  std::atomic<int> twin_launches{0};
  std::atomic<int> padded_twin_launches{0};  ///< In the guarded form.
  std::atomic<TwinForm> latest_form{TwinForm::none};
  std::string latest_source;  ///< Of a twin.
  std::function<void(const std::size_t* local)> before_any_launch;
  std::function<cl_int()> before_twin_build;
  std::function<void()> after_twin_build;
  std::function<cl_int()> before_twin_launch;
  cl_int error_of_any_launch = CL_SUCCESS;

  host::Session session;
  const runtime::OpenCl& driver;
  layer::Layer layer;
  const runtime::OpenCl cl;  ///< What a program calls.
};

/// Its output is the size of the range, in each of the range's elements.
inline constexpr const char* kWritesSize =
    "kernel void k(global uint* out) { out[get_global_id(0)] += get_global_size(0); }";

}  // namespace ndfit::test
