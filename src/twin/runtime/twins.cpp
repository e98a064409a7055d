#include "twin/runtime/twins.hpp"

#include <cstdio>

#include "runtime/program_scan.hpp"
#include "runtime/settings.hpp"
#include "system/process.hpp"
#include "tuning/timing.hpp"

namespace ndfit::runtime {
namespace {

// The sources' options end with those that the driver took from the environment, and it will take
// them again. -w keeps the compiler from printing its count of warnings a second time.
std::string options_for(const source::Sources& sources) {
  std::vector<std::string> words = sources.options;
  const auto added = source::split_options(drivers_build_options());
  if (added.size() > words.size() || !std::equal(added.rbegin(), added.rend(), words.rbegin())) {
    throw std::runtime_error("the driver's build options in the environment have changed");
  }
  words.resize(words.size() - added.size());
  std::string options = "-w";
  for (const std::string& word : words) options += ' ' + word;
  return options;
}

// Whether a build would now find the includes that the first one found, and no others.
bool finds_same_includes(const source::Sources& sources, const std::string& driver,
                         IncludedFiles& files) {
  if (sources.includes.empty()) return true;
  std::map<std::string, std::string> found;
  source::Input input{sources.text, "", sources.options};
  input.driver = driver;
  input.read_file = [&](const std::string& path) {
    auto text = files.read(path);
    if (text) found[path] = *text;
    return text;
  };
  source::scan(input);
  return found == sources.includes;
}

}  // namespace

cl_kernel Twin::wrapper_for(const OpenCl& cl, const LaunchPlan& plan,
                            const ArgumentList& arguments) {
  arguments_.resize(arguments.size());
  for (cl_uint i = 0; i < arguments.size(); ++i) {
    if (arguments_[i] == arguments[i]) continue;
    arguments_[i] = {};
    if (arguments[i].set_on(cl, wrapper_.get(), i) != CL_SUCCESS) return nullptr;
    arguments_[i] = arguments[i];
  }
  const twin::Numbers numbers = twin::numbers_of(plan);
  const std::optional<twin::Numbers> earlier = std::exchange(numbers_, std::nullopt);
  for (cl_uint i = 0; i < numbers.size(); ++i) {
    if (earlier && (*earlier)[i] == numbers[i]) continue;
    const cl_uint index = arguments.size() + i;
    if (cl.clSetKernelArg(wrapper_.get(), index, sizeof numbers[i], &numbers[i]) != CL_SUCCESS) {
      return nullptr;
    }
  }
  numbers_ = numbers;
  return wrapper_.get();
}

twin::Spec Twins::spec_of(const LaunchPlan& plan) const {
  return twin::Spec::of(original_.scan.safety, plan.twin_form, plan.range);
}

std::string Twins::source_of(const twin::Spec& spec) const {
  return twin::source_of(original_.sources->text, original_.scan, spec);
}

Twin* Twins::find_locked(const twin::Spec& spec) {
  const auto found = std::find_if(twins_.begin(), twins_.end(),
                                  [&](const Twin& twin) { return twin.spec_ == spec; });
  return found != twins_.end() ? &*found : nullptr;
}

Twin* Twins::find(const LaunchPlan& plan) {
  const std::lock_guard lock(list_mutex_);
  Twin* twin = find_locked(spec_of(plan));
  return twin != nullptr && twin->is_usable_ ? twin : nullptr;
}

Twin* Twins::find_or_build(const LaunchPlan& plan) {
  add(spec_of(plan), /*binaries=*/nullptr);
  return find(plan);
}

void Twins::load(const planner::TunedShape& result, const store::TwinBinaries& binaries) {
  if (!result.twin || !planner::allows(original_.scan.safety, result.twin->twin_form)) return;
  add(twin::Spec::of(original_.scan.safety, result.twin->twin_form, result.range), &binaries);
}

void Twins::add(const twin::Spec& spec, const store::TwinBinaries* binaries) {
  const std::lock_guard building(build_mutex_);
  std::unique_lock lock(list_mutex_);
  if (find_locked(spec) != nullptr || twins_.size() == kMost) return;
  Twin& twin = twins_.emplace_back();
  twin.spec_ = spec;
  lock.unlock();
  try {
    system::run_on_large_stack([&] { make(twin, binaries); });
    twin.is_usable_ = true;
    ++changes_;
  } catch (const std::exception& error) {
    give_up(twin, error.what());
  }
}

void Twins::make(Twin& twin, const store::TwinBinaries* binaries) {
  const std::string source = source_of(twin.spec_);
  if (const auto binary =
          binaries != nullptr ? binaries->load(original_.key, source) : std::nullopt) {
    quietly([&] { twin.program_ = from_binary(*binary); });
  }
  if (twin.program_.get() == nullptr) twin.program_ = from_source(source);
  if (programs_count_as_references_) ++context_references_;
  twin.wrapper_ = create(cl_.clReleaseKernel, cl_.clCreateKernel, twin.program_.get(),
                         twin::kernel_name(twin.spec_.form).c_str());
}

// `function` is a clCreateProgramWith... function, and the values follow its context.
template <typename Function, typename... Values>
Owned<cl_program> Twins::build(Function function, Values... values) {
  const auto count_references = [&] {
    return query<cl_uint>(cl_.clGetContextInfo, original_.context, CL_CONTEXT_REFERENCE_COUNT);
  };
  const std::string options = options_for(*original_.sources);
  const cl_uint references = count_references();
  auto program = create(cl_.clReleaseProgram, function, original_.context, values...);
  programs_count_as_references_ = count_references() > references;
  check(cl_.clBuildProgram(program.get(), 1, &original_.device, options.c_str(), nullptr, nullptr));
  return program;
}

Owned<cl_program> Twins::from_source(const std::string& source) {
  IncludedFiles includes;
  if (!finds_same_includes(*original_.sources, original_.driver, includes)) {
    throw std::runtime_error("an include has changed since the program was built");
  }
  const char* text = source.c_str();
  auto program = build(cl_.clCreateProgramWithSource, 1, &text, nullptr);
  if (!includes.are_unchanged()) throw std::runtime_error("an include changed during its build");
  return program;
}

Owned<cl_program> Twins::from_binary(const Binary& binary) {
  const std::size_t size = binary.size();
  const unsigned char* bytes = binary.data();
  return build(cl_.clCreateProgramWithBinary, 1, &original_.device, &size, &bytes, nullptr);
}

double Twins::store(const LaunchPlan& plan, const store::TwinBinaries& binaries) {
  const Twin* twin = find(plan);
  if (twin == nullptr) throw std::runtime_error("the twin is not ready");
  cl_program program = twin->program_.get();
  // A program lists all of its context's devices, and has a binary only for the one it is built
  // for.
  const auto devices = query_list<cl_device_id>(cl_.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
  const auto sizes =
      query_list<std::size_t>(cl_.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  std::vector<Binary> all(sizes.begin(), sizes.end());
  std::vector<unsigned char*> places;
  places.reserve(all.size());
  for (Binary& each : all) places.push_back(each.data());
  check(cl_.clGetProgramInfo(program, CL_PROGRAM_BINARIES, places.size() * sizeof(unsigned char*),
                             places.data(), nullptr));
  const Binary& own =
      all.at(std::find(devices.begin(), devices.end(), original_.device) - devices.begin());

  const std::lock_guard building(build_mutex_);
  const double load_ms = tuning::wall_ms([&] { from_binary(own); });
  binaries.save(original_.key, source_of(twin->spec_), own);
  return load_ms;
}

void Twins::give_up(Twin& twin, const char* why) noexcept {
  twin.is_usable_ = false;
  ++changes_;
  if (!logs_) return;
  std::fprintf(stderr, "ndfit: %s: its twin is given up, because %s\n", original_.scan.name.c_str(),
               why);
}

}  // namespace ndfit::runtime
