#include "layer/layer.hpp"

#include "runtime/layer_link.hpp"

namespace ndfit::layer {
namespace {

// The program may change its working directory before a result is stored.
std::filesystem::path from_any_directory(const std::filesystem::path& folder) {
  std::error_code error;
  return folder.empty() ? folder : absolute(folder, error);
}

runtime::Settings with_mode(runtime::Settings settings, const ledger::Mode& mode) {
  settings.compares = mode.compares;
  return settings;
}

runtime::Rehearse rehearsing_with(Tuner* tuner) {
  if (tuner == nullptr) return {};
  return [tuner](const auto& kernel, const auto& call) { tuner->consider(kernel, call); };
}

}  // namespace

Layer::Layer(const runtime::OpenCl& below, const runtime::Settings& own_settings,
             ledger::Ledger* shared, std::function<double()> elapsed_ms)
    : next(below),
      ledger(shared),
      mode(shared != nullptr ? shared->mode : ledger::Mode()),
      settings(with_mode(own_settings, mode)),
      results(from_any_directory(settings.store_folder)),
      capture(shared != nullptr && mode.captures() ? std::make_unique<Capture>(next, *shared)
                                                   : nullptr),
      timeline(shared != nullptr ? std::make_unique<Timeline>(*shared, std::move(elapsed_ms))
                                 : nullptr),
      recorder(shared != nullptr
                   ? std::make_unique<Recorder>(*shared, launcher, queues, *timeline, capture.get())
                   : nullptr),
      transfers(shared != nullptr ? std::make_unique<Transfers>(next, *shared, objects,
                                                                recorder->timer, *timeline)
                                  : nullptr),
      tuner(shared != nullptr && mode.tunes
                ? std::make_unique<Tuner>(services, launcher, *shared, hazards)
                : nullptr),
      engine(
          settings, kernels, launcher, recorder.get(), rehearsing_with(tuner.get()),
          {[this] { return hazards.has_pending_user_event(); }, DeadlockHazards::is_in_callback}) {
  if (shared != nullptr && settings.max_launch_ms > 0)
    shared->max_launch_ms = settings.max_launch_ms;
}

bool Layer::stands_aside() const {
  static const bool is_second_copy =
      runtime::find_layer(next) != nullptr ||
      next.clGetExtensionFunctionAddress(runtime::kOldLinkName) != nullptr;
  return is_second_copy || has_met_old_library;
}

}  // namespace ndfit::layer
