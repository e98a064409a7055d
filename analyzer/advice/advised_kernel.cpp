#include "advice/advised_kernel.hpp"

#include <regex>

#include "input/error.hpp"
#include "measuring/arguments.hpp"
#include "measuring/values.hpp"
#include "model/cost/occupancy.hpp"
#include "model/cost/orders.hpp"
#include "runtime/kernel_record.hpp"
#include "runtime/settings.hpp"

namespace ndfit::analyzer {
namespace {

std::optional<unsigned> registers_in(const std::string& log, const std::string& kernel) {
  const std::size_t entry = log.find("entry function '" + kernel + "'");
  if (entry == std::string::npos) return std::nullopt;
  std::smatch used;
  if (!std::regex_search(log.begin() + entry, log.end(), used, std::regex(R"(Used (\d+) reg)"))) {
    return std::nullopt;
  }
  return std::stoul(used[1]);
}

// A driver reports a lower limit for a kernel whose largest group would not fit a compute unit.
std::size_t largest_resident_group(const model::Device& device, const model::Kernel& kernel) {
  std::size_t items = model::device_group_limit(device, kernel);
  while (items > 0 && model::occupancy(device, kernel, items).groups_per_unit == 0) {
    items -= std::min<std::size_t>(items, device.lanes);
  }
  return items;
}

// The kernel of advice with no source. Its loop is long enough for idle cores to matter.
model::Kernel assumed_kernel() {
  constexpr double kOperations = 200;
  model::Kernel kernel = model::contiguous_along({}, 0);
  kernel.safety = model::Safety::of(Verdict::splittable);
  kernel.work.operations = kOperations;
  return kernel;
}

Parameter parameter_like(const source::MemoryOrder::Parameter& scanned) {
  Parameter parameter;
  parameter.name = scanned.name;
  parameter.type = scanned.integer_type.empty() ? "struct" : scanned.integer_type;
  parameter.built_in_type = scanned.integer_type;
  parameter.struct_bytes = scanned.bytes;
  resolve_type(parameter, {});
  return parameter;
}

}  // namespace

AdvisedKernel::AdvisedKernel(const Target& target, const KernelFile* file,
                             const std::string& kernel_name, const Resources& resources) {
  const model::Device& device = target.facts;
  const bool is_nvidia = device.driver->id == "nvidia";
  facts = assumed_kernel();
  if (file != nullptr) {
    scan = file->kernel(kernel_name);
    macros = file->scan(kernel_name).macros;
    facts.safety = scan->safety;
    facts.work = scan->work;
    facts.required_local = scan->required_local;
    facts.local_mem_bytes = scan->local_mem_bytes;
    facts.non_uniform_groups = file->scan(kernel_name).non_uniform_groups;
    facts.arm_non_uniform_groups = file->scan(kernel_name).arm_non_uniform_groups;
  }
  if (!is_set(facts.required_local)) facts.max_items_per_group = device.driver->max_kernel_items;

  if (file != nullptr && target.installed != nullptr && !file->obstacle_to_build(kernel_name)) {
    const host::Session session(target.installed);
    const auto program = file->build(session, kernel_name, is_nvidia ? "-cl-nv-verbose" : "");
    const runtime::KernelRecord record(
        runtime::loader(), host::create_kernel(program.get(), scan->name).get(), target.installed,
        std::make_shared<model::Device>(device), file->scan(kernel_name),
        store::Results(runtime::Settings::from_environment().store_folder));
    is_built = true;
    facts = record.facts;
    tuned = record.tuned;
    registers_per_item = registers_in(session.build_log(program.get()), scan->name);
  }

  if (resources.registers_per_item) registers_per_item = resources.registers_per_item;
  facts.local_mem_bytes = resources.local_mem_bytes.value_or(facts.local_mem_bytes);
  if (facts.local_mem_bytes > device.local_mem_bytes) {
    refusal = fmt::format(
        "{} bytes of local memory exceed the {} of {}: a launch would get CL_OUT_OF_RESOURCES",
        facts.local_mem_bytes, device.local_mem_bytes, device.name);
    if (resources.local_mem_bytes) refuse("{}", *refusal);
    return;
  }
  if (resources.max_items_per_group) {
    facts.max_items_per_group = facts.max_tuned_items = *resources.max_items_per_group;
  }
  if (device.is_cpu()) return;
  const unsigned most_registers = device.family->max_registers_per_item;
  const std::size_t fitting = largest_resident_group(device, with_registers());
  if (fitting == 0 || (most_registers != 0 && registers_per_item > most_registers)) {
    refuse("{} registers are more than a work-item can have on {}", registers_per_item.value_or(0),
           device.name);
  }
  facts.max_items_per_group = std::min(facts.max_items_per_group, fitting);
}

AdvisedKernel AdvisedKernel::at(const Range& range,
                                const std::vector<std::string>& arguments) const {
  AdvisedKernel kernel = *this;
  Assignments given = assignments(arguments, "--arg");
  if (!scan) return kernel;
  const auto is_exceeded = [&](const source::IdLimit& limit) {
    return range.size[limit.dim] > limit.items;
  };
  const auto limit = std::find_if(scan->id_limits.begin(), scan->id_limits.end(), is_exceeded);
  if (limit != scan->id_limits.end()) kernel.scan->warnings.push_back(limit->place);
  if (!scan->memory_order) return kernel;

  const source::MemoryOrder& order = *scan->memory_order;
  std::vector<std::string> names;
  std::vector<Parameter> integers;
  for (const auto& parameter : order.parameters) {
    names.push_back(parameter.name);
    if (!parameter.integer_type.empty()) integers.push_back(parameter_like(parameter));
  }
  refuse_unknown_names(given, names);
  const Variables variables = variables_of(range, integers, given, macros);
  std::vector<std::string> values(std::min(names.size(), order.deciding.size()));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::string& text = given[names[i]];
    if (!order.deciding[i] || text.empty()) continue;
    const Bytes bytes = make_value(parameter_like(order.parameters[i]), text, variables);
    values[i].assign(bytes.begin(), bytes.end());
  }
  const auto [work, missing] = order.with(values);
  kernel.facts.work = work;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (missing[i]) kernel.missing_arguments.push_back(names[i]);
  }
  return kernel;
}

model::Kernel AdvisedKernel::with_registers() const {
  model::Kernel kernel = facts;
  kernel.registers_per_item = registers_per_item;
  return kernel;
}

}  // namespace ndfit::analyzer
