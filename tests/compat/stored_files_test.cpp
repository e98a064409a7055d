#include <ndfit/ndfit.hpp>

#include "host/session.hpp"
#include "input/devices/target.hpp"
#include "input/files.hpp"
#include "render/report.hpp"
#include "store/known_binaries.hpp"
#include "store/results.hpp"
#include "support/temp_dir.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

const std::string kStored = NDFIT_SOURCE_DIR "/tests/compat/stored";
constexpr std::uint64_t kSourceDigest = 0xf43e2198e9e06bb2;

}  // namespace

BOOST_AUTO_TEST_CASE(a_released_tuned_result_is_found_under_its_key) {
  model::Device device;
  device.name = "pthread-haswell-AMD EPYC";
  device.compute_units = 2;
  device.driver_version = "3.1+debian";
  const store::Results results(kStored);
  const auto shapes = results.load(store::Key::of(device, "columns", kSourceDigest)).shapes;
  BOOST_TEST_REQUIRE(shapes.size() == 1);
  BOOST_TEST(to_text(shapes[0].range.size, shapes[0].range.dims) == "1024x1024");
  BOOST_TEST(to_text(shapes[0].local, 3) == "1024x1x1");
  BOOST_TEST(results.list().at(0).result.value().shape.speedup == 4.786613990311833);
}

// Only the device's part of the key is replaced, so the library must arrive at the same digest.
BOOST_AUTO_TEST_CASE(a_released_tuned_result_still_shapes_its_kernel) {
  const analyzer::Target target = analyzer::find_installed_target("");
  store::Result result = store::Results(kStored).list().at(0).result.value();
  result.key = store::Key::of(target.facts, "columns", kSourceDigest);
  const TempDir store;
  store::Results(store.path()).save(result);
  setenv("NDFIT_STORE", store.path().c_str(), 1);

  const host::Session session(target.installed);
  const auto kernel =
      session.kernel(analyzer::read_file(kStored + "/kernels/columns.cl"), "columns",
                     "-cl-mad-enable -D STEP=2 -I " + kStored + "/kernels/include");
  const Plan tuned = plan(session.queue(), kernel.get(), Range(1024, 1024));
  BOOST_TEST(tuned.reason == Reason::tuned);
  BOOST_TEST(local_of(tuned) == "1024x1");
  ndfitReleaseCaches();
}

BOOST_AUTO_TEST_CASE(a_twins_win_of_version_2_keeps_its_twin_and_its_digest) {
  const store::Result result = store::Results(kStored + "/0.2").list().at(0).result.value();
  const planner::Choice twin = result.shape.twin.value();
  BOOST_TEST(name(twin.twin_form) == std::string("guarded"));
  BOOST_TEST(twin.local[0] == 1024);
  BOOST_TEST(!is_set(result.shape.local));
  const auto scan = source::scan({analyzer::read_file(kStored + "/kernels/reverse.cl")});
  BOOST_TEST(result.key.source_digest == store::Key::of({}, "", scan.digest).source_digest);
}

BOOST_AUTO_TEST_CASE(a_released_known_binary_keeps_its_sources_and_verdicts) {
  const auto sources = store::KnownBinaries(kStored + "/binaries").recall("the bytes of a binary");
  BOOST_TEST_REQUIRE(sources.has_value());
  BOOST_TEST(contains(sources->text, "{ a[ID(0)] = N; } // caf\xE9\n"));
  BOOST_TEST(sources->options == std::vector<std::string>({"-I", "include", "-DN=1"}));
  BOOST_TEST(sources->includes.at("include/id.h") == "#define ID get_local_id\n");
  const source::ProgramScan scan = sources->scan();
  BOOST_TEST(scan.find("by_item").safety.verdict == Verdict::splittable);
  BOOST_TEST(scan.find("by_group").safety.verdict == Verdict::group_dependent);
}

BOOST_AUTO_TEST_CASE(a_released_report_opens) {
  const auto report = analyzer::read_json(kStored + "/report.json", analyzer::kReportFormat);
  BOOST_TEST(store::version_of(report) == 1);
  BOOST_TEST(report.at("reshaped_launches").get<int>() == 3);
  BOOST_TEST(report.at("entries").at(0).at("used").at("local").dump() == "[4096]");
}

}  // namespace ndfit::test
