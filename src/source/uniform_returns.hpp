// Finds the returns that all work-items of a group take together. This is only advice: it decides
// whether a warning is given, and no verdict rests on it.
#pragma once

#include <set>

#include "source/parse/program.hpp"
#include "source/translation_unit.hpp"

namespace ndfit::source {

/// The `return` tokens of a kernel whose conditions have the same value throughout a group.
std::set<const Token*> uniform_returns(const Definition& kernel, const Unit& unit,
                                       const Program& program);

}  // namespace ndfit::source
