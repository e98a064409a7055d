#include "planner/rules.hpp"

namespace ndfit::planner {
namespace {

bool overlap(const Piece& a, const Piece& b) {
  for (unsigned d = 0; d < 3; ++d) {
    if (a.offset[d] >= b.offset[d] + b.global[d] || b.offset[d] >= a.offset[d] + a.global[d]) {
      return false;
    }
  }
  return true;
}

bool contains(const Range& range, const Piece& piece) {
  for (unsigned d = 0; d < 3; ++d) {
    if (piece.offset[d] < range.offset[d] || piece.global[d] > range.size[d] ||
        piece.offset[d] - range.offset[d] > range.size[d] - piece.global[d]) {
      return false;
    }
  }
  return true;
}

// Disjoint boxes inside the range cover it if their volumes add up to its own.
bool tiles_range(const LaunchPlan& plan) {
  std::size_t items = 0;
  for (unsigned i = 0; i < plan.piece_count; ++i) {
    const Piece& piece = plan.pieces[i];
    if (!contains(plan.range, piece) || !divides(piece.local, piece.global)) return false;
    for (unsigned j = 0; j < i; ++j) {
      if (overlap(piece, plan.pieces[j])) return false;
    }
    items += volume(piece.global);
  }
  return items == volume(plan.range.size);
}

// The guard relies on the padding being shorter than one group.
bool is_padded_to_local(const Range& range, const Rules& rules, const Piece& piece) {
  for (unsigned d = 0; d < 3; ++d) {
    if (piece.global[d] < range.size[d] || piece.global[d] > rules.max_padded[d] ||
        piece.global[d] - range.size[d] >= piece.local[d]) {
      return false;
    }
  }
  return divides(piece.local, piece.global);
}

}  // namespace

bool is_safe(Request request, const LaunchPlan& plan) {
  request.is_tuned = plan.reason == Reason::tuned;
  request.twin_form = plan.twin_form;
  if (plan.on_twin() && !may_have_twin(request, plan.twin_form)) return false;
  if (plan.strategy == Strategy::plain) return !plan.on_twin();
  const unsigned max_pieces = plan.strategy == Strategy::split ? plan.pieces.size() : 1;
  if (!is_plannable(request) || plan.piece_count == 0 || plan.piece_count > max_pieces) {
    return false;
  }

  const Rules rules(request);
  const Range& range = request.range;
  const Piece& main = plan.pieces[0];
  // A kept local size is the driver's to judge: NVIDIA runs groups above its reported limit.
  const bool is_kept = volume(main.local) != 0 && main.local == kept_local(request);
  if (!is_kept) {
    for (const Piece& piece : Pieces(plan)) {
      if (!rules.may_choose || !fits(request, rules, piece)) return false;
    }
  }

  switch (plan.strategy) {
    case Strategy::pad:
      return rules.may_pad && main.offset == range.offset && is_padded_to_local(range, rules, main);
    case Strategy::non_uniform:
      return rules.may_be_non_uniform && main.offset == range.offset && main.global == range.size;
    case Strategy::split: return rules.may_split && tiles_range(plan);
    default: return tiles_range(plan);
  }
}

}  // namespace ndfit::planner
