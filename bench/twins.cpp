// What twins gain. These need the layer, and a tuning run before the timed one.
#include <fmt/format.h>

#include <cmath>

#include "benchmarks.hpp"

namespace ndfit::bench {
namespace {

constexpr tuning::Effort kEffort{21, 1001, 500};

const std::vector<Workload>& size_dependent_workloads() {
  static const std::vector<Workload> all{
      {"reverse", 1, "out[x] = a[get_global_size(0) - 1 - x];"},
      {"ramp", 1, "out[x] = a[x] * ((float)x / get_global_size(0));"},
      {"two-planes", 1, "out[x] = a[x] + a[x + get_global_size(0)];"},
      {"linear-index", 2, "out[index()] = 2 * a[index()] + b[index()];", Extra::none,
       "size_t index(void) { return get_global_id(1) * get_global_size(0) + get_global_id(0); }"},
  };
  return all;
}

// These read no more than a byte or two for each item.
const std::vector<Workload>& narrow_workloads() {
  constexpr const char* kViews =
      "#define BYTES(p) ((global uchar*)p)\n#define SHORTS(p) ((global short*)p)";
  static const std::vector<Workload> all{
      {"iota", 1, "out[x] = x;"},
      {"short-gain", 1, "SHORTS(out)[x] = SHORTS(a)[x] * 3 >> 2;", Extra::none, kViews},
      {"threshold", 2, "BYTES(out)[y * w + x] = BYTES(a)[y * w + x] > 9 ? 255 : 0;", Extra::none,
       kViews},
      {"blend", 2, "int i = y * w + x; BYTES(out)[i] = hadd(BYTES(a)[i], BYTES(b)[i]);",
       Extra::none, kViews},
  };
  return all;
}

void measure_speeds(const Rig& rig, const std::vector<Workload>& kernels, bool only_launches) {
  const std::array<Range, 3> sizes{Range{1 << 23}, Range{4096, 2048}, Range{256, 256, 128}};
  double product = 1;
  for (const Workload& each : kernels) {
    Range range = sizes.at(each.dims - 1);
    if (rig.device.is_cpu()) range.size[range.dims - 1] /= 2;  // A CPU's buffers are shorter.
    const auto kernel = rig.build(each, Guard::none);
    rig.set_arguments(kernel.get(), range);
    if (only_launches) {
      rig.launch_for_tuning(kernel.get(), range);
      continue;
    }

    const auto ms = tuning::interleave({[&] { return rig.past_layer_ms(kernel.get(), range); },
                                        [&] { return rig.driver_ms(kernel.get(), range); }},
                                       kEffort);
    const double speed = ms[0].median_ms / ms[1].median_ms;
    fmt::print("  {:14}{:13} NULL {:7.4f} ms   layer {:4.2f}\n", each.name,
               to_text(range.size, range.dims), ms[0].median_ms, speed);
    product *= speed;
  }
  fmt::print("  geometric mean {:4.2f}\n",
             std::pow(product, 1 / static_cast<double>(kernels.size())));
}

}  // namespace

void compare_twin_with_round(const Rig& rig, bool only_launches) {
  const bool is_cpu = rig.device.is_cpu();
  const std::array<Range, 2> primes{is_cpu ? 1194877 : 16777259,
                                    is_cpu ? Range{4099, 263} : Range{4099, 4093}};
  const std::array<Range, 2> rounds{is_cpu ? 1196032 : 16777216,
                                    is_cpu ? Range{4096, 264} : Range{4096, 4096}};
  fmt::print(
      "Time for each item at a prime size, as a multiple of NULL's at its round neighbour\n");
  for (const Workload& each : size_dependent_workloads()) {
    const Range& prime = primes.at(each.dims - 1);
    const Range& round = rounds.at(each.dims - 1);
    const auto kernel = rig.build(each, Guard::none);
    rig.set_arguments(kernel.get(), prime);
    if (only_launches) {
      rig.launch_for_tuning(kernel.get(), prime);
      continue;
    }

    const auto ms =
        tuning::interleave({second_of_two([&] { return rig.past_layer_ms(kernel.get(), round); }),
                            [&] { return rig.past_layer_ms(kernel.get(), prime); },
                            second_of_two([&] { return rig.driver_ms(kernel.get(), prime); })},
                           kEffort);
    const double even_ms = ms[0].quiet_ms * static_cast<double>(volume(prime.size)) /
                           static_cast<double>(volume(round.size));
    fmt::print("  {:14}{:11} NULL {:6.2f}   layer {:4.2f}\n", each.name,
               to_text(prime.size, prime.dims), ms[1].quiet_ms / even_ms, ms[2].quiet_ms / even_ms);
  }
}

void measure_light_kernels(const Rig& rig, bool only_launches) {
  std::vector<Workload> floats;
  for (const char* name : {"saxpy", "difference", "scale", "stencil", "mirror", "gradient-3d"}) {
    floats.push_back(workload(name));
  }
  fmt::print("Speed under the layer at round sizes, as a multiple of NULL's\n");
  measure_speeds(rig, floats, only_launches);
  measure_speeds(rig, narrow_workloads(), only_launches);
}

}  // namespace ndfit::bench
