#include "source/interpret/interpreter.hpp"
#include "source/parse/queries.hpp"

namespace ndfit::source {

Behaviour interpreter::Interpreter::run() && {
  const std::vector<std::string>& values = launch_.values;
  std::vector<Value> arguments;
  for (const Node* parameter : parameters_of(launch_.kernel)) {
    const std::size_t position = arguments.size();
    const std::string_view bytes = position < values.size() ? values[position] : std::string_view();
    arguments.push_back(value_of_argument(*parameter->entity, bytes));
  }
  try {
    enter(launch_.kernel, arguments);
  } catch (const TooComplex&) {
    lose_track();
  }
  Behaviour result = tally_.result(has_followed_all_);
  result.divergence = std::move(divergence_);
  result.id_limits = std::move(id_limits_);
  return result;
}

Behaviour interpret(const Launch& launch, const TranslationUnit& unit, const Program& program,
                    Budget& budget) {
  return interpreter::Interpreter(launch, unit, program, budget).run();
}

}  // namespace ndfit::source
