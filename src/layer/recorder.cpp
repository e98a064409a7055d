#include "layer/recorder.hpp"

#include <pthread.h>

#include "model/cost/orders.hpp"
#include "planner/planner.hpp"
#include "runtime/log.hpp"

namespace ndfit::layer {
namespace {

// A shape's recent time is a mean over about this many of its timed launches.
constexpr std::uint64_t kRecentLaunches = 8;

constexpr double kNsPerMs = 1e6;

Extent given_local_of(const runtime::Launch& launch) {
  return launch.is_mended ? launch.written.options().local : launch.plan.options.local;
}

// The report must not cost a search for the order at every launch.
model::Work work_of(const runtime::Launch& launch) {
  return launch.kernel.facts_for(launch.plan.range, /*may_use_history=*/true).work;
}

void describe_kernel(ledger::KernelSnapshot& snapshot, const runtime::KernelRecord& kernel,
                     const runtime::Call& call, const runtime::OpenCl& cl) {
  snapshot.kernel.set(kernel.name);
  snapshot.device.set(*kernel.device);
  snapshot.finding.set(runtime::with_place(kernel.reason));
  snapshot.facts = kernel.facts;
  // The kernel's need for local memory grows with the arguments that are set after it is made.
  runtime::quietly([&] {
    snapshot.facts.local_mem_bytes =
        runtime::query<cl_ulong>(cl.clGetKernelWorkGroupInfo, call.kernel,
                                 runtime::device_of(cl, call.queue), CL_KERNEL_LOCAL_MEM_SIZE);
  });
}

void describe(ledger::Row& row, const runtime::Launch& launch, const runtime::OpenCl& cl) {
  const runtime::KernelRecord& kernel = *launch.kernel.record;
  describe_kernel(row, kernel, launch.written, cl);
  row.facts.work = work_of(launch);
  row.program.set(kernel.store_key.source_digest);
  row.options.set(kernel.build_options);
  row.cause = kernel.reason.cause;
  row.grid_stride_line = kernel.grid_stride_line;
  row.plan = launch.plan;
  row.given_local = given_local_of(launch);
  row.is_complete = true;
}

// It grows in the child of each fork.
unsigned fork_count() {
  static std::atomic<unsigned> count{0};
  [[maybe_unused]] static const int is_counted = pthread_atfork(nullptr, nullptr, [] { ++count; });
  return count.load(std::memory_order_relaxed);
}

Extent octave_of(const Extent& extent) {
  return {volume(extent) != 0 ? floor_log2(volume(extent)) + 1 : 0};
}

}  // namespace

Recorder::Recorder(ledger::Ledger& ledger, runtime::Launcher& launcher, Queues& queues,
                   std::function<double()> elapsed_ms, Capture* capture)
    : timer(launcher, queues),
      ledger_(ledger),
      cl_(launcher.table()),
      capture_(capture),
      forks_seen_(fork_count()),
      sampler_(std::move(elapsed_ms)) {}

// A launch is counted before it is made, so that the usual one takes the lock only once.
cl_int Recorder::record(const runtime::Launch& launch, const Enqueue& enqueue) noexcept {
  runtime::LaunchResult result;
  if (launch.plan.piece_count == 0) return enqueue(result);
  const Count counted = runtime::or_else([&] { return count(launch); }, [] { return Count(); });

  std::optional<LaunchTimer::Start> start;
  if (counted.chance > 0) {
    timer.collect();
    result.wants_events = start.emplace(timer, launch.written.queue).has_clock();
  }
  const cl_int code = enqueue(result);
  start.reset();

  runtime::quietly([&] {
    if (code != CL_SUCCESS || result.fell_back) return recount(launch, counted, code);
    if (counted.shape == nullptr) ++ledger_.unlisted_launches;
    if (!result.wants_events) return;
    counted.shape->row.had_clock = true;
    timer.watch(std::move(result),
                [this, counted](const DeviceTimes& measured) { add_time(counted, measured); });
  });
  return code;
}

std::atomic<std::uint64_t>* Recorder::count_of(std::uint64_t fingerprint) noexcept {
  Shape* shape = forks_seen_ == fork_count() ? cached_shapes_.find(fingerprint) : nullptr;
  return shape != nullptr && shape->row.launches < shape->next_pick ? &shape->row.launches
                                                                    : nullptr;
}

Recorder::Count Recorder::count(const runtime::Launch& launch) {
  const std::lock_guard lock(mutex_);
  if (forks_seen_ != fork_count()) leave_parents_rows();
  Shape* shape = shape_for(launch);
  if (shape == nullptr) return {};
  if (launch.fingerprint != 0) cached_shapes_.put(launch.fingerprint, shape);
  const std::uint64_t earlier = shape->row.launches++;
  Count counted{shape, /*is_first=*/earlier == 0};
  if (launch.is_comparison) ++shape->row.trial_launches;
  if (earlier >= shape->next_pick) {
    counted.chance = shape->chance;
    draw_next_pick(*shape);
  }
  return counted;
}

void Recorder::draw_next_pick(Shape& shape) {
  const double cost_ms = shape.driver.timing_ns / kNsPerMs;
  sampler_.charge(cost_ms);
  const bool times_all = ledger_.mode.times || (ledger_.mode.compares && shape.entry.is_reshaped);
  const double chance =
      times_all ? 1 : sampler_.chance(shape.row.launches, shape.recent_ms, cost_ms);
  shape.chance = std::min(chance, Sampler::most_chance(timer.backlog()));
  shape.next_pick = shape.row.launches + sampler_.gap(shape.chance);
}

// The launch failed, or it ran as the plain call.
void Recorder::recount(const runtime::Launch& launch, const Count& counted, cl_int code) {
  const runtime::KernelRecord& kernel = *launch.kernel.record;
  const std::lock_guard lock(mutex_);
  if (counted.shape != nullptr) {
    counted.shape->next_pick = --counted.shape->row.launches;
    if (launch.is_comparison) --counted.shape->row.trial_launches;
  }
  if (code != CL_SUCCESS) return;
  LaunchPlan plain =
      planner::plain({*kernel.device, kernel.facts, launch.plan.range, launch.plan.options});
  plain.reason = Reason::refused;
  if (Shape* shape = shape_for({launch.kernel, launch.written, plain, launch.is_mended})) {
    ++shape->row.launches;
  } else {
    ++ledger_.unlisted_launches;
  }
}

// A row has one writer, so the child of a fork starts rows of its own.
void Recorder::leave_parents_rows() {
  cached_shapes_.clear();
  forks_seen_ = fork_count();
  timer.abandon();
  entries_.clear();
  size_counts_.clear();
  ++ledger_.processes;
}

void Recorder::refused(const runtime::KernelRecord* kernel, const runtime::Call& written,
                       cl_int code) {
  const std::uint64_t kernel_id = kernel != nullptr ? kernel->id : 0;
  const std::lock_guard lock(mutex_);
  const ledger::Refusal::Key key{kernel_id, code, written.range_alone().size,
                                 written.options().local};
  auto known = refusals_.find(key);
  if (known == refusals_.end()) {
    const bool has_room = refusal_counts_[kernel_id]++ < kRefusalsPerKernel;
    ledger::Refusal* refusal = has_room ? ledger_.refusals.claim() : nullptr;
    if (refusal == nullptr) {
      ++ledger_.unlisted_refusals;
      return;
    }
    if (kernel != nullptr) describe_kernel(*refusal, *kernel, written, cl_);
    refusal->kernel_id = kernel_id;
    refusal->range = written.range_alone();
    refusal->given_local = written.options().local;
    refusal->is_local_given = written.local != nullptr;
    refusal->code = code;
    known = refusals_.emplace(key, refusal).first;
  }
  ++known->second->launches;
}

void Recorder::add_time(const Count& counted, const DeviceTimes& measured) {
  Shape* shape = counted.shape;
  const bool may_compile = shape->driver.compiles_each_shape();
  const std::lock_guard lock(mutex_);
  ledger::Times& times = shape->row.times;
  const double ms = counted.is_first && may_compile ? measured.least_ms : measured.run_ms;
  if (counted.is_first) {
    times.first_ms = ms;
    if (may_compile) times.compile_ms = measured.total_ms - ms;
  } else {
    times.add_later_launch(ms, counted.chance);
    const auto weight = static_cast<double>(std::min(times.timed_launches, kRecentLaunches));
    shape->recent_ms += (ms - shape->recent_ms) / weight;
  }

  Shape*& other = shape->entry.latest_timed;
  if (shape->row.shape.strategy != Strategy::plain) {
    if (!counted.is_first) other = shape;
  } else if (other != nullptr) {
    other->row.times.paired_written_ms += ms;
    other->row.times.paired_own_ms += other->recent_ms;
  }
}

Recorder::Entry* Recorder::entry_for(const runtime::Launch& launch) {
  const Range& range = launch.plan.range;
  ledger::EntryKey key{launch.kernel.record->id, /*is_class=*/false, range.dims, range.size};
  key.given_local = given_local_of(launch);
  key.is_mended = launch.is_mended;
  if (launch.kernel.has_order_from_arguments(range)) {
    model::contiguous_dims(work_of(launch)).copy(key.contiguous.data(), 3);
  }
  if (const auto known = entries_.find(key); known != entries_.end()) return &known->second;

  if (ledger_.rows.taken >= kRowsForSizes || size_counts_[key.kernel_id]++ >= kSizesPerKernel) {
    key.is_class = true;
    key.size = octave_of(key.size);
    key.given_local = octave_of(key.given_local);
    if (const auto known = entries_.find(key); known != entries_.end()) return &known->second;
  }
  if (ledger_.rows.taken >= ledger::Ledger::kRows) return nullptr;
  if (capture_ != nullptr) capture_->note_launch(launch.kernel, launch.written);
  return &entries_.emplace(key, Entry{key}).first->second;
}

Recorder::Shape* Recorder::shape_for(const runtime::Launch& launch) {
  Entry* entry = entry_for(launch);
  if (entry == nullptr) return nullptr;
  const LaunchPlan& plan = launch.plan;
  ledger::ShapeKey key{plan.strategy, plan.reason,
                       entry->key.is_class ? octave_of(plan.local) : plan.local, plan.twin_form};
  // A mended launch is not the program's own, even if it is made in one plain call.
  if (launch.is_mended && plan.strategy == Strategy::plain) key.strategy = Strategy::divisor;
  if (const auto known = entry->shapes.find(key); known != entry->shapes.end()) {
    return &known->second;
  }

  ledger::Row* row = ledger_.rows.claim();
  if (row == nullptr) return nullptr;
  row->entry = entry->key;
  row->shape = key;
  describe(*row, launch, cl_);
  if (key.strategy != Strategy::plain) entry->is_reshaped = true;
  const model::Driver& driver = *launch.kernel.record->device->driver;
  return &entry->shapes.try_emplace(key, *row, *entry, driver).first->second;
}

}  // namespace ndfit::layer
