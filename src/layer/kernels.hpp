// Follows the program's kernel objects and their arguments, and finds a launch's record.
#pragma once

#include "layer/programs.hpp"
#include "runtime/engine.hpp"

namespace ndfit::layer {

struct Kernel {
  std::shared_ptr<const Builds> builds;  ///< Null if its program is not known.
  /// Set if there is just one build, so that a launch need not ask for its queue's device.
  std::shared_ptr<runtime::KernelRecord> only_record;
  std::unique_ptr<runtime::Arguments> arguments;  ///< Null if nothing needs them.

  std::mutex mutex;
  std::map<cl_device_id, std::shared_ptr<runtime::KernelRecord>> records;  ///< Under the lock.
};

class Kernels final : public runtime::KernelFinder {
 public:
  /// The first two are borrowed.
  Kernels(const Services& services, Objects& objects, bool records_all_arguments)
      : services_(services), objects_(objects), records_all_arguments_(records_all_arguments) {}

  void add(cl_kernel handle, cl_program program, std::string_view name);
  void add_clone(cl_kernel handle, cl_kernel original);

  bool records_arguments() const { return records_any_arguments_; }

  /// For each call that sets an argument, after which the driver may have dropped the old value
  /// even if it refused the new one.
  void note_argument(cl_kernel handle, cl_uint index, cl_int code, std::size_t size,
                     const void* value, runtime::Argument::Kind kind) noexcept;

  /// One twin serves all of a kernel's objects, and such a setting could not be taken off it again.
  void note_exec_info(cl_kernel handle);

  /// An extension's function does not pass through the layer, so it may do what the layer must
  /// know.
  void note_extension(std::string_view function);

  void note_unseen_memory() { may_miss_memory_ = true; }
  void note_sub_devices() { has_sub_devices_ = true; }

  runtime::FoundKernel find(cl_command_queue queue, cl_kernel handle) override;

 private:
  std::shared_ptr<runtime::KernelRecord> record_on(cl_device_id device, cl_kernel handle,
                                                   Kernel& kernel) const;

  const Services& services_;
  const runtime::OpenCl& cl_ = services_.cl;
  Objects& objects_;
  const bool records_all_arguments_;
  std::atomic<bool> records_any_arguments_{false};
  std::atomic<bool> has_sub_devices_{false};
  std::atomic<bool> may_miss_arguments_{false};
  std::atomic<bool> may_miss_memory_{false};
};

}  // namespace ndfit::layer
