// The edits that a report suggests.
#include <fmt/format.h>

#include <map>

#include "advice/diagnosis.hpp"
#include "running/entry.hpp"

namespace ndfit::analyzer {
namespace {

// The model is rough, so no edit is suggested for a smaller predicted loss than this.
constexpr double kWastefulSlowdown = 1.2;

constexpr double kVisibleShareOfRun = 0.01;

// A grid-stride loop that makes one trip does no harm. A trip that only touches memory takes about
// a nanosecond, so a work-item that takes this long has probably made many.
constexpr double kLeastLoopingItemNs = 16;

// What a grid-stride loop is taken to lose. Those that were measured lost more.
constexpr double kGridStrideSlowdown = 2;

struct Edit {
  std::string text;
  double slowdown = 1;  ///< Predicted, for the launch as it ran against the edited one.
};

bool strides_on_a_cpu(const ReportEntry& entry) {
  const ledger::Row& row = entry.row();
  const auto items = static_cast<double>(volume(entry.range().size));
  return row.device.get().is_cpu() && row.grid_stride_line != 0 && items > 1 &&
         row.shape.twin_form != TwinForm::passes &&
         entry.used().each_ms().value_or(0) * 1e6 >= kLeastLoopingItemNs * items;
}

std::string edit_for_unknown_kernel(const ledger::Row& row) {
  switch (row.cause) {
    case source::Cause::linked_program:
      return "Compile all of its parts from source or SPIR-V, and load none from a binary.";
    case source::Cause::unknown_binary:  // The headline has the cure.
    case source::Cause::no_source: return "";
    default: return "Make the source readable to the scan; 'ndfit check' shows what stops it.";
  }
}

std::string edit_for_shape(const ReportEntry& entry) {
  const ledger::Row& row = entry.row();
  const bool is_given = is_set(row.given_local);
  const bool is_padded = entry.predicted.ideal.global != entry.range().size;
  const std::string local = to_text(entry.predicted.ideal.local, entry.range().dims);
  if (entry.predicted.would_be_overridden) {
    return fmt::format(
        "Pass NULL as the local size, or run with --override-local, which would use groups of {}. "
        "The kernel cannot see its groups.",
        local);
  }
  switch (entry.verdict()) {
    case Verdict::unknown: return is_given ? "" : edit_for_unknown_kernel(row);
    case Verdict::group_dependent:
      // It may count on the size that it is given, or have local arrays that fit only small groups.
      // Otherwise it must already cope with any size that a driver picks.
      if (is_given || row.facts.local_mem_bytes != 0) return "";
      if (row.cause == source::Cause::may_wait) return "";
      if (!is_padded) return fmt::format("Give a local size of {} in place of NULL.", local);
      return fmt::format(
          "Add NDFIT_RANGE and NDFIT_MASK_{}D(inside), so that the range can be padded to groups "
          "of {}. "
          "The padding's work-items still run, so each read and write for a work-item must then "
          "test "
          "'inside'. The number of groups changes too, so size any buffer for groups with "
          "ndfit::plan.",
          entry.range().dims, local);
    case Verdict::size_dependent:
      if (!is_padded) break;
      return fmt::format(
          "{} NDFIT_RANGE and NDFIT_GUARD_{}D, with ndfit_global_size for get_global_size, so that "
          "the range can be padded to groups of {}.",
          is_given ? "Pass NULL as the local size and add" : "Add", entry.range().dims, local);
    default: break;
  }
  if (row.shape.reason != Reason::disabled) return "";
  return fmt::format("None is needed: switched on, ndfit would use groups of {}.", local);
}

Edit edit_for(const ReportEntry& entry) {
  const ledger::Row& row = entry.row();
  if (strides_on_a_cpu(entry)) {
    return {grid_stride_advice(row.grid_stride_line, row.facts.safety.allows(TwinForm::passes)),
            kGridStrideSlowdown};
  }
  if (!entry.is_wasteful_as_written()) return {};
  return {edit_for_shape(entry), entry.predicted.used_ns / entry.predicted.ideal_ns};
}

}  // namespace

void suggest_edits(std::vector<ReportEntry>& entries, double run_ms) {
  // One edit serves all of a kernel's sizes.
  std::map<std::uint64_t, double> gains_ms;
  for (ReportEntry& entry : entries) {
    const Edit edit = edit_for(entry);
    if (edit.text.empty()) continue;
    entry.edit = edit.text;
    gains_ms[entry.row().entry.kernel_id] += entry.kernel_ms.value_or(0) * (1 - 1 / edit.slowdown);
  }
  for (ReportEntry& entry : entries) {
    if (gains_ms[entry.row().entry.kernel_id] < kVisibleShareOfRun * run_ms) entry.edit.clear();
  }
}

// A shape that tuning chose has been measured, so the model has no say.
bool ReportEntry::is_wasteful_as_written() const {
  const Reason why = row().shape.reason;
  return used().is_as_written() && why != Reason::tuned && why != Reason::refused &&
         !has_required_local() && predicted.has_cliff &&
         predicted.used_ns > kWastefulSlowdown * predicted.ideal_ns;
}

// Larger groups do not cure a grid-stride loop.
bool ReportEntry::would_gain_by_override() const {
  return is_wasteful_as_written() && predicted.would_be_overridden && !strides_on_a_cpu(*this);
}

}  // namespace ndfit::analyzer
