// What the interpreter finds that could hang or overflow.
#include "support/scanning.hpp"
#include "support/test.hpp"

namespace ndfit::test {

using source::Cause;

namespace {

// Empty if there is no warning.
std::string warned_of(const std::string& body, const std::string& before = "") {
  const auto kernel = scan_k(before + k_with("const int i = get_global_id(0);" + body));
  BOOST_TEST(kernel.safety.verdict != Verdict::unknown, body);
  return kernel.warnings.empty() ? "" : kernel.warnings[0].subject;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(warnings)

BOOST_AUTO_TEST_CASE(a_return_before_a_barrier_draws_a_warning) {
  const auto kernel =
      scan_k("void f() { barrier(0); }\n" + k_with("\nif (get_global_id(0) >= w) return;\nf();"));
  BOOST_TEST_REQUIRE(kernel.warnings.size() == 1);
  BOOST_TEST((kernel.warnings[0].cause == Cause::return_before_barrier));
  BOOST_TEST(kernel.warnings[0].line == 3);
  BOOST_TEST(scan_k(k_with("barrier(0); if (w) return; a[0] = 1;")).warnings.empty());
}

BOOST_AUTO_TEST_CASE(a_return_that_a_whole_group_takes_draws_none) {
  const auto warns = [](const std::string& code) {
    const std::string helpers =
        "int row(void) { return get_group_id(1); }\nint id(void) { return get_global_id(0); }\n"
        "void set(int* p) { *p = id(); }\n";
    return !scan_k(helpers + k_with("const int i = get_local_id(0);" + code + "barrier(0);"))
                .warnings.empty();
  };
  for (const char* code : {
           "if (get_group_id(1) >= h) return;",
           "int x = i, y = get_group_id(0) * get_local_size(0); if (min(y, w) > 4) { return; }",
           "a[i] = i; if (a[row()] == 0) return;",
           "if (i == 0) a[0] = 1; if (w) a[1] = i; else if (h & w) return;",
           "for (int j = 0; j < w; ++j) { if (j == h) return; barrier(0); }",
           "local int done; if (i == 0) done = a[i]; barrier(0); if (done) return;",
           "if (work_group_all(i > w)) return;",
           "switch (w) { case 1: return; default: break; }",
           "int x = i; a[x] = 0; x = w; if (x) return;",
           "int2 x = (int2)(i, w); if (x.y) return;",
           "if (get_global_id(0) - i >= w) return;",
           "if (get_global_id(0) / get_local_size(0) >= w) return;",
           "if (w) { if (i) return; a[0] = 1; return; }",
           "if (({ int x = w, y = h; x > y ? x : y; })) return;",
           "if (sizeof(int) == 2 && i) return;",
           "if (i) goto on; a[0] = 1; on:;",
       }) {
    BOOST_TEST(!warns(code), code);
  }
  for (const char* code : {
           "if (w) return; if (i) return;",
           "if (i) { if (w) return; }",
           "if (i) a[0] = 1; else return;",
           "if (a[i] == 0) return;",
           "if (id() > w) return;",
           "if (atomic_inc(a) > w) return;",
           "if (get_sub_group_id()) return;",
           "int x = 0; if (i) x = 1; if (x) return;",
           "int x = 0; i && (x = 1); if (x) return;",
           "int x = 0; set(&x); if (x) return;",
           "int x = 0; set((int*)&x); if (x) return;",
           "int x; (x) = i; if (x) return;",
           "int2 x = 0; x.y += i; if (x.y) return;",
           "int x[2]; x[0] = i; if (x[0]) return;",
           "a += i; if (*a) return;",
           "local int t[64]; local int* p = t + i; if (*p) return;",
           "int x = 0; while (w--) { if (x) return; x = i; }",
           "int j = 0; for (; j < w; ++j) if (a[j] == i) break; if (j == w) return;",
           "for (int j = i; j < w; ++j) if (h) return;",
           "do { if (h) return; } while (--w > i);",
           "if (i) goto on; return; on:;",
           "if (min(i, w) - i) return;",
           "if ((uchar)i - i) return;",
           "int x = 0; for (int j = 0; j < w; ++j) { if (j == i) continue; ++x; } if (x) return;",
       }) {
    BOOST_TEST(warns(code), code);
  }
}

BOOST_AUTO_TEST_CASE(to_leave_outside_the_mask_draws_a_warning) {
  const auto warnings_of = [](const std::string& body) {
    return scan_k(guarded_k_with("NDFIT_MASK_1D(inside);" + body)).warnings;
  };
  BOOST_TEST(warnings_of("if (!inside) return; barrier(0);").size() == 1);
  BOOST_TEST(warnings_of("if (inside) barrier(0);").size() == 1);
  BOOST_TEST(warnings_of("if (inside) a[0] = 1; barrier(0); if (!inside) return;").empty());
}

BOOST_AUTO_TEST_CASE(a_barrier_that_only_some_reach_draws_a_warning) {
  const std::string helpers =
      "void sync(void) { barrier(0); } void sync_if(int c) { if (c) sync(); }";
  for (const char* body : {
           "if (i < w) { a[i] = 0; barrier(0); }",
           "if (i < w) a[i] = 0; else if (h) barrier(0);",
           "if (i < w) sync();",
           "sync_if(i);",
           "for (int j = i; j < w; j += get_global_size(0)) barrier(0);",
           "while (w--) { barrier(0); if (a[i]) break; }",
           "while (w--) { if (a[i]) continue; barrier(0); }",
           "do barrier(0); while (a[i]);",
           "switch (i) { case 1: barrier(0); }",
           "if (i) goto end; barrier(0); end:;",
           "i ? barrier(0) : (void)0;",
           "i && (barrier(0), 1);",
       }) {
    BOOST_TEST(warned_of(body, helpers) == "barrier", body);
  }
  BOOST_TEST(warned_of("if (i) w = work_group_reduce_add(i);") == "work_group_reduce_add");
  for (const char* body : {
           "if (w) barrier(0);",
           "sync_if(w);",
           "for (int s = w; s > 0; s /= 2) { if (i < s) a[i] += a[s]; barrier(0); }",
           "for (int j = 4 * i; j < 4 * i + 4; ++j) barrier(0);",
           "for (global int* p = a + i; p != a + i + w; ++p) barrier(0);",
           "if (i >= get_global_size(0)) return; barrier(0);",
           "int j; for (j = i; j < w; j += 64) a[j] = 0; for (j = 0; j < h; ++j) barrier(0);",
           "while (w--) { barrier(0); if (a[i]) continue; a[i] = 1; }",
           "while (w--) { switch (i) { case 1: break; } barrier(0); }",
           "while (w--) { while (a[i]) if (i) break; barrier(0); }",
           "if (w) { if (i) return; a[i] = 1; } else { barrier(0); }",
           "if (i) mem_fence(1);",
       }) {
    BOOST_TEST(warned_of(body, helpers) == "", body);
  }
}

BOOST_AUTO_TEST_CASE(a_required_size_says_which_ids_a_group_shares) {
  const auto with_size = [](const std::string& size, const std::string& condition) {
    return warned_of("if (" + condition + ") return; barrier(0);",
                     "__attribute__((reqd_work_group_size(" + size + ")))");
  };
  BOOST_TEST(with_size("8 * 8, 1, 1", "get_global_id(2) >= w") == "");
  BOOST_TEST(with_size("64, 1, 2", "get_global_id(2) >= w") == "return");
  BOOST_TEST(with_size("64, 1, 1", "i / 64 >= w") == "");
  BOOST_TEST(with_size("64, 1, 1", "(i & ~63) >= w") == "");
  BOOST_TEST(with_size("64, 1, 1", "i + 128 >= 256") == "");
  BOOST_TEST(with_size("64, 1, 1", "i > 256") == "return");
  BOOST_TEST(with_size("SIZE, 1, 1", "get_global_id(1) >= w") == "");
  BOOST_TEST(with_size("64, 1, 1", "i >> 5 >= w") == "return");
}

BOOST_AUTO_TEST_CASE(a_sub_group_needs_only_its_own_work_items) {
  const std::string reduce = "a[0] = sub_group_reduce_add(i);";
  BOOST_TEST(warned_of("if (get_sub_group_id() >= w) return;" + reduce) == "");
  BOOST_TEST(warned_of("if (i / get_sub_group_size() >= w) return;" + reduce) == "");
  BOOST_TEST(warned_of("if (sub_group_any(i)) return;" + reduce) == "");
  BOOST_TEST(warned_of("if (i) a[0] = sub_group_non_uniform_reduce_add(i);") == "");
  BOOST_TEST(warned_of("if (get_sub_group_local_id() >= w) return;" + reduce) ==
             "sub_group_reduce_add");
  BOOST_TEST(warned_of("if (i < get_sub_group_size())" + reduce) == "");
  BOOST_TEST(warned_of("if (i / 16 >= w) return;" + reduce,
                       "__attribute__((intel_reqd_sub_group_size(16)))") == "");
  BOOST_TEST(warned_of("if (sub_group_any(i)) return; barrier(0);") == "return");
}

BOOST_AUTO_TEST_CASE(what_only_some_compilers_see_is_checked_too) {
  const std::string guarded = "\n#ifdef cl_khr_subgroups\nif (i < w) barrier(0);\n#endif\n";
  BOOST_TEST(warned_of(guarded) == "barrier");
  BOOST_TEST(warned_of("f(i, w);", "void f(int i, int w) {" + guarded + "}") == "barrier");
}

BOOST_AUTO_TEST_CASE(calls_that_are_too_many_to_follow_do_not_hide_what_comes_after_them) {
  std::string helpers = "int f0(int x) { return x + 1; } void sync(void) { barrier(0); }";
  for (int level = 1; level <= 20; ++level) {
    const std::string inner = "f" + std::to_string(level - 1);
    helpers +=
        "int f" + std::to_string(level) + "(int x) { return " + inner + "(" + inner + "(x)); }";
  }
  BOOST_TEST(warned_of("a[i] = f20(i); if (i >= w) return; sync();", helpers) == "return");
}

BOOST_AUTO_TEST_CASE(an_id_in_a_narrow_type_limits_the_range) {
  const auto limit_of = [](const std::string& body) {
    const auto limits =
        scan_k("uint id(void) { return get_global_id(0); } void f(int i) {}" + k_with(body))
            .id_limits;
    return limits.empty() ? 0 : limits.back().items;
  };
  BOOST_TEST(limit_of("int i = get_global_id(0);") == 1ULL << 31);
  BOOST_TEST(limit_of("a[id()] = 0;") == 1ULL << 32);
  BOOST_TEST(limit_of("int i; i = get_global_id(0) + 1; a[4 * i] = 0;") == 1ULL << 29);
  BOOST_TEST(limit_of("int i = get_group_id(0) * get_local_size(0) + get_local_id(0);") ==
             1ULL << 31);
  BOOST_TEST(limit_of("f(get_global_id(0));") == 1ULL << 31);
  BOOST_TEST(limit_of("ushort i = get_global_id(0);") == 1ULL << 16);
  BOOST_TEST(limit_of("int i = get_global_id(0) - get_group_id(0) * get_local_size(0);") == 0);
  BOOST_TEST(limit_of("size_t i = get_global_id(0); f(min(i, (size_t)9)); if (i < 9) f(i);") == 0);
  BOOST_TEST(limit_of("size_t i = get_global_id(0); a[4 * i] = get_local_id(0);") == 0);
  BOOST_TEST(limit_of("uint hash = get_global_id(0) * 2654435761;") == 0);
}

BOOST_AUTO_TEST_CASE(the_local_memory_that_a_kernel_declares_is_known) {
  BOOST_TEST(scan_k("typedef float row[16];" +
                    k_with("local row t[4]; local int n; local int* p; int own[9];"))
                 .local_mem_bytes == 260);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
