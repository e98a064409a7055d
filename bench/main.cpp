#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "benchmarks.hpp"

int main(int argc, char** argv) try {
  using namespace ndfit::bench;
  CLI::App app("ndfit's benchmarks. Run them on an idle machine.");
  app.require_subcommand(1, -1);
  std::optional<Rig> rig;
  const auto add = [&](const char* name, const char* what, std::function<void(const Rig&)> run) {
    return app.add_subcommand(name, what)->callback([&rig, run = std::move(run)] {
      if (!rig) fmt::print("Measured on {}\n", rig.emplace().device.name);
      run(*rig);
    });
  };

  ShapeOptions options;
  app.add_flag("--untimed", options.only_launches, "Only launch each case, for ndfit run --tune");
  const auto add_kernels = [&](const char* name, const char* what, const auto& kernels) {
    auto* command = add(name, what, [&](const Rig& on) { compare_shapes(on, kernels, options); });
    command->add_option("--only", options.only, "Names of kernels")->delimiter(',');
    command->add_option("--sizes", options.sizes, "Some of their sizes, such as 1920x1080")
        ->delimiter(',');
    command->add_flag("--no-search", options.skips_search, "Do not search for the best shape");
    command->add_flag("--changed", options.skips_kept, "Only where the estimate is not NULL");
    command->add_flag("--padding", options.compares_padding, "Also the guard and padding rules");
    command->add_flag("--compile", options.only_compiles, "Only fill the driver's compiler cache");
    command->add_flag("--trials", options.lists_trials, "List every shape that the search tries");
    command->add_option("--case-ms", options.case_ms, "Time for each case, at each pace")
        ->capture_default_str();
  };
  add_kernels("shapes", "ndfit against NULL and the best shape, on plain kernels", workloads());
  add_kernels("held-out", "The same on more plain kernels", held_out_workloads());
  add_kernels("idioms", "The same on the ways in which real projects index", idioms());
  add_kernels("unseen", "The same on kernels that nothing was fitted to", unseen_workloads());
  add("prime", "A large prime against its round neighbour", compare_prime_with_round);
  add("twin", "Kernels that read their size, at a prime, once tuned",
      [&](const Rig& on) { compare_twin_with_round(on, options.only_launches); });
  add("light", "Light kernels at round sizes, once tuned",
      [&](const Rig& on) { measure_light_kernels(on, options.only_launches); });
  add("heavy", "A heavy kernel at 4093 items", measure_heavy_small_launch);
  add("cold", "100 unseen sizes on a cold compiler cache", measure_unseen_sizes);
  add("guard", "The guard's cost at round sizes", measure_guard_cost);
  add("habits", "What ndfit costs a loop that it does not change", measure_launch_habits);
  add("slices", "Long launches under a time limit", measure_slices);
  add("first", "Host time added to a kernel's first launch", measure_first_launch);
  add("host", "Host time added to a launch", measure_host_time);
  add("memory", "Growth of the heap over many sizes and kernels", measure_memory);
  add("cores", "Predicted against measured core utilization", compare_core_utilization);
  add("warm", "First launches after a warm-up", measure_warm_up);
  CLI11_PARSE(app, argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
