#include "layer/kernels.hpp"

#include <cstring>

#include "runtime/device_query.hpp"

namespace ndfit::layer {

using runtime::Argument;
using runtime::KernelRecord;
using runtime::query;

// The records are made now, so that the first launch has only its plan to make.
void Kernels::add(cl_kernel handle, cl_program program, std::string_view name) {
  auto* const known = objects_.borrow<Program>(program);
  if (auto shared = known != nullptr ? known->shared_kernel(name) : nullptr) {
    return objects_.add(handle, std::move(shared), program);
  }
  const auto kernel = std::make_shared<Kernel>();
  if (known != nullptr) kernel->builds = known->builds();

  std::optional<cl_uint> argument_count;
  const auto add_record = [&](Build& build) {
    const auto record = build.record_of(handle, name);
    if (kernel->builds->size() == 1) kernel->only_record = record;
    if (records_all_arguments_ || record->twins || record->order_cache ||
        record->tuned.has_winner()) {
      argument_count = record->own_argument_count;
    }
  };
  if (kernel->builds) {
    for (const auto& entry : *kernel->builds) runtime::quietly([&] { add_record(*entry.second); });
  }
  if (argument_count) {
    kernel->arguments =
        std::make_unique<runtime::Arguments>(runtime::ArgumentList(*argument_count));
    records_any_arguments_ = true;
  } else if (kernel->only_record) {
    known->share(name, kernel);
  }
  objects_.add(handle, kernel, program);
}

void Kernels::add_clone(cl_kernel handle, cl_kernel original) {
  const auto kernel = std::make_shared<Kernel>();
  if (const auto known = objects_.find<Kernel>(original)) {
    kernel->builds = known->builds;
    kernel->only_record = known->only_record;
    if (known->arguments) kernel->arguments = known->arguments->clone();
  }
  objects_.add(handle, kernel, query<cl_program>(cl_.clGetKernelInfo, handle, CL_KERNEL_PROGRAM));
}

void Kernels::note_argument(cl_kernel handle, cl_uint index, cl_int code, std::size_t size,
                            const void* value, Argument::Kind kind) noexcept {
  const auto note = [&] {
    const Kernel* kernel = objects_.borrow<Kernel>(handle);
    if (kernel == nullptr || !kernel->arguments) return;
    if (code != CL_SUCCESS) return kernel->arguments->set(index, {});

    Argument argument = Argument::of(size, value);
    // Any value of this size may be a handle, so it is looked up and never followed.
    const void* object = nullptr;
    if (value != nullptr && size == sizeof object) std::memcpy(&object, value, size);
    if (kind == Argument::Kind::svm_pointer) {
      argument.kind = kind;
    } else if (object != nullptr) {
      argument.resource = objects_.find<runtime::Resource>(object);
      if (!argument.resource && may_miss_memory_) argument = {};
    }
    kernel->arguments->set(index, std::move(argument));
  };
  runtime::or_else(note, [&] { may_miss_arguments_ = true; });
}

void Kernels::note_exec_info(cl_kernel handle) {
  const auto kernel = objects_.find<Kernel>(handle);
  if (kernel && kernel->arguments) kernel->arguments->lose_track();
}

void Kernels::note_extension(std::string_view function) {
  const auto has = [&](std::string_view part) {
    return function.find(part) != std::string_view::npos;
  };
  if (has("SetKernel")) may_miss_arguments_ = true;
  if (has("SubDevices")) has_sub_devices_ = true;
  const bool makes_object = has("Buffer") || has("Image") || has("From") || has("Sampler") ||
                            has("Memory") || has("Alloc");
  if (makes_object && !has("Command") && !has("Enqueue")) may_miss_memory_ = true;
}

runtime::FoundKernel Kernels::find(cl_command_queue queue, cl_kernel handle) {
  auto* const kernel = objects_.borrow<Kernel>(handle);
  if (kernel == nullptr) throw runtime::ClError(CL_INVALID_KERNEL);
  const runtime::Arguments* arguments = may_miss_arguments_ ? nullptr : kernel->arguments.get();
  if (kernel->only_record && !has_sub_devices_) {
    // The kernel object keeps its record alive, so the launch is spared the counting of references.
    return {{std::shared_ptr<void>(), kernel->only_record.get()}, arguments};
  }

  auto* const device = runtime::device_of(cl_, queue);
  std::unique_lock lock(kernel->mutex);
  if (const auto known = kernel->records.find(device); known != kernel->records.end()) {
    return {known->second, arguments};
  }
  lock.unlock();
  const auto record = record_on(device, handle, *kernel);
  lock.lock();
  return {kernel->records[device] = record, arguments};
}

// A sub-device runs its parent's build.
std::shared_ptr<KernelRecord> Kernels::record_on(cl_device_id device, cl_kernel handle,
                                                 Kernel& kernel) const {
  for (cl_device_id id = device; id != nullptr && kernel.builds && !kernel.builds->empty();
       id = query<cl_device_id>(cl_.clGetDeviceInfo, id, CL_DEVICE_PARENT_DEVICE)) {
    const auto build = kernel.builds->find(id);
    if (build == kernel.builds->end()) continue;
    if (id != device) return build->second->new_record(handle, device);
    return build->second->record_of(
        handle, runtime::query_text(cl_.clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME));
  }
  return std::make_shared<KernelRecord>(
      cl_, handle, device, std::make_shared<model::Device>(runtime::query_device(cl_, device)),
      source::ProgramScan(), services_.results);
}

}  // namespace ndfit::layer
