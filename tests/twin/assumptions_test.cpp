// A specialised twin runs only where its assumptions hold. Elsewhere it stands aside.
#include <numeric>
#include <set>

#include "store/files.hpp"
#include "support/temp_dir.hpp"
#include "support/test.hpp"
#include "twin/rig.hpp"

namespace ndfit::test {
namespace {

constexpr std::size_t kItems = 1024;
constexpr cl_int kPasses = 5;

// If `in` is `out`, each pass reads what the one before has written.
constexpr const char* kSums = R"(
    kernel void k(global uint* out, global const uint* in, int passes, float scale) {
      const size_t i = get_global_id(0) - get_global_offset(0);
      for (int j = 0; j < passes; ++j) out[i] += (in ? in[i] : 1) + (uint)scale + get_global_size(0);
    })";

struct Stored {
  Stored() {
    settings.store_folder = dir.path();
    TwinRig first(forcing(TwinForm::passes, /*with_constants=*/true));
    const auto kernel = first.kernel(kSums);
    const auto found = first.layer.kernels.find(first.session.queue(), kernel.get());
    planner::TunedShape result{kItems};
    result.twin = {{256, 1, 1}, TwinForm::passes, found.record->facts.safety.may_assume};
    result.constants = {0, 0, kPasses};
    store::Results(dir.path()).save({found.record->store_key, result});
  }

  TempDir dir;
  runtime::Settings settings;
};

// A later run, whose buffers are views of one that holds 0, 1, 2 and so on.
struct Later : Stored, TwinRig {
  Later() : TwinRig(settings) {}

  struct Launch {
    std::size_t out = 0;  ///< Where each view starts.
    std::optional<std::size_t> in = 2 * kItems;
    cl_int passes = kPasses;
    cl_float scale = 2;
    Range range = kItems;
    bool views_host_memory = false;
  };

  std::vector<cl_uint> result_of(const Launch& launch, const runtime::OpenCl& table) const {
    alignas(64) std::array<cl_uint, 5 * kItems> values{};
    std::iota(values.begin(), values.end(), 0);
    const auto buffer = [&](cl_mem_flags flags, std::size_t start, std::size_t count) {
      return runtime::create(cl.clReleaseMemObject, cl.clCreateBuffer, session.context(), flags,
                             count * sizeof(cl_uint), &values[start]);
    };
    const auto whole = buffer(CL_MEM_COPY_HOST_PTR, 0, values.size());
    const auto view = [&](std::size_t start) {
      if (launch.views_host_memory) return buffer(CL_MEM_USE_HOST_PTR, start, 2 * kItems);
      const cl_buffer_region region{start * sizeof(cl_uint), 2 * kItems * sizeof(cl_uint)};
      return runtime::create(cl.clReleaseMemObject, cl.clCreateSubBuffer, whole.get(), 0,
                             CL_BUFFER_CREATE_TYPE_REGION, &region);
    };
    const auto out = view(launch.out);
    const auto in = launch.in && launch.in != launch.out ? view(*launch.in) : Owned<cl_mem>();
    set(summing.get(), 0, out.get());
    set(summing.get(), 1, launch.in == launch.out ? out.get() : in.get());
    set(summing.get(), 2, launch.passes);
    set(summing.get(), 3, launch.scale);
    runtime::check(
        table.clEnqueueNDRangeKernel(session.queue(), summing.get(), 1, launch.range.offset.data(),
                                     launch.range.size.data(), nullptr, 0, nullptr, nullptr));
    return session.read<cl_uint>(out.get());
  }

  // Also checks the result.
  bool runs_twin(const std::function<void(Launch&)>& change = [](Launch&) {}) const {
    Launch launch;
    change(launch);
    const int launches_before = twin_launches;
    BOOST_TEST((result_of(launch, cl) == result_of(launch, driver)));
    return twin_launches > launches_before;
  }

  const Owned<cl_kernel> summing = kernel(kSums);
};

}  // namespace

BOOST_AUTO_TEST_SUITE(twin_assumptions)

BOOST_FIXTURE_TEST_CASE(restrict_needs_buffers_that_are_apart_at_every_launch, Later) {
  BOOST_TEST(runs_twin());
  BOOST_TEST(contains(latest_source, "__restrict out"));
  BOOST_TEST(!runs_twin([](Launch& launch) { launch.in = launch.out; }));
  BOOST_TEST(!runs_twin([](Launch& launch) { launch.in = kItems; }));
  BOOST_TEST(runs_twin([](Launch& launch) { launch.in.reset(); }));
  BOOST_TEST(runs_twin([](Launch& launch) { std::swap(launch.out, *launch.in); }));
  BOOST_TEST(twin_builds == 1);
}

BOOST_FIXTURE_TEST_CASE(buffers_in_the_hosts_memory_must_be_apart_and_aligned, Later) {
  const auto runs_twin_at = [&](std::size_t out, std::size_t in) {
    return runs_twin([&](Launch& launch) {
      launch.views_host_memory = true;
      launch.out = out;
      launch.in = in;
    });
  };
  BOOST_TEST(runs_twin_at(0, 2 * kItems));
  BOOST_TEST(!runs_twin_at(0, kItems));
  BOOST_TEST(runs_twin_at(0, 2 * kItems + 1) != contains(latest_source, "__builtin_assume"));
  BOOST_TEST(runs_twin_at(0, 2 * kItems + 4));
}

BOOST_FIXTURE_TEST_CASE(constants_need_the_same_integers_and_range_but_not_the_same_floats, Later) {
  BOOST_TEST(contains(latest_source, "int passes = 5;"));
  BOOST_TEST(runs_twin([](Launch& launch) { launch.scale = 77; }));
  BOOST_TEST(!runs_twin([](Launch& launch) { launch.passes = 6; }));
  BOOST_TEST(!runs_twin([](Launch& launch) { launch.passes = -kPasses; }));
  BOOST_TEST(!runs_twin([](Launch& launch) { launch.range = kItems + 16; }));
  BOOST_TEST(!runs_twin([](Launch& launch) { launch.range.offset[0] = 64; }));
  BOOST_TEST(runs_twin());
  BOOST_TEST(twin_builds == 1);
}

BOOST_FIXTURE_TEST_CASE(a_damaged_or_foreign_binary_is_never_run, Stored) {
  namespace fs = std::filesystem;
  // Stores the binary of the twin for this many passes, and returns its file.
  const auto store_binary = [&](cl_int passes) {
    fs::remove_all(dir / "twins");
    TwinRig rig(settings);
    const auto kernel = rig.kernel(kSums);
    for (cl_uint i = 0; i < 2; ++i) rig.set(kernel.get(), i, cl_mem{});
    rig.set(kernel.get(), 2, passes);
    const auto found = rig.layer.kernels.find(rig.session.queue(), kernel.get());
    LaunchPlan plan{{kItems, {}}, TwinForm::passes, found.record->facts.safety.may_assume};
    plan.local = {256, 1, 1};
    found.record->twins->find_or_build(plan, *found.arguments);
    found.record->twins->store(plan, {0, 0, passes},
                               store::TwinBinaries(store::Results(dir.path())));
    const fs::path path = fs::directory_iterator(dir / "twins")->path();
    return std::pair("twins/" + path.filename().string(),
                     store::read_file(path, SIZE_MAX - 1).value());
  };
  const std::string foreign = store_binary(kPasses + 1).second;
  const auto [path, own] = store_binary(kPasses);
  std::string flipped = own;
  flipped[own.size() / 2] ^= 1;
  for (const std::string& bytes : {own, flipped, own.substr(0, own.size() / 2), foreign}) {
    dir.write(path, bytes);
    const TwinRig later(settings);
    later.kernel(kSums);
    BOOST_TEST(later.twin_builds == (bytes == own ? 0 : 1), "a build is from source");
  }
}

BOOST_AUTO_TEST_CASE(arguments_that_keep_changing_cost_a_bounded_number_of_narrowings) {
  runtime::SteadyFacts steady;
  std::array<cl_int, 8> values{};
  std::set<std::uint64_t> seen;
  for (cl_int& next_to_change : values) {
    runtime::ArgumentList list;
    for (const cl_int& value : values) list.push_back(runtime::Argument::of(sizeof value, &value));
    steady.add({/*restricted=*/0, /*constant=*/0xFF, true}, list, kItems, {});
    seen.insert(steady.assumptions().constant);
    ++next_to_change;
  }
  BOOST_TEST((seen == std::set<std::uint64_t>{0xFF, 0xFE, 0xFC, 0xF8, 0}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
