#include "source/interpret/interpreter.hpp"
#include "source/parse/queries.hpp"

namespace ndfit::source {

Behaviour interpreter::Interpreter::run(const std::vector<std::string>& values) && {
  std::vector<Value> arguments;
  for (const Node* parameter : parameters_of(kernel_)) {
    const std::size_t position = arguments.size();
    const std::string_view bytes = position < values.size() ? values[position] : std::string_view();
    arguments.push_back(value_of_argument(*parameter->entity, bytes));
  }
  try {
    enter(kernel_, arguments);
  } catch (const TooComplex&) {
    lose_track();
  }
  Behaviour result = tally_.result(has_followed_all_);
  result.divergence = std::move(divergence_);
  result.id_limits = std::move(id_limits_);
  return result;
}

Extent required_local(const Tree& kernel) {
  const Nodes header{kernel.nodes.data(), kernel.root().last().subtree().begin()};
  for (const Node& node : header) {
    if (!node.is(Syntax::attribute) || attribute_name(node.token()) != "reqd_work_group_size" ||
        node.child_count() != 3) {
      continue;
    }
    Extent local{};
    unsigned dim = 0;
    for (const Node& extent : node.children()) {
      local[dim++] = as_count(constant_value(extent)).value_or(0);
    }
    if (volume(local) != 0) return local;
  }
  return {0, 0, 0};
}

Behaviour interpret(const Tree& kernel, const TranslationUnit& unit, const Program& program,
                    Budget& budget, const std::vector<std::string>& values) {
  return interpreter::Interpreter(kernel, unit, program, budget).run(values);
}

}  // namespace ndfit::source
