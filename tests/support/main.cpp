#define BOOST_TEST_MODULE ndfit
#include <boost/test/unit_test.hpp>
#include <cstdlib>
#include <fstream>
#include <iostream>

namespace {

namespace unit_test = boost::unit_test;

// Boost.Test passes over a test whose precondition fails, and still reports success. This notes
// each such test for check_skips.sh.
class SkipNotes : public unit_test::global_configuration {
 public:
  void test_unit_start(const unit_test::test_unit& test) override {
    has_run_a_case_ |= test.p_type == unit_test::TUT_CASE;
  }

  using global_configuration::test_unit_skipped;
  void test_unit_skipped(const unit_test::test_unit& test, unit_test::const_string why) override {
    if (!test.is_enabled()) return;  // It was not asked for, as under --run_test.
    has_skipped_ = true;
    if (const char* path = std::getenv("NDFIT_TEST_SKIPS")) {
      std::ofstream(path, std::ios::app) << test.p_name.get() << ": " << why << '\n';
    }
  }

  void test_finish() override {
    if (has_skipped_ && !has_run_a_case_) std::cout << "Every case was skipped\n";
  }

 private:
  bool has_run_a_case_ = false;
  bool has_skipped_ = false;
};

SkipNotes skip_notes;

}  // namespace
