#pragma once

#include <map>
#include <mutex>

#include "layer/capture.hpp"
#include "layer/command_timer.hpp"
#include "layer/sampler.hpp"
#include "layer/timeline.hpp"
#include "runtime/observer.hpp"
#include "runtime/seqlock_cache.hpp"

namespace ndfit::layer {

/// Counts and times launches in the ledger's rows. Its memory is bounded by the ledger's.
class Recorder final : public runtime::Observer {
 public:
  /// The arguments are borrowed, and `capture` may be null.
  Recorder(ledger::Ledger& ledger, runtime::Launcher& launcher, Queues& queues, Timeline& timeline,
           Capture* capture);

  cl_int record(const runtime::Launch& launch, const Enqueue& enqueue) noexcept override;
  std::atomic<std::uint64_t>* count_of(std::uint64_t fingerprint) noexcept override;
  void refused(const runtime::KernelRecord* kernel, const runtime::Call& written,
               cl_int code) override;

  CommandTimer timer;

 private:
  // Further sizes share entries, so that one restless kernel leaves room for the others.
  static constexpr std::size_t kSizesPerKernel = 128;
  static constexpr std::size_t kRowsForSizes = ledger::Ledger::kRows * 3 / 4;
  static constexpr std::size_t kRefusalsPerKernel = 16;

  struct Entry;

  struct Shape {
    Shape(ledger::Row& own_row, Entry& own_entry, const model::Driver& own_driver)
        : row(own_row), entry(own_entry), driver(own_driver) {}

    ledger::Row& row;
    Entry& entry;
    const model::Driver& driver;
    double recent_ms = 0;  ///< A running mean, without the first launch.
    Picks picks;
  };

  struct Entry {
    ledger::EntryKey key;
    std::map<ledger::ShapeKey, Shape> shapes{};
    bool is_reshaped = false;
    Shape* latest_timed = nullptr;  ///< Among those that are not as written.
  };

  /// What is kept of one launch, from its start until its time is known.
  struct Count {
    Shape* shape = nullptr;  ///< Null if the ledger is full.
    bool is_first = false;   ///< Of its shape, so that its time may hold a compile.
    double chance = 0;       ///< With which it was picked for timing. Zero if it was not.
  };

  /// One for each piece of a launch, or null where the ledger had no room.
  using Spans = std::vector<ledger::Span*>;

  Count count(const runtime::Launch& launch);
  Count recount(const runtime::Launch& launch, const Count& counted, cl_int code);
  Spans add_spans(const Shape& shape, const std::vector<Piece>& pieces, cl_command_queue queue,
                  double call_ms);
  void add_time(const Count& counted, const std::vector<ledger::EventTimes>& pieces,
                const Spans& spans);
  double compile_ms_of(const Count& counted, const ledger::EventTimes& piece);
  void add_definition(const runtime::KernelRecord& kernel);
  void leave_parents_rows();

  // These two are called under the lock, and return null if the ledger is full.
  Entry* entry_for(const runtime::Launch& launch);
  Shape* shape_for(const runtime::Launch& launch);

  ledger::Ledger& ledger_;
  const runtime::OpenCl& cl_;
  Timeline& timeline_;
  Capture* capture_;
  std::mutex mutex_;
  std::atomic<unsigned> forks_seen_;
  runtime::SeqlockCache<Shape*> cached_shapes_;  // By fingerprint.
  Sampler sampler_;
  std::uint64_t busy_until_ns_ = 0;  // The latest end of a launch on a driver that compiles shapes.
  std::map<ledger::EntryKey, Entry> entries_;
  std::map<std::uint64_t, std::size_t> size_counts_;
  std::map<ledger::Refusal::Key, ledger::Refusal*> refusals_;
  std::map<std::uint64_t, std::size_t> refusal_counts_;
};

}  // namespace ndfit::layer
