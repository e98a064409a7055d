// A poll is a place where a work-item can see what another has done: a volatile or atomic read, or
// a fence. A loop around one may wait for the other work-item.
#pragma once

#include "source/parse/tree.hpp"
#include "source/translation_unit.hpp"

namespace ndfit::source {

/// It errs towards true: any mention of something volatile counts, unless it is surely not read.
NodeMap<bool> find_polls(const Tree& tree, const TranslationUnit& unit, const Types& types);

}  // namespace ndfit::source
