#include "ledger/rehearsed.hpp"

namespace ndfit::ledger {

MeasuredEdit::MeasuredEdit(const tuning::Edit& edit,
                           const std::vector<std::string>& parameter_names,
                           const twin::Constants& values)
    : tuning::Edit(edit) {
  const auto append = [](auto& list, const std::string& item) {
    list.set(list.get().empty() ? item : list.get() + ',' + item);
  };
  for (std::size_t i = 0; i < parameter_names.size(); ++i) {
    if (has_parameter(choice.assumptions.restricted, i)) append(restricted, parameter_names[i]);
    if (has_parameter(choice.assumptions.constant, i)) {
      append(constants, parameter_names[i] + " = " + std::to_string(values.at(i)));
    }
  }
}

}  // namespace ndfit::ledger
