// A measured edit in words.
#pragma once

#include "ledger/rehearsed.hpp"

namespace ndfit::analyzer {

/// "restrict on a, b and c: 3.8 times, if they never overlap".
std::string describe(const ledger::MeasuredEdit& edit, const Range& range);

}  // namespace ndfit::analyzer
