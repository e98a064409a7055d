// Builds a kernel's twins, and gives them the arguments of the kernel that they stand in for. The
// library alone has none, since it never sees arguments.
#pragma once

#include <list>

#include "runtime/program_scan.hpp"
#include "source/sources.hpp"
#include "twin/launch.hpp"
#include "twin/runtime/assumptions.hpp"
#include "twin/runtime/binaries.hpp"

namespace ndfit::runtime {

/// A twin's program and its one kernel. It serves every kernel object of one record.
class Twin {
 public:
  /// The wrapper, with all of its arguments set. Null if the driver refuses one. Hold
  /// `launch_mutex` from before this until the launch is enqueued.
  cl_kernel wrapper_for(const OpenCl& cl, const LaunchPlan& plan, const ArgumentList& arguments);

  /// A driver may run a callback inside an enqueue, and that may launch the kernel again.
  std::recursive_timed_mutex launch_mutex;

 private:
  friend class Twins;

  twin::Spec spec_;
  twin::Constants constants_;
  std::atomic<bool> is_usable_{false};
  Owned<cl_program> program_;
  Owned<cl_kernel> wrapper_;

  // What the wrapper has been given.
  ArgumentList arguments_;
  std::optional<twin::Numbers> numbers_;
};

/// The twins of one kernel of one build. It may be used from any thread.
class Twins {
 public:
  /// So that sizes and arguments which keep changing cost a bounded number of builds.
  static constexpr std::size_t kMost = 64;

  struct Original {
    cl_context context;  ///< Borrowed.
    cl_device_id device;
    std::string driver;  ///< Its id.
    std::shared_ptr<const source::Sources> sources;
    std::string name;  ///< Of the kernel, as its source has it.
    model::Safety safety;
    store::Key key;
  };

  Twins(const OpenCl& cl, Original original, bool logs)
      : cl_(cl), original_(std::move(original)), logs_(logs) {}

  /// The twin for a plan and its constant arguments, if that is ready. It lives as long as this.
  Twin* find(const LaunchPlan& plan, const Arguments& arguments);

  /// The same, but it builds the twin if that was never tried.
  Twin* find_or_build(const LaunchPlan& plan, const Arguments& arguments);

  /// Makes the twin of a stored result ready: from its stored binary, or else from source.
  void load(const planner::TunedShape& result, const store::TwinBinaries& binaries);

  /// Stores the binary of a twin that is ready, and returns the milliseconds that it takes to load.
  /// Throws if it cannot be stored, or does not load.
  double store(const LaunchPlan& plan, const twin::Constants& constants,
               const store::TwinBinaries& binaries);

  /// The twin is never used again. `why` completes "the twin is given up, because".
  void give_up(Twin& twin, const char* why) noexcept;

  /// It grows whenever a twin gets ready or is given up.
  unsigned changes() const { return changes_; }

  /// What the twins add to the reference count that the driver reports for a context.
  cl_uint references_to(cl_context context) const {
    return context == original_.context ? context_references_.load() : 0;
  }

 private:
  using Binary = store::TwinBinaries::Binary;

  template <typename HasConstants>
  Twin* find_if(const twin::Spec& spec, HasConstants has_constants);
  Twin* find(const twin::Spec& spec, const twin::Constants& constants);
  void add(const twin::Spec& spec, twin::Constants constants, const store::TwinBinaries* binaries);
  void make(Twin& twin, const store::TwinBinaries* binaries);
  std::string source_of(const Twin& twin, IncludedFiles& includes) const;
  Owned<cl_program> from_binary(const Binary& binary);
  template <typename Function, typename... Values>
  Owned<cl_program> build(Function function, Values... values);

  const OpenCl& cl_;
  const Original original_;
  const bool logs_;
  std::mutex build_mutex_;  // So that a second thread waits for a build, and does not pass it by.
  std::mutex list_mutex_;
  std::list<Twin> twins_;
  std::atomic<unsigned> changes_{0};
  std::atomic<cl_uint> context_references_{0};
  bool programs_count_as_references_ = false;
};

}  // namespace ndfit::runtime
