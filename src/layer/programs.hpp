// Reads a program's source when it is built, and links binaries to the source they came from.
#pragma once

#include <set>

#include "layer/build.hpp"
#include "layer/capture.hpp"
#include "layer/embedded_headers.hpp"
#include "layer/objects.hpp"
#include "store/known_binaries.hpp"

namespace ndfit::layer {

/// It may be used from any thread.
struct Program {
  Program(bool from_source, Builds first_builds)
      : is_from_source(from_source), builds_(std::make_shared<Builds>(std::move(first_builds))) {}

  /// Those that a kernel which is made now belongs to.
  std::shared_ptr<const Builds> builds() const {
    const std::lock_guard lock(mutex_);
    return builds_;
  }
  void set_builds(Builds builds) {
    // The old ones go after the lock.
    auto all = std::make_shared<const Builds>(std::move(builds));
    NamedKernels old_kernels;
    const std::lock_guard lock(mutex_);
    builds_.swap(all);
    kernels_.swap(old_kernels);
  }

  /// Kernel objects whose arguments are not recorded differ in nothing but their names, so those of
  /// one name share a Kernel. OpenCV makes a new object for every launch.
  std::shared_ptr<Kernel> shared_kernel(std::string_view name) const {
    const std::lock_guard lock(mutex_);
    const auto found = kernels_.find(name);
    return found != kernels_.end() ? found->second : nullptr;
  }
  void share(std::string_view name, std::shared_ptr<Kernel> kernel) {
    const std::lock_guard lock(mutex_);
    kernels_.emplace(name, std::move(kernel));
  }

  const bool is_from_source;  ///< Or from SPIR-V.

 private:
  using NamedKernels = std::map<std::string, std::shared_ptr<Kernel>, std::less<>>;

  mutable std::mutex mutex_;
  std::shared_ptr<const Builds> builds_;
  NamedKernels kernels_;
};

class Programs {
 public:
  /// `capture` is null unless sources are to be written out. The arguments are borrowed.
  Programs(const Services& services, Objects& objects, Capture* capture)
      : services_(services),
        objects_(objects),
        known_(services.settings.known_binaries_folder),
        capture_(capture) {}

  void add_source(cl_program program);

  /// Whether one of these has an unknown source, and comes from outside of this process. It says so
  /// only once for each binary, so a program that has no source can succeed at a second try.
  bool meets_foreign_binary(cl_uint count, const std::size_t* sizes,
                            const unsigned char** binaries);

  /// What is known of the programs that are to be linked. The link's callback may release them.
  std::vector<Builds> before_link(cl_uint count, const cl_program* inputs);
  void add_linked(cl_program program, const std::vector<Builds>& inputs, const char* options);

  void add_binaries(cl_program program, cl_uint count, const cl_device_id* devices,
                    const std::size_t* sizes, const unsigned char** binaries);

  struct Change {
    Builds before;
    Builds after;                                    ///< The builds that the call makes.
    std::shared_ptr<const source::Sources> sources;  ///< Null unless they were read for it.
  };

  /// Call this before the driver builds. The build's callback may make kernels, so the verdicts
  /// must be in place by then.
  Change before_build(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options);

  /// The same for clCompileProgram, whose callback may link.
  Change before_compile(cl_program program, cl_uint count, const cl_device_id* devices,
                        const char* options, const EmbeddedHeaders& headers);

  /// Takes the verdicts back if the build failed, or an include changed meanwhile. Otherwise it
  /// loads the stored twins.
  void after_build(cl_program program, const Change& change, cl_int code);

  /// Takes back all of a program's verdicts.
  void forget(cl_program program);

  /// The driver has just handed these binaries to the application, one for each of the program's
  /// devices. This writes their source to the disk.
  void remember_binaries(cl_program program, const unsigned char* const* binaries);

  /// The same for a program whose binaries the application may never ask for.
  void remember_own_binaries(cl_program program);

  /// What twins add to the reference count that the driver reports for a context.
  cl_uint references_to(cl_context context) const;

 private:
  using Scan = std::function<Scanned(source::Input&, const std::shared_ptr<source::Sources>&)>;

  std::shared_ptr<Program> find_readable(cl_program program);
  Change read(cl_program program, const std::vector<cl_device_id>& targets, const char* options,
              const Scan& scan);
  Change before_build_of_binaries(cl_program program, const std::vector<cl_device_id>& targets,
                                  const char* options);
  std::vector<cl_device_id> devices_of(cl_program program, cl_uint count = 0,
                                       const cl_device_id* devices = nullptr) const;
  bool is_first_meeting(std::string_view binary);
  std::string driver_of(const std::vector<cl_device_id>& devices) const;

  const Services& services_;
  const runtime::OpenCl& cl_ = services_.cl;
  Objects& objects_;
  store::KnownBinaries known_;
  Capture* capture_;
  std::mutex mutex_;
  std::set<std::uint64_t> met_binaries_;  // Digests of those that it has made or been refused.
};

}  // namespace ndfit::layer
