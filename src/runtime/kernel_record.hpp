#pragma once

#include <atomic>
#include <memory>
#include <tuple>

#include "model/devices/device.hpp"
#include "runtime/compile_history.hpp"
#include "runtime/order_cache.hpp"
#include "store/results.hpp"
#include "twin/runtime/twins.hpp"

namespace ndfit::runtime {

/// The index of NDFIT_RANGE. The driver's word counts where it has one, which also serves programs
/// with no source. Otherwise the scan must be certain, or the user's argument would be overwritten.
std::optional<cl_uint> find_range_argument(const OpenCl& cl, cl_kernel kernel,
                                           const source::KernelScan& scan);

/// A kernel's largest group, its required local size or zeros, and its bytes of local memory.
using GroupLimits = std::tuple<std::size_t, Extent, cl_ulong>;
GroupLimits query_group_limits(const OpenCl& cl, cl_kernel kernel, cl_device_id device);

/// What the runtime knows of one kernel of one build on one device. It holds no OpenCL object
/// but those of its twins.
struct KernelRecord {
  KernelRecord(const OpenCl& cl, cl_kernel handle, cl_device_id device_id,
               std::shared_ptr<const model::Device> device_facts, const source::ProgramScan& scan,
               const store::Results& results);

  /// `facts`, with the group limit lowered if the driver has refused a launch.
  model::Kernel current_facts() const;

  /// The driver refused a group of this size and then accepted the plain call.
  void note_refusal(std::size_t items_per_group);

  /// Makes the cache plan this kernel's launches afresh.
  void forget_plans();

  planner::Integers integers_in(const Arguments& arguments) const;

  std::string name;
  std::shared_ptr<const model::Device> device;
  model::Kernel facts;
  source::Finding reason;
  source::Finding definition;
  std::vector<std::string> parameter_names;  ///< See source::KernelScan.
  unsigned grid_stride_line = 0;             ///< See source::KernelScan.
  bool may_hide_pointers = true;             ///< See source::ProgramScan.
  /// Only the layer fills these two in, for the report.
  std::string build_options{};
  std::string first_line{};
  store::Key store_key;
  std::uint64_t id;  ///< The same for the same code on the same device, in any process.
  planner::TunedShapes tuned;
  std::optional<cl_uint> range_argument;
  cl_uint own_argument_count;                    ///< NDFIT_RANGE does not count.
  std::vector<bool> is_floating_point;           ///< See source::KernelScan.
  std::vector<source::ArgumentAccess> accesses;  ///< Likewise.
  std::unique_ptr<OrderCache>
      order_cache;               ///< Null unless its arguments decide its order in memory.
  std::shared_ptr<Twins> twins;  ///< Null unless one is stored, forced or may be rehearsed.

  std::atomic<std::uint64_t> plan_key{0};  ///< Never shared with another record.
  std::atomic<std::size_t> accepted_items{kNoLimit};
  CompileHistory compiles;
};

/// The kernel of one launch.
struct FoundKernel {
  /// The record's current facts, with the order in memory that the arguments give to this launch.
  /// See Settings for `may_use_history`.
  model::Kernel facts_for(const Range& range, bool may_use_history) const;

  /// Whether those depend on the arguments.
  bool has_order_from_arguments(const Range& range) const;

  /// See OrderCache. Zero if the arguments say nothing of the order in memory.
  std::uint64_t order_key() const {
    return record->order_cache && arguments != nullptr ? record->order_cache->key_of(*arguments)
                                                       : 0;
  }

  std::shared_ptr<KernelRecord> record;
  /// Null if they cannot be seen, or are of no use. They live as long as the kernel object.
  const Arguments* arguments = nullptr;
};

}  // namespace ndfit::runtime
