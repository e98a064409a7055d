#pragma once

#include "input/files.hpp"
#include "render/terminal.hpp"
#include "running/export.hpp"

namespace ndfit::analyzer {

/// Only the kernels and sizes that took the most time.
void print(const Terminal& out, const Report& report);

/// Only the commands for the longest size of the longest kernels.
void print(const Terminal& out, const Export& exported);

Json report_json(const Report& report, const Export& exported);

/// One page that needs no other file.
std::string report_html(const Report& report);

/// The part of that page which shows what the run's time went on, and when.
std::string timeline_html(const Report& report);

/// In Chrome's trace format, which Perfetto opens.
std::string trace_text(const Report& report);

// The summary and the page share these.

/// "812 ms, 66% of the kernels' time", or "not timed".
std::string time_text(const Report& report, const ReportKernel& kernel);

/// "blur.cl:12; a launch took 1.20 ms to 3.40 ms", or as much of that as is known.
std::string place_and_extremes(const Report& report, const ReportKernel& kernel);

/// Each has a heading, and is empty if it would have no other row.
std::vector<Row> transfer_table(const Report& report);
std::vector<Row> baseline_table(const Report& report);

/// The heading of a kernel's table of sizes, and an entry's row in it. The first three are text.
Row size_columns();
Row size_row(const ReportEntry& entry);

}  // namespace ndfit::analyzer
