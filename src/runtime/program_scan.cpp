#include "runtime/program_scan.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "runtime/settings.hpp"
#include "source/spirv/reader.hpp"
#include "system/process.hpp"

namespace ndfit::runtime {
namespace {

// A change to the working directory does not count unless -I names it, because programs write their
// output there.
bool may_have_been_removed(const std::filesystem::path& absent) {
  for (auto folder = absent.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    std::error_code error;
    if (exists(folder, error)) return system::may_have_changed_since_start(folder);
  }
  return false;
}

}  // namespace

std::vector<std::string> common_extensions(const OpenCl& cl,
                                           const std::vector<cl_device_id>& devices) {
  std::optional<std::vector<std::string>> common;
  for (cl_device_id device : devices) {
    std::istringstream list(query_text(cl.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS));
    std::vector<std::string> kept;
    for (std::string name; list >> name;) {
      if (!common || std::count(common->begin(), common->end(), name) != 0) kept.push_back(name);
    }
    common = std::move(kept);
  }
  return common.value_or(std::vector<std::string>());
}

std::optional<std::string> read_source_file(const std::string& path) {
  return system::read_file(path, source::kMaxSourceBytes);
}

std::optional<std::string> IncludedFiles::read(const std::string& path) {
  const auto version = system::version_of(path);
  auto text = version ? read_source_file(path) : std::nullopt;
  files_.push_back({path, text ? version : std::nullopt});
  if (!text && may_have_been_removed(path)) maybe_removed_ = path;
  return text;
}

std::optional<std::string> IncludedFiles::first_doubtful() const {
  for (const File& file : files_) {
    if (!file.is_unchanged()) return file.path;
    if (file.version && system::may_have_changed_since_start(file.path)) return file.path;
  }
  return maybe_removed_;
}

bool IncludedFiles::are_unchanged() const {
  return std::all_of(files_.begin(), files_.end(), std::mem_fn(&File::is_unchanged));
}

// Drivers before OpenCL 2.1 refuse the query.
std::string spirv_of(const OpenCl& cl, cl_program program) {
  std::string module;
  quietly([&] {
    const auto bytes = query_list<char>(cl.clGetProgramInfo, program, CL_PROGRAM_IL);
    module.assign(bytes.begin(), bytes.end());
  });
  return source::is_spirv(module) ? module : "";
}

source::Input scan_input(const OpenCl& cl, cl_program program, const std::string& options) {
  const std::string all_options = options + drivers_build_options();
  source::Input input{query_text(cl.clGetProgramInfo, program, CL_PROGRAM_SOURCE)};
  if (input.text.empty()) input.text = spirv_of(cl, program);
  input.serves_launches = true;
  input.options = source::split_options(all_options);
  quietly([&] {
    input.extensions = common_extensions(
        cl, query_list<cl_device_id>(cl.clGetProgramInfo, program, CL_PROGRAM_DEVICES));
  });
  return input;
}

source::ProgramScan scan_safely(const source::Input& input) {
  source::ProgramScan scan;
  try {
    system::run_on_large_stack([&] { scan = source::scan(input); });
  } catch (const std::filesystem::filesystem_error&) {
    // On Windows a path is converted to UTF-16, and that fails for bytes in another encoding.
    scan.unlisted.reason = {source::Cause::not_understood, "the path of an include"};
  }
  return scan;
}

void distrust(source::ProgramScan& scan, const std::string& file) {
  const auto take_back = [&](source::KernelScan& kernel) {
    kernel.safety = {};
    kernel.reason = {source::Cause::changed_include, file};
  };
  for (source::KernelScan& kernel : scan.functions) take_back(kernel);
  take_back(scan.unlisted);
}

}  // namespace ndfit::runtime
