// Whatever ndfit does, the results are those of the plain call.
#include "on_device.hpp"
#include "runtime/device_query.hpp"
#include "source/scan.hpp"
#include "support/sly_kernels.hpp"
#include "support/temp_dir.hpp"

namespace ndfit::test {

BOOST_FIXTURE_TEST_SUITE(differential, OnDevice)

BOOST_AUTO_TEST_CASE(each_id_runs_once_in_every_dimension_and_at_any_offset) {
  for (const char* options : {"", "-cl-std=CL3.0"}) {
    const bool is_known =
        runtime::query_text(clGetDeviceInfo, session.device(), CL_DEVICE_VERSION) >= "OpenCL 3";
    const auto kernel = session.kernel(R"(
        kernel void k(global uint* out, int w, int h) {
          out[(get_global_id(2) * h + get_global_id(1)) * w + get_global_id(0)] += get_work_dim();
        })",
                                       "k", is_known ? options : "");
    const auto result = [&](const Range& range) {
      Extent box{};
      for (unsigned d = 0; d < 3; ++d) box[d] = range.offset[d] + range.size[d] + 1;
      host::set_arguments(kernel.get(), cl_mem{}, static_cast<cl_int>(box[0]),
                          static_cast<cl_int>(box[1]));
      return compare(kernel.get(), range, volume(box));
    };
    for (const Range& range :
         {kPrime, offset_by(524287, {13, 0, 0}), Range(2, 100003),
          offset_by({8209, 131}, {3, 5, 0}), offset_by({1, 2, 100003}, {1, 2, 3})}) {
      BOOST_TEST(result(range) == Result::same_and_reshaped, to_text(range.size, 3));
    }
    for (const Range& range : {Range(256, 5), Range(10000, 1), offset_by({1031, 1033}, {3, 5, 0}),
                               offset_by({3, 5, 20011}, {1, 2, 3}), Range(1, 1, 1)}) {
      BOOST_TEST(result(range) != Result::different, to_text(range.size, 3));
    }
  }
}

BOOST_AUTO_TEST_CASE(kernels_that_hide_their_use_of_the_shape_compute_the_same) {
  int reshaped = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const SlyProgram sly = sly_program(seed);
    const TempDir dir;
    for (const auto& [name, text] : sly.headers) dir.write(name, text);
    const auto kernel = session.kernel(sly.source, "k", sly.options + " -w -I " + dir.path());
    const Result result = compare(kernel.get(), 100003, 100003);
    BOOST_TEST(result != Result::different, sly.source << sly.options);
    if (result == Result::same_and_reshaped) ++reshaped;
  }
  BOOST_TEST(reshaped >= 5);
}

BOOST_AUTO_TEST_CASE(a_hand_written_bound_is_no_licence_to_pad) {
  const auto kernel = session.kernel(
      "kernel void k(global uint* out) { int i = get_global_id(0); if (i < 200000) out[i] = 1; }",
      "k");
  BOOST_TEST(compare(kernel.get(), 100003, 200000) == Result::same_and_reshaped);
}

BOOST_AUTO_TEST_CASE(a_filter_that_reads_its_edge_from_the_size_gives_the_same_pixels) {
  const auto kernel = session.kernel(R"(
      kernel void k(global uint* out) {
        const int x = get_global_id(0), y = get_global_id(1), w = get_global_size(0);
        out[y * w + x] = min(x + 1, w - 1) + 7 * min(y + 1, (int)get_global_size(1) - 1);
      })",
                                     "k");
  BOOST_TEST(compare(kernel.get(), {8209, 256}, volume({8209, 256, 1})) != Result::different);
  BOOST_TEST(plan(session.queue(), kernel.get(), {8209, 256}).piece_count == 1);
}

BOOST_AUTO_TEST_CASE(ids_are_right_on_both_sides_of_2_to_the_31_and_32) {
  const auto kernel = session.kernel(R"(
      kernel void k(global uint* out) {
        const ulong id = get_global_id(0);
        atomic_add(&out[id % 200003], (uint)(id >> 8));
      })",
                                     "k");
  const auto result = [&](std::size_t offset) {
    return compare(kernel.get(), offset_by(200003, {offset, 0, 0}), 200003);
  };
  BOOST_TEST(result((std::size_t{1} << 31) - 1000) == Result::same_and_reshaped);
  BOOST_TEST(result((std::size_t{1} << 31) - 200003) == Result::same_and_reshaped);
  BOOST_TEST(result((std::size_t{1} << 32) - 1000) !=
             Result::different);  // A GPU takes no such offset.
}

BOOST_AUTO_TEST_CASE(a_rebuilt_program_and_a_reused_address_get_new_verdicts) {
  const std::string source = "kernel void k(global uint* out) { out[get_global_id(0)] = F(0); }";
  const auto program = session.build(source, "-DF=get_global_id");
  cl_device_id device = session.device();
  const auto results_with = [&](const char* options) {
    runtime::check(clBuildProgram(program.get(), 1, &device, options, nullptr, nullptr));
    const Result rebuilt = compare(host::create_kernel(program.get(), "k").get(), 100003, 100003);
    const Result fresh = compare(session.kernel(source, "k", options).get(), 100003, 100003);
    session.finish();
    return std::array{rebuilt, fresh};
  };
  for (const Result result : results_with("-DF=get_global_id")) {
    BOOST_TEST(result == Result::same_and_reshaped);
  }
  // The old verdict's split would change the size. A local size of 1 may be passed, which spares
  // NVIDIA's driver its search for a divisor.
  for (const Result result : results_with("-DF=get_global_size")) {
    BOOST_TEST(result != Result::different);
  }
}

BOOST_AUTO_TEST_CASE(an_include_that_changes_after_the_build_misleads_nobody) {
  const TempDir dir;
  dir.write("f.h", "#define F get_global_size");
  const auto kernel = session.kernel(
      "#include \"f.h\"\nkernel void k(global uint* out) { out[get_global_id(0)] = F(0); }", "k",
      "-I " + dir.path());
  dir.write("f.h", "#define F get_global_id");
  BOOST_TEST(compare(kernel.get(), 100003, 100003) != Result::different);
}

BOOST_AUTO_TEST_CASE(bad_calls_get_the_drivers_own_errors) {
  const auto unset = session.kernel(kCount, "k");
  const auto ready = session.kernel(kCount, "k");
  const auto out = session.buffer(std::vector<cl_uint>(4096));
  host::set_arguments(ready.get(), out.get());
  const auto is_same = [&](cl_kernel kernel, cl_uint dims, Extent global, Extent local) {
    const std::array<std::size_t, 4> size{global[0], global[1], global[2], 1};
    const auto code = [&](Enqueue function) {
      return function(session.queue(), kernel, dims, nullptr, size.data(),
                      is_set(local) ? local.data() : nullptr, 0, nullptr, nullptr);
    };
    return code(kUnderTest) == code(plain_call(session.queue()));
  };
  BOOST_TEST(is_same(unset.get(), 1, kPrime.size, {}));
  BOOST_TEST(is_same(ready.get(), 0, {8, 1, 1}, {}));
  BOOST_TEST(is_same(ready.get(), 4, {8, 1, 1}, {}));
  BOOST_TEST(is_same(ready.get(), 1, {1009, 1, 1}, {64, 1, 1}));
  BOOST_TEST(is_same(ready.get(), 1, {1024, 1, 1}, {1024, 1, 1}));  // over NVIDIA's reported limit
  BOOST_TEST(kUnderTest(nullptr, ready.get(), 1, nullptr, kPrime.size.data(), nullptr, 0, nullptr,
                        nullptr) == CL_INVALID_COMMAND_QUEUE);
  session.finish();
}

static boost::test_tools::assertion_result is_pocl(boost::unit_test::test_unit_id /*test*/) {
  boost::test_tools::assertion_result result(
      runtime::query_device(runtime::loader(), host::default_device()).driver->id == "pocl");
  result.message() << "only PoCL renames a kernel";
  return result;
}

BOOST_AUTO_TEST_CASE(a_kernel_that_the_driver_renames_keeps_its_verdict,
                     *boost::unit_test::precondition(is_pocl)) {
  const std::string source =
      "kernel void normalize(global uint* out) { out[get_global_id(0)] = get_global_size(0); }";
  BOOST_TEST(source::scan({source}).find("renamed").safety.verdict == Verdict::unknown);
  cl_kernel kernel = nullptr;
  runtime::check(clCreateKernelsInProgram(session.build(source).get(), 1, &kernel, nullptr));
  const host::Owned<cl_kernel> owner(kernel, clReleaseKernel);
  BOOST_TEST(compare(kernel, 100003, 100003) == Result::same_and_as_written);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
