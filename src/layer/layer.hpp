#pragma once

#include "layer/kernels.hpp"
#include "layer/recorder.hpp"
#include "layer/transfers.hpp"
#include "layer/tuner.hpp"

namespace ndfit::layer {

/// All that the layer knows, over any table of OpenCL functions.
struct Layer {
  /// The ledger is null unless `ndfit run` wants a report. The clock counts from the run's start.
  Layer(const runtime::OpenCl& below, const runtime::Settings& own_settings,
        ledger::Ledger* shared = nullptr,
        std::function<double()> elapsed_ms = tuning::started_clock());

  /// Whether another ndfit in the process does the work: a second copy of the layer that is nearer
  /// to the driver, or a library that is too old to hand its calls to this one.
  bool stands_aside() const;

  const runtime::OpenCl next;
  ledger::Ledger* const ledger;
  const ledger::Mode mode;
  const runtime::Settings settings;
  const store::Results results;
  const Services services{next, settings, results, mode.tunes, /*reports=*/ledger != nullptr};
  runtime::Launcher launcher{next};

  Objects objects;
  DeadlockHazards hazards{next};
  const std::unique_ptr<Capture> capture;  ///< Null without --export.
  Programs programs{services, objects, capture.get()};
  Kernels kernels{services, objects, mode.tunes || mode.captures() || settings.max_launch_ms > 0};
  Queues queues{next, objects, ledger != nullptr ? &mode : nullptr};

  // These three are null without a ledger.
  const std::unique_ptr<Timeline> timeline;
  const std::unique_ptr<Recorder> recorder;
  const std::unique_ptr<Transfers> transfers;

  const std::unique_ptr<Tuner> tuner;  ///< Null without --tune.
  runtime::Engine engine;

  std::atomic<bool> has_met_old_library{false};
};

/// The table of functions that passes each call through `layer`. OpenCL's functions carry no
/// context, so every table serves the layer that was given last.
runtime::OpenCl table_through(Layer& layer);

/// Hooks the functions that make and build programs.
void hook_programs(runtime::OpenCl& table, Layer& layer);

/// Wraps the table's functions that move memory. The layer must have a ledger.
void hook_transfers(runtime::OpenCl& table, Layer& layer);

/// Hooks the two look-ups of functions by name. Through them the library also finds the layer, and
/// is then given `profiling_info`.
void hook_extensions(runtime::OpenCl& table, Layer& layer,
                     decltype(runtime::OpenCl::clGetEventProfilingInfo) profiling_info);

}  // namespace ndfit::layer
