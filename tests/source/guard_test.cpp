#include "planner/rules.hpp"
#include "support/devices.hpp"
#include "support/scanning.hpp"
#include "support/test.hpp"

namespace ndfit::test {

using source::Cause;

namespace {

constexpr const char* kGuarded = "kernel void k(global int* a, NDFIT_RANGE) { NDFIT_GUARD_1D; }\n";

using Positions = std::vector<unsigned>;

Positions range_positions(const std::string& text, const std::string& options = "") {
  return scan_k("#include <ndfit/guard.cl>\n" + text, options).range_index.positions;
}

// A kernel that has the range where the condition holds, and a parameter of its own elsewhere.
std::string range_if(const std::string& condition) {
  return source::guard_source() + ("#if " + condition + "\n" + kGuarded +
                                   "#else\nkernel void k(global int* a, uint16 own) {}\n#endif\n");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(guards)

BOOST_AUTO_TEST_CASE(every_template_is_guarded_and_draws_no_warning) {
  BOOST_TEST(source::template_names().size() == 6);
  for (const std::string_view name : source::template_names()) {
    const auto kernel = scan(source::template_source(name)).find(name);
    BOOST_TEST(kernel.safety.verdict == Verdict::guarded, name);
    BOOST_TEST(kernel.warnings.empty(), name);
  }
}

BOOST_AUTO_TEST_CASE(the_include_needs_no_file) {
  const auto kernel =
      scan_k("#include <ndfit/guard.cl>\nkernel void k(NDFIT_RANGE) { NDFIT_GUARD_2D; }");
  BOOST_TEST(kernel.safety.guarded_dims == 2);
  BOOST_TEST(!kernel.safety.sees_groups);
}

BOOST_AUTO_TEST_CASE(harmless_declarations_may_come_first) {
  BOOST_TEST(verdict_of("#define N 4\n" +
                        guarded_k_with("local float t[N + 2];"
                                       "const int x = (int)get_global_id(0), y = 0;"
                                       "NDFIT_MASK_1D(in); barrier(0);")) == Verdict::guarded);
}

BOOST_AUTO_TEST_CASE(the_guard_may_come_from_a_macro_or_stand_under_an_if) {
  for (const std::string body :
       {"BEGIN;", "\n#ifdef BEGIN\nNDFIT_GUARD_1D;\n#endif\n",
        "\n#ifdef cl_khr_fp64\nNDFIT_GUARD_1D; a[0] = 1;\n#else\nNDFIT_GUARD_1D;\n#endif\n"}) {
    BOOST_TEST(
        verdict_of("#define BEGIN NDFIT_GUARD_1D\n" + guarded_k_with(body)) == Verdict::guarded,
        body);
  }
}

BOOST_AUTO_TEST_CASE(a_guard_that_might_not_come_first_allows_no_padding) {
  for (const std::string body :
       {"a[0] = 1; NDFIT_GUARD_1D;", "int v = a[get_global_id(0)]; NDFIT_GUARD_1D;",
        "int v = atomic_inc(a); NDFIT_GUARD_1D;", "if (a) NDFIT_GUARD_1D;", "/* NDFIT_GUARD_1D; */",
        "\n#if 0\nNDFIT_GUARD_1D;\n#endif\n", "\n#ifdef cl_khr_fp64\nNDFIT_GUARD_1D;\n#endif\n",
        "int t[SLY]; NDFIT_GUARD_1D;"}) {
    const auto kernel = scan_k("#define SLY 1]; a[0] = 1; int u[1\n" + guarded_k_with(body));
    BOOST_TEST(kernel.safety.guarded_dims == 0, body);
    BOOST_TEST(kernel.range_index.positions == Positions{1});
    BOOST_TEST_REQUIRE(kernel.warnings.size() == 1);
    BOOST_TEST((kernel.warnings[0].cause == Cause::misplaced_guard));
  }
}

BOOST_AUTO_TEST_CASE(a_redefined_guard_is_no_guard) {
  for (const std::string macro :
       {"#undef NDFIT_GUARD_1D\n#define NDFIT_GUARD_1D\n", "#define return\n",
        "#define get_global_id(d) 0\n",
        "size_t __attribute__((overloadable)) get_global_id(int d) { return 0; }\n"}) {
    BOOST_TEST(verdict_of(source::guard_source() + macro + kGuarded) != Verdict::guarded, macro);
  }
  BOOST_TEST(verdict_of("#define s0(x) x\n#define last 1\n" + guarded_k_with("NDFIT_GUARD_1D;")) ==
             Verdict::guarded);
}

BOOST_AUTO_TEST_CASE(every_definition_of_the_name_needs_the_guard) {
  for (const std::string twin :
       {"kernel void k(NDFIT_RANGE) {}", "#define N k\nkernel void N() {}"}) {
    const auto kernel = scan_k(source::guard_source() + std::string("#ifdef cl_khr_fp16\n") +
                               kGuarded + "#else\n" + twin + "\n#endif");
    BOOST_TEST(kernel.safety.guarded_dims == 0);
    BOOST_TEST(kernel.safety.verdict != Verdict::unknown);
  }
}

BOOST_AUTO_TEST_CASE(what_padding_would_change_defeats_the_guard) {
  BOOST_TEST(verdict_of(guarded_k_with("NDFIT_GUARD_1D; a[0] = get_global_size(0);")) ==
             Verdict::size_dependent);
  BOOST_TEST(verdict_of(guarded_k_with("NDFIT_GUARD_1D; barrier(0);")) == Verdict::group_dependent);
  BOOST_TEST(verdict_of(guarded_k_with("NDFIT_GUARD_1D; a[0] = ndfit_global_size(0);")) ==
             Verdict::guarded);
}

BOOST_AUTO_TEST_CASE(the_released_guard_is_still_recognised) {
  for (const char* driver : {"", "pocl", "nvidia"}) {
    const auto kernel = scan(released_guard() +
                                 "kernel void k(global int* a, NDFIT_RANGE) {"
                                 "int n = ndfit_global_size(0); NDFIT_GUARD_2D; a[0] = n; }",
                             "", {}, driver)
                            .find("k");
    BOOST_TEST(kernel.safety.guarded_dims == 2, driver);
    BOOST_TEST(kernel.safety.guard_has_two_branches, driver);
    BOOST_TEST(!kernel.safety.sees_groups);
  }
}

BOOST_AUTO_TEST_CASE(only_todays_guard_is_padded_on_pocl_7) {
  const auto may_pad = [](const std::string& guard, const char* version, bool vouches = false) {
    model::Device device = cpu();
    device.driver_version = version;
    model::Kernel kernel;
    kernel.safety = scan(guard + kGuarded, "", {}, "pocl").find("k").safety;
    Options options;
    options.guards_itself = vouches;
    return planner::Rules({device, kernel, 1194877, options}).may_pad;
  };
  BOOST_TEST(may_pad(source::guard_source(), "7.1"));
  BOOST_TEST(may_pad(released_guard(), "6.0+debian"));
  BOOST_TEST(!may_pad(released_guard(), "7.1"));
  BOOST_TEST(!may_pad(released_guard(), "7.1", /*vouches=*/true));
}

BOOST_AUTO_TEST_CASE(the_size_is_hidden_only_by_the_range_that_the_launch_sets) {
  const std::string helper =
      source::guard_source() +
      std::string("uint n(int d, NDFIT_RANGE) { return ndfit_global_size(d); }");
  BOOST_TEST(verdict_of(helper + guarded_k_with("NDFIT_GUARD_1D; n(0, ndfit_range);")) ==
             Verdict::guarded);
  BOOST_TEST(verdict_of(helper + k_with("n(0, (uint16)1);")) == Verdict::size_dependent);
  for (const char* rest :
       {"n(0, (uint16)1);", "{ uint16 ndfit_range = 1; ndfit_global_size(0); }"}) {
    BOOST_TEST(scan_k(helper + guarded_k_with(std::string("NDFIT_GUARD_1D;") + rest))
                       .safety.guarded_dims == 0,
               rest);
  }
}

BOOST_AUTO_TEST_CASE(the_range_has_an_index_only_where_it_is_compiled) {
  const std::string optional =
      "kernel void k(global int* a, uint16 m\n#ifdef USE\n, NDFIT_RANGE\n#endif\n) {}";
  BOOST_TEST(range_positions(optional).empty());
  BOOST_TEST(range_positions(optional, "-DUSE") == Positions{2});
  // A build without it has two parameters, so the index cannot be mistaken.
  BOOST_TEST(range_positions("#ifdef cl_khr_fp64\n#define USE\n#endif\n" + optional) ==
             Positions{2});

  const std::string either =
      "kernel void k(int a,\n#ifndef OWN\nNDFIT_RANGE\n#else\nuint16 m\n#endif\n) {}";
  BOOST_TEST(range_positions(either) == Positions{1});
  BOOST_TEST(range_positions("#ifdef cl_khr_fp64\n#define OWN\n#endif\n" + either).empty());
  BOOST_TEST(range_positions("#include \"gone.h\"\n" + either).empty());
}

BOOST_AUTO_TEST_CASE(the_number_of_parameters_tells_the_places_of_the_range_apart) {
  const auto kernel =
      scan_k(source::guard_source() +
             std::string("kernel void k(int a,\n#ifdef cl_khr_fp16\nint b,\n#endif\n"
                         "NDFIT_RANGE) { NDFIT_GUARD_1D; }"));
  BOOST_TEST(kernel.range_index.positions == (Positions{1, 2}));
  BOOST_TEST(kernel.warnings.empty());
}

BOOST_AUTO_TEST_CASE(a_listed_extension_settles_the_range_only_where_its_macro_is_certain) {
  const auto on_device = [](const std::string& condition, const std::string& driver = "pocl",
                            const std::string& options = "") {
    source::Input input{range_if(condition)};
    input.options = source::split_options(options);
    input.driver = driver;
    input.extensions = {"cl_khr_fp64", "cl_khr_subgroups"};
    return source::scan(input).find("k");
  };
  for (const char* condition : {"defined(cl_khr_fp64)", "cl_khr_fp64 || cl_amd_fp64"}) {
    BOOST_TEST(on_device(condition).range_index.positions == Positions{1}, condition);
    BOOST_TEST(on_device(condition).safety.verdict == Verdict::guarded, condition);
  }
  for (const auto& kernel :
       {on_device("!defined(cl_khr_fp64)"), on_device("!defined(cl_khr_fp16)"),
        on_device("defined(cl_khr_subgroups)"), on_device("defined(cl_khr_fp64)", "generic-gpu"),
        on_device("defined(cl_khr_fp64)", "pocl", "-U cl_khr_fp64"),
        on_device("defined(cl_khr_fp64)", "pocl", "-cl-ext=-all"),
        on_device("defined(cl_khr_fp64)", "pocl", "-imacros a.h")}) {
    BOOST_TEST(kernel.range_index.positions.empty());
  }
}

BOOST_AUTO_TEST_CASE(a_range_that_a_launch_may_not_find_draws_a_warning) {
  const auto kernel = scan_k(range_if("defined(cl_khr_fp64)"));
  BOOST_TEST_REQUIRE(kernel.warnings.size() == 1);
  BOOST_TEST((kernel.warnings[0].cause == Cause::uncertain_range));
  BOOST_TEST(scan_k(range_if("1")).warnings.empty());
}

BOOST_AUTO_TEST_CASE(a_kernel_with_no_verdict_still_gets_its_range) {
  for (const std::string text : {"#include \"gone.h\"\nkernel void k(int a, NDFIT_RANGE) {}",
                                 "kernel void k(int a, NDFIT_RANGE) { elsewhere(); }",
                                 "kernel void k(mystery a, NDFIT_RANGE) { ^{}; }",
                                 "kernel void k(int a RESTRICT, NDFIT_RANGE) {}"}) {
    BOOST_TEST(verdict_of(source::guard_source() + text) == Verdict::unknown, text);
    BOOST_TEST(range_positions(text) == Positions{1}, text);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
