// Programs that were compiled against release 0.1.0 hold these layouts and values in their code.
// None of the structs has a size field, so even a new last member would overrun their memory. A new
// fact needs a new struct and a new function.
//
// Each struct is compared with a replica, and not with numbers, so that this holds on every target.
// Never edit a replica to make the build pass.
#include <ndfit/plan.hpp>
#include <ndfit/share.hpp>

#include <type_traits>

namespace ndfit {
namespace {
namespace released {

using Extent = std::array<std::size_t, 3>;

struct Range {
  unsigned dims;
  Extent size;
  Extent offset;
};

struct Options {
  bool guards_itself;
  bool power_of_two;
  std::size_t max_items_per_group;
  std::size_t local_mem_bytes_per_item;
  Extent local;
};

struct Piece {
  Extent offset;
  Extent global;
  Extent local;
};

// The structs that these two hold are frozen by their own replicas.
struct Plan {
  ndfit::Range range;
  ndfit::Options options;
  Strategy strategy;
  Reason reason;
  Extent local;
  Extent global;
  std::size_t groups;
  unsigned piece_count;
  std::array<ndfit::Piece, 4> pieces;
};

struct TimeModel {
  const ndfit::TimeSample* samples;
  std::size_t count;
};

struct DeviceFacts {
  bool is_cpu;
  unsigned compute_units;
  unsigned lanes;
  std::size_t max_items_per_group;
  Extent max_items_per_dim;
  std::size_t local_mem_bytes;
  bool non_uniform_groups;
};

struct KernelFacts {
  Verdict verdict;
  std::size_t max_items_per_group;
};

struct TimeSample {
  std::size_t items;
  double ms;
};

}  // namespace released

// A member that was added in a struct's padding would change no size or offset, but an old program
// would leave it unset. The structured binding compiles only with the same number of members.
#define NDFIT_FREEZE(Struct, ...)                                                           \
  static_assert(sizeof(Struct) == sizeof(released::Struct));                                \
  static_assert(alignof(Struct) == alignof(released::Struct));                              \
  static_assert(std::is_standard_layout_v<Struct> && std::is_trivially_copyable_v<Struct>); \
  [[maybe_unused]] void count_members(const Struct& value) {                                \
    [[maybe_unused]] const auto& [__VA_ARGS__] = value;                                     \
  }

#define NDFIT_FREEZE_MEMBER(Struct, member)                                       \
  static_assert(offsetof(Struct, member) == offsetof(released::Struct, member) && \
                std::is_same_v<decltype(Struct::member), decltype(released::Struct::member)>)

NDFIT_FREEZE(Range, dims, size, offset)
NDFIT_FREEZE_MEMBER(Range, dims);
NDFIT_FREEZE_MEMBER(Range, size);
NDFIT_FREEZE_MEMBER(Range, offset);

NDFIT_FREEZE(Options, guards_itself, power_of_two, max_items_per_group, local_mem_bytes_per_item,
             local)
NDFIT_FREEZE_MEMBER(Options, guards_itself);
NDFIT_FREEZE_MEMBER(Options, power_of_two);
NDFIT_FREEZE_MEMBER(Options, max_items_per_group);
NDFIT_FREEZE_MEMBER(Options, local_mem_bytes_per_item);
NDFIT_FREEZE_MEMBER(Options, local);

NDFIT_FREEZE(Piece, offset, global, local)
NDFIT_FREEZE_MEMBER(Piece, offset);
NDFIT_FREEZE_MEMBER(Piece, global);
NDFIT_FREEZE_MEMBER(Piece, local);

NDFIT_FREEZE(Plan, range, options, strategy, reason, local, global, groups, piece_count, pieces)
NDFIT_FREEZE_MEMBER(Plan, range);
NDFIT_FREEZE_MEMBER(Plan, options);
NDFIT_FREEZE_MEMBER(Plan, strategy);
NDFIT_FREEZE_MEMBER(Plan, reason);
NDFIT_FREEZE_MEMBER(Plan, local);
NDFIT_FREEZE_MEMBER(Plan, global);
NDFIT_FREEZE_MEMBER(Plan, groups);
NDFIT_FREEZE_MEMBER(Plan, piece_count);
NDFIT_FREEZE_MEMBER(Plan, pieces);

NDFIT_FREEZE(TimeModel, samples, count)
NDFIT_FREEZE_MEMBER(TimeModel, samples);
NDFIT_FREEZE_MEMBER(TimeModel, count);

NDFIT_FREEZE(DeviceFacts, is_cpu, compute_units, lanes, max_items_per_group, max_items_per_dim,
             local_mem_bytes, non_uniform_groups)
NDFIT_FREEZE_MEMBER(DeviceFacts, is_cpu);
NDFIT_FREEZE_MEMBER(DeviceFacts, compute_units);
NDFIT_FREEZE_MEMBER(DeviceFacts, lanes);
NDFIT_FREEZE_MEMBER(DeviceFacts, max_items_per_group);
NDFIT_FREEZE_MEMBER(DeviceFacts, max_items_per_dim);
NDFIT_FREEZE_MEMBER(DeviceFacts, local_mem_bytes);
NDFIT_FREEZE_MEMBER(DeviceFacts, non_uniform_groups);

NDFIT_FREEZE(KernelFacts, verdict, max_items_per_group)
NDFIT_FREEZE_MEMBER(KernelFacts, verdict);
NDFIT_FREEZE_MEMBER(KernelFacts, max_items_per_group);

NDFIT_FREEZE(TimeSample, items, ms)
NDFIT_FREEZE_MEMBER(TimeSample, items);
NDFIT_FREEZE_MEMBER(TimeSample, ms);

// An enum may grow, but only at its end.
template <typename Enum, std::size_t kCount>
constexpr bool counts_from_zero(const std::array<Enum, kCount>& values) {
  for (std::size_t i = 0; i < kCount; ++i) {
    if (static_cast<std::size_t>(values[i]) != i) return false;
  }
  return std::is_same_v<std::underlying_type_t<Enum>, int>;
}

static_assert(counts_from_zero(std::array{Verdict::unknown, Verdict::group_dependent,
                                          Verdict::size_dependent, Verdict::guarded,
                                          Verdict::splittable}));

static_assert(counts_from_zero(std::array{Strategy::plain, Strategy::divisor, Strategy::non_uniform,
                                          Strategy::pad, Strategy::split}));

static_assert(counts_from_zero(std::array{
    Reason::invalid_launch, Reason::disabled, Reason::local_size_given, Reason::required_size,
    Reason::unknown_kernel, Reason::group_dependent, Reason::driver_is_good,
    Reason::no_better_divisor, Reason::constrained, Reason::idle_lanes, Reason::idle_units,
    Reason::memory_order, Reason::group_overhead, Reason::slow_search, Reason::faster_on_balance,
    Reason::fewer_compiles, Reason::tuned, Reason::refused}));

}  // namespace
}  // namespace ndfit
