// PoCL compiles a kernel again for each shape of its groups.
#pragma once

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "model/extent.hpp"

namespace ndfit::planner {

/// What PoCL compiles a kernel again for. Its cache names these "64-1-1-goffs0-smallgrid".
struct CompiledShape {
  static constexpr std::size_t kLeastWideGrid = 65535;

  explicit CompiledShape(const Piece& piece, TwinForm form = TwinForm::none) : twin_form(form) {
    if (has_one_thread_per_group(form)) return;
    local = piece.local;
    has_offset = is_set(piece.offset);
    is_wide = *std::max_element(piece.global.begin(), piece.global.end()) >= kLeastWideGrid;
  }

  bool operator<(const CompiledShape& other) const {
    return std::tie(local, twin_form, has_offset, is_wide) <
           std::tie(other.local, other.twin_form, other.has_offset, other.is_wide);
  }

  Extent local{1, 1, 1};
  TwinForm twin_form;
  bool has_offset = false;
  bool is_wide = false;
};

using CompiledShapes = std::set<CompiledShape>;

inline std::size_t count_missing(const CompiledShapes& shapes, const LaunchPlan& plan) {
  const Pieces pieces(plan);
  return std::count_if(pieces.begin(), pieces.end(), [&](const Piece& piece) {
    return shapes.count(CompiledShape(piece, plan.twin_form)) == 0;
  });
}

inline void add_shapes(CompiledShapes& shapes, const LaunchPlan& plan) {
  for (const Piece& piece : Pieces(plan)) shapes.emplace(piece, plan.twin_form);
}

/// To save compiles, ndfit keeps where it can to a few reusable shapes, which serve every size.
/// Each is a straight run of this many items along one dimension.
inline constexpr std::array<std::size_t, 6> kReusableRuns{1, 16, 64, 256, 1024, 4096};

inline bool is_reusable(const Extent& local) {
  const std::size_t run = *std::max_element(local.begin(), local.end());
  return run == volume(local) &&
         std::find(kReusableRuns.begin(), kReusableRuns.end(), run) != kReusableRuns.end();
}

/// Its remainders must run in groups of one, since only that shape fits any remainder.
inline bool is_reusable(const LaunchPlan& plan) {
  for (unsigned i = 1; i < plan.piece_count; ++i) {
    if (volume(plan.pieces[i].local) != 1) return false;
  }
  return is_reusable(plan.pieces[0].local);
}

}  // namespace ndfit::planner
