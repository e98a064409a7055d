#include "support/scanning.hpp"
#include "support/sly_kernels.hpp"
#include "support/test.hpp"

namespace ndfit::test {

using source::Cause;

BOOST_AUTO_TEST_SUITE(verdicts)

BOOST_AUTO_TEST_CASE(each_built_in_gives_its_verdict) {
  const std::map<std::string, Verdict> cases{
      {"a[get_global_id(0)] = get_work_dim();", Verdict::splittable},
      {"atomic_inc(a); printf(\"barrier\"); mem_fence(CLK_LOCAL_MEM_FENCE);", Verdict::splittable},
      {"int local_sum = 0, barrier = 1, work_group_start = barrier;", Verdict::splittable},
      {"if (__builtin_expect(w, 1)) vstore_half4_rte(convert_float4(0), 0, 0);",
       Verdict::splittable},
      {"a[0] = img_swap_x(w) + arm_matrix_multiply(1, 2, 3);", Verdict::group_dependent},
      {"a[0] = new_vendor_shuffle(w);", Verdict::unknown},
      {"a[0] = LANE;", Verdict::unknown},
      {"{ int barrier; } barrier(0);", Verdict::group_dependent},
      {"int barrier; { void barrier(uint); barrier(0); }", Verdict::group_dependent},
      {"a[0] = (get_global_size)(0);", Verdict::size_dependent},
      {"int x __attribute__((cleanup(f)));", Verdict::unknown},
      {"a[0] = get_global_size(0);", Verdict::size_dependent},
      {"a[0] = get_global_offset(0);", Verdict::size_dependent},
      {"a[get_global_linear_id()] = 0;", Verdict::size_dependent},
      {"a[0] = get_local_id(0);", Verdict::group_dependent},
      {"a[0] = get_enqueued_local_size(0);", Verdict::group_dependent},
      {"a[0] = get_num_groups(0) + get_global_size(0);", Verdict::group_dependent},
      {"barrier(0);", Verdict::group_dependent},
      {"__local int t[4];", Verdict::group_dependent},
      {"a[0] = sub_group_reduce_add(1) + intel_sub_group_shuffle(1, 1);", Verdict::group_dependent},
      {"asm(\"mov.u32 %0, %%tid.x;\" : \"=r\"(w));", Verdict::group_dependent},
      {"a[0] = __builtin_amdgcn_workitem_id_x();", Verdict::group_dependent},
      {"size_t _Z12get_local_idj(uint); a[0] = _Z12get_local_idj(0);", Verdict::group_dependent},
      {"a[0] = __builtin_offsetof(struct { int v[9]; }, v[get_local_id(0)]);",
       Verdict::group_dependent},
      {"typedef uchar uint;", Verdict::unknown},
      {"extern size_t id;", Verdict::unknown},
      {"enqueue_kernel(q, f, r, ^{});", Verdict::unknown},
  };
  for (const auto& [body, verdict] : cases) BOOST_TEST(verdict_of(k_with(body)) == verdict, body);
}

BOOST_AUTO_TEST_CASE(a_kernel_that_may_write_its_struct_argument_sees_its_group_on_pocl) {
  const auto verdict = [](const std::string& body, const std::string& driver = "pocl") {
    const std::string types =
        "typedef struct { int n, v[8]; float4 f; global int* p; struct { int x; } in[2]; } U;"
        "void by_value(U u) { u.n = 1; } void by_address(void* p) {}";
    const std::string kernel = "kernel void k(global int* a, U u) {" + body + "}";
    return scan(types + kernel, "", {}, driver).find("k").safety.verdict;
  };
  for (const char* body :
       {"u.n = 1;", "u.v[a[0]] += 1;", "++u.n;", "(u).in[1].x--;", "u.in->x = 1;", "u.f.xy = 0;",
        "(u.n) = 1;", "U other; u = other;", "by_address(&u);", "by_address(&u.v[1]);",
        "by_address(u.v);", "*u.v = 1;", "1[u.v] = 1;", "*(u.v + 1) = 1;", "u.p = a;",
        "_Generic(0, default: u.n) = 1;"}) {
    BOOST_TEST(verdict(body) == Verdict::group_dependent, body);
    BOOST_TEST(verdict(body, "") == Verdict::group_dependent, body);
    BOOST_TEST(verdict(body, "nvidia") == Verdict::splittable, body);
  }
  for (const char* body : {"a[u.n] = u.v[1] & u.in[0].x;", "U copy = u; copy.n = 1;", "u.p[0] = 1;",
                           "by_value(u);", "{ U u; u.n = 1; }", "a[0] = -(u.f.x);"}) {
    BOOST_TEST(verdict(body) == Verdict::splittable, body);
  }
  const auto declared = scan_k(
      "struct U { int n; }; kernel void k(struct U u);"
      "void k(struct U u) { ++u.n; }");
  BOOST_TEST(declared.safety.verdict == Verdict::group_dependent);
  BOOST_TEST(describe(declared.reason) ==
             "it may write to the struct u, and PoCL gives a whole group one copy of that");
}

BOOST_AUTO_TEST_CASE(the_header_counts_for_its_own_kernel_only) {
  for (const std::string other : {"kernel void j(local int* t) {}",
                                  "__attribute__((reqd_work_group_size(8,1,1))) kernel void j() {}",
                                  "#define K kernel __attribute__((reqd_work_group_size(8,1,1)))\n"
                                  "K void j() {}"}) {
    const auto program = scan(other + "\n" + k_with(""));
    BOOST_TEST(program.find("j").safety.verdict == Verdict::group_dependent, other);
    BOOST_TEST(program.find("k").safety.verdict == Verdict::splittable, other);
  }
}

BOOST_AUTO_TEST_CASE(no_other_name_for_a_function_hides_it) {
  const std::string helper = "size_t helper(uint d) { return get_global_size(d); }\n";
  for (const std::string total : {
           "size_t total(uint) __asm__(\"_Z15get_global_sizej\");",
           "size_t total(uint) __attribute__((alias(\"helper\")));",
           "size_t total(uint d) _Pragma(\"clang diagnostic push\") { return helper(d); }",
           "__SIZE_TYPE__ (total(uint d)) { return helper(d); }",
           "#define total get_glo\\\n\rbal_size\n",
           "#ifndef cl_vendor_total\nsize_t total(uint d) { return 0; }\n#endif\n",
           "size_t f(uint) __asm__(\"_Z13get_global_idj\"); size_t f(uint d) { return helper(d); "
           "}\n#define total get_global_id\n",
           "size_t _Z13get_global_idj(uint d) { return helper(d); }\n#define total get_global_id\n",
           "uint __attribute__((overloadable)) intel_x(float a) { return 0; }\n#define total "
           "intel_x\n",
       }) {
    BOOST_TEST(verdict_of(helper + total + k_with("a[0] = total(0);")) != Verdict::splittable,
               total);
  }
}

BOOST_AUTO_TEST_CASE(what_a_kernel_cannot_reach_does_not_count) {
  for (const std::string other : {
           "#define SUM(T) kernel void sum_##T(local T* t) { barrier(0); }\nSUM(uint)",
           "void f(void) { elsewhere(); ^{ }; }",
           "size_t total(uint) __asm__(\"_Z15get_global_sizej\"); extern constant int n;",
           "typedef local int* tile; mystery g(mystery m) { return m; }",
           "__attribute__((work_group_size_hint(64, 1, 1)))",
       }) {
    BOOST_TEST(verdict_of(other + "\n" + k_with("")) == Verdict::splittable, other);
  }
  BOOST_TEST(verdict_of("typedef local int* tile;" + k_with("tile t;")) ==
             Verdict::group_dependent);
}

BOOST_AUTO_TEST_CASE(extensions_of_c_that_work_within_one_item_are_understood) {
  for (const std::string helper : {"#pragma optimize(\"\", off)\nint f(void) { return 1; }",
                                   "__attribute__((internal_linkage)) int f(void) { return 1; }",
                                   "int f(void) { const __auto_type i = 1; return i; }"}) {
    BOOST_TEST(verdict_of(helper + k_with("a[0] = f();")) == Verdict::splittable, helper);
  }
  BOOST_TEST(verdict_of(k_with("__auto_type i = get_local_id(0);")) == Verdict::group_dependent);
}

BOOST_AUTO_TEST_CASE(a_pragma_that_compilers_do_not_know_is_ignored) {
  for (const std::string pragma :
       {"\n#pragma promote_to_registers\n", "\n#pragma GCC target(\"avx2\")\n",
        "_Pragma(\"acme hot(3)\")"}) {
    BOOST_TEST(verdict_of(pragma + k_with(pragma + "int t[4];")) == Verdict::splittable, pragma);
  }
}

BOOST_AUTO_TEST_CASE(a_barrier_settles_the_verdict_but_allows_no_more_than_unknown) {
  for (const std::string& text :
       {"__attribute__((acme_mode(1)))" + k_with("barrier(0);"),
        k_with("mystery(); local int t[N];"), k_with("^{}; barrier(0);")}) {
    const source::KernelScan kernel = scan_k(text);
    BOOST_TEST(kernel.safety.verdict == Verdict::group_dependent, text);
    BOOST_TEST((kernel.safety.has_side_effects && !kernel.safety.private_bytes), text);
    BOOST_TEST(kernel.accesses.empty(), text);
  }
  BOOST_TEST(
      !scan_k(k_with("for (int i = get_local_id(0); i < w; i += get_global_size(0)) mystery();"))
           .safety.allows(TwinForm::copy));
  BOOST_TEST(verdict_of(guarded_k_with("NDFIT_MASK_1D(in); barrier(0); mystery();")) ==
             Verdict::unknown);
}

BOOST_AUTO_TEST_CASE(every_name_that_the_build_must_give_is_listed) {
  BOOST_TEST(
      scan_k("kernel void k(global T* a) { U* p = a; a[N] = F(VALUE) + N; }").undeclared_names ==
      (std::vector<std::string>{"T", "U", "N", "VALUE", "F"}));
}

BOOST_AUTO_TEST_CASE(an_inferred_type_has_the_size_of_its_initializer) {
  const auto bytes_with = [](const std::string& copy) {
    return scan_k(k_with("struct { int v[1000]; } s;" + copy)).safety.private_bytes.value();
  };
  BOOST_TEST(bytes_with("__auto_type t = s; __auto_type u = t;") >= 12000);
  BOOST_TEST(bytes_with("__auto_type p = s.v;") < 8000);
}

BOOST_AUTO_TEST_CASE(a_name_that_is_numbered_by_its_line_may_be_declared_but_not_used) {
  const std::string macros =
      "#define J(a, b) a##b\n#define K(a, b) J(a, b)\n#define NAME K(check_, __LINE__)\n";
  for (const std::string assertion :
       {"typedef char NAME[sizeof(int) == 4 ? 1 : -1];", "enum { K(check_, __COUNTER__) = 1 / 1 };",
        "constant char NAME[1] = {0};"}) {
    BOOST_TEST(verdict_of(macros + assertion + "\n" + k_with(assertion)) == Verdict::splittable,
               assertion);
  }
  for (const std::string& text :
       {"#define check_5 x[1]; barrier(0); char y\n" + k_with("typedef char NAME[1];"),
        "typedef char check_5;\n" + k_with("typedef char NAME[9000]; check_5 big;"),
        k_with("typedef char K(float, __LINE__)[1];"), k_with("typedef char K(c, CHAR_BIT)[1];"),
        k_with("typedef char NAME[9000]; NAME big;"),
        "void NAME(void) { barrier(0); }" + k_with("NAME();")}) {
    BOOST_TEST(verdict_of(macros + text) == Verdict::unknown, text);
  }
}

BOOST_AUTO_TEST_CASE(a_function_that_only_looks_like_a_built_in_is_the_programs_own) {
  BOOST_TEST(
      verdict_of("int work_group_index(int i) { return i; } int img_load(void) { return 1; }" +
                 k_with("a[work_group_index(w)] = img_load();")) == Verdict::splittable);
}

BOOST_AUTO_TEST_CASE(a_kernel_that_the_scan_never_saw_is_unknown) {
  BOOST_TEST(verdict_of("uint twice(uint x) { return 2 * x; }") == Verdict::unknown);
  BOOST_TEST(verdict_of("kernel void k(void);") == Verdict::unknown);
}

BOOST_AUTO_TEST_CASE(a_kernel_with_a_name_outside_ascii_is_listed_as_unknown) {
  for (const std::string name : {"\xD1\x8F", "caf\xC3\xA9", "caf\\u00e9"}) {
    const auto program = scan("kernel void " + name + "(global int* a) {}");
    BOOST_TEST_REQUIRE(program.functions.size() == 1);
    BOOST_TEST(program.functions[0].name == name);
    BOOST_TEST(program.functions[0].is_kernel);
    BOOST_TEST(program.functions[0].safety.verdict == Verdict::unknown);
  }
}

BOOST_AUTO_TEST_CASE(a_called_kernel_counts_against_its_caller) {
  BOOST_TEST(verdict_of("kernel void j() { barrier(0); }" + k_with("j();")) ==
             Verdict::group_dependent);
}

BOOST_AUTO_TEST_CASE(the_reason_names_the_file_and_line) {
  const auto kernel =
      scan_k("#include \"h.h\"\n" + k_with("f();"), "-I inc",
             {{"inc/h.h", "// one \\\n two\nint f() {\n return get_group_id(0); }"}});
  BOOST_TEST(kernel.reason.subject == "get_group_id");
  BOOST_TEST(kernel.reason.file == "inc/h.h");
  BOOST_TEST(kernel.reason.line == 4);
}

BOOST_AUTO_TEST_CASE(line_ends_and_a_byte_order_mark_change_nothing) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    const auto kernel = scan_k("\xEF\xBB\xBF#define F \\" + end +
                               "get_global_size // \xE2\x82\xAC" + end + k_with("F(0);"));
    BOOST_TEST(kernel.safety.verdict == Verdict::size_dependent);
    BOOST_TEST(kernel.reason.line == 2);
  }
}

BOOST_AUTO_TEST_CASE(harmless_pasting_and_includes_are_accepted) {
  BOOST_TEST(
      verdict_of("#include <t.h>\n#include <t.h>\n" + k_with("V(float, 4) v = TO(float4)(0);"),
                 "-I \"my dir\" -DN=4 -cl-fast-relaxed-math",
                 {{"my dir/t.h", "#define V(a, b) a##b\n#define TO(t) convert_##t\n"}}) ==
      Verdict::splittable);
}

BOOST_AUTO_TEST_CASE(every_file_that_an_include_could_mean_counts) {
  BOOST_TEST(verdict_of("#include \"h.h\"\n" + k_with("F;"), "-Ia -Ib",
                        {{"a/h.h", "#define F 0"}, {"b/h.h", "#define F barrier(0)"}}) ==
             Verdict::group_dependent);
}

BOOST_AUTO_TEST_CASE(a_body_included_twice_counts_for_both_functions) {
  BOOST_TEST(verdict_of("kernel void j() {\n#include \"b.h\"\n}\n" + k_with("\n#include \"b.h\"\n"),
                        "", {{"b.h", "barrier(0);"}}) == Verdict::group_dependent);
}

BOOST_AUTO_TEST_CASE(kernels_made_by_macros_are_listed_and_judged) {
  const auto program = scan(
      "#define OP(n) kernel void op_##n(global int* a) { a[0] = get_global_size(0); }\nOP(x) "
      "OP(y)");
  BOOST_TEST_REQUIRE(program.functions.size() == 2);
  BOOST_TEST(program.functions[1].name == "op_y");
  BOOST_TEST(program.functions[1].safety.verdict == Verdict::size_dependent);
  BOOST_TEST(program.unlisted.safety.verdict == Verdict::unknown);
}

BOOST_AUTO_TEST_CASE(what_cannot_be_seen_is_unknown) {
  struct Case {
    std::string before;
    std::string options;
    Cause cause;
  };
  const std::vector<Case> cases{
      {"int f();", "", Cause::undefined_function},
      {"#include \"gone.h\"", "", Cause::missing_include},
      {"#include NAME", "", Cause::computed_include},
      {"", "", Cause::undeclared_name},
      {"#define J(a, b) a##b\n#define K(a, b) J(a, b)\n#define f K(f, __LINE__)", "",
       Cause::pasting},
      {"#error stop", "", Cause::error_directive},
      {"#pragma weak f = g", "", Cause::not_understood},
      {"_Pragma(\"redefine_extname f g\")", "", Cause::not_understood},
      {"#if 1", "", Cause::not_understood},
      {std::string("/* \0 */", 7), "", Cause::odd_text},
      {"// ?\?/\n/*\n#define f barrier\n// */", "", Cause::odd_text},
      {"#warning /*\n#define f barrier\n// */", "", Cause::odd_text},
      {"int \\u00e9;", "", Cause::odd_text},
      {"#include_next <a.h>", "", Cause::not_understood},
      {"", "-cl-std=CLC++", Cause::unknown_option},
      {"", "-imacros a.h", Cause::unknown_option},
      {"", "-include gone.h", Cause::missing_include},
      {std::string(source::kMaxSourceBytes, ' '), "", Cause::too_large},
  };
  for (const auto& [before, options, cause] : cases) {
    const auto kernel = scan_k(before + "\n" + k_with("f();"), options);
    BOOST_TEST(kernel.safety.verdict == Verdict::unknown, before.substr(0, 40) << options);
    BOOST_TEST((kernel.reason.cause == cause), describe(kernel.reason));
  }
  BOOST_TEST(verdict_of("") == Verdict::unknown);
}

BOOST_AUTO_TEST_CASE(includes_may_nest_up_to_the_limit) {
  Files files;
  for (unsigned i = 0; i < source::kMaxIncludeDepth; ++i) {
    files[std::to_string(i)] = "#include \"" + std::to_string(i + 1) + '"';
  }
  files[std::to_string(source::kMaxIncludeDepth)] = "#include \"1\"\n";
  BOOST_TEST((scan_k("#include \"0\"\n" + k_with(""), "", files).reason.cause == Cause::too_deep));
  BOOST_TEST(verdict_of("#include \"3\"\n" + k_with(""), "",
                        (files[std::to_string(source::kMaxIncludeDepth)] = "", files)) ==
             Verdict::splittable);
}

BOOST_AUTO_TEST_CASE(non_uniform_groups_need_a_language_that_allows_them) {
  BOOST_TEST(!scan("x").non_uniform_groups);
  BOOST_TEST(!scan("x", "-cl-std=CL1.2").non_uniform_groups);
  BOOST_TEST(scan("x", "-cl-std=CL2.0").non_uniform_groups);
  BOOST_TEST(!scan("x", "-cl-uniform-work-group-size -cl-std=CL3.0").non_uniform_groups);
}

BOOST_AUTO_TEST_CASE(no_disguise_hides_the_shape_and_no_decoy_counts) {
  for (std::uint64_t seed = 0; seed < 5000; ++seed) {
    const SlyProgram sly = sly_program(seed);
    const bool is_splittable =
        verdict_of(sly.source, sly.options, sly.headers) == Verdict::splittable;
    BOOST_TEST_REQUIRE(is_splittable == !sly.reads_shape, sly.source << sly.options);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
