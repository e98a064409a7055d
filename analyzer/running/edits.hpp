// The edits that a report suggests.
#pragma once

#include "running/entry.hpp"

namespace ndfit::analyzer {

/// Fills in each entry's `edit`, where one is safe as far as the scan can tell, and its kernel
/// stands to gain a visible share of a run that took `run_ms`.
void suggest_edits(std::vector<ReportEntry>& entries, double run_ms);

/// Whether it ran with a wasteful local size that --override-local would replace.
bool would_gain_by_override(const ReportEntry& entry);

/// Whether it ran as written, in a shape with a cliff that is predicted to cost much.
bool is_wasteful_as_written(const ReportEntry& entry);

}  // namespace ndfit::analyzer
