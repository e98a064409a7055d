#pragma once

#include "runtime/kernel_record.hpp"

namespace ndfit::runtime {

/// "it uses barrier, line 7".
std::string with_place(const source::Finding& finding);

/// These print one line on stderr, for NDFIT_LOG.
void log_line(const std::string& text);
void log_decision(const KernelRecord& kernel, const LaunchPlan& plan);

}  // namespace ndfit::runtime
