// How true the advisor's core utilization is, and what a warm-up achieves.
#include <fmt/format.h>
#include <ndfit/ndfit.hpp>

#include <ctime>
#include <random>

#include "benchmarks.hpp"
#include "model/cost/cost.hpp"
#include "planner/planner.hpp"

namespace ndfit::bench {

void compare_core_utilization(const Rig& rig) {
  constexpr std::size_t kLocal = 64;
  const auto kernel = rig.build(
      {"heavy", 1, "float v = a[x]; for (int k = 0; k < w; ++k) v = v * v - 1; out[x] = v;"},
      Guard::none);
  rig.set_arguments(kernel.get(), 200000);
  fmt::print("Core utilization, predicted and as process CPU time over wall time\n");
  for (const std::size_t groups : {1, 2, 3, 5, 64}) {
    const model::Kernel facts;
    planner::Request request{rig.device, facts, groups * kLocal};
    request.options.local = {kLocal, 1, 1};
    const LaunchPlan plan = planner::plain(request);
    const auto busy_cores = [&] {
      const std::clock_t start = std::clock();
      const double ms = rig.pieces_ms(kernel.get(), 1, {plan.pieces[0]});
      return 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / ms;
    };
    fmt::print("  {:2} groups {:5.2f} {:5.2f}\n", groups,
               model::unit_utilization(rig.device, facts, plan),
               tuning::interleave({busy_cores}, {5, 5, 0})[0].median_ms / rig.device.compute_units);
  }
}

void measure_warm_up(const Rig& rig) {
  constexpr std::size_t kSizes = 100;
  fmt::print("After a warm-up, a first launch at a new size as a multiple of a later one\n");
  const std::array<std::tuple<const char*, Range, Range>, 2> spans{
      {{"saxpy", 10000, 2000000}, {"stencil", {100, 100}, {1500, 1500}}}};
  std::minstd_rand random;
  for (const auto& [name, least, most] : spans) {
    const auto kernel = rig.build(never_compiled(workload(name)), Guard::none);
    // A twin brings each size's data into the caches, as it is there for the later launches.
    const auto twin = rig.build(workload(name), Guard::none);
    for (cl_kernel each : {kernel.get(), twin.get()}) {
      rig.set_arguments(each, most);
      runtime::check(warm_up(rig.session.queue(), each, least, most));
    }

    // The control is a third launch, which shows what noise alone does to such a ratio.
    std::vector<double> firsts;
    std::vector<double> controls;
    for (std::size_t i = 0; i < kSizes; ++i) {
      Range range = least;
      for (unsigned d = 0; d < range.dims; ++d)
        range.size[d] += random() % (most.size[d] - least.size[d]);
      for (int run = 0; run < 3; ++run) rig.ndfit_ms(twin.get(), range);
      std::vector<double> ms(9);
      for (double& each : ms) each = rig.ndfit_ms(kernel.get(), range);
      const double later_ms = tuning::median({ms.begin() + 1, ms.end()});
      firsts.push_back(ms[0] / later_ms);
      controls.push_back(ms[2] / later_ms);
    }
    const auto summary = [](const std::vector<double>& ratios) {
      return fmt::format(
          "median {:.2f}, worst {:.2f}, {} above 1.5", tuning::median(ratios),
          *std::max_element(ratios.begin(), ratios.end()),
          std::count_if(ratios.begin(), ratios.end(), [](double r) { return r > 1.5; }));
    };
    fmt::print("  {:8} {} launches, {} sizes: {} (control: {})\n", name,
               warm_up_plans(rig.session.queue(), kernel.get(), least, most, nullptr, 0), kSizes,
               summary(firsts), summary(controls));
  }
}

}  // namespace ndfit::bench
