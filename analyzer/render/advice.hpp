#pragma once

#include "advice/advice.hpp"
#include "input/files.hpp"
#include "render/terminal.hpp"

namespace ndfit::analyzer {

void print(const Terminal& out, const Advice& advice);
Json advice_json(const Advice& advice);

/// In its place, for a kernel that has a `refusal`.
Json refusal_json(const Target& target, const AdvisedKernel& kernel);

}  // namespace ndfit::analyzer
