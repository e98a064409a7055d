#pragma once

#include "runtime/kernel_record.hpp"

namespace ndfit::runtime {

/// "it uses barrier, line 7".
std::string with_place(const source::Finding& finding);

/// For a launch that planner::plan_to_slice has refused. The finding is that of the kernel's
/// verdict.
std::string why_not_sliced(const model::Device& device, const model::Safety& safety,
                           const std::string& finding);

/// These print one line on stderr, for NDFIT_LOG.
void log_line(const std::string& text);
void log_decision(const KernelRecord& kernel, const LaunchPlan& plan);

}  // namespace ndfit::runtime
