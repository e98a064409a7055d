#include "source/link/link.hpp"

#include "support/scanning.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

source::KernelScan linked_k(const std::vector<std::string>& texts) {
  source::Parts parts;
  parts.reserve(texts.size());
  for (const std::string& text : texts) {
    parts.push_back(std::make_shared<source::Part>(source::scan_part({text})));
  }
  return source::link(parts).find("k");
}

Verdict linked_verdict(const std::vector<std::string>& texts) {
  return linked_k(texts).safety.verdict;
}

std::string calls_f() { return "extern int f(void);\n" + k_with("a[get_global_id(0)] = f();"); }
std::string f_returning(const std::string& value) {
  return "int f(void) { return " + value + "; }\n";
}

}  // namespace

BOOST_AUTO_TEST_SUITE(linking)

BOOST_AUTO_TEST_CASE(a_kernel_is_limited_by_what_it_calls_in_other_parts) {
  BOOST_TEST(linked_verdict({calls_f(), f_returning("get_global_id(0)")}) == Verdict::splittable);
  BOOST_TEST(linked_verdict({f_returning("get_global_size(0)"), calls_f()}) ==
             Verdict::size_dependent);
  BOOST_TEST(linked_verdict({calls_f(), f_returning("mystery()")}) == Verdict::unknown);
  const auto kernel = linked_k(
      {calls_f(), "int g(void);\nstatic int h(void) { return g(); }\n" + f_returning("h()"),
       "int g(void) { return get_local_id(0); }"});
  BOOST_TEST(kernel.safety.verdict == Verdict::group_dependent);
  BOOST_TEST(describe(kernel.reason) == "it uses get_local_id");
}

BOOST_AUTO_TEST_CASE(what_a_kernel_does_not_call_does_not_count) {
  BOOST_TEST(linked_verdict({calls_f(), f_returning("1") + "void g(void) { barrier(0); }"}) ==
             Verdict::splittable);
  BOOST_TEST(linked_verdict({calls_f(), f_returning("1"),
                             "static " + f_returning("get_local_id(0)")}) == Verdict::splittable);
}

BOOST_AUTO_TEST_CASE(a_function_that_no_part_is_certain_to_define_is_unknown) {
  BOOST_TEST(describe(linked_k({calls_f()}).reason) == "f is declared but not defined");
  BOOST_TEST(linked_verdict({calls_f(), "static " + f_returning("1")}) == Verdict::unknown);
  BOOST_TEST(linked_verdict({calls_f(), "#ifdef cl_khr_fp16\n" + f_returning("1") + "#endif"}) ==
             Verdict::unknown);
}

BOOST_AUTO_TEST_CASE(another_part_may_replace_a_built_in) {
  const std::string kernel = k_with("a[get_global_id(0)] = popcount(w);");
  const std::string overload = "__attribute__((overloadable)) ";
  BOOST_TEST(
      linked_verdict({kernel, overload + "int popcount(int x) { return get_local_id(0); }"}) ==
      Verdict::group_dependent);
  BOOST_TEST(linked_verdict({kernel, overload + "size_t get_global_id(uint d) { return 0; }"}) ==
             Verdict::unknown);
  BOOST_TEST(linked_verdict({kernel, "#pragma weak popcount"}) == Verdict::unknown);
}

BOOST_AUTO_TEST_CASE(a_guard_holds_only_if_other_parts_cannot_see_padding) {
  const std::string kernel = "int f(void);\n" + guarded_k_with("NDFIT_GUARD_1D; a[0] = f();");
  BOOST_TEST(linked_verdict({kernel, f_returning("1")}) == Verdict::guarded);
  const auto sized = linked_k({kernel, f_returning("get_global_size(0)")});
  BOOST_TEST(sized.safety.verdict == Verdict::size_dependent);
  BOOST_TEST(sized.safety.sees_padding);
  BOOST_TEST(
      linked_verdict({"int g(uint16);\n" + k_with("a[0] = g(1);"),
                      source::guard_source() +
                          std::string("int g(NDFIT_RANGE) { return ndfit_global_size(0); }")}) ==
      Verdict::unknown);
}

BOOST_AUTO_TEST_CASE(private_memory_adds_up_over_parts) {
  const auto alone = linked_k({calls_f(), f_returning("1")}).safety.private_bytes;
  const auto large = linked_k({calls_f(), "int f(void) { int t[1000]; return t[0]; }"});
  BOOST_TEST(large.safety.private_bytes.value_or(0) == alone.value_or(1) + 4000);
  BOOST_TEST(
      !linked_k({calls_f() + "int g(void) { return f(); }", "int g(void);" + f_returning("g()")})
           .safety.private_bytes);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
