#include "source/interpret/variables.hpp"

#include <unordered_set>
#include <utility>

namespace ndfit::source::interpreter {

Scalar Variables::add(std::size_t scalars, const Value& value) {
  const bool is_too_large = scalars > kMaxCells;
  const Variable variable{cells_.size(), is_too_large ? 1 : scalars, is_too_large};
  budget_.spend(variable.cells - 1);
  if (value.size() == variable.cells) {
    cells_.insert(cells_.end(), value.begin(), value.end());
  } else {
    cells_.insert(cells_.end(), variable.cells, scalar_of(value));
  }
  Scalar address = constant(0);
  address.target = static_cast<Target>(variables_.size());
  variables_.push_back(variable);
  return address;
}

void Variables::end_scope(const Mark& mark) {
  variables_.resize(mark.variables);
  cells_.resize(mark.cells);
}

std::optional<std::size_t> Variables::cell_at(const Scalar& address) const {
  const Variable& variable = variables_[address.target];
  const bool is_inside =
      address.constant >= 0 && address.constant < static_cast<std::int64_t>(variable.cells);
  if (!is_inside || variable.is_too_large) return std::nullopt;
  return variable.first_cell + static_cast<std::size_t>(*address.constant);
}

Scalar Variables::read(const Scalar& address) {
  if (const auto cell = cell_at(address)) return cells_[*cell];
  const Variable& variable = variables_[address.target];
  budget_.spend(variable.cells);
  Scalar result = chosen_by({}, Deciders::of(address));
  for (std::size_t i = 0; i < variable.cells; ++i) {
    result = mixed(result, cells_[variable.first_cell + i]);
  }
  return result;
}

void Variables::write(const Scalar& address, const Scalar& scalar) {
  if (const auto cell = cell_at(address)) return set(*cell, scalar);
  const Variable& variable = variables_[address.target];
  const Scalar written = chosen_by(scalar, Deciders::of(address));
  for (std::size_t cell = variable.first_cell; cell < variable.first_cell + variable.cells;
       ++cell) {
    set(cell, mixed(cells_[cell], written));
  }
}

void Variables::set(std::size_t cell, const Scalar& scalar) {
  budget_.spend();
  changes_.push_back({cell, std::exchange(cells_[cell], scalar)});
}

bool Variables::merge_since(const Mark& mark, const Deciders& deciders) {
  // A case label inside a branch may have merged its changes already.
  if (mark.changes >= changes_.size()) return false;
  budget_.spend(changes_.size() - mark.changes);
  // A break or a return can leave with any value that a cell has had, so all of them are merged.
  // Only each cell's oldest change is kept, for the branches that enclose this one.
  std::unordered_set<std::size_t> merged;
  std::size_t kept = mark.changes;
  for (std::size_t i = mark.changes; i < changes_.size(); ++i) {
    const Change change = changes_[i];
    if (change.cell >= mark.cells) continue;
    cells_[change.cell] = either(change.before, cells_[change.cell]);
    if (merged.insert(change.cell).second) changes_[kept++] = change;
  }
  changes_.resize(kept);

  bool has_changed = false;
  for (std::size_t i = mark.changes; i < kept; ++i) {
    Scalar& scalar = cells_[changes_[i].cell];
    scalar = chosen_by(scalar, deciders);
    has_changed = has_changed || !(scalar == changes_[i].before);
  }
  return has_changed;
}

}  // namespace ndfit::source::interpreter
