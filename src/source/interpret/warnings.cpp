// The interpreter's part for warnings: barriers that only some work-items reach, and ids that
// outgrow their type.
#include <algorithm>
#include <cmath>

#include "source/interpret/interpreter.hpp"

namespace ndfit::source::interpreter {
namespace {

// The other functions of sub-groups allow some of their work-items to be absent.
constexpr std::string_view kNeedWholeSubGroup =
    "sub_group_barrier sub_group_all sub_group_any sub_group_broadcast sub_group_reduce_* "
    "sub_group_scan_* intel_sub_group_block_*";
constexpr std::string_view kNeedWholeGroup = "barrier wait_group_events async_work_* work_group_*";

// A longer step is more likely part of a hash, which is meant to wrap around.
constexpr double kLongestSignedStep = 1 << 17;
constexpr double kLongestUnsignedStep = 16;

}  // namespace

void Interpreter::Jumps::add(const Jumps& other) {
  for (unsigned id = 0; id < kIdCount; ++id) {
    if (returns[id] == nullptr) returns[id] = other.returns[id];
  }
  breaks |= other.breaks;
  continues |= other.continues;
}

// The ids that decide whether a work-item that has entered the function is here, returns aside.
Ids Interpreter::deciding_ids(const Frame& frame) {
  Ids ids = frame.conditions.ids | frame.jumps.breaks | frame.jumps.continues;
  for (const auto& pending : frame.gotos) ids |= pending.second;
  return ids;
}

void Interpreter::note_return(const Token& place, Ids ids) {
  for (unsigned id = 0; id < kIdCount; ++id) {
    if (ids[id] && frame_.jumps.returns[id] == nullptr) frame_.jumps.returns[id] = &place;
  }
}

void Interpreter::check_all_arrive(const Token& function) {
  if (divergence_) return;
  Ids harmful;
  if (lists(kNeedWholeGroup, function.text)) harmful.set();
  // Drivers cut sub-groups along x, and programs rely on that.
  if (lists(kNeedWholeSubGroup, function.text)) harmful.set(0);
  for (unsigned d = 0; d < 3; ++d) {
    if (required_local_[d] == 1) harmful.reset(d);
  }

  for (const Frame* frame = &frame_; frame != nullptr; frame = frame->caller) {
    for (unsigned id = 0; id < kIdCount; ++id) {
      const Token* early = frame->jumps.returns[id];
      if (!harmful[id] || early == nullptr) continue;
      const bool is_barrier = lists("barrier work_group_barrier sub_group_barrier", function.text);
      divergence_ = is_barrier
                        ? unit_.finding(Cause::return_before_barrier, *early)
                        : unit_.finding(Cause::return_before_collective, *early, function.text);
      return;
    }
    if ((deciding_ids(*frame) & harmful).any()) {
      divergence_ = unit_.finding(Cause::divergent_barrier, function);
      return;
    }
  }
}

void Interpreter::check_id_fits(const Value& value, const Node& place, const Type& type) {
  const Type& lane = type.lane();
  const bool is_short = lane.size == sizeof(std::int16_t);
  if (!lane.is(Type::Kind::integer) || (!is_short && lane.size != sizeof(std::int32_t))) return;
  const double longest_step = is_short           ? 1
                              : lane.is_unsigned ? kLongestUnsignedStep
                                                 : kLongestSignedStep;
  const double values = std::exp2(8 * *lane.size - (lane.is_unsigned ? 0 : 1));
  for (const Scalar& scalar : value) {
    for (unsigned d = 0; d < 3; ++d) {
      const Step& step = scalar.steps[d];
      const double length = std::abs(step.length);
      if (!step.is_global || length < 1 || length > longest_step) continue;
      // A test of the id may keep it small enough.
      if (frame_.conditions.ids[d] && place.type->size > lane.size) continue;
      const auto items = static_cast<std::uint64_t>(values / length);
      auto limit = std::find_if(id_limits_.begin(), id_limits_.end(),
                                [&](const IdLimit& known) { return known.dim == d; });
      if (limit != id_limits_.end() && limit->items <= items) continue;
      if (limit == id_limits_.end()) limit = id_limits_.emplace(limit);
      *limit = {d, items,
                unit_.finding(Cause::narrow_id, place.token().site(), integer_name(lane))};
    }
  }
}

}  // namespace ndfit::source::interpreter
