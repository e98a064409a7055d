// A user's file of kernels: OpenCL C, SPIR-V, or C or C++ that holds OpenCL C in strings.
#pragma once

#include "host/session.hpp"
#include "input/kernels/embedded_programs.hpp"
#include "input/kernels/file_kinds.hpp"
#include "input/kernels/preamble.hpp"
#include "input/options.hpp"
#include "source/sources.hpp"

namespace ndfit::analyzer {

/// Where a function takes a `name`, that may be empty if the file has one kernel. Where several
/// strings have a kernel of one name, "k:2" is the second.
class KernelFile {
 public:
  /// "-" is the standard input.
  KernelFile(const std::string& path, const BuildFlags& flags);

  /// Scans it again as one driver reads it. At first the verdicts hold for any driver.
  void scan_for(std::string_view driver, bool keeps_trees = false);

  std::vector<const source::KernelScan*> kernels() const;
  const source::KernelScan& kernel(const std::string& name) const;

  /// A whole message, for a file whose kernels() are empty.
  std::string why_no_kernel() const;

  /// For the same kind of file: whether it seems to have a kernel that could not be read.
  bool may_hide_a_kernel() const;

  // These are about the program that a kernel is in.
  const source::ProgramScan& scan(const std::string& name) const { return program_of(name).scan; }
  std::string text(const std::string& name) const {
    return preamble_.text() + program_of(name).text;
  }

  /// Nothing if build() can be tried.
  std::optional<std::string> obstacle_to_build(const std::string& name) const;

  /// With `more_source` after the program's own. Throws host::BuildError with the compiler's log.
  host::Owned<cl_program> build(const host::Session& session, const std::string& name,
                                const std::string& more_options,
                                const std::string& more_source = "") const;

  /// What builds the program, or a twin of it, from any folder.
  source::Sources sources(const std::string& name) const;

 private:
  struct Program {
    std::string text;
    std::optional<EmbeddedProgram> embedded{};
    source::ProgramScan scan{};
    bool lacks_guard = false;  // The host program puts the guard's text first, as the lessons do.
  };

  void read_as_host_source(const BuildFlags& flags);
  void place_findings(Program& program, std::string_view scanned_text) const;
  const Program& program_of(const std::string& name) const;
  std::string build_options() const;

  std::string path_;
  FileKind kind_;
  Preamble preamble_;
  std::vector<std::string> include_dirs_;
  std::string options_;
  std::vector<Program> programs_;  // There are several only in C or C++.
};

}  // namespace ndfit::analyzer
