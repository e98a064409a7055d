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
  return k.safety.allows_twin ? "" : describe(k.twin_obstacle);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(twin_obstacles)

BOOST_AUTO_TEST_CASE(only_a_kernel_that_cannot_see_its_groups_and_has_no_guard_may_have_a_twin) {
  BOOST_TEST(obstacle(kKernel) == "");
  BOOST_TEST(obstacle(k_with("a[get_global_id(0)] = 1;")) == "");
  BOOST_TEST(obstacle(k_with("a[get_local_id(0)] = 1;")) == "it uses get_local_id");
  BOOST_TEST(obstacle(k_with("a[get_num_groups(0)] = 1;")) == "it uses get_num_groups");
  BOOST_TEST(obstacle(k_with("mystery();")) == "mystery is defined nowhere in the source");
  BOOST_TEST(obstacle(guarded_k_with("NDFIT_GUARD_1D;")) == "it starts with NDFIT_GUARD_1D");
  BOOST_TEST(obstacle(guarded_k_with("a[0] = 1;")) == "it uses NDFIT_RANGE");
  BOOST_TEST(!scan("void k(int a) {}").find("k").safety.allows_twin);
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

BOOST_AUTO_TEST_CASE(a_program_that_could_notice_the_replaced_functions_gets_none) {
  for (const char* text :
       {"#define get_global_offset(d) 0", "#undef get_global_id", "#ifdef get_global_size\n#endif",
        "#define HAS defined(get_global_id)\n#if HAS\n#endif",
        "size_t get_global_linear_id(void) { return 0; }", "int get_global_id_x;  // by pasting",
        "#define S(x) #x\n#define T(x) S(x)\nconstant char s[] = T(get_global_id(0));",
        "int ndfit_twin_0(void);"}) {
    BOOST_TEST(obstacle(text + ('\n' + kKernel)) != "", text);
  }
  BOOST_TEST(obstacle("#ifdef __CUDACC__\n#define get_global_id(d) 0\n#endif\n" + kKernel) == "");
  BOOST_TEST(obstacle(kKernel, "-include f.h", {{"f.h", ""}}) != "");
  BOOST_TEST(obstacle("constant char s[] = __TIME__;" + kKernel) ==
             "__TIME__ may differ in a second build");
  BOOST_TEST(!scan("kernel void mix(int a) {}").find("mix").safety.allows_twin);
}

BOOST_AUTO_TEST_CASE(no_macro_of_the_programs_can_change_the_twins_own_lines) {
  // Directives' own words, a macro's parameters and a test that only steers speed are immune.
  const std::set<std::string_view> immune{"define", "undef", "ifdef",  "endif",
                                          "line",   "name",  "beyond", "POCL_DEVICE_ADDRESS_BITS"};
  const std::string program =
      "kernel void k(int n) { for (int i = 0; i < n; i += get_global_size(0)); }";
  const std::set<std::string_view> own{"k", "n", "i"};
  std::set<std::string> names;
  for (const TwinForm form : kTwinForms) {
    std::string text = twin::source_of(program, scan_k(program), {form, /*dims=*/3});
    for (const source::Token& token : source::lex(text, 0).tokens) {
      const bool is_added = own.count(token.text) == 0 && !token.is("kernel");
      if (token.is_name() && is_added && immune.count(token.text) == 0) names.emplace(token.text);
    }
  }
  BOOST_TEST(names.size() > 15);
  for (const std::string& name : names) {
    BOOST_TEST(obstacle(kKernel + "#define " + name + " x\n") != "", name);
  }
}

BOOST_AUTO_TEST_CASE(the_parameters_must_be_spelt_alike_for_every_compiler) {
  const auto with_real = [](const std::string& as_double, const std::string& as_float) {
    return "#ifdef cl_khr_fp64\n" + as_double + "\n#else\n" + as_float +
           "\n#endif\nkernel void k(real x, global real (*rows)[4]) {}";
  };
  BOOST_TEST(obstacle(with_real("#define real double", "#define real float")) ==
             "the parameters of k may differ between compilers");

  const source::KernelScan k = scan_k(with_real("typedef double real;", "typedef float real;"));
  BOOST_TEST_REQUIRE(k.safety.allows_twin);
  const std::string text = twin::source_of("", k, {});
  BOOST_TEST(contains(text,
                      "#undef real\n__kernel void k(real ndfit_twin_0, global real (* "
                      "ndfit_twin_1) [ 4 ]);"),
             text);
  BOOST_TEST(contains(text, "k(ndfit_twin_0, ndfit_twin_1)"));
}

BOOST_AUTO_TEST_CASE(a_loop_over_items_needs_a_kernel_that_can_be_made_an_ordinary_function) {
  const auto may_loop = [](const std::string& text, const std::string& options = "") {
    const source::KernelScan k = scan_k(text, options, {{"k.h", kKernel}});
    BOOST_TEST(k.safety.allows_twin, text);
    return k.safety.allows_item_loops;
  };
  BOOST_TEST(may_loop(kKernel));
  BOOST_TEST(may_loop("int twice(int x) { return 2 * x; }" + k_with("a[twice(1)] = 1;")));
  BOOST_TEST(!may_loop("int id(void) { return get_global_id(0); }" + k_with("a[id()] = 1;")));
  BOOST_TEST(!may_loop(k_with("a[(get_global_id)(0)] = 1;")));
  BOOST_TEST(!may_loop(k_with("constant int one = 1; a[0] = one;")));
  BOOST_TEST(!may_loop(kKernel + "kernel void caller(global int* a) { k(a); }"));
  BOOST_TEST(!may_loop("#include \"k.h\""));
  BOOST_TEST(!may_loop("#define SAME(x) x\nSAME(kernel void k(int a) {})"));
  BOOST_TEST(!may_loop(kKernel, "-cl-fast-relaxed-math"));
  BOOST_TEST(!may_loop("#pragma clang fp reassociate(on)\n" + kKernel));
  BOOST_TEST(!may_loop("#pragma float_control(precise, off)\n" + kKernel));
}

BOOST_AUTO_TEST_CASE(passes_need_a_header_without_directives_and_a_program_without_atomics) {
  const auto has_passes = [](const std::string& in_header, const std::string& body) {
    return scan_k("void lock(global int* a);\n" +
                  k_with("int n = get_global_size(0);\n#define BEFORE\n"
                         "for (int i = get_global_id(0); i < w;" +
                         in_header + "i += n)\n#define AFTER\n" + body))
        .safety.allows_passes;
  };
  BOOST_TEST(has_passes("", "a[i] = 1;"));
  BOOST_TEST(!has_passes("\n#define INSIDE\n", "a[i] = 1;"));
  BOOST_TEST(!has_passes("", "a[atomic_inc(a)] = i;"));
  BOOST_TEST(!has_passes("", "lock(a); } void lock(global int* a) { while (atom_xchg(a, 1));"));
}

BOOST_AUTO_TEST_CASE(passes_do_not_depend_on_how_the_loop_is_spelt) {
  for (const char* loop : {
           "for (idx i = get_global_id(0); i < w; i += get_global_size(0)) a[i] = 1;",
           "for (int i = get_global_id(0); i < w; i = i + get_global_size(0)) a[i] = 1;",
           "idx n = get_global_size(0); for (idx i = 0; (i < w); (i) = ((idx)n + i)) a[i] = 1;",
           "for (int i = 0; i < w; i += get_global_size(0)) while (a[i]--) if (a[i] == h) break;",
       }) {
    BOOST_TEST(scan_k("typedef unsigned idx;" + k_with(loop)).safety.allows_passes, loop);
  }
}

BOOST_AUTO_TEST_CASE(passes_need_a_header_that_means_the_same_when_the_twin_has_added_to_it) {
  for (const char* loop : {
           "for (int i = 0; i < w; i += get_global_size(0) * (int)__LINE__) a[i] = 1;",
           "for (int i = 0; i < w; i += get_global_size(0) * sizeof(struct s { int n; })) a[i] = "
           "1;",
           "size_t i = 0; for (__auto_type n = w; i < n; i += get_global_size(0)) a[i] = 1;",
       }) {
    const model::Safety safety = scan_k(k_with(loop)).safety;
    BOOST_TEST((safety.allows_twin && !safety.allows_passes), loop);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
