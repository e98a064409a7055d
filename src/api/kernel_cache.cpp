#include "api/kernel_cache.hpp"

#include <vector>

#include "runtime/device_query.hpp"

namespace ndfit::api {
namespace {

using runtime::query;

// No rebuild is faster than this, so none can lie between two launches that are closer together.
constexpr std::chrono::milliseconds kShortestRebuild{1};

// Some drivers leave a program's kernels out of its reference count, so a program that seems dead
// may be in use. It is dropped after this long, which at worst costs one more scan.
constexpr std::chrono::seconds kIdleTime{1};

constexpr std::size_t kMaxKernelsWithoutProgram = 1024;

// A buffer for a string that the driver returns. It is left uninitialized, because every launch
// makes two of them.
using Buffer = std::array<char, 4096>;

}  // namespace

runtime::FoundKernel KernelCache::find(cl_command_queue queue, cl_kernel kernel) {
  const Key key{query<cl_program>(cl_.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM),
                runtime::device_of(cl_, queue)};
  Buffer name_buffer;
  Buffer options_buffer;
  std::string long_options;
  runtime::check(cl_.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name_buffer.size(),
                                     name_buffer.data(), nullptr));
  const std::string_view name = name_buffer.data();
  std::string_view options;
  options_buffer[0] = '\0';
  const cl_int code =
      cl_.clGetProgramBuildInfo(key.first, key.second, CL_PROGRAM_BUILD_OPTIONS,
                                options_buffer.size(), options_buffer.data(), nullptr);
  if (code == CL_INVALID_PROGRAM) return find_without_program(kernel, key.second, name);
  if (code == CL_SUCCESS) {
    options = options_buffer.data();
  } else {
    options = long_options = runtime::query_text(cl_.clGetProgramBuildInfo, key.first, key.second,
                                                 CL_PROGRAM_BUILD_OPTIONS);
  }

  std::shared_ptr<Program> program;  // released after the lock
  std::unique_lock lock(mutex_);
  const auto known = programs_.find(key);
  if (known != programs_.end() && is_still_the_same_build(*known->second, options)) {
    Program& entry = *known->second;
    entry.was_used = true;
    const auto record = entry.kernels.find(name);
    if (record != entry.kernels.end()) return {record->second};
    program = known->second;
  }
  lock.unlock();

  if (!program) program = add_program(key, options);
  auto record = std::make_shared<runtime::KernelRecord>(cl_, kernel, key.second, program->device,
                                                        program->scan, results_);
  lock.lock();
  return {program->kernels.try_emplace(std::string(name), std::move(record)).first->second};
}

// Intel's CPU runtime forgets a program at its last release, though its kernels live on, and a
// guarded one among them still needs its range. There is no program to hold, so a record is found
// by all that the driver says of the kernel.
runtime::FoundKernel KernelCache::find_without_program(cl_kernel kernel, cl_device_id device,
                                                       std::string_view name) {
  source::ProgramScan scan;
  scan.unlisted.reason.cause = source::Cause::released_program;
  const std::tuple traits(device, name, runtime::find_range_argument(cl_, kernel, scan.unlisted),
                          runtime::query_group_limits(cl_, kernel, device));

  std::unique_lock lock(mutex_);
  const auto known = without_program_.find(traits);
  if (known != without_program_.end()) return {known->second};
  lock.unlock();

  auto record = std::make_shared<runtime::KernelRecord>(
      cl_, kernel, device, std::make_shared<model::Device>(runtime::query_device(cl_, device)),
      scan, store::Results({}));
  lock.lock();
  if (without_program_.size() == kMaxKernelsWithoutProgram) without_program_.clear();
  return {without_program_.try_emplace(KernelTraits(traits), std::move(record)).first->second};
}

// A rebuild with the same options leaves no trace in the driver, so only the includes can show it.
bool KernelCache::is_still_the_same_build(Program& program, std::string_view options) {
  if (program.options != options) return false;
  if (program.includes.empty()) return true;
  const Clock::time_point now = Clock::now();
  if (now - program.last_launch >= kShortestRebuild && !program.includes.are_unchanged()) {
    return false;
  }
  program.last_launch = now;
  return true;
}

std::shared_ptr<KernelCache::Program> KernelCache::add_program(const Key& key,
                                                               std::string_view options) {
  auto program = std::make_shared<Program>();
  runtime::check(cl_.clRetainProgram(key.first));
  program->handle = {key.first, cl_.clReleaseProgram};
  program->counts_kernels = !is_only_ours(*program);
  program->options = options;
  program->device = std::make_shared<model::Device>(runtime::query_device(cl_, key.second));
  source::Input input = runtime::scan_input(cl_, key.first, program->options);
  input.read_file = [&](const std::string& path) { return program->includes.read(path); };
  input.driver = program->device->driver->id;
  program->scan = runtime::scan_safely(input);
  if (const auto file = program->includes.first_doubtful()) {
    runtime::distrust(program->scan, *file);
    program->includes = {};
  }
  program->last_launch = Clock::now();

  evict_unused();
  std::shared_ptr<Program> replaced = program;
  const std::lock_guard lock(mutex_);
  programs_[key].swap(replaced);
  return program;
}

bool KernelCache::is_only_ours(const Program& program) const {
  return query<cl_uint>(cl_.clGetProgramInfo, program.handle.get(), CL_PROGRAM_REFERENCE_COUNT) <=
         1;
}

// The driver is called outside the lock, since a release can run the program's own callbacks.
void KernelCache::evict_unused() {
  struct Candidate {
    Clock::time_point last_use;
    Key key;
    std::shared_ptr<Program> program;
  };
  std::vector<Candidate> candidates;
  std::unique_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  for (const auto& [key, program] : programs_) {
    if (std::exchange(program->was_used, false)) program->last_use = now;
    candidates.push_back({program->last_use, key, program});
  }
  lock.unlock();

  std::sort(candidates.begin(), candidates.end(),
            [](const Candidate& a, const Candidate& b) { return a.last_use < b.last_use; });
  std::size_t count = candidates.size();
  for (const auto& [last_use, key, program] : candidates) {
    const bool may_be_dead = program->counts_kernels || now - last_use > kIdleTime;
    if (count < kMaxPrograms && !(may_be_dead && is_only_ours(*program))) continue;
    --count;
    const std::lock_guard erasing(mutex_);
    const auto entry = programs_.find(key);
    if (entry != programs_.end() && entry->second == program) programs_.erase(entry);
  }
}

void KernelCache::release_objects() {
  std::map<Key, std::shared_ptr<Program>> dropped;  // released after the lock
  const std::lock_guard lock(mutex_);
  dropped.swap(programs_);
}

}  // namespace ndfit::api
