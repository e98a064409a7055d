// What `ndfit run` and the layer share: a file that every process of the
// run maps and counts its launches in. Its size is fixed, and it outlives a process that crashes.
// Both sides are of one release, so none of this is a public format.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <new>
#include <tuple>

#include "ledger/captured_launch.hpp"
#include "ledger/refusal.hpp"
#include "ledger/rehearsed.hpp"
#include "ledger/span.hpp"
#include "source/scan.hpp"
#include "system/clock.hpp"

namespace ndfit::ledger {

/// A launch as the program wrote it. The report has an entry for each.
struct EntryKey {
  auto fields() const {
    return std::tie(kernel_id, is_class, dims, size, given_local, is_mended, contiguous);
  }
  bool operator<(const EntryKey& other) const { return fields() < other.fields(); }

  std::uint64_t kernel_id = 0;
  bool is_class = false;  ///< Then the size and the local sizes hold only the octave of a volume.
  unsigned dims = 1;
  Extent size{};
  Extent given_local{};    ///< Zeros for NULL.
  bool is_mended = false;  ///< It could not have run as written.
  /// Where its arguments decide the order in memory, the letters of the contiguous dimensions.
  std::array<char, 4> contiguous{};
};

/// The shape that a launch was given.
struct ShapeKey {
  auto fields() const { return std::tie(strategy, reason, local, twin_form); }
  bool operator<(const ShapeKey& other) const { return fields() < other.fields(); }
  const char* strategy_name() const { return ndfit::strategy_name(strategy, twin_form); }

  Strategy strategy = Strategy::plain;
  Reason reason = Reason::invalid_launch;
  Extent local{};
  TwinForm twin_form = TwinForm::none;
};

/// One process's launches of one entry in one shape. A field that is not atomic is written only
/// under the recorder's lock.
struct Row : KernelSnapshot {
  Text<24> program;   ///< The digest of its source.
  Text<512> options;  ///< Of its build.
  EntryKey entry;     ///< If it is a class, the rest is of its first launch.
  ShapeKey shape;
  source::Cause cause = source::Cause::no_source;
  unsigned grid_stride_line = 0;
  LaunchPlan plan;
  Extent given_local{};  ///< Zeros for NULL.

  std::atomic<std::uint64_t> launches{0};
  std::uint64_t trial_launches = 0;    ///< Those that ran as written only for --compare.
  std::atomic<bool> had_clock{false};  ///< For any launch, though its time may never have arrived.
  LaunchTimes times;
  std::atomic<bool> is_complete{false};
};

/// Where a kernel's name stands in its definition.
struct Definition {
  Text<256> file;  ///< Empty for the text that the program handed to the driver.
  unsigned line = 0;
  Text<160> text;                           ///< Of that line, in the program's own text.
  std::atomic<std::uint64_t> kernel_id{0};  ///< It is written last.
};

struct Mode {
  bool captures() const { return capture_folder.bytes[0] != '\0'; }

  bool observes = false;     ///< Launches keep their shape.
  bool times = false;        ///< Every queue gets profiling, which the program can see.
  bool traces = false;       ///< Every command is timed, and every wait listed.
  bool needs_times = false;  ///< Hidden profiling is worth its cost on any driver.
  bool tunes = false;
  std::optional<double> budget_ms{};  ///< For the tuning of each kernel.
  bool compares = false;              ///< Reshaped launches take turns with launches as written.
  bool wants_source = false;          ///< Binaries of unknown source are refused.
  Text<4096> capture_folder{};
};

/// Slots that any process of the run may claim. A slot is made only then, so that a run touches no
/// more of the file than it uses.
template <typename Slot, std::size_t kCount>
struct Table {
  Table() {}

  /// Null if all are taken.
  Slot* claim() {
    const std::uint64_t index = taken++;
    return index < capacity ? new (&slots[index]) Slot : nullptr;
  }
  const Slot& operator[](std::size_t index) const { return slots[index]; }
  auto begin() const { return slots.begin(); }
  auto end() const { return slots.begin() + std::min<std::uint64_t>(taken, capacity); }
  std::uint64_t left_out() const { return taken - (end() - begin()); }

  std::atomic<std::uint64_t> taken{0};  ///< It may pass the capacity.
  std::uint64_t capacity = kCount;
  union {
    std::array<Slot, kCount> slots;
  };
};

struct Ledger {
  static constexpr std::size_t kRows = 8192;
  static constexpr std::size_t kSpans = 8192;
  static constexpr std::size_t kSpansOfTrace = 262144;

  explicit Ledger(const Mode& own_mode = {}) : mode(own_mode) {
    spans.capacity = span_capacity(mode);
  }

  static std::size_t span_capacity(const Mode& mode) {
    return mode.traces ? kSpansOfTrace : kSpans;
  }

  /// How much of it a run can touch.
  static std::size_t bytes_in_use(const Mode& mode) {
    return sizeof(Ledger) - (kSpansOfTrace - span_capacity(mode)) * sizeof(Span);
  }

  /// All processes have one steady clock.
  double elapsed_ms() const { return system::ms_since(start); }

  Mode mode;
  system::Clock::time_point start = system::Clock::now();
  std::atomic<double> max_launch_ms{0};     ///< As the layer found it in the environment.
  std::atomic<std::uint32_t> processes{0};  ///< How many loaded the layer.
  std::atomic<std::uint64_t> unlisted_launches{0};
  std::atomic<std::uint64_t> unlisted_refusals{0};
  std::atomic<std::uint64_t> refused_binaries{0};
  std::atomic<bool> has_met_old_library{false};
  std::atomic<std::uint64_t> waits{0};  ///< Calls of clFinish and clWaitForEvents.
  std::atomic<std::uint64_t> waits_ns{0};
  std::atomic<std::uint64_t> builds_ns{0};  ///< Also of those that the table has no room for.
  std::array<TransferRow, Transfer::kRows> transfers;
  Table<Row, kRows> rows;
  Table<Definition, 2048> definitions;
  Table<BuildCall, 4096> builds;
  Table<Rehearsed, 2048> rehearsals;
  Table<Refusal, 256> refusals;
  Table<CapturedLaunch, 512> captures;
  Table<Span, kSpansOfTrace> spans;  ///< It must come last.
};

/// Maps the ledger's file until the process ends. Returns null if the file is missing or has
/// another size.
Ledger* map_ledger(const std::string& path);

}  // namespace ndfit::ledger
