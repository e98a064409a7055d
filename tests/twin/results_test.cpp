// A twin computes what the plain call does, bit for bit. These run on Oclgrind too.
#include <thread>

#include "runtime/device_query.hpp"
#include "support/temp_dir.hpp"
#include "support/test.hpp"
#include "twin/generator.hpp"
#include "twin/rig.hpp"

namespace ndfit::test {
namespace {

constexpr std::size_t kPrime = 4099;
constexpr std::size_t kRoom = 1024;  // after the range, for a stray work-item to write to

struct Results : TwinRig {
  explicit Results(TwinForm form = TwinForm::guarded) : TwinRig(forcing(form)) {}

  bool agrees(cl_kernel kernel, const Range& range = kPrime) const {
    return twin_agrees(kernel, range, 1 + volume(range.size) + kRoom);
  }

  Owned<cl_kernel> generated(std::uint64_t seed) const {
    const bool is_version_3 =
        seed / 2 % 2 == 0 &&
        runtime::query_text(clGetDeviceInfo, session.device(), CL_DEVICE_VERSION) >= "OpenCL 3";
    auto made =
        kernel(generated_kernel(seed), is_version_3 ? "-w -cl-std=CL3.0 -DVERSION_3" : "-w");
    set(made.get(), 1, cl_int{9001});
    set(made.get(), 2, GeneratedRecord{7, 0.3F, {11, 13, 17}});
    set(made.get(), 3, cl_float4{{0.1F, 0.7F, 1.3F, -2.9F}});
    return made;
  }
};

boost::test_tools::assertion_result has_svm(boost::unit_test::test_unit_id /*test*/) {
  cl_device_svm_capabilities svm = 0;
  clGetDeviceInfo(host::default_device(), CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, nullptr);
  boost::test_tools::assertion_result result(svm != 0);
  result.message() << "the device has no SVM";
  return result;
}

constexpr std::array kItemForms{TwinForm::items_2, TwinForm::items_4, TwinForm::items_8,
                                TwinForm::tiles};

constexpr const char* kAssignsToParameters = R"(
    typedef struct { int a[5]; } Row;
    kernel void k(global uint* out, int n, Row argument) {
    #ifdef SHARES_STRUCTS
      Row row = argument;
    #else
      #define row argument
    #endif
      out += get_global_id(0);
      n += get_global_id(0);
      row.a[n % 5] += get_global_size(0);
      *out = n + row.a[0] + row.a[3];
    })";

}  // namespace

BOOST_AUTO_TEST_SUITE(twin_results)

BOOST_FIXTURE_TEST_CASE(generated_kernels_give_the_same_bits, Results) {
  for (std::uint64_t seed = 0; seed < seed_count(6); ++seed) {
    const auto made = generated(seed);
    for (const std::uint64_t turn : {seed, seed + 1}) {
      const Range range = generated_range(turn, 1 + turn % 3);
      BOOST_TEST(agrees(made.get(), range), to_text(range.size, range.dims)
                                                << generated_kernel(seed));
    }
  }
  BOOST_TEST(padded_twin_launches >= twin_launches / 3);
}

BOOST_AUTO_TEST_CASE(they_do_so_with_several_items_for_each_thread_too) {
  // Twelve seeds bring each form together with each number of dimensions.
  for (std::uint64_t seed = 0; seed < seed_count(12); ++seed) {
    const TwinForm form = kItemForms[seed % kItemForms.size()];
    const Results rig(form);
    const Range range = generated_range(seed, 1 + seed % 3);
    BOOST_TEST(rig.agrees(rig.generated(seed + seed / 4).get(), range),
               name(form) << " over " << to_text(range.size, range.dims) << ", seed " << seed);
    BOOST_TEST(name(rig.latest_form) == std::string(name(form)));
  }
}

BOOST_AUTO_TEST_CASE(each_work_item_assigns_to_parameters_of_its_own) {
  std::vector<cl_uint> expected(kPrime + kRoom);
  for (std::size_t i = 0; i < kPrime; ++i) {
    expected[i] = i + 2 + 1 + 4 + ((i + 2) % 5 == 0 || (i + 2) % 5 == 3 ? kPrime : 0);
  }
  for (const TwinForm form : {TwinForm::guarded, TwinForm::items_4, TwinForm::tiles}) {
    const Results rig(form);
    // On PoCL, a kernel that writes the struct itself gets no twin.
    const bool is_pocl =
        runtime::query_device(runtime::loader(), rig.session.device()).driver->id == "pocl";
    const auto assigning = rig.kernel(kAssignsToParameters, is_pocl ? "-DSHARES_STRUCTS" : "");
    rig.set(assigning.get(), 1, cl_int{2});
    rig.set(assigning.get(), 2, std::array<cl_int, 5>{1, 2, 3, 4, 5});
    BOOST_TEST(rig.output(assigning.get(), kPrime, expected.size()) == expected, name(form));
    BOOST_TEST((rig.latest_form == form));
  }
}

BOOST_AUTO_TEST_CASE(images_samplers_and_null_buffers_are_passed_on) {
  for (const TwinForm form : {TwinForm::guarded, TwinForm::items_2}) {
    const Results rig(form);
    const auto sampling = rig.kernel(R"(
      kernel void k(global uint* out, read_only image2d_t image, sampler_t sampler,
                    global const uint* none) {
        const int x = get_global_size(0) - 1 - get_global_id(0);
        out[get_global_id(0)] = read_imageui(image, sampler, (int2)(x % 5, 0)).x + (none == 0);
      })");
    std::array<cl_uint, 16> pixels{10, 0, 0, 0, 20, 0, 0, 0, 30, 0, 0, 0, 40};
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT32};
    const Owned image(clCreateImage2D(rig.session.context(), CL_MEM_COPY_HOST_PTR, &format, 4, 1, 0,
                                      pixels.data(), nullptr),
                      rig.cl.clReleaseMemObject);
    const Owned sampler(clCreateSampler(rig.session.context(), CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE,
                                        CL_FILTER_NEAREST, nullptr),
                        rig.cl.clReleaseSampler);
    rig.set(sampling.get(), 1, image.get());
    rig.set(sampling.get(), 2, sampler.get());
    runtime::check(rig.cl.clSetKernelArg(sampling.get(), 3, sizeof(cl_mem), nullptr));
    BOOST_TEST(rig.agrees(sampling.get()));
    BOOST_TEST(rig.output(sampling.get(), kPrime, kPrime).back() == 11);
    BOOST_TEST((rig.latest_form == form));
  }
}

BOOST_FIXTURE_TEST_CASE(svm_pointers_are_passed_on, Results,
                        *boost::unit_test::precondition(has_svm)) {
  std::vector<cl_uint> values(kPrime + kRoom);
  const std::size_t bytes = values.size() * sizeof(cl_uint);
  auto* shared = static_cast<cl_uint*>(clSVMAlloc(session.context(), CL_MEM_READ_WRITE, bytes, 0));
  const auto copy = [&](void* to, const void* from) {
    runtime::check(
        clEnqueueSVMMemcpy(session.queue(), CL_TRUE, to, from, bytes, 0, nullptr, nullptr));
  };
  const auto writing = kernel(kWritesSize);
  copy(shared, values.data());
  runtime::check(cl.clSetKernelArgSVMPointer(writing.get(), 0, shared + 16));
  runtime::check(enqueue(writing.get(), kPrime));
  copy(values.data(), shared);
  clSVMFree(session.context(), shared);

  std::vector<cl_uint> expected(values.size());
  std::fill_n(expected.begin() + 16, kPrime, kPrime);
  BOOST_TEST(values == expected);
  BOOST_TEST(padded_twin_launches == 1);
}

BOOST_FIXTURE_TEST_CASE(clones_on_several_threads_keep_their_own_arguments_and_share_one_twin,
                        Results) {
  constexpr cl_uint kThreads = 4;
  constexpr cl_uint kLaunches = 5;
  // The simulator can run only one kernel at a time.
  const bool is_simulated =
      runtime::query_device(driver, session.device()).driver->id == "oclgrind";
  const auto original = kernel(
      "kernel void k(global uint* out, uint step, uint base) {"
      "  out[get_global_id(0)] += base + step * get_global_size(0); }");
  set(original.get(), 2, cl_uint{100});

  std::vector<std::vector<cl_uint>> outputs(kThreads);
  std::vector<std::thread> threads;
  for (cl_uint t = 0; t < kThreads; ++t) {
    threads.emplace_back([&, t, handle = cl.clCloneKernel(original.get(), nullptr)] {
      const Owned clone(handle, cl.clReleaseKernel);
      const auto out = session.buffer(std::vector<cl_uint>(kPrime));
      set(handle, 0, out.get());
      set(handle, 1, t);
      for (cl_uint i = 0; i < kLaunches; ++i) runtime::check(enqueue(handle, kPrime));
      outputs[t] = session.read<cl_uint>(out.get());
    });
    if (is_simulated) threads.back().join();
  }
  for (std::thread& thread : threads) {
    if (thread.joinable()) thread.join();
  }
  for (cl_uint t = 0; t < kThreads; ++t) {
    BOOST_TEST(outputs[t] == std::vector<cl_uint>(kPrime, kLaunches * (100 + t * kPrime)));
  }
  BOOST_TEST(twin_builds == 1);
  BOOST_TEST(padded_twin_launches == kThreads * kLaunches);
}

BOOST_FIXTURE_TEST_CASE(a_kernel_in_an_include_is_built_with_the_programs_options, Results) {
  const TempDir dir;
  dir.write("k.h", "kernel void k(global T* out) { out[get_global_id(0)] = F(0); }");
  const auto included = kernel("\xEF\xBB\xBF#include \"k.h\"",
                               "-cl-std=CL1.1 -D T=uint -DF=get_global_size -I " + dir.path());
  BOOST_TEST(agrees(included.get()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
