#include "layer/programs.hpp"

#include <algorithm>
#include <set>

#include "runtime/device_query.hpp"
#include "runtime/program_scan.hpp"
#include "source/digest.hpp"
#include "source/options.hpp"
#include "source/spirv/reader.hpp"
#include "system/process.hpp"

namespace ndfit::layer {
namespace {

using source::Sources;

std::string_view bytes_of(const unsigned char* binary, std::size_t size) {
  return {reinterpret_cast<const char*>(binary), size};
}

bool has_changed(const Sources& sources) {
  return std::any_of(sources.includes.begin(), sources.includes.end(), [](const auto& file) {
    return runtime::read_source_file(file.first) != file.second;
  });
}

source::BuildOptions options_in(const char* options) {
  const std::string all = (options != nullptr ? options : "") + runtime::drivers_build_options();
  return source::BuildOptions(source::split_options(all));
}

// It has no `sources`, since no single text would build the same program.
Scanned link_for(cl_device_id device, const std::vector<Builds>& inputs, const char* options) {
  const auto scan = std::make_shared<source::ProgramScan>();
  Scanned linked{nullptr, scan};
  linked.relaxes_maths = options_in(options).relaxes_maths;
  bool has_seen_all = !inputs.empty();
  for (const Builds& input : inputs) {
    const auto found = input.find(device);
    has_seen_all = has_seen_all && found != input.end() && !found->second->scanned.parts.empty();
    if (found == input.end()) continue;
    const Scanned& build = found->second->scanned;
    linked.relaxes_maths = linked.relaxes_maths || build.relaxes_maths;
    linked.parts.insert(linked.parts.end(), build.parts.begin(), build.parts.end());
    // With no verdicts, the digest only tells its kernels apart from others of the same name.
    scan->digest = source::digest(std::to_string(build.scan->digest), scan->digest);
  }
  if (has_seen_all) {
    *scan = source::link(linked.parts);
  } else {
    linked.parts.clear();
    scan->unlisted.reason.cause = source::Cause::linked_program;
  }
  scan->digest = source::digest(options != nullptr ? options : "", scan->digest);
  return linked;
}

}  // namespace

// The ones that a call lists, or else all of the program's.
std::vector<cl_device_id> Programs::devices_of(cl_program program, cl_uint count,
                                               const cl_device_id* devices) const {
  if (devices != nullptr) return {devices, devices + count};
  return runtime::query_list<cl_device_id>(cl_.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
}

void Programs::add_source(cl_program program) {
  objects_.add(program, std::make_shared<Program>(/*from_source=*/true, Builds()));
}

// Empty if the devices' compilers may differ.
std::string Programs::driver_of(const std::vector<cl_device_id>& devices) const {
  std::set<std::string_view> ids;
  for (cl_device_id device : devices) ids.insert(runtime::query_device(cl_, device).driver->id);
  return ids.size() == 1 ? std::string(*ids.begin()) : "";
}

bool Programs::is_first_meeting(std::string_view binary) {
  const std::uint64_t digest = source::digest(binary);
  const std::lock_guard lock(mutex_);
  return met_binaries_.insert(digest).second;
}

bool Programs::meets_foreign_binary(cl_uint count, const std::size_t* sizes,
                                    const unsigned char** binaries) {
  bool has_met_one = false;
  for (cl_uint i = 0; i < count && sizes != nullptr && binaries != nullptr; ++i) {
    if (binaries[i] == nullptr || sizes[i] == 0) return false;  // The driver has an error for it.
    const std::string_view binary = bytes_of(binaries[i], sizes[i]);
    if (source::is_spirv(binary)) continue;
    if (!known_.recall(binary) && is_first_meeting(binary)) has_met_one = true;
  }
  return has_met_one;
}

std::vector<Builds> Programs::before_link(cl_uint count, const cl_program* inputs) {
  std::vector<Builds> builds;
  for (cl_uint i = 0; i < count && inputs != nullptr; ++i) {
    const auto known = objects_.find<Program>(inputs[i]);
    builds.push_back(known ? *known->builds() : Builds());
  }
  return builds;
}

void Programs::add_linked(cl_program program, const std::vector<Builds>& inputs,
                          const char* options) {
  Builds builds;
  for (cl_device_id device : devices_of(program)) {
    builds[device] =
        std::make_shared<Build>(services_, program, device, link_for(device, inputs, options));
  }
  objects_.add(program, std::make_shared<Program>(/*from_source=*/false, std::move(builds)));
}

void Programs::add_binaries(cl_program program, cl_uint count, const cl_device_id* devices,
                            const std::size_t* sizes, const unsigned char** binaries) {
  Builds builds;
  for (cl_uint i = 0; i < count; ++i) {
    const std::string_view binary = bytes_of(binaries[i], sizes[i]);
    auto sources =
        source::is_spirv(binary) ? Sources{std::string(binary), {}, {}} : known_.recall(binary);
    auto scan = std::make_shared<source::ProgramScan>();
    if (sources) {
      const std::string driver = driver_of({devices[i]});
      system::run_on_large_stack([&] { *scan = sources->scan(driver); });
      if (capture_ != nullptr) capture_->write_program(*sources, scan->digest);
    } else {
      scan->unlisted.reason.cause = source::Cause::unknown_binary;
      scan->digest = source::digest(binary);
    }
    // These depend on how the binary is built this time.
    scan->non_uniform_groups = scan->arm_non_uniform_groups = false;
    builds[devices[i]] = std::make_shared<Build>(
        services_, program, devices[i],
        Scanned{sources ? std::make_shared<Sources>(std::move(*sources)) : nullptr, scan});
  }
  objects_.add(program, std::make_shared<Program>(/*from_source=*/false, std::move(builds)));
}

// clCreateProgramWithILKHR does not pass through the layer, so its programs are first met here.
// If the references of one are undercounted, it is only forgotten too early.
std::shared_ptr<Program> Programs::find_readable(cl_program program) {
  auto known = objects_.find<Program>(program);
  if (known) return known->is_from_source ? known : nullptr;
  if (!runtime::spirv_of(cl_, program).empty()) add_source(program);
  return objects_.find<Program>(program);
}

Programs::Change Programs::before_build(cl_program program, cl_uint count,
                                        const cl_device_id* devices, const char* options) {
  const auto targets = devices_of(program, count, devices);
  if (!find_readable(program)) return before_build_of_binaries(program, targets, options);
  return read(program, targets, options, [&](source::Input& input, const auto& sources) {
    const auto scan = std::make_shared<source::ProgramScan>(runtime::scan_safely(input));
    if (capture_ != nullptr) capture_->write_program(*sources, scan->digest);
    Scanned scanned{sources, scan};
    scanned.allows_twins = true;
    return scanned;
  });
}

// A driver may apply the options with which a binary is loaded, and a twin has only the source's.
Programs::Change Programs::before_build_of_binaries(cl_program program,
                                                    const std::vector<cl_device_id>& targets,
                                                    const char* options) {
  const auto known = objects_.find<Program>(program);
  if (!known) return {};
  const source::BuildOptions given = options_in(options);
  Change change{*known->builds(), {}, nullptr};
  Builds all = change.before;
  for (cl_device_id device : targets) {
    if (all.count(device) == 0) continue;
    Scanned scanned = all[device]->scanned;
    scanned.allows_twins =
        scanned.sources &&
        source::BuildOptions(scanned.sources->options).code_options == given.code_options;
    scanned.relaxes_maths = scanned.relaxes_maths || given.relaxes_maths;
    all[device] = change.after[device] =
        std::make_shared<Build>(services_, program, device, scanned);
  }
  known->set_builds(all);
  return change;
}

Programs::Change Programs::before_compile(cl_program program, cl_uint count,
                                          const cl_device_id* devices, const char* options,
                                          const EmbeddedHeaders& headers) {
  const auto scan = [&](source::Input& input, const auto& /*sources*/) {
    headers.offer_to(input, cl_);
    const auto part = std::make_shared<source::Part>();
    system::run_on_large_stack([&] { *part = source::scan_part(input); });
    const auto no_kernels = std::make_shared<source::ProgramScan>();
    no_kernels->digest = part->digest;
    return Scanned{nullptr, no_kernels, {part}};
  };
  return read(program, devices_of(program, count, devices), options, scan);
}

Programs::Change Programs::read(cl_program program, const std::vector<cl_device_id>& targets,
                                const char* options, const Scan& scan) {
  const auto known = find_readable(program);
  if (!known) return {};

  source::Input input = runtime::scan_input(cl_, program, options != nullptr ? options : "");
  const auto sources = std::make_shared<Sources>(Sources{input.text, input.options, {}});
  input.read_file = [&](const std::string& path) {
    auto text = runtime::read_source_file(path);
    if (text) sources->includes[path] = *text;
    return text;
  };
  input.driver = driver_of(targets);
  const Scanned scanned = scan(input, sources);

  Change change{*known->builds(), {}, sources};
  for (cl_device_id device : targets) {
    change.after[device] = std::make_shared<Build>(services_, program, device, scanned);
  }
  // PoCL runs the latest build on every sub-device. So another device keeps its earlier build only
  // if that has the same source and options.
  Builds all = change.after;
  for (const auto& [device, build] : change.before) {
    const auto& earlier = build->scanned.sources;
    if (scanned.sources && earlier && *earlier == *scanned.sources) all.emplace(device, build);
  }
  known->set_builds(all);
  return change;
}

void Programs::after_build(cl_program program, const Change& change, cl_int code) {
  const auto known = objects_.find<Program>(program);
  if (!known || change.after.empty()) return;
  if (code == CL_INVALID_OPERATION) {  // The driver did not start, as when the program has kernels.
    known->set_builds(change.before);
  } else if (change.sources && (code != CL_SUCCESS || has_changed(*change.sources))) {
    known->set_builds({});
  } else if (code == CL_SUCCESS) {
    for (const auto& entry : change.after) runtime::quietly([&] { entry.second->load_twins(); });
  }
}

void Programs::forget(cl_program program) {
  if (const auto known = objects_.find<Program>(program)) known->set_builds({});
}

void Programs::remember_binaries(cl_program program, const unsigned char* const* binaries) {
  const auto known = objects_.find<Program>(program);
  if (!known) return;
  const auto builds = known->builds();
  const auto devices = devices_of(program);
  const auto sizes =
      runtime::query_list<std::size_t>(cl_.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  for (std::size_t i = 0; i < std::min(devices.size(), sizes.size()); ++i) {
    if (binaries[i] == nullptr || sizes[i] == 0) continue;
    const std::string_view binary = bytes_of(binaries[i], sizes[i]);
    is_first_meeting(binary);  // It is the process's own, even if its source cannot be kept.
    const auto build = builds->find(devices[i]);
    if (build != builds->end() && build->second->scanned.sources) {
      known_.remember(binary, *build->second->scanned.sources);
    }
  }
}

void Programs::remember_own_binaries(cl_program program) {
  if (!find_readable(program)) return;
  std::vector<std::vector<unsigned char>> binaries;
  std::vector<unsigned char*> places;
  for (const std::size_t size :
       runtime::query_list<std::size_t>(cl_.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES)) {
    places.push_back(binaries.emplace_back(size).data());
  }
  runtime::check(cl_.clGetProgramInfo(program, CL_PROGRAM_BINARIES,
                                      places.size() * sizeof(unsigned char*), places.data(),
                                      nullptr));
  remember_binaries(program, places.data());
}

cl_uint Programs::references_to(cl_context context) const {
  cl_uint count = 0;
  for (const auto& program : objects_.all<Program>()) {
    const auto builds = program->builds();
    for (const auto& entry : *builds) count += entry.second->references_to(context);
  }
  return count;
}

}  // namespace ndfit::layer
