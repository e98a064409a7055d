// Ranges, plans, and planning from plain facts. Nothing here needs OpenCL.
#ifndef NDFIT_PLAN_HPP
#define NDFIT_PLAN_HPP

#include <ndfit/export.h>

#include <array>
#include <cstddef>
#include <utility>

namespace ndfit {

/// One number for each of x, y and z. A dimension that is not in use has size 1 and offset 0.
using Extent = std::array<std::size_t, 3>;

/// The work-items to run.
struct Range {
  constexpr Range() = default;
  constexpr Range(std::size_t x) : size{x, 1, 1} {}
  constexpr Range(std::size_t x, std::size_t y) : dims(2), size{x, y, 1} {}
  constexpr Range(std::size_t x, std::size_t y, std::size_t z) : dims(3), size{x, y, z} {}
  /// From a cl::NDRange of opencl.hpp.
  template <typename NdRange, typename = decltype(std::declval<const NdRange&>().dimensions())>
  Range(const NdRange& sizes) : dims(static_cast<unsigned>(sizes.dimensions())) {
    for (unsigned d = 0; d < dims && d < size.size(); ++d) size[d] = sizes[d];
  }

  unsigned dims = 1;
  Extent size{1, 1, 1};
  Extent offset{0, 0, 0};
};

/// What a kernel's source allows.
enum class Verdict {
  unknown,          ///< No source, or the scan cannot tell.
  group_dependent,  ///< Uses local or group ids, barriers or local memory.
  size_dependent,   ///< Reads the global size, offset or linear id.
  guarded,          ///< Carries ndfit's bounds guard.
  splittable,       ///< Uses no work-item function but get_global_id and get_work_dim.
};

enum class Strategy {
  plain,        ///< The caller's own launch.
  divisor,      ///< One launch with a local size that divides the range.
  non_uniform,  ///< One launch with a short last group.
  pad,          ///< One launch, with the global size rounded up.
  split,        ///< A main block and remainders, placed by global offset.
};

/// Why a plan is what it is. describe() puts it in words. Later releases may add reasons.
enum class Reason {
  invalid_launch,
  disabled,
  local_size_given,
  required_size,
  unknown_kernel,
  group_dependent,
  driver_is_good,
  no_better_divisor,
  constrained,
  idle_lanes,
  idle_units,
  memory_order,
  group_overhead,
  slow_search,
  faster_on_balance,
  fewer_compiles,
  tuned,
  refused,
  unknown_order,
  unsure_gain,
  unmeasured_device,
  twin_forced,
  twin_stood_aside,
  time_limit,
};

/// What the caller promises and asks for. Zero means "not set".
struct Options {
  /// A promise that work-items outside the range do no harm, in any dimension. It allows padding.
  bool guards_itself = false;
  /// Every extent of the local size must be a power of two.
  bool power_of_two = false;
  std::size_t max_items_per_group = 0;
  /// Local memory that the caller will allocate for each work-item of a group.
  std::size_t local_mem_bytes_per_item = 0;
  /// A local size to keep as it is.
  Extent local{0, 0, 0};
};

/// One call of clEnqueueNDRangeKernel.
struct Piece {
  Extent offset{0, 0, 0};
  Extent global{1, 1, 1};
  Extent local{1, 1, 1};
};

/// The shape of a launch, known before it is made.
struct Plan {
  Range range;
  Options options;
  Strategy strategy = Strategy::plain;
  Reason reason = Reason::invalid_launch;
  Extent local{1, 1, 1};   ///< Of the main block. In a plain plan, the driver's predicted choice.
  Extent global{1, 1, 1};  ///< The range's size, after any padding.
  std::size_t groups = 0;  ///< In all pieces together.
  unsigned piece_count = 0;
  std::array<Piece, 4> pieces{};  ///< The main block comes first.
};

/// A device, as far as planning without one needs it.
struct DeviceFacts {
  bool is_cpu = false;
  unsigned compute_units = 1;
  unsigned lanes = 32;  ///< Work-items in a wavefront, or floats in a CPU's vector.
  std::size_t max_items_per_group = 256;
  Extent max_items_per_dim{256, 256, 64};
  std::size_t local_mem_bytes = 32768;
  bool non_uniform_groups = false;  ///< Both device and program allow a short last group.
};

/// A kernel, as far as planning without one needs it.
struct KernelFacts {
  Verdict verdict = Verdict::unknown;
  std::size_t max_items_per_group = 0;  ///< Zero for the device's limit.
};

/// Plans from facts alone. It opens no device.
NDFIT_EXPORT Plan plan(const DeviceFacts& device, const KernelFacts& kernel, const Range& range,
                       const Options& options = {}) noexcept;

NDFIT_EXPORT const char* name(Verdict verdict) noexcept;
NDFIT_EXPORT const char* name(Strategy strategy) noexcept;
NDFIT_EXPORT const char* describe(Reason reason) noexcept;

}  // namespace ndfit

#endif
