#pragma once

#include <map>
#include <mutex>

#include "runtime/kernel_record.hpp"
#include "runtime/settings.hpp"
#include "source/link/link.hpp"

namespace ndfit::layer {

/// What the layer has read of a program.
struct Scanned {
  std::shared_ptr<const source::Sources> sources;  ///< Null if they are not known.
  std::shared_ptr<const source::ProgramScan> scan;
  source::Parts parts{};  ///< What it gives to clLinkProgram, if it was compiled or is a library.
  bool allows_twins = false;   ///< Its sources would build the same code again.
  bool relaxes_maths = false;  ///< By an option that the scan did not see, such as the linker's.
};

/// What the records and the twins of all builds are made with. All of it is borrowed.
struct Services {
  const runtime::OpenCl& cl;
  const runtime::Settings& settings;
  const store::Results& results;
  bool tunes;
  bool reports;
};

/// One build of a program for one device. It may be used from any thread.
class Build {
 public:
  Build(const Services& services, cl_program program, cl_device_id device, Scanned what);

  /// Some programs make a new kernel object for every launch, so the build keeps the records.
  std::shared_ptr<runtime::KernelRecord> record_of(cl_kernel kernel, std::string_view name);

  /// A record with no twins. The device may be a sub-device that runs this build.
  std::shared_ptr<runtime::KernelRecord> new_record(cl_kernel kernel, cl_device_id device) const;

  /// Makes the twins of the stored results ready, so that no launch has to.
  void load_twins();

  /// What its twins add to the reference count that the driver reports for a context.
  cl_uint references_to(cl_context context);

  const Scanned scanned;

 private:
  bool may_have_twins(const source::KernelScan& kernel) const;
  std::shared_ptr<runtime::Twins> twins_of(const source::KernelScan& kernel, const store::Key& key);

  const Services& services_;
  cl_program program_;
  cl_device_id device_;
  const std::shared_ptr<const model::Device> device_facts_;
  std::mutex mutex_;  // The driver is never called under it.
  std::map<std::string, std::shared_ptr<runtime::KernelRecord>, std::less<>> records_;
  std::map<std::string, std::shared_ptr<runtime::Twins>> twins_;
};

using Builds = std::map<cl_device_id, std::shared_ptr<Build>>;

}  // namespace ndfit::layer
