#include "source/scan.hpp"
#include "support/test.hpp"

namespace ndfit::test {

BOOST_AUTO_TEST_SUITE(hidden_pointers)

BOOST_AUTO_TEST_CASE(a_pointer_may_be_loaded_or_made_from_a_number) {
  for (const char* text : {
           "typedef struct { global int* p; } V; kernel void k(global V* v) { *v->p = 1; }",
           "struct V { struct { int a; } b; global int* p; }; kernel void k(struct V v) {}",
           "kernel void k(global int* global* p) { p[0][0] = 1; }",
           "typedef global int* P; kernel void k(global P* p) { p[0][0] = 1; }",
           "#define P global int*\nstruct V { P p; }; kernel void k(struct V v) { v.p[0] = 1; }",
           "kernel void k(ulong address) { *(global int*)address = 1; }",
           "kernel void k(global ulong* a) { ((global int*)(a[0]))[1] = 1; }",
           "kernel void k(global size_t* a) { ((global int*)*a)[1] = 1; }",
           "#define AT(x) ((global int*)x)\nkernel void k(long n) { AT(n)[1] = 1; }",
       }) {
    BOOST_TEST(source::scan({text}).may_hide_pointers, text);
  }
}

BOOST_AUTO_TEST_CASE(another_view_of_an_argument_hides_nothing) {
  for (const char* text : {
           "kernel void k(global float* a, long n) { a[n * 2] *= 2; }",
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
