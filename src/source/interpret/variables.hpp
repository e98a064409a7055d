// The private variables that are alive at one point of the walk, and what branches do to them.
#pragma once

#include "source/interpret/value.hpp"

namespace ndfit::source::interpreter {

class Variables {
 public:
  /// A point of the walk to come back to.
  struct Mark {
    std::size_t variables = 0;
    std::size_t cells = 0;
    std::size_t changes = 0;
  };

  /// The budget is borrowed, and pays for the work done here.
  explicit Variables(Budget& budget) : budget_(budget) {}

  Mark mark() const { return {variables_.size(), cells_.size(), changes_.size()}; }

  /// Gives the address of a new variable with this many scalars.
  Scalar add(std::size_t scalars, const Value& value);

  /// Ends the variables that were added since the mark.
  void end_scope(const Mark& mark);

  /// False for an address in memory, and for a pointer that has outlived its variable.
  bool holds(const Scalar& address) const {
    return address.target >= 0 && static_cast<std::size_t>(address.target) < variables_.size();
  }

  /// For these it must hold the address. Where its offset is not known, any cell may be meant.
  std::size_t cells_of(const Scalar& address) const { return variables_[address.target].cells; }
  Scalar read(const Scalar& address);
  void write(const Scalar& address, const Scalar& scalar);

  /// Allows for the code since the mark having run in whole, in part or not at all. Returns whether
  /// any variable now differs from what it was at the mark.
  bool merge_since(const Mark& mark, const Deciders& deciders);

 private:
  struct Variable {
    std::size_t first_cell = 0;
    std::size_t cells = 0;
    bool is_too_large = false;  ///< It has one cell, which blurs all that it gets.
  };

  struct Change {
    std::size_t cell = 0;
    Scalar before;
  };

  std::optional<std::size_t> cell_at(const Scalar& address) const;
  void set(std::size_t cell, const Scalar& scalar);

  Budget& budget_;
  std::vector<Variable> variables_;
  std::vector<Scalar> cells_;
  std::vector<Change> changes_;
};

}  // namespace ndfit::source::interpreter
