// Which memory a kernel can touch.
#include "support/scanning.hpp"
#include "support/test.hpp"

namespace ndfit::test {

namespace {

// A letter each for a and b: read, written, both or none (-).
std::string accesses_of(const std::string& body, const std::string& before = "") {
  const source::KernelScan kernel =
      scan_k("typedef struct { int n, v[4]; int4 f; } S;\n" + before +
             "\nkernel void k(global int* a, global int* b, int n) {" + body + "}");
  std::string text;
  for (std::size_t i = 0; i < 2; ++i) {
    const auto [reads, writes] =
        i < kernel.accesses.size() ? kernel.accesses[i] : source::ArgumentAccess();
    text += writes ? (reads ? 'b' : 'w') : (reads ? 'r' : '-');
  }
  return text;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(arguments)

BOOST_AUTO_TEST_CASE(an_input_is_told_from_an_output) {
  for (const char* body : {
           "a[n] = b[n];",
           "*(a + n) = *b++;",
           "global int *p = a + n, *q; q = &b[1]; for (; p != a; --p) *p = n[q];",
           "((global S*)a)[n].v[1] = ((global S*)b)->f.x;",
           "vstore4(vload4(0, b), n, a);",
           "if (b) *a = b[*b];",
           "put(a, get(b));",
       }) {
    BOOST_TEST(accesses_of(body,
                           "void put(global int* p, int v) { *p = v; }"
                           "int get(global int* p) { return *p; }") == "wr",
               body);
  }
  BOOST_TEST(accesses_of("a[n] += 1;") == "b-");
  const auto images = scan_k(
      "kernel void k(read_only image2d_t in, write_only image2d_t out) {"
      "write_imagef(out, get_image_dim(out), read_imagef(in, (int2)0)); }");
  BOOST_TEST((images.accesses.at(0).reads && !images.accesses.at(0).writes));
  BOOST_TEST((!images.accesses.at(1).reads && images.accesses.at(1).writes));
}

BOOST_AUTO_TEST_CASE(no_way_of_writing_is_missed) {
  const std::string helpers =
      "global int* same(global int* p) { return p; }"
      "void outer(int n, global int* p); void inner(global int* p) { *p = 1; }"
      "void outer(int n, global int* p) { inner(p); }"
      "void deep(global int* p, int n) { if (n) deep(p, n - 1); else *p = 1; }"
      "void __attribute__((overloadable)) vload2(float f, global int* p) { *p = 1; }"
      "void __attribute__((overloadable)) some(global float* p) {}"
      "void __attribute__((overloadable)) some(global int* p) { *p = 1; }"
      "\n#ifdef cl_khr_fp16\nvoid varied(global int* p) { *p = 1; }\n"
      "#else\nvoid varied(global int* p) {}\n#endif\n";
  for (const char* body : {
           "++*b;",
           "1[b]--;",
           "(b[0]) |= 1;",
           "*(n ? a : b) = 1;",
           "*(n, b) = 1;",
           "*(a = b) = 1;",
           "*(b ?: a) = 1;",
           "*&*b = 1;",
           "*(b += 2) = 1;",
           "global int *p = a, *q = a, *r = a; while (n--) { *p = 1; p = q; q = r; r = b; }",
           "global int *p = a, **q = &p; *q = b; *p = 1;",
           "global int* p = b; global int** q = &p; **q = 1;",
           "global int* all[2] = {a, b}; *all[n] = 1;",
           "struct { global int* p; } s; s.p = b; *s.p = 1;",
           "*(global int*)(size_t)b = 1;",
           "a[b - a] = 1;",
           "*({ b; }) = 1;",
           "__auto_type p = n + b; *p = 1;",
           "_Generic(n, default: *b) = 1;",
           "*__builtin_astype(b, global int*) = 1;",
           "((global S*)b)->f.xy = 0;",
           "((global S*)b)->f[1] = 0;",
           "*((global S*)b)->v = 0;",
           "global int* p = ((global S*)b)[1].v; *p = 0;",
           "(*(global int(*)[4])b)[1] = 0;",
           "global struct { union { int i; float f; }; }* p = (global void*)b; p->i = 1;",
           "n = __builtin_offsetof(S, v[b[0]++]);",
           "atomic_inc(b);",
           "frexp(1.0f, b);",
           "vstore2((int2)0, 0, b);",
           "local int t[1]; async_work_group_copy(b, t, 1, 0);",
           "__builtin_memset(b, 0, 4);",
           "*same(b) = 1;",
           "outer(n, b);",
           "deep(b, n);",
           "vload2(1.0f, b);",
           "some(b);",
           "varied(b);",
           "asm(\"st %0\" :: \"l\"(b));",
           "mystery(b);",
       }) {
    const char use = accesses_of(body, helpers)[1];
    BOOST_TEST((use == 'w' || use == 'b'), body);
  }
}

BOOST_AUTO_TEST_CASE(a_pointer_may_be_loaded_or_made_from_a_number) {
  for (const char* text : {
           "typedef struct { global int* p; } V; kernel void k(global V* v) { *v->p = 1; }",
           "struct V { struct { int a; } b; global int* p; }; kernel void k(struct V v) {}",
           "kernel void k(global int* global* p) { p[0][0] = 1; }",
           "typedef global int* P; kernel void k(global P* p) { p[0][0] = 1; }",
           "#define P global int*\nstruct V { P p; }; kernel void k(struct V v) { v.p[0] = 1; }",
           "kernel void k(ulong address) { *(global int*)address = 1; }",
           "kernel void k(global ulong* a) { ((global int*)(a[0]))[1] = 1; }",
           "kernel void k(ulong a) { global char* p = (global char*)0 + a; *p = 1; }",
           "kernel void k(ulong a) { global char* p = NULL; p += a; *p = 1; }",
           "kernel void k(ulong a, global char* p) { (a ? 0 : p)[a] = 1; }",
           "kernel void k(ulong a) { __builtin_astype(a, global char*)[0] = 1; }",
           "void f(global char* p, long n) { p[n] = 1; } kernel void k(long a) { f(0, a); }",
           "global char* f(void) { return 0; } kernel void k(long a) { f()[a] = 1; }",
           "global int* constant p = (global int*)0x7f0000001000; kernel void k(void) { *p = 1; }",
           R"(typedef struct S T __attribute__((aligned(8))); struct S { global char* p; };
              kernel void k(global T* s) { *s->p = 1; })",
           "kernel void k(global size_t* a) { ((global int*)*a)[1] = 1; }",
           "#define AT(x) ((global int*)x)\nkernel void k(long n) { AT(n)[1] = 1; }",
       }) {
    BOOST_TEST(source::scan({text}).may_hide_pointers, text);
  }
}

BOOST_AUTO_TEST_CASE(another_view_of_an_argument_hides_nothing) {
  for (const char* text : {
           "kernel void k(global float* a, long n) { a[n * 2] *= 2; }",
           "kernel void k(global int* a, long n) { if (a != NULL && a != (global int*)0) *a = 1; }",
           "kernel void k(global uchar* a, long n) { *(global int*)(a + n) = 1; }",
           "kernel void k(global int* a, long n) { *(global int*)((global char*)a + n) = 1; }",
           "struct V { int a; }; void f(global struct V* v, long n) { *(global int*)&v[n] = 1; }",
           "#define AT(x) ((global int*)x)\nkernel void k(global char* a) { AT(a)[1] = 1; }",
       }) {
    BOOST_TEST(!source::scan({text}).may_hide_pointers, text);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
