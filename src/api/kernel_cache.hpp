#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <tuple>

#include "runtime/engine.hpp"
#include "runtime/program_scan.hpp"

namespace ndfit::api {

/// Finds a kernel's record, given no notice of builds and releases.
///
/// A kernel's address says nothing, since it may be reused, and holding the kernel would make its
/// program's rebuilds fail. So the cache holds the program, and asks for the kernel's name and the
/// build options at every launch.
class KernelCache final : public runtime::KernelFinder {
 public:
  static constexpr std::size_t kMaxPrograms = 256;

  KernelCache(const runtime::OpenCl& cl, store::Results results)
      : cl_(cl), results_(std::move(results)) {}

  runtime::FoundKernel find(cl_command_queue queue, cl_kernel kernel) override;
  void release_objects() override;

 private:
  using Clock = std::chrono::steady_clock;
  using Key = std::pair<cl_program, cl_device_id>;
  using KernelTraits =
      std::tuple<cl_device_id, std::string, std::optional<cl_uint>, runtime::GroupLimits>;

  struct Program {
    runtime::Owned<cl_program> handle;
    bool counts_kernels = true;  // Its live kernels show in its reference count.
    std::string options;
    std::shared_ptr<const model::Device> device;
    source::ProgramScan scan;
    runtime::IncludedFiles includes;  // Emptied once an include may have changed.

    // Under the cache's lock:
    bool was_used = true;  // since the last eviction. A launch has no time to read the clock.
    Clock::time_point last_use;
    Clock::time_point last_launch;  // Kept only if it has includes.
    std::map<std::string, std::shared_ptr<runtime::KernelRecord>, std::less<>> kernels;
  };

  runtime::FoundKernel find_without_program(cl_kernel kernel, cl_device_id device,
                                            std::string_view name);
  std::shared_ptr<Program> add_program(const Key& key, std::string_view options);
  static bool is_still_the_same_build(Program& program, std::string_view options);
  void evict_unused();
  bool is_only_ours(const Program& program) const;

  const runtime::OpenCl& cl_;
  store::Results results_;
  std::mutex mutex_;
  std::map<Key, std::shared_ptr<Program>> programs_;
  std::map<KernelTraits, std::shared_ptr<runtime::KernelRecord>, std::less<>> without_program_;
};

}  // namespace ndfit::api
