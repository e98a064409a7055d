#include <set>

#include "source/tokenize/lexer.hpp"
#include "support/scanning.hpp"
#include "support/test.hpp"
#include "twin/rewrite.hpp"

namespace ndfit::test {
namespace {

const std::string kKernel = k_with("a[get_global_id(0)] = get_global_size(0);");

// Empty if k may have a twin.
std::string obstacle(const std::string& text, const std::string& options = "",
                     const Files& files = {}) {
  const source::KernelScan k = scan_k(text, options, files);
  return k.safety.allows(TwinForm::guarded) ? "" : describe(k.twin_obstacle);
}

// The last form that k may have, and what rules out the next.
std::string limit(const std::string& text, const std::string& options = "") {
  const source::KernelScan k = scan_k(text, options);
  if (k.safety.allows(kTwinForms.back())) return "any";
  return name(k.safety.last_twin_form) + (": " + describe(k.twin_obstacle));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(twin_obstacles)

BOOST_AUTO_TEST_CASE(a_kernel_that_is_understood_and_has_no_guard_may_have_a_twin) {
  BOOST_TEST(obstacle(kKernel) == "");
  BOOST_TEST(obstacle(k_with("a[get_global_id(0)] = 1;")) == "");
  BOOST_TEST(obstacle(k_with("a[get_local_id(0)] = 1;")) == "");
  BOOST_TEST(obstacle(k_with("a[get_num_groups(0)] = 1;")) == "");
  BOOST_TEST(obstacle(k_with("mystery();")) == "mystery is defined nowhere in the source");
  BOOST_TEST(obstacle(guarded_k_with("NDFIT_GUARD_1D;")) == "it uses NDFIT_RANGE");
  BOOST_TEST(obstacle(guarded_k_with("a[0] = 1;")) == "it uses NDFIT_RANGE");
  BOOST_TEST(!scan("void k(int a) {}").find("k").safety.allows(TwinForm::copy));
}

BOOST_AUTO_TEST_CASE(a_variable_that_outlives_a_launch_rules_it_out_unless_it_is_constant) {
  for (const char* declaration :
       {"global int x;", "int x = 1;", "static int x;", "constant char* x = \"a\";",
        "typedef constant int* P; P x;", "global int* const* x;", "global int* (*x)[2];",
        "void f(void) { static global int x; }", "#ifdef cl_khr_fp64\nglobal int x;\n#endif"}) {
    BOOST_TEST(
        obstacle(declaration + ('\n' + kKernel)) == "a copy of the program would have its own x",
        declaration);
  }
  for (const char* declaration :
       {"constant int x[2] = {1, 2};", "const sampler_t x = CLK_FILTER_NEAREST;",
        "constant char* constant x = \"a\";", "typedef constant int C; C x = 1;",
        "static void f(void) { static constant int x = 1; int y; }"}) {
    BOOST_TEST(obstacle(declaration + ('\n' + kKernel)) == "", declaration);
  }
}

BOOST_AUTO_TEST_CASE(a_program_that_clashes_with_the_twins_lines_gets_none) {
  for (const char* text :
       {"#define get_global_offset(d) 0", "#undef get_global_id",
        "size_t get_global_linear_id(void) { return 0; }", "int ndfit_twin_0(void);"}) {
    BOOST_TEST(obstacle(text + ('\n' + kKernel)) != "", text);
  }
  BOOST_TEST(obstacle("#ifdef __CUDACC__\n#define get_global_id(d) 0\n#endif\n" + kKernel) == "");
  const std::string calls =
      "__attribute__((overloadable)) int f(long x) { return 1; }" + k_with("a[0] = f(w);");
  BOOST_TEST(obstacle(calls) == "");
  BOOST_TEST(obstacle(calls + "__attribute__((overloadable)) int f(int x) { return 2; }") != "");
  BOOST_TEST(obstacle(k_with("a[0] = __LINE__;")) == "__LINE__ may differ in a second build");
  BOOST_TEST(obstacle("constant char s[] = __TIME__;" + kKernel) ==
             "__TIME__ may differ in a second build");
  BOOST_TEST(!scan("kernel void mix(int a) {}").find("mix").safety.allows(TwinForm::copy));
}

BOOST_AUTO_TEST_CASE(no_macro_of_the_programs_can_change_the_twins_own_lines) {
  // Directives' own words, a macro's parameters and a test that only steers speed are immune.
  const std::set<std::string_view> immune{
      "define", "undef", "ifdef", "endif", "name", "value", "at",
      "lane",   "x",     "y",     "z",     "w",    "d",     "POCL_DEVICE_ADDRESS_BITS"};
  source::Input input{
      "kernel void k(global int* a, int n) {"
      "  int row[2] = {n, get_global_id(0)}; int2 two = row[1];"
      "  if (n > row[1]) for (int i = 0; i < n; i += get_global_size(0)) a[get_global_id(0)] += "
      "two.x; }"};
  input.keeps_trees = true;
  const source::ProgramScan program = source::scan(input);
  const std::set<std::string_view> own{"kernel", "global", "int2", "k",  "a",
                                       "n",      "i",      "row",  "two"};
  std::set<std::string> names;
  for (const TwinForm form : kTwinForms) {
    const twin::Spec spec{form, /*dims=*/3, /*along=*/0, program.find("k").safety.may_assume};
    std::string text = twin::source_of(program, "k", spec, {0, 7});
    for (const source::Token& token : source::lex(text, 0).tokens) {
      if (token.is_name() && own.count(token.text) + immune.count(token.text) == 0)
        names.emplace(token.text);
    }
  }
  BOOST_TEST(names.size() > 15);
  for (const std::string& name : names) {
    BOOST_TEST(obstacle(kKernel + "#define " + name + " x\n") != "", name);
  }
}

BOOST_AUTO_TEST_CASE(the_kernel_must_be_spelt_alike_for_every_compiler) {
  const auto with_real = [](const std::string& as_double, const std::string& as_float) {
    return "#ifdef cl_khr_fp64\n" + as_double + "\n#else\n" + as_float +
           "\n#endif\nkernel void k(real x, global real (*rows)[4]) {}";
  };
  BOOST_TEST(obstacle(with_real("#define real double", "#define real float")) ==
             "the text of k may differ between compilers");

  BOOST_TEST(obstacle(with_real("typedef double real;", "typedef float real;")) == "");
}

BOOST_AUTO_TEST_CASE(each_form_that_is_ruled_out_has_its_reason) {
  const std::string loop = "for (int i = 0; i < w; ++i) ";
  BOOST_TEST(limit(k_with(loop + "a[i] = 1;")) == "any");
  BOOST_TEST(limit("int id(void) { return get_global_id(0); }" + k_with(loop + "a[id()] += 1;")) ==
             "any");
  BOOST_TEST(limit(k_with(loop + "barrier(CLK_LOCAL_MEM_FENCE);")) == "copy: it uses barrier");
  BOOST_TEST(limit(k_with("constant int one = 1; a[0] = one;")) ==
             "guarded: it declares one in constant memory");
  BOOST_TEST(contains(limit(kKernel, "-cl-fast-relaxed-math"), "guarded: with relaxed maths"));
  BOOST_TEST(contains(limit("#pragma clang fp reassociate(on)\n" + kKernel),
                      "guarded: with relaxed maths"));
  BOOST_TEST(contains(limit(kKernel + "#pragma OPENCL FP_CONTRACT OFF\n"), "none: the pragma"));
  BOOST_TEST(limit(kKernel) == "tiles: its own body has no loop");
  BOOST_TEST(limit(k_with(loop + "atomic_inc(a);")) == "tiles: it uses atomic_inc");
  BOOST_TEST(
      contains(limit(k_with(loop + "if (a[i]) break;")), "tiles: each of its loops has a break"));
  BOOST_TEST(contains(limit(k_with(loop + "a[i] = 1; done:;")),
                      "tiles: its body cannot be taken apart at 'done'"));
}

BOOST_AUTO_TEST_CASE(a_written_buffer_is_never_restricted_where_work_items_may_meet) {
  const auto assumed = [](const std::string& more, const std::string& options = "") {
    return scan_k(
               "kernel void k(global int* out, global int* in, int n, float x, int unused) {"
               "out[get_global_id(0)] = in[n] * x;" +
                   more + '}',
               options)
        .safety.may_assume;
  };
  BOOST_TEST((assumed("") == Assumptions{/*restricted=*/0b11, /*constant=*/0b100, true, true}));
  for (const char* meeting : {"barrier(CLK_GLOBAL_MEM_FENCE);", "mem_fence(CLK_GLOBAL_MEM_FENCE);",
                              "atomic_inc(out);", "*(volatile global int*)out = 1;"}) {
    BOOST_TEST((assumed(meeting) == Assumptions{0b10, 0b100, true, true}), meeting);
  }
  BOOST_TEST(!assumed("", "-cl-fast-relaxed-math").any());
}

BOOST_AUTO_TEST_CASE(random_floats_are_safe_only_where_they_flow_into_nothing_but_floats) {
  const auto are_harmless = [](const std::string& body) {
    const source::KernelScan k = scan_k(
        "float twice(float x) { return 2 * x; } int whole(float x) { return x; } float at(global "
        "float* p, int i) { return p[i]; }"
        "kernel void k(global float* f, global int* n) { int i = n[0]; " +
        body + '}');
    BOOST_TEST(k.safety.allows(TwinForm::copy), body);
    return k.safety.harmless_floats == 1;
  };
  for (const char* body : {"f[i] += 2 * f[i + 1] / sqrt(f[0] + i);",
                           "float4 v = vload4(i, f); vstore4(-v.yxzw, 0, f + 4);",
                           "for (; i < 3; ++i) f[i] = i > 1 ? twice(f[0]) : at(f, i);",
                           "float row[2] = {f[0], 1}; *f = row[i];"}) {
    BOOST_TEST(are_harmless(body), body);
  }
  for (const char* body :
       {"i = f[0];", "n[1] = (int)f[0];", "f[0] = f[as_int(f[1])];", "f[ilogb(f[1])] = 0;",
        "f += ilogb(f[1]);", "f[0] = *(f + ilogb(f[1]));", "while (f[0] > 1) f[0] /= 2;",
        "if (sqrt(f[0]) > 1) ++i;", "f[0] = f[1] ? i++ : 0;", "f[0] = sqrt(f[1]) && i++;",
        "f[0] = whole(f[1]);", "f[0] = at(f, f[1]);", "f[0] = frexp(f[1], &i);",
        "i = *(global int*)f;", "*(global float*)n = f[0];",
        "union { float x; int y; } u; u.x = f[0];", "int row[1] = {f[0]};",
        "f[0] = vload2(ilogb(f[0]), f).x;", "atomic_xchg(n, f[0]);"}) {
    BOOST_TEST(!are_harmless(body), body);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
