#include "input/kernels/kernel_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <map>
#include <regex>

#include "input/error.hpp"
#include "input/installation.hpp"
#include "input/kernels/columns.hpp"
#include "runtime/settings.hpp"
#include "source/embedded.hpp"
#include "source/spirv/reader.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

std::string option(const char* flag, const std::string& value) {
  const bool has_space = value.find(' ') != std::string::npos;
  return has_space ? fmt::format(" {} \"{}\"", flag, value) : fmt::format(" {} {}", flag, value);
}

// PoCL cuts a path at a space, quoted or not, so such a folder is named by a descriptor.
std::string include_option(const std::string& folder) {
  if (folder.find_first_of(" \t\"'") == std::string::npos) return option("-I", folder);
  static std::map<std::string, int> opened;
  if (opened.count(folder) == 0) opened[folder] = open(folder.c_str(), O_PATH | O_CLOEXEC);
  return option("-I", fmt::format("/proc/{}/fd/{}", getpid(), opened[folder]));
}

bool lacks_guard(const source::ProgramScan& scan) {
  return std::any_of(
      scan.functions.begin(), scan.functions.end(), [](const source::KernelScan& kernel) {
        return kernel.safety.verdict == Verdict::unknown && kernel.reason.subject == "NDFIT_RANGE";
      });
}

// In any text, and also by a macro such as KERNEL.
bool spells_a_kernel(const std::string& any_case) {
  constexpr std::string_view kWord = "kernel";
  const std::string text = lower_case(any_case);
  for (auto at = text.find(kWord); at != std::string::npos; at = text.find(kWord, at + 1)) {
    const std::size_t next = text.find_first_not_of(" \t\r\n", at + kWord.size());
    if (next == std::string::npos) break;
    for (const std::string_view word : {"void", "__attribute__"}) {
      if (text.compare(next, word.size(), word) == 0) return true;
    }
  }
  return false;
}

// The user may say with -D what the host program puts into a gap. A macro would not do that job,
// since the gap may be part of a word, as in "HOST_type4".
void fill_gaps(EmbeddedProgram& program, const std::vector<std::string>& defines) {
  std::map<std::string, std::string, std::greater<>> texts;  // A longer name comes first.
  for (const std::string& define : defines) {
    const std::size_t equals = std::min(define.find('='), define.size());
    texts[define.substr(0, equals)] = define.substr(std::min(equals + 1, define.size()));
  }
  auto& gaps = program.gaps;
  for (const auto& [name, text] : texts) {
    const auto is_filled = [&given = name](const auto& gap) { return gap.name == given; };
    const auto filled = std::remove_if(gaps.begin(), gaps.end(), is_filled);
    if (filled != gaps.end()) program.text = replaced(std::move(program.text), name, text);
    gaps.erase(filled, gaps.end());
  }
}

std::string describe(const host_source::Gap& gap) {
  if (gap.name == host_source::kDoubtName) {
    return fmt::format("{}; -D {} takes the text as it stands", gap.what, gap.name);
  }
  return fmt::format("{}; give that as -D {}=TEXT", gap.what, gap.name);
}

// Blames a gap for what the scan could not read.
void account_for_gaps(source::ProgramScan& scan, const EmbeddedProgram& program,
                      const std::string& path) {
  const bool is_in_doubt =
      std::any_of(program.gaps.begin(), program.gaps.end(),
                  [](const auto& gap) { return gap.name == host_source::kDoubtName; });
  for (source::KernelScan& kernel : scan.functions) {
    kernel.is_kernel = kernel.is_kernel && program.borrowed_kernels.count(kernel.name) == 0;
    if (!program.gaps.empty()) kernel.undeclared_names.clear();  // The gap has its own message.
    if (is_in_doubt) kernel.safety = {};
    if (kernel.safety.verdict != Verdict::unknown || program.gaps.empty()) continue;
    const auto distance = [&](const host_source::Gap& gap) {
      return std::max(gap.line, kernel.reason.line) - std::min(gap.line, kernel.reason.line);
    };
    const auto& gap =
        *std::min_element(program.gaps.begin(), program.gaps.end(),
                          [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
    kernel.reason = {source::Cause::not_understood, describe(gap), path, gap.line};
  }
}

// A column would be that of the string, so it is left out.
std::string with_host_lines(std::string log, const EmbeddedProgram& program,
                            const std::string& path) {
  const std::regex place(R"(^:(\d{1,9})(:\d+)?)");
  for (std::size_t at = log.find(path); at != std::string::npos; at = log.find(path, at)) {
    at += path.size();
    std::smatch found;
    if (!std::regex_search(log.cbegin() + at, log.cend(), found, place)) continue;
    log.replace(at, found.length(), fmt::format(":{}", program.host_line(std::stoul(found[1]))));
  }
  return log;
}

}  // namespace

KernelFile::KernelFile(const std::string& path, const BuildFlags& flags)
    : path_(path == "-" ? "<stdin>" : path),
      kind_(kind_of_file(path)),
      preamble_(flags.files_before, path),
      include_dirs_(flags.include_dirs),
      options_(flags.others),
      programs_{{read_source(path)}} {
  for (const std::string& define : flags.defines) options_ += option("-D", define);
  for (const std::string& before : flags.files_before) {
    include_dirs_.push_back(std::filesystem::absolute(before).parent_path());
  }
  const bool is_text = !source::is_spirv(programs_[0].text);
  if (!is_text && !flags.files_before.empty()) refuse("{} is SPIR-V, so leave out --before", path_);
  if (kind_ == FileKind::other_language) return;
  scan_for("");
  const std::vector<const source::KernelScan*> found = kernels();
  const auto has_verdict = [](const auto* kernel) {
    return kernel->safety.verdict != Verdict::unknown;
  };
  if (is_text && std::none_of(found.begin(), found.end(), has_verdict)) read_as_host_source(flags);
}

void KernelFile::read_as_host_source(const BuildFlags& flags) {
  std::vector<Program> embedded;
  try {
    for (EmbeddedProgram& program : find_embedded_programs(programs_[0].text)) {
      fill_gaps(program, flags.defines);
      embedded.push_back({program.text, std::move(program)});
    }
  } catch (const Error& limit) {  // OpenCL C has the scan's limits instead.
    if (kind_ == FileKind::c_or_cpp) refuse("cannot read {}: {}", path_, limit.what());
  }
  if (embedded.empty()) return;
  programs_ = std::move(embedded);
  scan_for("");
}

void KernelFile::scan_for(std::string_view driver, bool keeps_trees) {
  if (kind_ == FileKind::other_language) return;
  std::vector<std::string> words =
      source::split_options(options_ + (driver.empty() ? "" : runtime::drivers_build_options()));
  for (const std::string& folder : include_dirs_) words.push_back("-I" + folder);
  for (Program& program : programs_) {
    source::Input input{preamble_.text() + program.text, path_, words, runtime::read_source_file,
                        std::string(driver)};
    input.keeps_trees = keeps_trees;
    program.scan = source::scan(input);
    program.lacks_guard = lacks_guard(program.scan);
    if (program.lacks_guard) {
      input.options.insert(input.options.end(),
                           {"-include", std::string(source::kGuardIncludeName)});
      program.scan = source::scan(input);
    }
    place_findings(program, input.text);
    if (program.embedded) {
      account_for_gaps(program.scan, *program.embedded, path_);
    } else if (kind_ == FileKind::c_or_cpp && line_of_first_kernel(program.text) == 0) {
      // C++ can look like a kernel to the scan, as in "kernel make_kernel() {".
      for (source::KernelScan& function : program.scan.functions) {
        function.is_kernel = function.is_kernel && function.safety.verdict != Verdict::unknown;
      }
    }
  }
}

// A column in a host's string would not be that of the file, so it is left out.
void KernelFile::place_findings(Program& program, std::string_view scanned_text) const {
  Columns columns(path_, scanned_text);
  const auto place = [&](source::Finding& finding) {
    finding.column = columns.of(finding);
    if (finding.file == path_) preamble_.move_to_own_file(finding);
    if (finding.file != path_ || !program.embedded) return;
    finding.line = program.embedded->host_line(finding.line);
    finding.column = 0;
  };
  place(program.scan.unlisted.reason);
  for (source::KernelScan& kernel : program.scan.functions) {
    // The kernels of the files before it are not this file's.
    if (kernel.definition.file == path_ && preamble_.has_line(kernel.definition.line))
      kernel.is_kernel = false;
    place(kernel.definition);
    place(kernel.reason);
    place(kernel.twin_obstacle);
    for (source::Finding& warning : kernel.warnings) place(warning);
    for (source::IdLimit& limit : kernel.id_limits) place(limit.place);
  }
}

std::vector<const source::KernelScan*> KernelFile::kernels() const {
  std::vector<const source::KernelScan*> kernels;
  for (const Program& program : programs_) {
    for (const source::KernelScan& function : program.scan.functions) {
      if (function.is_kernel) kernels.push_back(&function);
    }
  }
  return kernels;
}

const source::KernelScan& KernelFile::kernel(const std::string& name) const {
  const auto all = kernels();
  if (all.empty()) refuse("{}", why_no_kernel());
  std::vector<std::string> names;
  std::vector<const source::KernelScan*> namesakes;
  for (const source::KernelScan* kernel : all) {
    names.push_back(kernel->name);
    if (kernel->name == name.substr(0, name.find(':'))) namesakes.push_back(kernel);
  }
  if (name.empty()) {
    if (all.size() == 1) return *all[0];
    const bool has_namesake = std::count(names.begin(), names.end(), names[0]) > 1;
    refuse("{} has {} kernels; name one, as in --kernel {}{}", path_, names.size(), names[0],
           has_namesake ? ":1" : "");
  }
  if (namesakes.empty()) {
    refuse("{} has no kernel '{}'; did you mean '{}'?", path_, name, nearest(name, names));
  }
  const std::string& plain = namesakes[0]->name;
  if (namesakes.size() == 1 && name == plain) return *namesakes[0];
  for (std::size_t i = 0; i < namesakes.size(); ++i) {
    if (name == fmt::format("{}:{}", plain, i + 1)) return *namesakes[i];
  }
  refuse("{0} has {1} kernels named {2}; choose one, from --kernel {2}:1 to {2}:{1}", path_,
         namesakes.size(), plain);
}

std::string KernelFile::why_no_kernel() const {
  const Program& program = programs_.front();
  const std::string& text = program.text;
  const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
  const source::Finding& obstacle = program.scan.unlisted.reason;
  const bool has_obstacle = obstacle.cause != source::Cause::unlisted_name;
  const std::string start = path_ + " has no kernel: ";
  if (source::is_spirv(text)) {
    return start + (has_obstacle ? describe(obstacle) : "the SPIR-V module has no entry point");
  }
  if (kind_ == FileKind::other_language) {
    return start +
           "ndfit reads the strings of only C and C++; 'ndfit run --export' writes out what any "
           "program builds";
  }
  if (trimmed(text).empty()) return start + "it is empty";
  if (const unsigned line = line_of_first_kernel(text)) {
    return start + fmt::format("the one at line {} {}",
                               program.embedded ? program.embedded->host_line(line) : line,
                               has_obstacle ? "cannot be read, since " + describe(obstacle)
                                            : "has no body, or an #if leaves it out; add the -D "
                                              "options that the program builds with");
  }
  if (has("__global__")) return start + "it looks like CUDA or HIP, and ndfit reads only OpenCL";
  if (kind_ == FileKind::c_or_cpp || has("clCreateProgram") || has("cl::Program")) {
    return start +
           "none of its strings has one. If the program loads its kernels from a file, give that "
           "file; 'ndfit run --export' writes out what a program builds";
  }
  // The scan cannot read a file of nothing but C++ strings, which --before can.
  if (has_obstacle && !has("R\"")) {
    return start + fmt::format("at {}:{}, {}", obstacle.file, obstacle.line, describe(obstacle));
  }
  return start +
         "no function in it is marked 'kernel'. If a macro stands for that word, define it with "
         "-D. "
         "If the program joins it to another file, check that one with --before " +
         shell_word(path_);
}

bool KernelFile::may_hide_a_kernel() const {
  const Program& program = programs_.front();
  if (kind_ == FileKind::other_language) return spells_a_kernel(program.text);
  const bool has_obstacle = program.scan.unlisted.reason.cause != source::Cause::unlisted_name;
  if (source::is_spirv(program.text)) return has_obstacle;
  return line_of_first_kernel(program.text) != 0 ||
         (has_obstacle && (kind_ == FileKind::opencl || spells_a_kernel(program.text)));
}

const KernelFile::Program& KernelFile::program_of(const std::string& name) const {
  const source::KernelScan* const wanted = &kernel(name);
  return *std::find_if(programs_.begin(), programs_.end(), [&](const Program& program) {
    const auto& all = program.scan.functions;
    return std::any_of(all.begin(), all.end(), [&](const auto& each) { return &each == wanted; });
  });
}

std::optional<std::string> KernelFile::obstacle_to_build(const std::string& name) const {
  const Program& program = program_of(name);
  if (source::is_spirv(program.text)) {
    return path_ + " is SPIR-V, and this command needs the kernel's source";
  }
  if (!program.embedded || program.embedded->gaps.empty()) return std::nullopt;
  const host_source::Gap& gap = program.embedded->gaps.front();
  return fmt::format("{}:{}: ndfit does not know {}", path_, gap.line, describe(gap));
}

std::string KernelFile::build_options() const {
  std::string options = options_;
  options += include_option(std::filesystem::absolute(path_).parent_path());
  for (const std::string& folder : include_dirs_) options += include_option(folder);
  options += include_option(include_dir());
  return options;
}

source::Sources KernelFile::sources(const std::string& name) const {
  return {
      text(name), source::split_options(build_options() + runtime::drivers_build_options()), {}};
}

host::Owned<cl_program> KernelFile::build(const host::Session& session, const std::string& name,
                                          const std::string& more_options,
                                          const std::string& more_source) const {
  if (const auto obstacle = obstacle_to_build(name)) refuse("{}", *obstacle);
  const Program& program = program_of(name);
  try {
    return session.build(
        fmt::format("{}{}#line 1 {:?}\n{}{}", program.lacks_guard ? source::guard_source() : "",
                    preamble_.text_for_compiler(), path_, program.text, more_source),
        more_options + ' ' + build_options());
  } catch (const host::BuildError& error) {
    if (!program.embedded) throw;
    throw host::BuildError(with_host_lines(error.what(), *program.embedded, path_));
  }
}

}  // namespace ndfit::analyzer
