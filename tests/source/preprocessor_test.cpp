#include "source/preprocess/preprocessor.hpp"

#include "support/scanning.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

using source::Cause;

// A source after preprocessing, in the configuration where the compiler defines nothing.
class Expansion {
 public:
  explicit Expansion(const std::string& text) : unit_({text}, options_) {
    preprocessor_.run();
    source::Expander expander(unit_, preprocessor_.macros());
    expander.start(preprocessor_.passages(), {});
    for (source::Token token; expander.next(token);) tokens.push_back(token);
  }

  std::string text() const {
    std::string joined;
    for (const source::Token& token : tokens)
      joined.append(joined.empty() ? "" : " ").append(token.text);
    return joined;
  }

  source::Tokens tokens;

 private:
  const source::BuildOptions options_{{}};
  source::TranslationUnit unit_;
  source::ProgramDigest digest_{unit_};
  source::Preprocessor preprocessor_{unit_, digest_};
};

enum class Taken { never, sometimes, always };

// Where the branch of "#if condition" is compiled.
Taken taken(const std::string& condition, const std::string& options = "",
            const std::string& driver = "") {
  const auto program = scan("#if " + condition +
                                "\n#define YES barrier(0)\n#define NO\n#else\n"
                                "#define YES\n#define NO barrier(0)\n#endif\n"
                                "kernel void yes() { YES; } kernel void no() { NO; }",
                            options, {}, driver);
  if (program.find("yes").safety.verdict == Verdict::splittable) return Taken::never;
  return program.find("no").safety.verdict == Verdict::splittable ? Taken::always
                                                                  : Taken::sometimes;
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(preprocessing)

BOOST_AUTO_TEST_CASE(macros_expand_as_in_clang) {
  const std::map<std::string, std::string> cases{
      {"#define A A B\n#define B A\nA", "A A"},
      {"#define F(a) a*G\n#define G(a) F(a)\nF(2)(9)", "2 * 9 * G"},
      {"#define F(a) a\nF F(F)(1)", "F F ( 1 )"},
      {"#define F(a) a\nF\n#define X\n(1)", "F ( 1 )"},
      {"#define S(a) #a\nS( x  + \"\\n\" )", R"("x + \"\\n\"")"},
      {"#define J(a, b, c) x a##b##c\nJ(,,) J(,1,) J(a b,,c d) J(<,<,=)", "x x 1 x a bc d x <<="},
      {"#define J(a, b) a##b\n#define N 1\n#define NN 2\nJ(N, N)", "2"},
      {"#define P(f, ...) p(f, ##__VA_ARGS__)\nP(1) P(1, 2, 3)", "p ( 1 ) p ( 1 , 2 , 3 )"},
      {"#define P(f, rest...) f __VA_OPT__(+) rest\nP(1) P(1, 2)", "1 1 + 2"},
      {"#define A 1\nA\n#undef A\nA\n#define A 2\nA", "1 A 2"},
      {"#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA", "A 1"},
      {"#define F(a) a\nF(\n#if 0\n1)\n#else\n2)\n#endif\n", "2"},
      {"a\\\n\rb a\\ \r\nb a\\\n\nb", "ab ab a b"},
  };
  for (const auto& [text, expected] : cases) BOOST_TEST(Expansion(text).text() == expected);
}

BOOST_AUTO_TEST_CASE(a_token_knows_where_it_is_spelt_and_where_it_was_expanded) {
  const std::string text = "\xEF\xBB\xBF#define IN \\\r\n  spelt\r\n#define OUT IN\r\nplain OUT";
  const Expansion expansion(text);
  BOOST_TEST_REQUIRE(expansion.text() == "plain spelt");
  BOOST_TEST(expansion.tokens[0].offset == text.find("plain"));
  BOOST_TEST(expansion.tokens[0].expanded_at == nullptr);
  BOOST_TEST(expansion.tokens[1].offset == text.find("spelt"));
  BOOST_TEST(expansion.tokens[1].line == 2);
  BOOST_TEST(expansion.tokens[1].site().offset == text.rfind("OUT"));
  BOOST_TEST(expansion.tokens[1].site().line == 4);
}

BOOST_AUTO_TEST_CASE(a_condition_is_evaluated_where_its_value_is_certain) {
  for (const char* condition :
       {"TILE == 4 && !OTHER", "(TILE << 2) % 5 == 010 - 7", "defined TILE ? 1 : cl_khr_fp64",
        "-1 < 0", "defined(__OPENCL_VERSION__)", "__OPENCL_VERSION__",
        "defined(cl_khr_fp64) || !defined(cl_khr_fp64)", "__OPENCL_C_VERSION__ >= 200 || TILE",
        "!defined(GONE)", "'a' == 97", "true"}) {
    BOOST_TEST((taken(condition, "-DTILE=4 -DGONE -UGONE") == Taken::always), condition);
  }
  for (const char* condition :
       {"0", "defined(__CUDACC__)", "defined(__METAL_MACOS__)", "defined(_HOST_EMULATION_H)",
        "defined(__cplusplus)", "USE_LOCAL", "0 && 1 / 0"}) {
    BOOST_TEST((taken(condition) == Taken::never), condition);
  }
}

BOOST_AUTO_TEST_CASE(both_branches_count_where_the_compiler_could_decide) {
  for (const char* condition :
       {"defined(cl_khr_fp64)", "__OPENCL_C_VERSION__ >= 200", "defined(FP_FAST_FMAF)",
        "CL_VERSION_2_0", "defined(_WIN32)", "POCL_DEVICE_ADDRESS_BITS == 64", "defined(max)",
        "defined(M_PI)", "defined(vload)", "CLANG_MAJOR > 9", "__has_extension(blocks)", "-1 > 0u",
        "0x7fffffff + 1 > 0", "defined(__NV_CL_C_VERSION)", "__LINE__ > 1"}) {
    BOOST_TEST((taken(condition) == Taken::sometimes), condition);
  }
}

BOOST_AUTO_TEST_CASE(a_known_driver_lacks_the_macros_of_other_vendors) {
  BOOST_TEST((taken("defined(__NV_CL_C_VERSION) || __AMDGCN__", "", "pocl") == Taken::never));
  BOOST_TEST((taken("defined(POCL_DEVICE_ADDRESS_BITS)", "", "nvidia") == Taken::never));
  BOOST_TEST((taken("defined(__NV_CL_C_VERSION)", "", "nvidia") == Taken::sometimes));
  BOOST_TEST((taken("defined(__NV_CL_C_VERSION)", "", "generic-gpu") == Taken::sometimes));
  for (const char* rusticl : {"mesa", "mesa-26", "llvmpipe", "llvmpipe-26"}) {
    BOOST_TEST((taken("defined(POCL_DEVICE_ADDRESS_BITS)", "", rusticl) == Taken::never));
    BOOST_TEST((taken("defined(__AMDGCN__)", "", rusticl) == Taken::sometimes));
  }
}

BOOST_AUTO_TEST_CASE(a_drivers_header_may_override_an_option) {
  for (const std::string name : {"vstore", "max", "INTTYPE", "as_int", "CHAR_BIT"}) {
    BOOST_TEST((taken(name + " == 7", "-D" + name + "=7", "pocl") == Taken::sometimes), name);
  }
  BOOST_TEST((taken("INTTYPE == 7", "-DINTTYPE=7", "nvidia") == Taken::always));
}

BOOST_AUTO_TEST_CASE(a_compilers_macro_can_change_a_pasted_name) {
  const auto with_suffix = [](const std::string& suffix, const std::string& other = "x_1") {
    return verdict_of("#define J(a, b) a##b\n#define K(a, b) J(a, b)\nvoid x_" + suffix +
                      "(void) {} void " + other + "(void) { barrier(0); }" +
                      k_with("K(x_, " + suffix + ")();"));
  };
  for (const char* macro : {"cl_khr_fp64", "CLANG_MAJOR", "__x86_64__", "_WIN32", "inline"}) {
    BOOST_TEST(with_suffix(macro) == Verdict::unknown, macro);
  }
  BOOST_TEST(with_suffix("vload", "x__cl_vload") == Verdict::unknown);
  for (const char* plain : {"vload", "max", "_F32", "cl_float", "__read_", "__", "global"}) {
    BOOST_TEST(with_suffix(plain) == Verdict::splittable, plain);
  }
}

BOOST_AUTO_TEST_CASE(the_reason_names_the_macro_that_it_hangs_on) {
  const auto kernel =
      scan_k("void f(void) {\n#ifdef __NV_CL_C_VERSION\nasm(\"\");\n#endif\n}" + k_with("f();"));
  BOOST_TEST(describe(kernel.reason) == "it uses asm where __NV_CL_C_VERSION is defined");
  BOOST_TEST(scan_k(k_with("\n#ifdef cl_khr_fp64\n;\n#endif\nbarrier(0);")).reason.condition == "");
}

BOOST_AUTO_TEST_CASE(uncertain_branches_do_not_lose_a_harmless_kernel) {
  for (const std::string before : {
           "#ifdef cl_khr_fp64\n#define REAL double\n#else\n#define REAL float\n#endif",
           "#ifdef cl_khr_fp64\n#define REAL double\n#elif defined(cl_amd_fp64)\n#define REAL "
           "double\n#endif",
           "#ifdef cl_khr_fp64\n#define REAL double\n#else\n#error no doubles\nmystery\n#endif",
           "#ifndef __REAL_H__\n#define __REAL_H__\n#define REAL float\n#endif",
           "#define REAL float\n#if __OPENCL_C_VERSION__ > 110\nint f(int a) {\n#else\nint f(long "
           "a) {\n#endif\nreturn a; }",
           "#define REAL float\n#ifndef __OPENCL_VERSION__\n#include <stdint.h>\n\xC3\xA9 "
           "it's\n#endif",
       }) {
    BOOST_TEST(verdict_of(before + "\n#define J(a, b) a##b\n#define V(a) J(a, 4)\n" +
                          k_with("REAL r = 0; V(REAL) v = r;")) == Verdict::splittable,
               before);
  }
  BOOST_TEST(verdict_of(k_with("T x;"), "-D T=\"unsigned int\"") == Verdict::splittable);
}

BOOST_AUTO_TEST_CASE(a_helper_that_only_an_old_or_big_endian_compiler_lacks_is_no_built_in) {
  for (const std::string helper : {"int lane(int i) { return i; }", "#define lane(i) (i)"}) {
    const auto under = [&](const std::string& directive) {
      return verdict_of(directive + '\n' + helper + "\n#endif\n" + k_with("a[0] = lane(w);"));
    };
    for (const char* usual :
         {"#if __OPENCL_VERSION__ >= 110", "#ifdef __ENDIAN_LITTLE__", "#ifdef CL_VERSION_1_2",
          "#if defined(__OPENCL_C_VERSION__) && __OPENCL_C_VERSION__ >= CL_VERSION_1_2",
          "#if __ENDIAN_LITTLE__", "#if __OPENCL_VERSION__ < 110\n#else"}) {
      BOOST_TEST(under(usual) == Verdict::splittable, usual << ' ' << helper);
    }
    for (const char* stand_in :
         {"#if __OPENCL_VERSION__ < 200", "#if __OPENCL_C_VERSION__ <= 300",
          "#ifndef __ENDIAN_LITTLE__", "#ifdef __NV_CL_C_VERSION", "#ifndef cl_vendor_lanes",
          "#if __OPENCL_VERSION__ >= 110 && !defined(cl_vendor_lanes)",
          "#if __OPENCL_VERSION__ >= 110 && __VENDOR__ < 3"}) {
      BOOST_TEST(under(stand_in) == Verdict::unknown, stand_in << ' ' << helper);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_helper_under_a_version_hides_nothing) {
  const std::string newer = "\n#if __OPENCL_VERSION__ >= 110\n";
  const std::string call = k_with("lane(w);");
  for (const std::string& text : {
           newer + "void lane(int i) { barrier(0); }\n#endif\n" + call,
           newer + "#define lane(i) 0\n#endif\n" + k_with("lane(get_local_id(0));"),
           newer + "#define lane(i) lane(i)\n#endif\n" + call,
           newer + "#define lane(i) 0\n#endif\n#undef lane\n" + call,
           newer + "#define lane(i) 0\n#else\nvoid lane(int i);\n#endif\n" + call,
           newer + "#define __lane(i) 0\n#endif\n" + k_with("__lane(w);"),
           newer + "void qcom_lane(int i) {}\n#endif\n" + k_with("qcom_lane(w);"),
           call + newer + "#define lane(i) 0\n#endif\n",
       }) {
    BOOST_TEST(scan_k(text).safety.sees_groups, text);
  }
}

BOOST_AUTO_TEST_CASE(every_combination_of_uncertain_macros_counts) {
  BOOST_TEST(
      verdict_of("#ifdef cl_a\n#define HEAD get_local\n#else\n#define HEAD get_global\n#endif\n"
                 "#ifdef cl_b\n#define TAIL _id\n#else\n#define TAIL _x\n#endif\n"
                 "#define get_local_x abs\n#define get_global_x abs\n"
                 "#define J(a, b) a##b\n#define K(a, b) J(a, b)\n" +
                 k_with("K(HEAD, TAIL)(0);")) == Verdict::group_dependent);
}

BOOST_AUTO_TEST_CASE(many_independent_conditions_do_not_lose_a_kernel) {
  std::string functions;
  std::string statements;
  for (int i = 0; i < 200; ++i) {
    const std::string test = "\n#ifdef cl_vendor_" + std::to_string(i) + '\n';
    functions += test + "void f" + std::to_string(i) + "(void) { barrier(0); }\n#endif\n";
    statements += test + "a[0] += 1;\n#else\nif (w) { a[1] = 2; }\n#endif\n";
  }
  BOOST_TEST(verdict_of(functions + k_with("")) == Verdict::splittable);
  BOOST_TEST(verdict_of(k_with(statements)) == Verdict::splittable);
  BOOST_TEST(verdict_of(k_with(statements + "#ifdef cl_last\nbarrier(0);\n#endif\n")) ==
             Verdict::group_dependent);
}

BOOST_AUTO_TEST_CASE(includes_may_be_computed_repeated_or_kept_out) {
  const Files files{
      {"amount.h", "#define STEP 1"},
      {"once.h", "#pragma once\n#ifdef SEEN\n#define STEP barrier(0)\n#endif\n#define SEEN"},
      {"twice.h", "#ifdef SEEN\n#define STEP barrier(0)\n#endif\n#define SEEN"}};
  const std::string kernel = k_with("STEP;");
  BOOST_TEST(verdict_of("#define Q_(x) #x\n#define Q(x) Q_(x)\n#include Q(NAME.h)\n" + kernel,
                        "-D NAME=amount", files) == Verdict::splittable);
  BOOST_TEST(verdict_of("#include \"once.h\"\n#include \"./once.h\"\n" + kernel, "-DSTEP", files) ==
             Verdict::splittable);
  BOOST_TEST(verdict_of("#include \"twice.h\"\n#include \"twice.h\"\n" + kernel, "-DSTEP", files) ==
             Verdict::group_dependent);
}

BOOST_AUTO_TEST_CASE(runaway_sources_end_as_unknown_and_their_kernels_are_listed) {
  std::string doubling = "#define M0 w +\n";
  for (int i = 1; i < 60; ++i) {
    doubling += "#define M" + std::to_string(i) + repeated(" M" + std::to_string(i - 1), 2) + '\n';
  }
  const std::size_t deep = 20 * std::size_t{source::kMaxNesting};
  for (const std::string& text : {
           doubling + k_with("M59 1;"),
           "#define J(a) a##a\n#define K(a) J(a)\n" +
               k_with(repeated("K(", 60) + "x" + repeated(")", 60)),
           "#define F(a) a\n" + k_with(repeated("F(", deep) + repeated(")", deep)),
           "#if " + repeated("(", deep) + "\n#endif\n" + k_with(""),
           k_with(repeated("{", deep) + repeated("}", deep)),
           k_with(repeated("!", deep) + "w;"),
       }) {
    const auto program = scan(text);
    BOOST_TEST((program.find("k").reason.cause == Cause::too_complex), text.substr(0, 60));
    BOOST_TEST(program.find("k").safety.verdict == Verdict::unknown);
  }
  BOOST_TEST(scan(doubling + k_with("M59 1;")).functions.size() == 1);
  BOOST_TEST(verdict_of(k_with(repeated("if (w) h = 1; else ", deep) + ";")) ==
             Verdict::splittable);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
