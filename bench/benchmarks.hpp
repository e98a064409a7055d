// Each benchmark prints measured figures, as ratios within one interleaved run.
#pragma once

#include "kernels.hpp"

namespace ndfit::bench {

struct ShapeOptions {
  std::vector<std::string> only;   ///< Names of kernels. Empty for all.
  std::vector<std::string> sizes;  ///< As they are printed. Empty for all.
  bool skips_search = false;
  bool skips_kept = false;  ///< Leave out the cases in which the estimate is the plain call.
  bool compares_padding = false;
  bool only_compiles = false;
  bool only_launches = false;  ///< For the tuning run that comes before the timed one.
  bool lists_trials = false;
  double case_ms = 300;  ///< For the final timing of a case, at each pace.
};

/// ndfit's estimate, and its tuned choice under the layer, against NULL and a search.
void compare_shapes(const Rig& rig, const std::vector<Workload>& kernels,
                    const ShapeOptions& options);

void compare_prime_with_round(const Rig& rig);
void compare_twin_with_round(const Rig& rig, bool only_launches);
void measure_light_kernels(const Rig& rig, bool only_launches);
void measure_heavy_small_launch(const Rig& rig);
void measure_unseen_sizes(const Rig& rig);
void measure_guard_cost(const Rig& rig);
void measure_launch_habits(const Rig& rig);
void measure_slices(const Rig& rig);
void measure_first_launch(const Rig& rig);
void measure_host_time(const Rig& rig);
void measure_memory(const Rig& rig);
void compare_core_utilization(const Rig& rig);
void measure_warm_up(const Rig& rig);

}  // namespace ndfit::bench
