// Compares the scan with the compiler of the installed driver, where NDFIT_RANGE hangs on a macro.
#include <sstream>

#include "device/on_device.hpp"
#include "runtime/device_query.hpp"
#include "source/preprocess/compiler_macros.hpp"

namespace ndfit::test {
namespace {

// With any option but -cl-kernel-arg-info, PoCL gives no parameter's name, and the scan must
// decide.
constexpr const char* kWithoutNames = "-DNO_NAMES";
constexpr cl_uint kSize = 100003;
constexpr cl_uint kOwnValue = 7;

std::string range_if(const std::string& condition) {
  return ndfitGuardSource() + ("#if " + condition) + R"(
      kernel void k(global uint* out, NDFIT_RANGE) {
        NDFIT_GUARD_1D;
        out[get_global_id(0)] = ndfit_global_size(0);
      }
      #else
      kernel void k(global uint* out, uint16 own) { out[get_global_id(0)] = own.s6; }
      #endif)";
}

struct WithExtensions : OnDevice {
  WithExtensions() {
    cl_device_id device = host::default_device();
    const std::string driver(runtime::query_device(runtime::loader(), device).driver->id);
    std::istringstream list(runtime::query_text(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS));
    for (std::string name; list >> name;) {
      if (source::has_macro(name, driver)) certain_macros.push_back(name);
    }
    BOOST_TEST_REQUIRE(!certain_macros.empty());
  }

  bool gets_range(const std::string& text, const std::string& options) const {
    const auto kernel = session.kernel(text, "k", options);
    return output(kernel.get(), kSize, kSize) == std::vector(kSize, kSize);
  }

  std::vector<std::string> certain_macros;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(range_under_a_macro, WithExtensions)

BOOST_AUTO_TEST_CASE(the_extensions_of_the_device_settle_it) {
  std::string has_all = "1";
  for (const std::string& name : certain_macros) has_all += " && " + name;
  BOOST_TEST(gets_range(range_if(has_all), kWithoutNames));
}

BOOST_AUTO_TEST_CASE(the_names_of_the_parameters_settle_it) {
  BOOST_TEST(gets_range(range_if("__OPENCL_VERSION__ >= 110"), "-cl-kernel-arg-info"));
}

BOOST_AUTO_TEST_CASE(the_number_of_parameters_settles_it) {
  const std::string text = ndfitGuardSource() + std::string(R"(
      #if __OPENCL_VERSION__ < 110
      kernel void k(global uint* out, uint more, NDFIT_RANGE) {
      #else
      kernel void k(global uint* out, NDFIT_RANGE) {
      #endif
        NDFIT_GUARD_1D;
        out[get_global_id(0)] = ndfit_global_size(0);
      })");
  BOOST_TEST(gets_range(text, kWithoutNames));
}

BOOST_AUTO_TEST_CASE(a_live_parameter_of_the_users_keeps_its_value) {
  for (const std::string& condition :
       {"!defined " + certain_macros[0], std::string("__OPENCL_VERSION__ < 110")}) {
    const auto kernel = session.kernel(range_if(condition), "k", kWithoutNames);
    cl_uint16 own{};
    own.s[6] = kOwnValue;
    runtime::check(clSetKernelArg(kernel.get(), 1, sizeof own, &own));
    BOOST_TEST((output(kernel.get(), kSize, kSize) == std::vector(kSize, kOwnValue)), condition);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
