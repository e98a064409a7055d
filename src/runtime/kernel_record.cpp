#include "runtime/kernel_record.hpp"

#include <algorithm>

namespace ndfit::runtime {

std::optional<cl_uint> find_range_argument(const OpenCl& cl, cl_kernel kernel,
                                           const source::KernelScan& scan) {
  const auto count = query<cl_uint>(cl.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  if (count == 0) return std::nullopt;
  const bool takes_range = or_else(
      [&] {
        return query_text(cl.clGetKernelArgInfo, kernel, count - 1, CL_KERNEL_ARG_NAME) ==
               "ndfit_range";
      },
      [&] { return scan.range_index == count - 1; });
  return takes_range ? std::optional(count - 1) : std::nullopt;
}

GroupLimits query_group_limits(const OpenCl& cl, cl_kernel kernel, cl_device_id device) {
  const auto ask = [&](auto value, cl_kernel_work_group_info key) {
    return query<decltype(value)>(cl.clGetKernelWorkGroupInfo, kernel, device, key);
  };
  const Extent required = ask(Extent{}, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  return {std::max<std::size_t>(ask(std::size_t{}, CL_KERNEL_WORK_GROUP_SIZE), 1),
          volume(required) != 0 ? required : Extent{}, ask(cl_ulong{}, CL_KERNEL_LOCAL_MEM_SIZE)};
}

KernelRecord::KernelRecord(const OpenCl& cl, cl_kernel handle, cl_device_id device_id,
                           std::shared_ptr<const model::Device> device_facts,
                           const source::ProgramScan& scan, const store::Results& results)
    : name(query_text(cl.clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME)),
      device(std::move(device_facts)),
      store_key(store::Key::of(*device, name, scan.digest)),
      id(store_key.digest()),
      tuned(results.load(store_key)) {
  const source::KernelScan& own = scan.find(name);
  reason = own.reason;
  definition = own.definition;
  parameter_names = own.parameter_names;
  grid_stride_line = own.grid_stride_line;
  may_hide_pointers = scan.may_hide_pointers;
  range_argument = find_range_argument(cl, handle, own);
  own_argument_count =
      range_argument.value_or(query<cl_uint>(cl.clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS));
  is_floating_point = own.is_floating_point;
  accesses = own.accesses;
  if (own.memory_order) order_cache = std::make_unique<OrderCache>(own.memory_order);
  facts.safety = own.safety;
  if (own.safety.verdict == Verdict::guarded && !range_argument) facts.safety = {};
  facts.safety.takes_range = range_argument.has_value();
  facts.safety.may_assume.are_aligned &= device->driver->gains_from_alignment;
  facts.work = own.work;
  facts.non_uniform_groups = scan.non_uniform_groups;
  facts.arm_non_uniform_groups = scan.arm_non_uniform_groups;

  std::tie(facts.max_items_per_group, facts.required_local, facts.local_mem_bytes) =
      query_group_limits(cl, handle, device_id);
  if (facts.max_items_per_group == device->driver->max_kernel_items) {
    facts.max_tuned_items = device->max_items_per_group;
  }
  forget_plans();
}

model::Kernel KernelRecord::current_facts() const {
  model::Kernel current = facts;
  current.max_items_per_group = std::min(facts.max_items_per_group, accepted_items.load());
  current.max_tuned_items = std::min(facts.max_tuned_items, accepted_items.load());
  return current;
}

planner::Integers KernelRecord::integers_in(const Arguments& arguments) const {
  return arguments.read([&](const auto& list) { return integers_of(list, is_floating_point); });
}

void KernelRecord::note_refusal(std::size_t items_per_group) {
  accepted_items = std::min(accepted_items.load(), std::max<std::size_t>(items_per_group / 2, 1));
  forget_plans();
}

void KernelRecord::forget_plans() {
  static std::atomic<std::uint64_t> last_key{0};
  plan_key = ++last_key;
}

// In a smaller range, no order could cost as much as it takes to find it.
bool FoundKernel::has_order_from_arguments(const Range& range) const {
  constexpr std::size_t kLeastItems = std::size_t{1} << 16;
  if (!record->order_cache || arguments == nullptr) return false;
  const std::size_t items = volume(range.size);
  return items >= kLeastItems && *std::max_element(range.size.begin(), range.size.end()) < items;
}

// Relaxed maths rounds differently in different shapes, so there a launch must always get the same.
model::Kernel FoundKernel::facts_for(const Range& range, bool may_use_history) const {
  model::Kernel facts = record->current_facts();
  if (!has_order_from_arguments(range)) return facts;
  const bool may_give_up = may_use_history && !facts.safety.has_relaxed_maths;
  facts.work = record->order_cache->work_with(*arguments, may_give_up).value_or(facts.work);
  return facts;
}

}  // namespace ndfit::runtime
