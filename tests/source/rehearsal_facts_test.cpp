// What a tuner must know before it reruns a launch on copies of its buffers.
#include "source/link/link.hpp"
#include "support/scanning.hpp"
#include "support/spirv_kernel.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

bool has_side_effects(const std::string& before, const std::string& body) {
  return scan_k(before + "\n" + k_with(body)).safety.has_side_effects;
}

// A kernel of one part that calls the function f, which the other part defines.
model::Safety linked_with(const std::string& other, const std::string& options = "") {
  const auto part = [](const source::Input& input) {
    return std::make_shared<source::Part>(source::scan_part(input));
  };
  return source::link({part({"void f(void);" + k_with("f();")}),
                       part({other, "", source::split_options(options)})})
      .find("k")
      .safety;
}

std::string floating_point_of(const std::string& text) {
  std::string flags;
  for (const bool flag : scan_k(text).is_floating_point) flags += flag ? 'f' : '-';
  return flags;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(rehearsal_facts)

BOOST_AUTO_TEST_CASE(a_kernel_that_touches_only_its_arguments_has_no_side_effects) {
  BOOST_TEST(!has_side_effects("", "a[0] = 1;"));
  BOOST_TEST(!has_side_effects("", "local int t[4]; barrier(0); atomic_inc(a);"));
  BOOST_TEST(!has_side_effects("constant int c[2] = {1, 2};", "a[0] = c[w];"));
  BOOST_TEST(!has_side_effects("kernel void other(void) { printf(\"x\"); }", ""));
}

BOOST_AUTO_TEST_CASE(printing_and_variables_that_outlive_a_launch_are_side_effects) {
  BOOST_TEST(has_side_effects("", "printf(\"x\");"));
  BOOST_TEST(has_side_effects("void f(void) { printf(\"x\"); }", "barrier(0); f();"));
  BOOST_TEST(has_side_effects("global int n;", "++n;"));
  BOOST_TEST(has_side_effects("global int* const p = (global int[]){0};", "++*p;"));
  BOOST_TEST(has_side_effects("", "static global int n; ++n;"));
  BOOST_TEST(has_side_effects("", "__builtin_printf(\"x\");"));
  BOOST_TEST(has_side_effects("", "mystery();"));
}

BOOST_AUTO_TEST_CASE(an_option_or_a_pragma_relaxes_maths) {
  BOOST_TEST(!scan_k(k_with(""), "-cl-std=CL1.2").safety.has_relaxed_maths);
  BOOST_TEST(scan_k(k_with(""), "-cl-fast-relaxed-math").safety.has_relaxed_maths);
  BOOST_TEST(scan_k(k_with("barrier(0);"), "-ffp-contract=fast").safety.has_relaxed_maths);
  BOOST_TEST(scan_k("#pragma clang fp reassociate(on)\n" + k_with("")).safety.has_relaxed_maths);
}

BOOST_AUTO_TEST_CASE(the_other_parts_of_a_linked_program_count) {
  const std::string harmless = "void f(void) {}";
  BOOST_TEST(!linked_with(harmless).has_side_effects);
  BOOST_TEST(!linked_with(harmless + "void g(void) { printf(\"x\"); }").has_side_effects);
  BOOST_TEST(linked_with("void f(void) { printf(\"x\"); }").has_side_effects);
  BOOST_TEST(linked_with("global int n;" + harmless).has_side_effects);
  BOOST_TEST(!linked_with(harmless).has_relaxed_maths);
  BOOST_TEST(linked_with(harmless, "-cl-unsafe-math-optimizations").has_relaxed_maths);
}

BOOST_AUTO_TEST_CASE(spirv_gives_the_same_facts) {
  using namespace spirv;
  const auto safety_of = [](const Kernel& kernel) { return scan_k(kernel.bytes()).safety; };
  BOOST_TEST(!safety_of({}).has_side_effects);
  BOOST_TEST(!safety_of({}).has_relaxed_maths);
  BOOST_TEST(scan_k(Kernel().bytes(), "-cl-fast-relaxed-math").safety.has_relaxed_maths);

  Kernel printing;
  printing.annotations = op(kExtInstImport, Words{kFree} + text("OpenCL.std"));
  printing.body = op(kExtInst, {kUint, kFree + 1, kFree, /*printf=*/184, kOut});
  BOOST_TEST(safety_of(printing).verdict == Verdict::splittable);
  BOOST_TEST(safety_of(printing).has_side_effects);

  Kernel with_variable;
  with_variable.definitions = op(kVariable, {kUintPointer, kFree, kCrossWorkgroup});
  BOOST_TEST(safety_of(with_variable).has_side_effects);

  Kernel fast;
  fast.annotations = op(kDecorate, {kNew, /*FPFastMathMode=*/40, /*Fast=*/16});
  BOOST_TEST(safety_of(fast).has_relaxed_maths);
}

BOOST_AUTO_TEST_CASE(a_parameter_is_floating_point_only_if_that_is_certain) {
  BOOST_TEST(floating_point_of("typedef float4 v; typedef struct { float x; } s; enum e { E };"
                               "kernel void k(float a, const double b, half2 c, v d, int e, "
                               "global float* f, s g, sampler_t h, enum e i, ulong2 j, bool l, "
                               "global float m[4]) {}") == "ffff--------");
  const auto either = [](const std::string& one, const std::string& other) {
    return floating_point_of("#ifdef cl_khr_fp64\ntypedef " + one + " t;\n#else\ntypedef " + other +
                             " t;\n#endif\nkernel void k(t x) {}");
  };
  BOOST_TEST(either("double", "float") == "f");
  BOOST_TEST(either("double", "long") == "");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
