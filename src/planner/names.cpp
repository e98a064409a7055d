// The words for verdicts, strategies and reasons.
#include <ndfit/plan.hpp>

namespace ndfit {

const char* name(Verdict verdict) noexcept {
  switch (verdict) {
    case Verdict::unknown: break;
    case Verdict::group_dependent: return "group-dependent";
    case Verdict::size_dependent: return "size-dependent";
    case Verdict::guarded: return "guarded";
    case Verdict::splittable: return "splittable";
  }
  return "unknown";
}

const char* name(Strategy strategy) noexcept {
  switch (strategy) {
    case Strategy::plain: break;
    case Strategy::divisor: return "divisor";
    case Strategy::non_uniform: return "non-uniform";
    case Strategy::pad: return "pad";
    case Strategy::split: return "split";
  }
  return "plain";
}

const char* describe(Reason reason) noexcept {
  switch (reason) {
    case Reason::invalid_launch: break;
    case Reason::disabled: return "ndfit is switched off";
    case Reason::local_size_given: return "the caller gave the local size";
    case Reason::required_size: return "the kernel requires its local size";
    case Reason::unknown_kernel: return "ndfit cannot tell what the kernel depends on";
    case Reason::group_dependent: return "the kernel depends on its work-group";
    case Reason::driver_is_good:
      return "the driver's shape has no cliff that another is predicted to cure";
    case Reason::no_better_divisor:
      return "this kernel on this driver allows only divisors, and the range has no better one";
    case Reason::constrained: return "the best local size within the limits of caller and kernel";
    case Reason::idle_lanes: return "the driver's shape would leave lanes idle";
    case Reason::idle_units: return "the driver's shape would leave compute units idle";
    case Reason::memory_order: return "the driver's shape would walk memory in a slow order";
    case Reason::group_overhead: return "the driver's shape would spend more time starting groups";
    case Reason::slow_search: return "the driver would be slow to find a local size";
    case Reason::faster_on_balance: return "that is predicted to be faster, for no single reason";
    case Reason::fewer_compiles: return "the driver would compile the kernel again for its shape";
    case Reason::tuned: return "tuning chose that shape";
    case Reason::refused:
      return "the driver refused ndfit's shape, or another thread was blocked on the queue";
    case Reason::unknown_order:
      return "the kernel's order in memory is unknown, and no shape wins clearly in every order";
    case Reason::unsure_gain: return "another shape may be faster, but only a measurement can tell";
    case Reason::unmeasured_device:
      return "ndfit has no measured model of this device, and no shape is sure to beat the "
             "driver's";
    case Reason::twin_forced: return "NDFIT_TWINS asks for a twin wherever one is allowed";
    case Reason::twin_stood_aside:
      return "its tuned twin needs other integers, or buffers that do not overlap";
    case Reason::time_limit: return "it is cut into slices, to keep the time limit for a launch";
  }
  return "the launch is empty or invalid, so the driver answers it";
}

}  // namespace ndfit
