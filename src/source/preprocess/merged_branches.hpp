// A function with n independent #ifs has 2^n configurations. Where that is too many, the branches
// that are whole statements are read all at once, one after another: together they reach what each
// does.
#pragma once

#include "source/preprocess/expander.hpp"

namespace ndfit::source {

/// The texts of the tokens of TokenKind::branch_edge. No source can spell them.
inline constexpr std::string_view kBranchStart = "#{";
inline constexpr std::string_view kBranchEnd = "#}";

/// A copy of the passages in which, from `first` on, each uncertain one that looks like whole
/// statements is always compiled, between two edges. Their tokens go into `storage`.
std::vector<Passage> merge_branches(std::vector<Passage> passages, std::size_t first,
                                    Budget& budget, std::deque<Tokens>& storage);

}  // namespace ndfit::source
