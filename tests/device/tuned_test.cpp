#include <unistd.h>

#include "on_device.hpp"
#include "runtime/device_query.hpp"
#include "runtime/settings.hpp"
#include "source/scan.hpp"
#include "store/results.hpp"

namespace ndfit::test {

BOOST_FIXTURE_TEST_SUITE(tuned_and_warmed, OnDevice)

BOOST_AUTO_TEST_CASE(a_stored_result_steers_the_launch_and_changes_nothing) {
  // Other tests share the store, so the kernel is one that none of them has.
  const std::string source =
      kCount + std::string("constant int of_process = ") + std::to_string(getpid()) + ";";
  const store::Results results(runtime::Settings::from_environment().store_folder);
  const model::Device device = runtime::query_device(runtime::loader(), session.device());
  const auto key = store::Key::of(device, "k", source::scan({source}).digest);
  results.save({key, {kPrime, {96, 1, 1}}});

  const auto kernel = session.kernel(source, "k");
  BOOST_TEST(local_of(plan(session.queue(), kernel.get(), kPrime)) == "96");
  BOOST_TEST(compare(kernel.get(), kPrime, kPrime.size[0]) == Result::same_and_reshaped);
  const auto rebuilt = session.kernel(source, "k", "-DOTHER");
  BOOST_TEST(plan(session.queue(), rebuilt.get(), kPrime).reason != Reason::tuned);
  for (const auto& [path, result] : results.list()) {
    if (result && result->key.digest() == key.digest()) std::filesystem::remove(path);
  }
}

BOOST_AUTO_TEST_CASE(after_a_warm_up_new_sizes_keep_to_its_shapes) {
  const auto kernel = session.kernel(kCount, "k");
  BOOST_TEST(warm_up(session.queue(), kernel.get(), 900000, 1100000) == CL_INVALID_KERNEL_ARGS);
  const auto scratch = session.buffer(std::vector<cl_uint>(1100000));
  host::set_arguments(kernel.get(), scratch.get());
  BOOST_TEST(warm_up(session.queue(), kernel.get(), 1100000, 900000) == CL_INVALID_OPERATION);
  BOOST_TEST(warm_up(session.queue(), kernel.get(), 900000, 1100000) == CL_SUCCESS);
  BOOST_TEST(session.read<cl_uint>(scratch.get())[0] > 0);

  std::vector<Plan> plans(
      warm_up_plans(session.queue(), kernel.get(), 900000, 1100000, nullptr, 0));
  warm_up_plans(session.queue(), kernel.get(), 900000, 1100000, plans.data(), plans.size());
  planner::CompiledShapes compiled;
  for (const Plan& each : plans) planner::add_shapes(compiled, {each});
  const bool compiles =
      runtime::query_device(runtime::loader(), session.device()).driver->compiles_each_shape();
  for (const std::size_t size : {900001, 1000000, 1048576, 1099999}) {
    const LaunchPlan chosen{plan(session.queue(), kernel.get(), size)};
    BOOST_TEST((!compiles || planner::count_missing(compiled, chosen) == 0));
    BOOST_TEST(compare(kernel.get(), size, size) != Result::different);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
