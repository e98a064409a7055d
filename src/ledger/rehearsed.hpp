// What tuning made of one kernel at one size, in the form in which it lies in the ledger.
#pragma once

#include <atomic>

#include "ledger/text.hpp"
#include "tuning/edit.hpp"
#include "tuning/obstacle.hpp"

namespace ndfit::ledger {

struct MeasuredEdit : tuning::Edit {
  MeasuredEdit() = default;
  MeasuredEdit(const tuning::Edit& edit, const std::vector<std::string>& parameter_names,
               const twin::Constants& values);

  Text<256> restricted;  ///< "a,b,c".
  Text<256> constants;   ///< "n = 512,k = 3".
};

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
  bool has_edit() const { return has_result() && edit.speedup > 1; }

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
  Assumptions assumptions{};
  Extent local{};
  bool twin_does_not_pay = false;  ///< One was faster still, but by less than its loading takes.
  double speedup = 1;              ///< Measured.
  double speedup_of_local = 1;     ///< Measured, of the best shape with no twin.

  MeasuredEdit edit;  ///< It counts a twin that does not pay too, since an edit needs no loading.
};

}  // namespace ndfit::ledger
