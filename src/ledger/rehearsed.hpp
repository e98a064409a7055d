// What tuning made of one kernel at one size, in the form in which it lies in the ledger.
#pragma once

#include <atomic>

#include "ledger/text.hpp"
#include "model/extent.hpp"
#include "tuning/obstacle.hpp"

namespace ndfit::ledger {

struct Rehearsed {
  enum class State {
    unwritten,
    too_short,  ///< It has had too little of the kernels' time so far.
    obstructed,
    searching,
    stored,
    not_stored,  ///< The store could not be written.
    known,       ///< An earlier run has stored its result.
  };

  bool has_result() const { return state == State::stored || state == State::not_stored; }

  Text<128> kernel;
  std::uint64_t kernel_id = 0;
  Range range;
  Extent given_local{};
  std::atomic<State> state{State::unwritten};
  tuning::Obstacle obstacle = tuning::Obstacle::refused;

  std::atomic<unsigned> trials{0};  ///< So far.
  unsigned trials_with_other_bytes = 0;
  double spent_ms = 0;
  bool is_complete = true;  ///< If not, the budget ended the search.

  // The winner, which is the plain call if nothing beat that.
  Strategy strategy = Strategy::plain;
  TwinForm twin_form = TwinForm::none;
  Extent local{};
  bool twin_does_not_pay = false;  ///< One was faster still, but by less than its loading takes.
  double speedup = 1;              ///< Measured.
};

}  // namespace ndfit::ledger
