#include "layer/build.hpp"

#include <algorithm>

#include "runtime/device_query.hpp"

namespace ndfit::layer {
namespace {

using runtime::KernelRecord;

bool has_twin(const planner::TunedShapes& tuned) {
  return std::any_of(tuned.shapes.begin(), tuned.shapes.end(),
                     [](const planner::TunedShape& shape) { return shape.twin.has_value(); });
}

std::string_view line_of(std::string_view text, unsigned number) {
  for (; number > 1; --number) text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, text.find('\n'));
}

std::shared_ptr<const model::Device> facts_of(const runtime::OpenCl& cl, cl_device_id device) {
  return std::make_shared<model::Device>(runtime::query_device(cl, device));
}

}  // namespace

Build::Build(const Services& services, cl_program program, cl_device_id device, Scanned what)
    : scanned(std::move(what)),
      services_(services),
      program_(program),
      device_(device),
      device_facts_(facts_of(services.cl, device)) {}

std::shared_ptr<KernelRecord> Build::record_of(cl_kernel kernel, std::string_view name) {
  std::unique_lock lock(mutex_);
  if (const auto known = records_.find(name); known != records_.end()) return known->second;
  lock.unlock();

  const auto record = new_record(kernel, device_);
  const source::KernelScan& scan = scanned.scan->find(record->name);
  const bool is_forced = services_.settings.twins == runtime::TwinUse::always;
  if (may_have_twins(scan) && (is_forced || services_.tunes || has_twin(record->tuned))) {
    record->twins = twins_of(scan, record->store_key);
  }
  lock.lock();
  return records_.try_emplace(std::string(name), record).first->second;
}

std::shared_ptr<KernelRecord> Build::new_record(cl_kernel kernel, cl_device_id device) const {
  auto facts = device == device_ ? device_facts_ : facts_of(services_.cl, device);
  auto record = std::make_shared<KernelRecord>(services_.cl, kernel, device, std::move(facts),
                                               *scanned.scan, services_.results);
  if (scanned.sources) record->build_options = scanned.sources->options_text();
  if (scanned.sources && services_.reports && record->definition.file.empty()) {
    record->first_line = line_of(scanned.sources->text, record->definition.line);
  }
  if (scanned.relaxes_maths) record->facts.safety.has_relaxed_maths = true;
  return record;
}

bool Build::may_have_twins(const source::KernelScan& kernel) const {
  return services_.settings.allows_twins() && scanned.allows_twins &&
         kernel.safety.allows(TwinForm::copy);
}

std::shared_ptr<runtime::Twins> Build::twins_of(const source::KernelScan& kernel,
                                                const store::Key& key) {
  const runtime::Twins::Original original{
      runtime::query<cl_context>(services_.cl.clGetProgramInfo, program_, CL_PROGRAM_CONTEXT),
      device_,
      std::string(device_facts_->driver->id),
      scanned.sources,
      kernel.name,
      kernel.safety,
      key};
  const std::lock_guard lock(mutex_);
  std::shared_ptr<runtime::Twins>& twins = twins_[kernel.name];
  if (!twins)
    twins = std::make_shared<runtime::Twins>(services_.cl, original, services_.settings.log);
  return twins;
}

void Build::load_twins() {
  for (const source::KernelScan& kernel : scanned.scan->functions) {
    if (!may_have_twins(kernel)) continue;
    const auto key = store::Key::of(*device_facts_, kernel.name, scanned.scan->digest);
    for (const planner::TunedShape& result : services_.results.load(key).shapes) {
      if (result.twin) twins_of(kernel, key)->load(result, store::TwinBinaries(services_.results));
    }
  }
}

cl_uint Build::references_to(cl_context context) {
  const std::lock_guard lock(mutex_);
  cl_uint count = 0;
  for (const auto& [name, twins] : twins_) count += twins->references_to(context);
  return count;
}

}  // namespace ndfit::layer
