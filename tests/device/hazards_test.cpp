// Programs that run without ndfit, and that a careless change of their launch would break.
#include <pthread.h>

#include "on_device.hpp"

namespace ndfit::test {

BOOST_FIXTURE_TEST_SUITE(hazards, OnDevice)

BOOST_AUTO_TEST_CASE(a_large_private_array_gets_groups_that_fit_the_stack) {
  for (const std::string declaration :
       {"uint a[2048];", "enum { N = 1 << 11 }; typedef uint Row[N]; Row a;",
        "struct { uint values[4 * 512]; } box; uint* a = box.values;"}) {
    const auto kernel = session.kernel("kernel void k(global uint* out) {" + declaration + R"(
          const size_t i = get_global_id(0);
          for (int j = 0; j < 2048; ++j) a[j] = i ^ j;
          out[i] = a[(out[i] + i) % 2048];
        })",
                                       "k");
    BOOST_TEST(compare(kernel.get(), 100003, 100003) == Result::same_and_reshaped, declaration);
  }
}

BOOST_AUTO_TEST_CASE(many_calls_with_wide_vectors_get_groups_that_fit_the_stack) {
  std::string source = R"(
      kernel void k(global uint* out) {
        const size_t i = get_global_id(0);
        if (i >= 64) return;
        ulong16 v = vload16(0, (global ulong*)out + 64) + i;
      )";
  for (int step = 0; step < 40; ++step) source += "v = shuffle2(v, v + i, v >> 1);\n";
  const auto kernel = session.kernel(source + "out[i] = v.s0 + v.sf; }", "k");
  BOOST_TEST(compare(kernel.get(), 4000037, 1024) == Result::same_and_reshaped);
}

// The wait gives up in the end, so that no order of the work-items can hang the test.
BOOST_AUTO_TEST_CASE(a_kernel_that_waits_for_its_neighbour_gets_the_plain_call) {
  for (const std::string read :
       {"((volatile global uint*)out)[i - 1]", "atomic_or(out + i - 1, 0)"}) {
    const auto kernel = session.kernel(R"(
        kernel void k(global uint* out) {
          const size_t i = get_global_id(0);
          for (int tries = 0; i > 0 && tries < 100 && !)" +
                                           read + R"(; ++tries) {}
          out[i] = 1;
        })",
                                       "k");
    const auto out = session.buffer(std::vector<cl_uint>(kPrime.size[0]));
    host::set_arguments(kernel.get(), out.get());
    const DriverSpy spy(session.queue());
    enqueue(kernel.get(), kPrime);
    session.finish();
    BOOST_TEST_REQUIRE(spy.local_sizes().size() == 1);
    BOOST_TEST(!is_set(spy.local_sizes().front()), read);
  }
}

BOOST_AUTO_TEST_CASE(a_plain_launch_of_a_guarded_kernel_runs_all_of_its_own_range) {
  const auto kernel = session.kernel(std::string(ndfitGuardSource()) + R"(
      kernel void k(global uint* out, NDFIT_RANGE) {
        NDFIT_GUARD_1D;
        out[get_global_id(0)] = ndfit_global_size(0);
      })",
                                     "k");
  constexpr cl_uint kSmall = 100003;
  constexpr cl_uint kLarge = 409600;
  BOOST_TEST(plan(session.queue(), kernel.get(), kSmall).strategy == Strategy::pad);
  BOOST_TEST((output(kernel.get(), kSmall, kSmall) == std::vector(kSmall, kSmall)));
  BOOST_TEST((output(kernel.get(), kLarge, kLarge, plain_call(session.queue())) ==
              std::vector(kLarge, kLarge)));
}

BOOST_AUTO_TEST_CASE(a_range_parameter_that_is_not_compiled_leaves_the_last_argument_alone) {
  const auto kernel = session.kernel(std::string(ndfitGuardSource()) + R"(
      kernel void k(global uint* out, uint16 own
      #ifdef WITH_GUARD
                    , NDFIT_RANGE
      #endif
      ) { out[get_global_id(0)] = own.s0; })",
                                     "k");
  host::set_arguments(kernel.get(), cl_mem{}, cl_uint16{{42}});
  BOOST_TEST(compare(kernel.get(), 100003, 100003) == Result::same_and_reshaped);
  BOOST_TEST(output(kernel.get(), 100003, 100003)[0] == 42);
}

BOOST_AUTO_TEST_CASE(an_argument_that_each_work_item_changes_gives_the_same_result) {
  const auto result = [&](const std::string& type, const std::string& statement) {
    const auto kernel = session.kernel(
        "typedef struct { uint s0, s1, s2, s3, rest[12]; } Struct;"
        "uint changed(Struct u, uint i) { u.rest[i & 7] += i; return u.rest[3]; }"
        "kernel void k(global uint* out, " +
            type + " u) { const uint i = get_global_id(0); out[i] = " + statement + "; }",
        "k");
    host::set_arguments(kernel.get(), cl_mem{}, cl_uint16{{42}});
    return compare(kernel.get(), 100003, 100003);
  };
  BOOST_TEST(result("Struct", "(u.rest[i & 7] += i, u.rest[3])") != Result::different);
  BOOST_TEST(result("Struct", "u.s0 += i") != Result::different);
  BOOST_TEST(result("Struct", "changed(u, i)") == Result::same_and_reshaped);
  BOOST_TEST(result("Struct", "u.s0 + u.rest[i & 7]") == Result::same_and_reshaped);
  BOOST_TEST(result("uint16", "(((uint*)&u)[i & 7] += i, u.s3)") == Result::same_and_reshaped);
}

BOOST_AUTO_TEST_CASE(a_guarded_kernel_that_writes_its_struct_is_right_and_can_still_be_padded) {
  const auto kernel = session.kernel(std::string(ndfitGuardSource()) + R"(
      typedef struct { uint n, rest[15]; } Struct;
      kernel void k(global uint* out, Struct u, NDFIT_RANGE) {
        NDFIT_GUARD_1D;
        out[get_global_id(0)] = ++u.n;
      })",
                                     "k");
  constexpr std::size_t kItems = 100003;
  constexpr std::size_t kLocal = 64;
  host::set_arguments(kernel.get(), cl_mem{}, cl_uint16{{42}});
  BOOST_TEST((output(kernel.get(), kItems, kItems) == std::vector<cl_uint>(kItems, 43)));

  const auto out = session.buffer(std::vector<cl_uint>(kItems));
  host::set_arguments(kernel.get(), out.get());
  BOOST_TEST(kUnderTest(session.queue(), kernel.get(), 1, nullptr, &kItems, &kLocal, 0, nullptr,
                        nullptr) == CL_SUCCESS);
  BOOST_TEST(session.read<cl_uint>(out.get()).back() != 0);
}

BOOST_AUTO_TEST_CASE(a_first_launch_fits_a_stack_of_32_kib) {
  std::string source = "uint f0(uint x) { return x + 1; }\n";
  for (int i = 1; i <= 12; ++i) {
    source += "uint f" + std::to_string(i) + "(uint x) { return (((f" + std::to_string(i - 1) +
              "((x + 1) * 2)))); }\n";
  }
  source += "kernel void k(global uint* out) { out[get_global_id(0)] = f12(get_global_id(0)); }";
  const auto kernel = session.kernel(source, "k");
  const auto out = session.buffer(std::vector<cl_uint>(kPrime.size[0]));
  host::set_arguments(kernel.get(), out.get());

  const DriverSpy spy(session.queue());
  std::function<void()> launch = [&] { enqueue(kernel.get(), kPrime); };
  // A sanitizer's frames and thread-local data are many times larger.
  const std::size_t stack_bytes = std::size_t{kIsSanitized ? 2048U : 32U} * 1024;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread{};
  const auto run = [](void* action) -> void* {
    (*static_cast<std::function<void()>*>(action))();
    return nullptr;
  };
  BOOST_TEST_REQUIRE(pthread_create(&thread, &attributes, run, &launch) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  BOOST_TEST(is_set(spy.local_sizes().at(0)));
  session.finish();
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
