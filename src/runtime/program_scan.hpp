// Scans an OpenCL program, reading its includes from the disk.
#pragma once

#include "runtime/opencl.hpp"
#include "source/scan.hpp"
#include "system/files.hpp"

namespace ndfit::runtime {

/// A regular file's text, cut off a little past the scan's limit. Nothing if it cannot be read.
std::optional<std::string> read_source_file(const std::string& path);

/// The files that a scan read, and whether they are what the compiler saw.
class IncludedFiles {
 public:
  std::optional<std::string> read(const std::string& path);

  bool empty() const { return files_.empty(); }

  /// A file that was modified, made or perhaps removed since the process began, or that a change of
  /// the working directory may have replaced. The build happened at some unknown time since then.
  std::optional<std::string> first_doubtful() const;

  /// Whether each path still leads to what it did when it was read.
  bool are_unchanged() const;

 private:
  struct File {
    bool is_unchanged() const { return system::version_of(path) == version; }

    std::string path;
    std::optional<system::FileVersion> version;  // Unset where an include was looked for in vain.
  };
  std::vector<File> files_;
  std::optional<std::string> maybe_removed_;
};

/// The module that a program was made from. Empty if it was made from anything else.
std::string spirv_of(const OpenCl& cl, cl_program program);

/// `options` are those given to the build. The ones that drivers add from the environment count
/// too.
source::Input scan_input(const OpenCl& cl, cl_program program, const std::string& options);

/// Scans on a thread of its own, since the caller's stack may be too small.
source::ProgramScan scan_safely(const source::Input& input);

/// Takes back every verdict, because `file` may not be the one that was built.
void distrust(source::ProgramScan& scan, const std::string& file);

/// Those that all of the devices list.
std::vector<std::string> common_extensions(const OpenCl& cl,
                                           const std::vector<cl_device_id>& devices);

}  // namespace ndfit::runtime
