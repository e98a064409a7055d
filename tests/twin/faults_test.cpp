// In any doubt, and after any failure, a launch runs without a twin.
#include "support/temp_dir.hpp"
#include "support/test.hpp"
#include "twin/rig.hpp"

namespace ndfit::test {
namespace {

using runtime::check;

constexpr std::size_t kPrime = 4099;
const std::vector<cl_uint> kSizes(kPrime, kPrime);

constexpr const char* kHasSpareBuffer =
    "kernel void k(global uint* out, global uint* spare) {"
    "  out[get_global_id(0)] += get_global_size(0); }";

constexpr const char* kIncludesF =
    "#include \"f.h\"\nkernel void k(global uint* out) { out[get_global_id(0)] = F; }";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(twin_faults, TwinRig)

BOOST_AUTO_TEST_CASE(a_failed_build_is_not_tried_again) {
  before_twin_build = [] { return CL_BUILD_PROGRAM_FAILURE; };
  const auto writing = kernel(kWritesSize);
  for (int i = 0; i < 3; ++i) BOOST_TEST(output(writing.get(), kPrime, kPrime) == kSizes);
  BOOST_TEST(twin_builds == 1);
  BOOST_TEST(twin_launches == 0);
}

BOOST_AUTO_TEST_CASE(a_refused_launch_runs_once_as_written_and_is_not_tried_again) {
  int refusals = 0;
  before_twin_launch = [&] {
    ++refusals;
    return CL_OUT_OF_RESOURCES;
  };
  const auto writing = kernel(kWritesSize);
  for (int i = 0; i < 3; ++i) BOOST_TEST(output(writing.get(), kPrime, kPrime) == kSizes);
  BOOST_TEST(refusals == 1);
}

BOOST_AUTO_TEST_CASE(the_programs_own_mistakes_get_the_drivers_errors_and_do_not_end_the_twin) {
  const auto program = build(kWritesSize);
  const auto ready = kernel_of(program.get());
  BOOST_TEST(output(ready.get(), kPrime, kPrime) == kSizes);

  // The twin still holds the other object's argument.
  const auto unset = kernel_of(program.get());
  BOOST_TEST(enqueue(unset.get(), kPrime) == CL_INVALID_KERNEL_ARGS);
  const char byte = 0;
  BOOST_TEST(cl.clSetKernelArg(unset.get(), 0, 1, &byte) != CL_SUCCESS);
  BOOST_TEST(enqueue(unset.get(), kPrime) == CL_INVALID_KERNEL_ARGS);

  const auto out = session.buffer(std::vector<cl_uint>(kPrime));
  set(ready.get(), 0, out.get());
  // PoCL does not check a wait list, so the rig gives that error in its place.
  error_of_any_launch = CL_INVALID_EVENT_WAIT_LIST;
  BOOST_TEST(enqueue(ready.get(), kPrime) == CL_INVALID_EVENT_WAIT_LIST);
  error_of_any_launch = CL_SUCCESS;
  const int launches_before = twin_launches;
  BOOST_TEST(output(ready.get(), kPrime, kPrime) == kSizes);
  BOOST_TEST(twin_launches == launches_before + 1);
}

BOOST_AUTO_TEST_CASE(a_buffer_that_the_program_has_released_is_never_set_again) {
  const auto writing = kernel(kHasSpareBuffer);
  // This reference is not the program's. It stands for a driver that keeps its arguments alive.
  const Owned spare(zeros(1).give_up(), driver.clReleaseMemObject);
  set(writing.get(), 1, spare.get());
  check(cl.clRetainMemObject(spare.get()));
  check(cl.clReleaseMemObject(spare.get()));
  BOOST_TEST(output(writing.get(), kPrime, kPrime) == kSizes);
  BOOST_TEST(twin_launches == 1);

  check(driver.clRetainMemObject(spare.get()));
  check(cl.clReleaseMemObject(spare.get()));
  BOOST_TEST(output(writing.get(), kPrime, kPrime) == kSizes);
  BOOST_TEST(twin_launches == 1);

  set(writing.get(), 1, cl_mem{});
  BOOST_TEST(output(writing.get(), kPrime, kPrime) == kSizes);
  BOOST_TEST(twin_launches == 2);
}

BOOST_AUTO_TEST_CASE(a_setter_from_an_extension_ends_all_twins) {
  const auto writing = kernel(kWritesSize);
  cl.clGetExtensionFunctionAddressForPlatform(nullptr, "clCreateProgramWithILKHR");
  BOOST_TEST(output(writing.get(), kPrime, kPrime) == kSizes);
  cl.clGetExtensionFunctionAddressForPlatform(nullptr, "clSetKernelArgMemPointerINTEL");
  BOOST_TEST(output(writing.get(), kPrime, kPrime) == kSizes);
  BOOST_TEST(twin_launches == 1);
}

BOOST_AUTO_TEST_CASE(an_include_that_is_not_what_the_first_build_read_gets_no_twin) {
  const TempDir first;
  const TempDir second;
  const std::string options = "-I " + first.path() + " -I " + second.path();
  const auto is_right_without_twin = [&](const std::function<void()>& change) {
    std::filesystem::remove(first / "f.h");
    second.write("f.h", "#define F 1");
    const auto including = kernel(kIncludesF, options);
    change();
    return output(including.get(), kPrime, kPrime).back() == 1 && twin_launches == 0;
  };
  BOOST_TEST(is_right_without_twin([&] { second.write("f.h", "#define F 2"); }));
  BOOST_TEST(is_right_without_twin([&] { first.write("f.h", "#define F 2"); }));
  BOOST_TEST(twin_builds == 0);

  // The file has its first text again by the time that the twin is built.
  before_twin_build = [&] {
    std::filesystem::rename(second.write("new.h", "#define F 2"), second / "f.h");
    return CL_SUCCESS;
  };
  after_twin_build = [&] { second.write("f.h", "#define F 1"); };
  BOOST_TEST(is_right_without_twin([] {}));
  BOOST_TEST(twin_builds == 1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
