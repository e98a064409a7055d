#include <fmt/format.h>
#include <ndfit/ndfit.hpp>

#include <random>

#include "benchmarks.hpp"

namespace ndfit::bench {
namespace {

constexpr tuning::Effort kEffort{41, 1001, 1000};

}  // namespace

void compare_prime_with_round(const Rig& rig) {
  const Range prime = rig.device.is_cpu() ? 1194877 : 16777259;
  const Range round = rig.device.is_cpu() ? 1196032 : 16777216;
  fmt::print("Time for each item at {} as a multiple of NULL's at {}\n", prime.size[0],
             round.size[0]);
  for (const Workload& each : workloads()) {
    if (each.dims != 1) continue;
    const auto kernel = rig.build(each, Guard::none);
    rig.set_arguments(kernel.get(), prime);
    const auto ms =
        tuning::interleave({second_of_two([&] { return rig.driver_ms(kernel.get(), round); }),
                            [&] { return rig.driver_ms(kernel.get(), prime); },
                            second_of_two([&] { return rig.ndfit_ms(kernel.get(), prime); })},
                           kEffort);
    const double even_ms =
        ms[0].quiet_ms * static_cast<double>(prime.size[0]) / static_cast<double>(round.size[0]);
    fmt::print("  {:14} NULL {:6.2f}   ndfit {:4.2f}\n", each.name, ms[1].quiet_ms / even_ms,
               ms[2].quiet_ms / even_ms);
  }
}

void measure_heavy_small_launch(const Rig& rig) {
  const Range range(4093);
  const auto kernel = rig.build(
      {"heavy", 1, "float v = a[x]; for (int k = 0; k < 2 * w; ++k) v = v * v - 1; out[x] = v;"},
      Guard::none);
  rig.set_arguments(kernel.get(), range);
  const auto ms = tuning::interleave({[&] { return rig.driver_ms(kernel.get(), range); },
                                      [&] { return rig.ndfit_ms(kernel.get(), range); }},
                                     {15, 15, 0});
  fmt::print("A heavy kernel at 4093 items: {:.2f} times NULL's speed ({:.1f} and {:.1f} ms)\n",
             ms[0].quiet_ms / ms[1].quiet_ms, ms[1].quiet_ms, ms[0].quiet_ms);
}

void measure_unseen_sizes(const Rig& rig) {
  const auto for_driver = rig.build(never_compiled(workload("saxpy")), Guard::none);
  const auto for_ndfit = rig.build(never_compiled(workload("saxpy")), Guard::none);
  // One after the other: between the driver's compiles, every launch would find the caches cold.
  const auto total_ms = [&](cl_kernel kernel, auto launch) {
    std::minstd_rand random;
    double ms = 0;
    for (int i = 0; i < 100; ++i) {
      const Range range(900'000 + random() % 200'000);
      rig.set_arguments(kernel, range);
      ms += (rig.*launch)(kernel, range);
    }
    return ms;
  };
  const double driver_ms = total_ms(for_driver.get(), &Rig::driver_ms);
  const double ndfit_ms = total_ms(for_ndfit.get(), &Rig::ndfit_ms);
  fmt::print("100 unseen sizes on a cold cache: {:.1f} times NULL's speed ({:.1f} and {:.1f} ms)\n",
             driver_ms / ndfit_ms, ndfit_ms, driver_ms);
}

void measure_guard_cost(const Rig& rig) {
  const std::size_t side = rig.device.is_cpu() ? 1024 : 4096;
  const std::array<Range, 3> ranges{{{side * side}, {side, side}, {side / 8, side / 8, 64}}};
  fmt::print(
      "Time with the guard as a multiple of the time without, at one round size and shape\n");
  for (const Workload& each : workloads()) {
    const Range& range = ranges[each.dims - 1];
    const auto plain = rig.build(each, Guard::none);
    const auto guarded = rig.build(each, Guard::ndfit);
    rig.set_arguments(plain.get(), range);
    rig.set_arguments(guarded.get(), range);
    const Plan shape = plan(rig.session.queue(), guarded.get(), range);
    const auto ms = tuning::interleave(
        {[&] { return rig.pieces_ms(plain.get(), range.dims, {shape.pieces[0]}); },
         [&] { return rig.ndfit_ms(guarded.get(), range); }},
        kEffort);
    fmt::print("  {:16}{:5.2f}\n", each.name, ms[1].quiet_ms / ms[0].quiet_ms);
  }
}

}  // namespace ndfit::bench
