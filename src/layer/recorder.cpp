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

Extent octave_of(const Extent& extent) { return {bit_width(volume(extent))}; }

}  // namespace

Recorder::Recorder(ledger::Ledger& ledger, runtime::Launcher& launcher, Queues& queues,
                   Timeline& timeline, Capture* capture)
    : timer(launcher.table(), launcher.locks(), queues, ledger.mode),
      ledger_(ledger),
      cl_(launcher.table()),
      timeline_(timeline),
      capture_(capture),
      forks_seen_(fork_count()),
      sampler_(timeline.now_ms) {}

// A launch is counted before it is made, so that the usual one takes the lock only once.
cl_int Recorder::record(const runtime::Launch& launch, const Enqueue& enqueue) noexcept {
  runtime::LaunchResult result;
  if (launch.plan.piece_count == 0) return enqueue(result);
  Count counted = runtime::or_else([&] { return count(launch); }, [] { return Count(); });

  std::optional<CommandTimer::Start> start;
  bool has_clock = false;
  double call_ms = 0;
  if (counted.chance > 0) {
    timer.collect();
    has_clock = start.emplace(timer, launch.written.queue).has_clock();
    result.wants_events = has_clock || ledger_.mode.traces;
    call_ms = timeline_.now_ms();
  }
  const cl_int code = enqueue(result);
  start.reset();

  runtime::quietly([&] {
    if (code != CL_SUCCESS || result.fell_back) counted = recount(launch, counted, code);
    if (code != CL_SUCCESS) return;
    if (counted.shape == nullptr) ++ledger_.unlisted_launches;
    if (counted.shape == nullptr || !result.wants_events) return;
    if (result.fell_back) result.pieces = {counted.shape->row.plan.pieces[0]};
    const Spans spans = add_spans(*counted.shape, result.pieces, launch.written.queue, call_ms);
    if (!has_clock) return;
    counted.shape->row.had_clock = true;
    timer.watch(std::move(result.events),
                [this, counted, spans](const auto& pieces) { add_time(counted, pieces, spans); });
  });
  return code;
}

// They are written before their times are known, so that a crash loses none.
Recorder::Spans Recorder::add_spans(const Shape& shape, const std::vector<Piece>& pieces,
                                    cl_command_queue queue, double call_ms) {
  const ledger::HostCall call = timeline_.returned(call_ms);
  Spans spans;
  for (const Piece& piece : pieces) {
    ledger::Span* span = spans.emplace_back(timeline_.add_span(call, queue));
    if (span == nullptr) continue;
    span->row = static_cast<std::uint32_t>(&shape.row - &ledger_.rows[0]);
    span->piece = piece;
    span->kind = ledger::Span::Kind::launch;
  }
  return spans;
}

std::atomic<std::uint64_t>* Recorder::count_of(std::uint64_t fingerprint) noexcept {
  Shape* shape = forks_seen_ == fork_count() ? cached_shapes_.find(fingerprint) : nullptr;
  return shape != nullptr && shape->row.launches < shape->picks.next ? &shape->row.launches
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
  if (earlier < shape->picks.next) return counted;

  const ledger::Mode& mode = ledger_.mode;
  const bool wants_all = mode.times || mode.traces || launch.plan.is_sliced() ||
                         (mode.compares && shape->entry.is_reshaped);
  counted.chance = sampler_.draw_next(
      shape->picks, {earlier + 1, shape->recent_ms, shape->driver.timing_ns / kNsPerMs,
                     timer.backlog(), wants_all});
  return counted;
}

// The launch failed, or it ran as the plain call.
Recorder::Count Recorder::recount(const runtime::Launch& launch, const Count& counted,
                                  cl_int code) {
  const runtime::KernelRecord& kernel = *launch.kernel.record;
  const std::lock_guard lock(mutex_);
  if (counted.shape != nullptr) {
    counted.shape->picks.next = --counted.shape->row.launches;
    if (launch.is_comparison) --counted.shape->row.trial_launches;
  }
  if (code != CL_SUCCESS) return {};
  LaunchPlan plain =
      planner::plain({*kernel.device, kernel.facts, launch.plan.range, launch.plan.options});
  plain.reason = Reason::refused;
  Shape* shape = shape_for({launch.kernel, launch.written, plain, launch.is_mended});
  if (shape == nullptr) return {};
  return {shape, /*is_first=*/shape->row.launches++ == 0, counted.chance};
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

// PoCL submits a command when nothing holds it back, and compiles it before it starts. That is at a
// shape's first launch, or at a slice with a new offset. But a command may also wait for a core.
double Recorder::compile_ms_of(const Count& counted, const ledger::EventTimes& piece) {
  const model::Driver& driver = counted.shape->driver;
  if (!driver.compiles_each_shape() || piece.submitted == 0) return 0;
  const std::uint64_t ready =
      std::clamp(busy_until_ns_, std::min(piece.submitted, piece.started), piece.started);
  busy_until_ns_ = std::max(busy_until_ns_, piece.ended);
  const double delay_ms = ledger::EventTimes::ms_between(ready, piece.started);
  const bool is_slow_slice =
      counted.shape->row.plan.is_sliced() && delay_ms > driver.compile_ms / 2;
  return counted.is_first || is_slow_slice ? delay_ms : 0;
}

void Recorder::add_time(const Count& counted, const std::vector<ledger::EventTimes>& pieces,
                        const Spans& spans) {
  using ledger::EventTimes;
  Shape* shape = counted.shape;
  const bool is_sliced = shape->row.plan.is_sliced();
  const std::lock_guard lock(mutex_);
  ledger::LaunchTimes& times = shape->row.times;

  double running_ms = 0;
  double compile_ms = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const double piece_ms = pieces[i].run_ms();
    const double delay_ms = compile_ms_of(counted, pieces[i]);
    running_ms += piece_ms;
    compile_ms += delay_ms;
    if (is_sliced) times.slices.add({1, piece_ms > ledger_.max_launch_ms ? 1U : 0U, piece_ms});
    if (spans[i] == nullptr) continue;
    spans[i]->compile_ms = delay_ms;
    spans[i]->set_times(pieces[i]);
  }
  times.compile_ms += compile_ms;

  // The pauses between the pieces of a split are part of what it costs.
  const double ms = is_sliced || compile_ms > 0
                        ? running_ms
                        : EventTimes::ms_between(pieces.front().started, pieces.back().ended);
  if (ms == 0) return;
  if (counted.is_first) {
    times.add_first(ms);
  } else {
    times.add_later(ms, counted.chance);
    const auto weight = static_cast<double>(std::min(times.timed, kRecentLaunches));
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

void Recorder::add_definition(const runtime::KernelRecord& kernel) {
  ledger::Definition* definition =
      kernel.definition.line != 0 ? ledger_.definitions.claim() : nullptr;
  if (definition == nullptr) return;
  definition->file.set(kernel.definition.file);
  definition->line = kernel.definition.line;
  if (kernel.first_line.find(kernel.name) != std::string::npos) {
    definition->text.set(kernel.first_line);
  }
  definition->kernel_id = kernel.id;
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

  const std::size_t earlier_sizes = size_counts_[key.kernel_id]++;
  if (earlier_sizes == 0) add_definition(*launch.kernel.record);
  if (ledger_.rows.taken >= kRowsForSizes || earlier_sizes >= kSizesPerKernel) {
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
