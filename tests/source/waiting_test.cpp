// Kernels in which one work-item may wait for another, and so depends on the order that they run
// in.
#include "source/link/link.hpp"
#include "support/scanning.hpp"
#include "support/spirv_kernel.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

struct Case {
  std::string before;
  std::string body;
};

std::string text_of(const Case& source) {
  return source.before +
         "\nkernel void k(global int* a, volatile global int* v, global atomic_int* c, int n) {" +
         source.body + "}";
}

bool waits(const source::KernelScan& kernel) {
  const model::Safety& safety = kernel.safety;
  return kernel.reason.cause == source::Cause::may_wait &&
         safety.verdict == Verdict::group_dependent && safety.sees_groups &&
         safety.guarded_dims == 0 && !safety.allows(TwinForm::copy) && kernel.warnings.empty();
}

source::KernelScan linked_k(const std::string& one, const std::string& other) {
  return source::link({std::make_shared<source::Part>(source::scan_part({one})),
                       std::make_shared<source::Part>(source::scan_part({other}))})
      .find("k");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(waiting)

BOOST_AUTO_TEST_CASE(a_loop_of_any_form_may_wait) {
  for (const char* body : {
           "while (!v[n]);",
           "do ; while (*v == 0);",
           "for (; !n[v];);",
           "for (int x = 0; !x; x = *(n + v));",
           "for (;;) { int x = v[n]; if (x) return; }",
           "again: if (!v[n]) goto again;",
           "goto test; top: n = *v; goto test; a[0] = 1; test: if (!n) goto top;",
           "while (n) do { n = *v; } while (0);",
           "while (n) switch (*v) { case 1: n = 0; }",
           "while (!({ *v; }));",
           "while (n) *v && (n = 0);",
           "barrier(0); while (!*v);",
           "for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) a[i] = v[i];",
       }) {
    BOOST_TEST(waits(scan_k(text_of({"", body}))), body);
  }
}

BOOST_AUTO_TEST_CASE(a_volatile_read_is_found_however_it_is_spelt) {
  const std::string record = "typedef struct s s; struct s { int x; volatile int flag; };";
  const std::vector<Case> cases{
      {"", "while (!*(volatile global int*)a);"},
      {"", "global int __volatile__* p = a; while (!*p);"},
      {"", "global int* volatile global* p = 0; while (!*p);"},
      {"", "volatile global int* p[2] = {a, a}; while (!*p[n]);"},
      {"", "__typeof__(v) p = a; while (!*p);"},
      {"", "__auto_type p = n + v; while (!*p);"},
      {"", "while (!*(n ? a : v));"},
      {"typedef volatile int flag; typedef global flag* flags;", "flags p = a; while (!*p);"},
      {"#define WAIT(p) while (!*(volatile global int*)(p))", "WAIT(a);"},
      {"volatile global int ready;", "while (!ready);"},
      {"", "static volatile global int ready; while (!ready);"},
      {record, "global s* p = 0; while (!p[n].flag);"},
      {record, "global s* p = 0; s t; do t = *p; while (!((int*)&t)[1]);"},
      {"struct s { volatile global int* p; };", "struct s t = {a}; while (!*t.p);"},
      {"", "while (!(*(volatile global int __attribute__((ext_vector_type(2)))*)a).x);"},
      {"#define O __attribute__((overloadable))\nvolatile global int* O f(global int* p) { return "
       "p; }"
       "volatile global uint* O f(global uint* p) { return p; }",
       "__auto_type p = f(a); while (!*p);"},
      {"", "do { if (*v) break; } while (sizeof(size_t) == 4);"},
      {"volatile global int* f(global int* p) { return p; }", "while (!*f(a));"},
      {"#ifdef cl_khr_fp16\n#define V volatile\n#else\n#define V\n#endif",
       "V global int* p = a; while (!*p);"},
  };
  for (const Case& source : cases) BOOST_TEST(waits(scan_k(text_of(source))), source.body);
}

BOOST_AUTO_TEST_CASE(an_atomic_whose_value_is_used_or_a_fence_may_be_waited_on) {
  for (const char* body : {
           "while (atom_cmpxchg(a, 0, 1));",
           "do n = atomic_or(a, 0); while (!n);",
           "while (!atomic_load_explicit(c, memory_order_acquire));",
           "while (!*c);",
           "while (!n) atomic_compare_exchange_weak(c, &n, 0);",
           "while (!n) atomic_add(a, n = *v);",
           "while (!n) atomic_inc(&a[n = *v]);",
           "while (!a[n]) mem_fence(CLK_GLOBAL_MEM_FENCE);",
           "while (!a[n]) atomic_work_item_fence(1, memory_order_acquire, memory_scope_device);",
       }) {
    BOOST_TEST(waits(scan_k(text_of({"", body}))), body);
  }
  BOOST_TEST(scan_k(k_with("while (!*(global _Atomic int*)a);")).safety.sees_groups);
  BOOST_TEST(scan_k(k_with("while (!*(global _Atomic(int)*)a);")).safety.sees_groups);
}

BOOST_AUTO_TEST_CASE(the_loop_and_the_read_may_be_in_different_functions_or_parts) {
  const std::string read = "int f(global int* p) { return atomic_or(p, 0); }\n";
  const std::string declared = "int f(global int* p);\n";
  const std::string between = "static int g(global int* p) { return f(p); }\n";
  for (const std::string body :
       {"while (!f(a));", "while (!g(a));", "x: for (; w; --w) abs(w); if (!f(a)) goto x;"}) {
    const std::string user = declared + between + k_with(body);
    BOOST_TEST(waits(scan_k(user + read)), body);
    BOOST_TEST(waits(linked_k(user, read)), body);
    BOOST_TEST(linked_k(user, "int f(global int* p) { return *p; }").safety.verdict ==
               Verdict::splittable);
  }
  const std::string spin = "int f(global int* p) { while (atomic_xchg(p, 1)); return 0; }\n";
  BOOST_TEST(waits(scan_k(spin + k_with("f(a);"))));
  BOOST_TEST(waits(linked_k(declared + k_with("barrier(0); f(a);"), spin)));
  BOOST_TEST(linked_k(declared + k_with("f(a); while (w) --w;"), read).safety.verdict ==
             Verdict::splittable);
}

BOOST_AUTO_TEST_CASE(a_guard_does_not_allow_padding_a_kernel_that_waits) {
  BOOST_TEST(waits(scan_k(guarded_k_with("NDFIT_GUARD_1D; while (!atomic_or(a, 0));"))));
  BOOST_TEST(scan_k(guarded_k_with("NDFIT_GUARD_1D; while (!atomic_or(a, 0));")).safety.only_waits);
  BOOST_TEST(waits(linked_k("int f(void);" + guarded_k_with("NDFIT_GUARD_1D; while (!f());"),
                            "int f(void) { mem_fence(1); return 0; }")));
}

BOOST_AUTO_TEST_CASE(a_masked_kernel_keeps_the_shapes_that_it_was_written_for) {
  const auto kernel = scan_k(guarded_k_with("NDFIT_MASK_1D(in); while (atomic_cmpxchg(a, 0, 1));"));
  BOOST_TEST(kernel.safety.guarded_dims == 1);
  BOOST_TEST(kernel.safety.sees_groups);
  BOOST_TEST(!kernel.safety.only_waits);
}

BOOST_AUTO_TEST_CASE(the_reason_gives_the_line_of_the_loop) {
  const auto reason = scan_k(text_of({"", "\nn = *v;\nwhile (n)\nn = *v;"})).reason;
  BOOST_TEST(reason.line == 4);
  BOOST_TEST(contains(describe(reason), "it may wait for another work-item"));
}

BOOST_AUTO_TEST_CASE(what_cannot_wait_stays_splittable) {
  const std::vector<Case> cases{
      {"", "a[atomic_inc(v)] = *v; mem_fence(1); while (n) a[--n] = 0; a[0] = atomic_load(c);"},
      {"", "for (int i = *v; i < n; ++i) a[i] = 0;"},
      {"", "while (n--) atomic_inc(&v[a[n]]);"},
      {"", "while (n--) { (void)atom_add(v + min(n, 9), a[n]); atomic_fetch_add(c, 1); }"},
      {"", "for (; n--; atomic_inc((volatile global uint*)&a[n]));"},
      {"", "while (n--) v[n] = 0;"},
      {"", "volatile float x = 0, t[2]; for (volatile int i = 0; i < n; ++i) x += t[i];"},
      {"", "if (*v) goto end; a[0] = *v; end:;"},
      {"#define NEXT(x) do { x = atomic_inc(a); } while (0)", "NEXT(n);"},
      {"struct s { int x; atomic_int sum; };",
       "global struct s* p = 0; while (n--) atomic_fetch_add(&p[n].sum, p->x);"},
      {"void add(volatile global int* p) { atomic_inc(p); }", "while (n--) add(a + n);"},
      {"int f(global int* p) { return atomic_inc(p); }", "n = f(a); while (n) n = abs(n) - 1;"},
      {"void unused(volatile global int* p) { while (*p); }", ""},
  };
  for (const Case& source : cases) {
    BOOST_TEST(verdict_of(text_of(source)) == Verdict::splittable, source.body);
  }
}

BOOST_AUTO_TEST_CASE(in_spirv_a_branch_that_leads_back_over_a_poll_may_wait) {
  using namespace spirv;
  constexpr Word kTop = kFree, kEnd = kFree + 1, kValue = kFree + 2, kHelper = kFree + 3;
  constexpr Word kCall = kFree + 5, kVolatile = 1;
  const auto scanned = [&](const Words& body, const Words& jump, const Words& helpers_body = {}) {
    Kernel kernel;
    kernel.functions = helper(kHelper, helpers_body);
    kernel.body = op(kBranch, {kTop}) + op(kLabel, {kTop}) + body + jump + op(kLabel, {kEnd});
    return scan_k(kernel.bytes());
  };
  const Words volatile_load = op(kLoad, {kUint, kValue, kOut, kVolatile});
  const Words atomic = op(kAtomicIIncrement, {kUint, kValue, kOut, kOne, kOne});
  const Words call = op(kFunctionCall, {kVoid, kCall, kHelper});
  const Words on_value = op(kBranchConditional, {kValue, kEnd, kTop});
  const Words on_constant = op(kBranchConditional, {kOne, kTop, kEnd});

  BOOST_TEST(waits(scanned(volatile_load, on_value)));
  BOOST_TEST(waits(scanned(volatile_load, op(kBranch, {kTop}))));
  BOOST_TEST(waits(scanned(volatile_load, op(kSwitch, {kValue, kEnd, 0, kTop}))));
  BOOST_TEST(waits(scanned(atomic, on_value)));
  BOOST_TEST(waits(scanned(op(kMemoryBarrier, {kOne, kOne}), on_constant)));
  BOOST_TEST(waits(scanned(call, on_constant, volatile_load)));
  for (const auto& harmless : {scanned(volatile_load, op(kBranch, {kEnd})),
                               scanned(volatile_load, op(kSwitch, {kValue, kEnd, kTop, kEnd})),
                               scanned(op(kLoad, {kUint, kValue, kOut}), on_value),
                               scanned(atomic, on_constant), scanned(call, on_constant, atomic)}) {
    BOOST_TEST(harmless.safety.verdict == Verdict::splittable);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
