#include "twin/runtime/twins.hpp"

#include <cstdio>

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

template <typename HasConstants>
Twin* Twins::find_if(const twin::Spec& spec, HasConstants has_constants) {
  const std::lock_guard lock(list_mutex_);
  const auto found = std::find_if(twins_.begin(), twins_.end(), [&](const Twin& twin) {
    return twin.spec_ == spec && has_constants(twin.constants_);
  });
  return found != twins_.end() ? &*found : nullptr;
}

Twin* Twins::find(const twin::Spec& spec, const twin::Constants& constants) {
  return find_if(spec, [&](const twin::Constants& own) {
    for (std::size_t i = 0; i < std::min(own.size(), constants.size()); ++i) {
      if (has_parameter(spec.assumptions.constant, i) && own[i] != constants[i]) return false;
    }
    return true;
  });
}

Twin* Twins::find(const LaunchPlan& plan, const Arguments& arguments) {
  const std::uint64_t set = plan.assumptions.constant;
  Twin* twin = find_if(twin::Spec::of(plan, original_.safety), [&](const twin::Constants& own) {
    return set == 0 ||
           arguments.read([&](const auto& list) { return with_values(set, own, list); }) == set;
  });
  return twin != nullptr && twin->is_usable_ ? twin : nullptr;
}

Twin* Twins::find_or_build(const LaunchPlan& plan, const Arguments& arguments) {
  if (Twin* ready = find(plan, arguments)) return ready;
  add(twin::Spec::of(plan, original_.safety), arguments.read(constants_of), /*binaries=*/nullptr);
  return find(plan, arguments);
}

void Twins::load(const planner::TunedShape& result, const store::TwinBinaries& binaries) {
  if (!result.twin || !original_.safety.allows(result.twin->twin_form)) return;
  LaunchPlan plan{{result.range, {}}, result.twin->twin_form, result.twin->assumptions};
  plan.local = result.twin->local;
  plan.options.local = result.given_local;
  add(twin::Spec::of(plan, original_.safety), result.constants, &binaries);
}

void Twins::add(const twin::Spec& spec, twin::Constants constants,
                const store::TwinBinaries* binaries) {
  const std::lock_guard building(build_mutex_);
  if (twins_.size() == kMost || find(spec, constants) != nullptr) return;
  std::unique_lock lock(list_mutex_);
  Twin& twin = twins_.emplace_back();
  twin.spec_ = spec;
  twin.constants_ = std::move(constants);
  lock.unlock();
  try {
    system::run_on_large_stack([&] { make(twin, binaries); });
    twin.is_usable_ = true;
    ++changes_;
  } catch (const std::exception& error) {
    give_up(twin, error.what());
  }
}

// No trees are kept between twins, so it scans the program again. A build would read the includes
// that it finds now, so they must be those that the first one found.
std::string Twins::source_of(const Twin& twin, IncludedFiles& includes) const {
  const source::Sources& sources = *original_.sources;
  std::map<std::string, std::string> found;
  source::Input input{sources.text, "", sources.options};
  input.driver = original_.driver;
  input.extensions = common_extensions(cl_, {original_.device});
  input.serves_launches = input.keeps_trees = true;
  input.read_file = [&](const std::string& path) {
    auto text = includes.read(path);
    if (text) found[path] = *text;
    return text;
  };
  const source::ProgramScan scan = source::scan(input);
  if (!sources.includes.empty() && found != sources.includes) {
    throw std::runtime_error("an include has changed since the program was built");
  }
  return twin::source_of(scan, original_.name, twin.spec_, twin.constants_);
}

void Twins::make(Twin& twin, const store::TwinBinaries* binaries) {
  IncludedFiles includes;
  const std::string source = source_of(twin, includes);
  if (const auto binary =
          binaries != nullptr ? binaries->load(original_.key, source) : std::nullopt) {
    quietly([&] { twin.program_ = from_binary(*binary); });
  }
  if (twin.program_.get() == nullptr) {
    const char* text = source.c_str();
    auto program = build(cl_.clCreateProgramWithSource, 1, &text, nullptr);
    if (!includes.are_unchanged()) throw std::runtime_error("an include changed during its build");
    twin.program_ = std::move(program);
  }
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
  if (cl_.clBuildProgram(program.get(), 1, &original_.device, options.c_str(), nullptr, nullptr) !=
      CL_SUCCESS) {
    throw std::runtime_error("it does not build: " + query_text(cl_.clGetProgramBuildInfo,
                                                                program.get(), original_.device,
                                                                CL_PROGRAM_BUILD_LOG));
  }
  return program;
}

Owned<cl_program> Twins::from_binary(const Binary& binary) {
  const std::size_t size = binary.size();
  const unsigned char* bytes = binary.data();
  return build(cl_.clCreateProgramWithBinary, 1, &original_.device, &size, &bytes, nullptr);
}

double Twins::store(const LaunchPlan& plan, const twin::Constants& constants,
                    const store::TwinBinaries& binaries) {
  const Twin* twin = find(twin::Spec::of(plan, original_.safety), constants);
  if (twin == nullptr || !twin->is_usable_) throw std::runtime_error("the twin is not ready");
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
  std::string source;
  const double load_ms = tuning::wall_ms([&] {
    IncludedFiles includes;
    system::run_on_large_stack([&] { source = source_of(*twin, includes); });
    from_binary(own);
  });
  binaries.save(original_.key, source, own);
  return load_ms;
}

void Twins::give_up(Twin& twin, const char* why) noexcept {
  twin.is_usable_ = false;
  ++changes_;
  if (!logs_) return;
  std::fprintf(stderr, "ndfit: %s: its twin is given up, because %s\n", original_.name.c_str(),
               why);
}

}  // namespace ndfit::runtime
