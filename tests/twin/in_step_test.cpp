// Work-items that run in step compute the same as those that run one by one.
#include "support/random.hpp"
#include "support/test.hpp"
#include "twin/generator.hpp"
#include "twin/loop_generator.hpp"
#include "twin/rig.hpp"

namespace ndfit::test {
namespace {

struct Loops : TwinRig {
  explicit Loops(TwinForm form = TwinForm::passes, bool with_constants = false)
      : TwinRig(forcing(form, with_constants)) {}

  Owned<cl_kernel> prepared(const std::string& source) const {
    auto made = kernel(source, "-w");
    set(made.get(), 1, cl_uint{3});
    set(made.get(), 2, cl_uint4{{5, 3, 3, 11}});
    set(made.get(), 3, cl_int{1});
    return made;
  }

  // What the kernel leaves in `out`, and then in `sums`.
  std::vector<cl_uint> results(cl_kernel kernel, const Range& range, Way way) const {
    const std::size_t count = 2 * volume(range.size);
    const auto sums = zeros(count);
    set(kernel, 4, sums.get());
    std::vector<cl_uint> all = output(kernel, range, count, way);
    for (const cl_uint sum : session.read<cl_uint>(sums.get())) all.push_back(sum);
    return all;
  }

  bool agrees(cl_kernel kernel, const Range& range) const {
    return results(kernel, range, Way::through_layer) == results(kernel, range, Way::plain_call);
  }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(twin_results)

BOOST_AUTO_TEST_CASE(generated_loops_give_the_same_bits_in_every_form) {
  // The forms that take a kernel apart come up most.
  constexpr std::array kForms{TwinForm::passes, TwinForm::passes_4, TwinForm::passes,
                              TwinForm::tiles,  TwinForm::passes,   TwinForm::passes_8,
                              TwinForm::passes, TwinForm::items_2,  TwinForm::guarded,
                              TwinForm::passes, TwinForm::copy};
  for (std::uint64_t seed = 0; seed < seed_count(kForms.size()); ++seed) {
    const TwinForm form = kForms[seed % kForms.size()];
    Loops rig(form, /*with_constants=*/seed % 3 == 1);
    Random random(seed);
    const bool gives_local = seed % 2 == 0;
    const std::string source = generated_loops(seed, /*sees_groups=*/gives_local);
    const auto looping = rig.prepared(source);
    Range range = random.one_in(2) ? Range(1224) : Range(72, 22);
    range.offset[0] = random.pick({0, 0, 37});
    if (gives_local) rig.local = {random.pick<std::size_t>({1, 24}), range.dims, 1};
    for (const cl_int option : {1, 4}) {
      rig.set(looping.get(), 3, option);
      BOOST_TEST(rig.agrees(looping.get(), range), name(form) << ", seed " << seed << source);
    }
    BOOST_TEST(rig.twin_launches == 2, "seed " << seed);
    BOOST_TEST(name(rig.latest_form) == std::string(name(form)));
  }
}

BOOST_FIXTURE_TEST_CASE(
    a_sum_in_a_buffer_is_held_in_a_variable_and_untouched_by_a_loop_of_no_passes, Loops) {
  const auto summing = prepared(R"(
      kernel void k(global uint* out, uint count, uint4 shape, int passes, global uint* sums) {
        const int i = get_global_id(0);
        for (int j = 0; j < passes; ++j) sums[i] += j + i;
        out[i] = 1;
      })");
  set(summing.get(), 3, cl_int{5});
  BOOST_TEST(agrees(summing.get(), 640));
  BOOST_TEST(contains(latest_source, "sums_held"));
  set(summing.get(), 3, cl_int{0});
  set(summing.get(), 4, cl_mem{});
  BOOST_TEST(twin_agrees(summing.get(), 640, 640));
}

BOOST_FIXTURE_TEST_CASE(names_and_types_mean_what_they_did_in_the_kernel, Loops) {
  const auto kernel_with = [&](const std::string& before, const std::string& body) {
    return prepared(before +
                    "\nkernel void k(global uint* out, uint count, uint4 shape, int n, global "
                    "uint* sums) { int i = get_global_id(0);" +
                    body + '}');
  };
  for (const auto& [before, body] :
       {std::pair{"",
                  "for (int k = 0; k < count; ++k) { sums[i] += k; { int i = get_global_id(0) + "
                  "64; sums[i] += 1; } }"},
        std::pair{"#define w 640",
                  "uint4 v = i; for (int k = 0; k < count; ++k) v.x += w; out[i] = v.x;"},
        std::pair{"typedef struct { const int a; int b; } S;",
                  "S s = {i, 2}; for (int k = 0; k < count; ++k) s.b += s.a; out[i] = s.b;"},
        std::pair{
            "",
            "int m[] = {i, 1, 2}; for (int k = 0; k < sizeof m / 4; ++k) out[i] += m[k] + 1;"}}) {
    latest_form = TwinForm::none;
    BOOST_TEST(agrees(kernel_with(before, body).get(), 64), body);
    BOOST_TEST((latest_form == TwinForm::passes), body);
  }
  // The scan knows only a bound for these lengths, and the last array would overflow a stack.
  for (const char* array :
       {"int m[][2] = {i, 1, 2, 3};", "char m[] = \"ab\\n\";", "int m[9000] = {i};"}) {
    BOOST_TEST(
        agrees(kernel_with(
                   "", array + std::string("for (int k = 0; k < count; ++k) out[i] += sizeof m;"))
                   .get(),
               64),
        array);
    BOOST_TEST((latest_form == TwinForm::guarded), array);
  }
}

BOOST_FIXTURE_TEST_CASE(a_local_size_that_the_driver_refuses_is_still_refused, Loops) {
  const auto looping = prepared(generated_loops(0, /*sees_groups=*/true));
  local = {32, 1, 1};
  BOOST_TEST(agrees(looping.get(), 640));
  const auto out = zeros(1 << 20);
  const auto sums = zeros(1 << 20);
  set(looping.get(), 0, out.get());
  set(looping.get(), 4, sums.get());
  local = {1 << 20, 1, 1};
  BOOST_TEST(enqueue(looping.get(), 1 << 20) != CL_SUCCESS);
  BOOST_TEST(twin_launches == 1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
