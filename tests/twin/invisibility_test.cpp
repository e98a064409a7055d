// A program cannot tell that its kernel has a twin.
#include <thread>

#include "support/temp_dir.hpp"
#include "support/test.hpp"
#include "twin/rig.hpp"

namespace ndfit::test {
namespace {

using runtime::check;
using runtime::query;
using runtime::query_text;
using runtime::TwinUse;

constexpr std::size_t kPrime = 4099;
const std::vector<cl_uint> kSizes(kPrime, kPrime);

// It writes nothing at the sizes that are used, so it needs no buffer.
constexpr const char* kReadsSize =
    "kernel void k(global uint* out) { if (get_global_size(0) == 1) *out = 1; }";

std::vector<unsigned char> binary_of(const TwinRig& rig, cl_program program) {
  std::vector<unsigned char> binary(
      query<std::size_t>(rig.cl.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES));
  unsigned char* bytes = binary.data();
  check(rig.cl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr));
  return binary;
}

Owned<cl_kernel> load(const TwinRig& rig, const std::vector<unsigned char>& binary,
                      const char* options) {
  cl_device_id device = rig.session.device();
  const std::size_t size = binary.size();
  const unsigned char* bytes = binary.data();
  const Owned program(rig.cl.clCreateProgramWithBinary(rig.session.context(), 1, &device, &size,
                                                       &bytes, nullptr, nullptr),
                      rig.cl.clReleaseProgram);
  check(rig.cl.clBuildProgram(program.get(), 0, nullptr, options, nullptr, nullptr));
  return rig.kernel_of(program.get());
}

}  // namespace

BOOST_AUTO_TEST_SUITE(twin_invisibility)

BOOST_FIXTURE_TEST_CASE(queries_callbacks_and_events_are_the_programs_own, TwinRig) {
  const char* text = kWritesSize;
  const Owned program(cl.clCreateProgramWithSource(session.context(), 1, &text, nullptr, nullptr),
                      cl.clReleaseProgram);
  std::atomic<int> callbacks{0};
  const auto count = [](cl_program, void* calls) { ++*static_cast<std::atomic<int>*>(calls); };
  check(cl.clBuildProgram(program.get(), 0, nullptr, "-DA", count, &callbacks));
  while (callbacks == 0) std::this_thread::yield();
  const auto writing = kernel_of(program.get());
  const auto out = session.buffer(std::vector<cl_uint>(kPrime));
  set(writing.get(), 0, out.get());

  const auto answers = [&] {
    const auto of_build = [&](cl_program_build_info key) {
      return query_text(cl.clGetProgramBuildInfo, program.get(), session.device(), key);
    };
    return std::tuple(
        query_text(cl.clGetProgramInfo, program.get(), CL_PROGRAM_SOURCE),
        query_text(cl.clGetProgramInfo, program.get(), CL_PROGRAM_KERNEL_NAMES),
        of_build(CL_PROGRAM_BUILD_OPTIONS), of_build(CL_PROGRAM_BUILD_LOG),
        query<cl_uint>(cl.clGetProgramInfo, program.get(), CL_PROGRAM_REFERENCE_COUNT),
        query<cl_uint>(cl.clGetKernelInfo, writing.get(), CL_KERNEL_REFERENCE_COUNT),
        query<cl_uint>(cl.clGetKernelInfo, writing.get(), CL_KERNEL_NUM_ARGS));
  };
  const auto before = answers();
  cl_event event = nullptr;
  check(enqueue(writing.get(), kPrime, &event));
  const Owned owner(event, cl.clReleaseEvent);
  check(cl.clWaitForEvents(1, &event));
  BOOST_TEST(query<cl_command_type>(cl.clGetEventInfo, event, CL_EVENT_COMMAND_TYPE) ==
             CL_COMMAND_NDRANGE_KERNEL);
  BOOST_TEST(session.read<cl_uint>(out.get()) == kSizes);
  BOOST_TEST(twin_launches == 1);
  BOOST_TEST((answers() == before));
  BOOST_TEST(callbacks == 1);
}

BOOST_AUTO_TEST_CASE(its_references_to_the_context_are_hidden_and_end_with_the_original) {
  TwinRig rig;
  // Nothing is enqueued, since a driver lets go of a command's references at a time of its own.
  const auto references = [&](const runtime::OpenCl& table) {
    return query<cl_uint>(table.clGetContextInfo, rig.session.context(),
                          CL_CONTEXT_REFERENCE_COUNT);
  };
  const cl_uint at_first = references(rig.driver);
  {
    const auto reading = rig.kernel(kReadsSize);
    rig.set(reading.get(), 0, cl_mem{});
    const cl_uint without_twin = references(rig.cl);
    const auto found = rig.layer.kernels.find(rig.session.queue(), reading.get());
    LaunchPlan plan{{kPrime, {}}};
    plan.twin_form = TwinForm::guarded;
    found.record->twins->find_or_build(plan, *found.arguments);
    BOOST_TEST(rig.twin_builds == 1);
    // NVIDIA does not count a program among the references.
    BOOST_TEST((references(rig.driver) > without_twin) == (without_twin > at_first));
    BOOST_TEST(references(rig.cl) == without_twin);
  }
  BOOST_TEST(rig.twins_released == 1);
  BOOST_TEST(references(rig.driver) == at_first);
}

BOOST_FIXTURE_TEST_CASE(a_rebuilt_program_gets_a_new_twin, TwinRig) {
  const auto program =
      build("kernel void k(global uint* out) { out[get_global_id(0)] = N; }", "-DN=1");
  BOOST_TEST(output(kernel_of(program.get()).get(), kPrime, kPrime).back() == 1);
  check(cl.clBuildProgram(program.get(), 0, nullptr, "-DN=2", nullptr, nullptr));
  BOOST_TEST(twins_released == 1);
  BOOST_TEST(output(kernel_of(program.get()).get(), kPrime, kPrime).back() == 2);
  BOOST_TEST(twin_launches == 2);
}

BOOST_AUTO_TEST_CASE(a_binary_gets_a_twin_only_with_known_source_and_the_same_options) {
  const TempDir dir;
  runtime::Settings settings = with_twins(TwinUse::always);
  settings.known_binaries_folder = dir.path();
  const auto ledger = std::make_unique<ledger::Ledger>();  // Only `ndfit run` keeps sources.
  const TwinRig rig(settings, ledger.get());
  const auto binary = binary_of(rig, rig.build(kWritesSize).get());

  BOOST_TEST(rig.output(load(rig, binary, "").get(), kPrime, kPrime) == kSizes);
  BOOST_TEST(rig.twin_launches == 1);
  BOOST_TEST(rig.output(load(rig, binary, "-cl-denorms-are-zero").get(), kPrime, kPrime) == kSizes);
  std::filesystem::remove_all(dir.path());
  BOOST_TEST(rig.output(load(rig, binary, "").get(), kPrime, kPrime) == kSizes);
  BOOST_TEST(rig.twins_created == 1);
}

BOOST_AUTO_TEST_CASE(without_ndfit_run_no_source_is_written_to_the_disk) {
  const TempDir dir;
  runtime::Settings settings;
  settings.known_binaries_folder = dir.path();
  const TwinRig rig(settings);
  BOOST_TEST(!binary_of(rig, rig.build(kWritesSize).get()).empty());
  BOOST_TEST(std::filesystem::is_empty(dir.path()));
}

BOOST_AUTO_TEST_CASE(by_default_or_when_disabled_none_is_built_however_bad_the_cliff) {
  runtime::Settings disabled = with_twins(TwinUse::always);
  disabled.disabled = true;
  for (const runtime::Settings& settings : {runtime::Settings(), disabled}) {
    const TwinRig rig(settings);
    const auto reading = rig.kernel(kReadsSize);
    rig.set(reading.get(), 0, cl_mem{});
    for (int i = 0; i < 20; ++i) check(rig.enqueue(reading.get(), 1000003));
    rig.session.finish();
    BOOST_TEST(rig.twins_created == 0);
  }
}

BOOST_FIXTURE_TEST_CASE(a_public_plan_is_never_a_twins, TwinRig) {
  const auto writing = kernel(kWritesSize);
  output(writing.get(), 100003, 100003);
  BOOST_TEST(padded_twin_launches == 1);
  const LaunchPlan plan = layer.engine.plan(session.queue(), writing.get(), 100003, {});
  BOOST_TEST(!plan.on_twin());
  BOOST_TEST(plan.global[0] == 100003);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
