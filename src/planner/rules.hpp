// What a launch is allowed to do. Everything that bears on safety is decided here: the planner
// offers only what these rules allow, and is_safe holds any other plan to them.
#pragma once

#include "model/devices/device.hpp"
#include "planner/compiled_shapes.hpp"

namespace ndfit::planner {

/// Everything that a plan depends on. The device and the kernel are borrowed.
struct Request {
  const model::Device& device;
  const model::Kernel& kernel;
  Range range;
  /// `options.local` says which local size the caller gave, and kept_local whether it must stay.
  Options options{};
  bool disabled = false;
  /// On a driver that compiles each shape, use only the reusable shapes of compiled_shapes.hpp.
  bool reusable_shapes_only = false;
  /// The shape is being rehearsed, or has won a rehearsal.
  bool is_tuned = false;
  /// Use only these shapes, which the driver has compiled already. The set is borrowed.
  const CompiledShapes* compiled = nullptr;
  /// The user allows a given local size to be replaced, where the kernel could not notice.
  bool overrides_local = false;
  /// Without that permission, only a shape that was measured to be faster may replace it.
  bool tuning_may_replace_local = false;
  /// Every plan but the plain call is to run on the kernel's twin of this form.
  TwinForm twin_form = TwinForm::none;
  /// How far a group's tile in local memory reaches past the group on each side, if the caller
  /// says.
  std::optional<Extent> halo{};
};

/// Sets the unused dimensions to size 1 and offset 0.
Request normalized(Request request);

/// Whether the range is non-empty and within the device's size_t. Any other gets the plain call.
bool is_plannable(const Request& request);

/// Whether the caller limits the local size.
bool constrains(const Options& options);

/// The local size that the plain call is given, or else must have. Zeros if the driver chooses.
Extent written_local(const Request& request);

/// The local size that every plan must have, or zeros if there is none.
Extent kept_local(const Request& request);

/// For a call that the driver would refuse for its local size: a legal one that it may be given
/// instead. Nothing if the call is legal, or `overrides_local` does not allow a change.
std::optional<Extent> mended_local(const Request& request);

/// Whether the caller may have sized buffers by the plan, so that no other shape will do.
bool is_binding(const Request& request);

/// The same for a plan whose kernel could not be looked up. It errs towards true.
bool may_be_binding(const LaunchPlan& plan);

/// Whether a measurement may give this launch any shape, without the kernel's noticing.
bool may_tune(const Request& request);

/// Whether a twin of this form could run this launch. It need not exist yet.
bool may_have_twin(const Request& request, TwinForm form);

struct Rules {
  explicit Rules(const Request& request);

  bool may_choose = false;   ///< ndfit may pick a local size that divides the range.
  bool must_choose = false;  ///< The caller has constraints that the driver would ignore.
  bool may_split = false;
  bool may_be_non_uniform = false;
  Extent max_padded{};  ///< For each dimension, the largest global size allowed.
  bool may_pad = false;
  bool power_of_two = false;
  std::size_t max_items = 1;
};

/// The elements in the tile of one group, its halo included.
std::size_t tile_items(const Extent& local, const Extent& halo, unsigned dims);

/// Whether a piece of ndfit's choosing keeps the limits of device, kernel, driver and caller.
bool fits(const Request& request, const Rules& rules, const Piece& piece);

/// Whether `plan` may be enqueued for the request, whoever made it: the rules allow its strategy,
/// and it runs each work-item exactly once. It is a second check, in plan_check.cpp.
bool is_safe(Request request, const LaunchPlan& plan);

}  // namespace ndfit::planner
