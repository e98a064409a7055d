#include "support/scanning.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

struct Case {
  std::string before;
  std::string body;
};

std::optional<std::size_t> private_bytes_of(const Case& source) {
  return scan_k(source.before + "\n" + k_with(source.body)).safety.private_bytes;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(private_memory)

BOOST_AUTO_TEST_CASE(an_array_of_8_kib_is_found_however_it_is_spelt) {
  const std::vector<Case> cases{
      {"", "uint t[2048];"},
      {"#define N (1 << 11)", "private unsigned t[N];"},
      {"enum { A = 2046, B, N };", "int t[N];"},
      {"constant int n = 1024;", "const int m = 2 * n; int t[m];"},
      {"", "char t[sizeof(float4) * 512];"},
      {"constant short c[] = {1, 2, 3, 4};", "char t[2048 * sizeof c / sizeof(c[0])];"},
      {"", "char t[(int)(4096 * 2.0f)];"},
      {"", "char t[2 > 1 ? (8190 + 3) & ~3u : 1];"},
      {"typedef float row[32]; typedef row tile[64];", "tile t;"},
      {"", "float3 t[8][64];"},
      {"", "short (t[2])[1024], *p, u[2048];"},
      {"struct s { char c; long v[1023]; };", "struct s t;"},
      {"typedef struct s s; struct s { union { int i[2048]; char c[5]; } u; };", "s t;"},
      {"struct s { char c; } __attribute__((aligned(64)));", "struct s t[128];"},
      {"struct s { int i[2048]; };", "global struct s* p; __typeof__(p->i) t;"},
      {"typedef float v __attribute__((ext_vector_type(8)));", "v t[256];"},
      {"", "int t[] = {1, [2046] = 2, 3};"},
      {"", "int t[][1024] = {{1}, {2}};"},
      {"", "a[0] = (int[2048]){1}[w];"},
      {"", "char t[] = \"" + std::string(8191, 'x') + "\";"},
      {"", "for (;;) { if (w) { int t[1024]; } else { int u[1024]; } }"},
      {"void f(void) { int t[512]; } void g(void) { f(); f(); }", "g(); g();"},
      {"#ifdef cl_khr_fp64\ntypedef double real;\n#else\ntypedef float real;\n#endif",
       "real t[1024];"},
      {"#ifdef cl_khr_fp16\n#define N 1\n#else\n#define N 2048\n#endif", "int t[N];"},
      {"typedef char t;", "{ typedef int t; t u[2048]; } t v;"},
      {"", "char t[] __attribute__((aligned(8192))) = {1, 2};"},
      {"", "int t[2048]; a[0] = get_global_size(0);"},
  };
  for (const Case& source : cases) {
    const std::size_t bytes = private_bytes_of(source).value_or(0);
    BOOST_TEST((bytes >= 8192 && bytes <= 8192 + 64),
               bytes << " for " << source.body.substr(0, 60));
  }
}

BOOST_AUTO_TEST_CASE(a_record_that_is_passed_or_returned_counts_for_both_sides) {
  const std::string record = "typedef struct { int i[256]; } s;";
  BOOST_TEST(private_bytes_of({record + "void f(s v) {}", "f(*(global s*)a);"}).value_or(0) >=
             2048);
  BOOST_TEST(private_bytes_of({record + "s f(global s* p) { return *p; }", "f(0);"}).value_or(0) >=
             2048);
  BOOST_TEST(scan_k(record + "kernel void k(s v) {}").safety.private_bytes.value_or(0) >= 1024);
}

BOOST_AUTO_TEST_CASE(each_call_takes_room_for_the_wide_vectors_that_it_passes) {
  const std::string types =
      "typedef struct { double16 m; } s; typedef long wide __attribute__((ext_vector_type(16)));"
      "double16 f(double16 x) { return x; }";
  const std::string variables =
      "double16 v; double2 u; char16 c; global s* p; global wide* q; global double* d;"
      "__auto_type t = v + v;";
  const std::size_t without = private_bytes_of({types, variables}).value_or(0);
  const std::vector<std::pair<std::string, std::size_t>> slots_of_calls{
      {"sin(v)", 2},
      {"sin(1 + -v * 2)", 2},
      {"pow(v, v)", 3},
      {"sincos(v, &v)", 3},
      {"sin(sin(v))", 4},
      {"sin(w ? v : 0)", 2},
      {"sin(p->m)", 2},
      {"abs(q[w])", 2},
      {"abs(*(w + q))", 2},
      {"sin(t)", 2},
      {"sin((double16)1)", 2},
      {"convert_long16(c)", 2},
      {"sin(vload16(0, d))", 4},
      {"vstore16(v, 0, d)", 1},
      {"sin(u.s0101010101010101)", 2},
      {"f(v)", 4},
      {"abs(upsample((int16)1, (uint16)1))", 6},
      {"sin(f(1))", 6}};
  for (const auto& [call, slots] : slots_of_calls) {
    BOOST_TEST(
        private_bytes_of({types, variables + call + ";"}).value_or(0) >= without + slots * 128,
        call);
  }
}

BOOST_AUTO_TEST_CASE(calls_with_scalars_and_short_vectors_take_no_room) {
  const std::string variables = "double16 unused; float4 v; int4 n; double x; global float* f;";
  const std::string calls =
      "x = pow(sin(x), 2) + min(w, h); v = fma(v, vload4(0, f), convert_float4(n)).wzyx;"
      "vstore4(v, 0, f);";
  const auto without = private_bytes_of({"", variables});
  BOOST_TEST((private_bytes_of({"", variables + calls}) == without));
  BOOST_TEST(
      (scan_k(k_with(variables + calls), "-cl-opt-disable").safety.private_bytes == without));
}

BOOST_AUTO_TEST_CASE(without_the_optimizer_a_built_in_on_wide_vectors_has_no_bound) {
  BOOST_TEST(!scan_k(k_with("double16 v; v = sin(v);"), "-cl-opt-disable").safety.private_bytes);
}

BOOST_AUTO_TEST_CASE(without_the_optimizer_a_short_vector_literal_takes_room) {
  const auto bytes_of = [](const std::string& body) {
    return scan_k(k_with(body), "-cl-opt-disable").safety.private_bytes.value_or(0);
  };
  BOOST_TEST(bytes_of("a[0] = all((int4)(w, h, w, h));") == bytes_of("") + 16);
}

BOOST_AUTO_TEST_CASE(memory_that_is_not_private_does_not_count) {
  const Case source{"constant int c[4096] = {1}; void unused(void) { int t[4096]; }",
                    "local int t[4096]; constant int u[4096] = {1}; int (*p)[4096]; a[0] = c[w];"};
  BOOST_TEST(private_bytes_of(source).value_or(4096) <= 64);
}

BOOST_AUTO_TEST_CASE(a_guarded_kernel_has_a_bound) {
  const auto kernel = scan_k(guarded_k_with("NDFIT_GUARD_1D; int t[2048];"));
  BOOST_TEST(kernel.safety.verdict == Verdict::guarded);
  BOOST_TEST(kernel.safety.private_bytes.value_or(0) >= 8192);
}

BOOST_AUTO_TEST_CASE(what_cannot_be_bounded_has_no_bound) {
  const std::vector<Case> cases{
      {"int f(int n) { return n ? f(n - 1) : 0; }", "f(w);"},
      {"void g(void); void f(void) { g(); } void g(void) { f(); }", "f();"},
      {"", "__builtin_alloca(w);"},
      {"", "int t[w];"},
      {"", "int t[__OPENCL_VERSION__];"},
      {"", "int t[1 << 30][1 << 30][1 << 30];"},
      {"", "char t[sizeof(1.0L) * 1000];"},
      {"", "char name[] = {__FILE__}; char t[sizeof name * 1000];"},
      {"", "elsewhere();"},
  };
  for (const Case& source : cases) BOOST_TEST(!private_bytes_of(source), source.body);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
