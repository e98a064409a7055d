// What is known of a device: its own figures, its chip family's and its driver's.
#pragma once

#include <ndfit/plan.hpp>

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/divisors.hpp"
#include "model/extent.hpp"
#include "model/kernel.hpp"

namespace ndfit::model {

struct Device;

/// Zero if the text does not start with a number.
inline unsigned leading_number(std::string_view text) {
  unsigned number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// A driver's major and minor number.
using Version = std::pair<unsigned, unsigned>;

/// The limits of one compute unit of a chip family. They are all zero for a CPU.
struct Family {
  std::string_view id;
  std::string_view source;  ///< Where the figures come from.
  bool is_cpu = false;
  unsigned lanes = 0;  ///< Work-items in a wavefront.
  /// If not, only the lanes are this family's own. The rest are typical figures, for the planner.
  bool occupancy_is_public = true;
  /// Where the hardware is known to have such a limit.
  std::size_t max_groups_in_y_and_z = kNoLimit;
  unsigned simds_per_unit = 0;
  unsigned waves_per_unit = 0;
  unsigned groups_per_unit = 0;
  /// A group of one wavefront needs no barrier slot, so more of them fit.
  unsigned single_wave_groups_per_unit = 0;
  unsigned registers_per_lane = 0;  ///< In one SIMD. Zero if registers set no limit.
  unsigned register_granule = 1;
  bool rounds_registers_to_power_of_two = false;
  unsigned max_registers_per_item = 0;  ///< Zero if it is not known.
  std::size_t local_mem_bytes_per_unit = 0;
  std::size_t local_mem_granule_bytes = 1;
  std::size_t local_mem_reserved_bytes = 0;  ///< For each group.
};

/// Predicts the local size that a driver gives a launch with NULL.
using NullRule = Extent (*)(const Device&, const Kernel&, const Range&, const RangeDivisors&);

/// What a driver does with a launch that has more groups in y or z than the hardware can count.
enum class TooManyGroups { unknown, is_refused, runs_wrongly };

/// A driver's habits, quirks and overheads.
struct Driver {
  std::string_view id;
  NullRule null_rule = nullptr;
  /// The host's time to apply that rule.
  double (*null_search_ns)(const Extent& chosen) = nullptr;
  bool null_rule_is_known = true;           ///< If not, the rule is only a stand-in.
  bool null_rule_verified = false;          ///< The rule was run against the driver itself.
  std::size_t max_kernel_items = kNoLimit;  ///< The most that it reports for any kernel's group.
  /// It is known, from its source or from a run, to add a launch's offset to the ids. Some drivers
  /// have dropped offsets, which makes every piece of a split run the same work-items.
  bool honours_offsets = false;
  bool keeps_private_memory_on_stack = false;  ///< That of a whole group, on one thread's.
  /// It crashes if a command is cancelled, through a user event, while nobody holds its event.
  bool cancelling_needs_events = false;
  /// From this major version on, it takes a loop that a test of the group can lead straight to for
  /// one that the whole group reaches. Its first work-item then decides any other test on the way.
  std::optional<unsigned> misjudges_guards_from{};
  /// It runs a reqd_work_group_size above the limit that it reports for the device's groups.
  bool runs_larger_required_groups = false;
  TooManyGroups too_many_groups = TooManyGroups::unknown;
  std::size_t max_global_size = kNoLimit;  ///< In each dimension.
  std::size_t max_offset = kNoLimit;
  Extent max_groups_per_dim{kNoLimit, kNoLimit, kNoLimit};
  std::size_t max_groups = kNoLimit;
  double compile_ms = 0;  ///< For each new shape. Zero if one build serves them all.
  bool padded_groups_are_scalar = false;
  bool images_are_scalar = false;  ///< A kernel that uses one runs no faster in long rows.
  bool remainders_go_first = false;
  /// Its compiler is known to accept `__builtin_assume`, and to make wider loads with it.
  bool gains_from_alignment = false;
  /// Its compiler vectorizes along the dimension that is contiguous in memory.
  bool picks_inner_dim = false;
  /// On a CPU, it runs any code in whole vectors with idle lanes masked, as a GPU does.
  bool masks_lanes = false;
  /// The predicted speed-up that outweighs the model's errors on this driver. Unset if its costs
  /// were never measured.
  std::optional<double> least_gain{};
  double enqueue_ns = 0;  ///< The host's time for one launch.
  double gap_ns = 0;      ///< The device's pause between two launches.
  double group_ns = 0;    ///< A compute unit's time to start one group.

  double timing_ns = 0;               ///< What it costs to take one launch's time.
  bool profiling_is_free = false;     ///< It costs nothing to leave it on for a queue.
  bool submits_when_ready = false;    ///< A command's time of submission is when its waits ended.
  bool can_switch_profiling = false;  ///< It still has OpenCL 1.0's clSetCommandQueueProperty.
  /// It runs a command buffer only on a queue with the properties of the one that recorded it.
  bool compares_queue_properties = false;

  constexpr bool compiles_each_shape() const { return compile_ms > 0; }
};

/// The part of a device that is only numbers.
struct DeviceFigures {
  bool family_is_guess = false;
  unsigned compute_units = 1;
  /// Only for show. The runtime never asks, as NVIDIA is slow to answer.
  unsigned clock_mhz = 1000;
  unsigned lanes = 1;  ///< Work-items in a wavefront, or floats in a CPU's vector.
  std::size_t max_items_per_group = 1;
  Extent max_items_per_dim{1, 1, 1};
  std::size_t local_mem_bytes = 0;  ///< For one group.
  unsigned address_bits = 64;
  bool non_uniform_groups = false;
  bool arm_non_uniform_groups = false;  ///< It has cl_arm_non_uniform_work_group_size.
  bool predates_offsets = false;        ///< It is of OpenCL 1.0.
  /// Of the threads that run groups on a CPU. This is Linux's usual limit.
  std::size_t stack_bytes = std::size_t{8} << 20;
};

struct Device : DeviceFigures {
  std::string name;
  std::string driver_version;
  const Family* family = nullptr;
  const Driver* driver = nullptr;

  bool honours_offsets() const { return driver->honours_offsets && !predates_offsets; }
  bool misjudges_guards() const {
    return driver->misjudges_guards_from && version().first >= *driver->misjudges_guards_from;
  }
  Version version() const {
    const std::string_view text = driver_version;
    const std::size_t dot = text.find('.');
    return {leading_number(text), dot == text.npos ? 0 : leading_number(text.substr(dot + 1))};
  }
  bool has_measured_costs() const { return driver->least_gain && !family_is_guess; }
  /// Whether ndfit may give up the driver's shape for one that is compiled already. That takes
  /// measured costs, to know that little is lost.
  bool shares_compiled_shapes() const {
    return driver->compiles_each_shape() && has_measured_costs();
  }
  bool is_cpu() const { return family->is_cpu; }
};

/// The most work-items that the device takes in a group of this kernel. A driver that runs larger
/// required groups shows the hardware's limit in its limit for x.
inline std::size_t device_group_limit(const Device& device, const Kernel& kernel) {
  const bool is_lifted =
      is_set(kernel.required_local) && device.driver->runs_larger_required_groups;
  return is_lifted ? std::max(device.max_items_per_group, device.max_items_per_dim[0])
                   : device.max_items_per_group;
}

/// Whether the last group in each dimension may be short.
inline bool allows_non_uniform_groups(const Device& device, const Kernel& kernel) {
  return (device.non_uniform_groups && kernel.non_uniform_groups) ||
         (device.arm_non_uniform_groups && kernel.arm_non_uniform_groups);
}

inline RangeDivisors divisors_of(const Range& range, const Device& device) {
  const std::size_t limit = device.max_items_per_group;
  return {{{range.size[0], limit}, {range.size[1], limit}, {range.size[2], limit}}};
}

/// Null for an unknown id.
const Family* find_family(std::string_view id);
const Driver* find_driver(std::string_view id);

std::vector<std::string_view> family_ids();

}  // namespace ndfit::model
