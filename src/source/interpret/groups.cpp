// The interpreter's part for arithmetic that lines up with the groups. An id that is divided by the
// size of its group is the same for all of that group, and so is one that is compared with it.
#include "source/interpret/interpreter.hpp"

namespace ndfit::source::interpreter {
namespace {

using Kind = Alignment::Kind;

// Whether the operator treats all the ids in a run of this length alike, given its right operand.
bool ignores_place_in_run(std::string_view operation, std::optional<std::int64_t> right,
                          std::size_t length) {
  if (!right || length == 0) return false;
  const auto run = static_cast<std::int64_t>(length);
  if (operation == ">>")
    return *right >= 0 && *right < 32 && (std::int64_t{1} << *right) % run == 0;
  if (operation == "&") return is_power_of_two(length) && *right % run == 0;
  if (operation == ">" || operation == "<=") return (*right % run + 1) % run == 0;
  return lists("/ < >=", operation) && *right % run == 0;
}

}  // namespace

std::optional<Scalar> Interpreter::aligned_with_groups(std::string_view operation,
                                                       const Scalar& left,
                                                       const Scalar& right) const {
  const auto [kind, dim] = left.alignment;
  const Kind other = right.alignment.dim == dim ? right.alignment.kind : Kind::none;
  if (kind == Kind::none) return std::nullopt;
  if (other != Kind::none && other < kind && (operation == "+" || operation == "*")) {
    return aligned_with_groups(operation, right, left);
  }
  if (operation == "*" && kind == Kind::group_size && other == Kind::group_id) {
    Scalar start;
    start.alignment = {Kind::group_start, dim};
    return start;
  }
  if (kind != Kind::id) return std::nullopt;

  const bool is_whole_groups = other == Kind::group_size || other == Kind::group_start ||
                               ignores_place_in_run("/", right.number(), required_local_[dim]);
  if (operation == "+" && is_whole_groups) {
    Scalar id = left;
    if (other == Kind::group_start) id.steps[dim].is_global = true;
    return id;
  }
  const bool divides_or_compares = lists("/ < >=", operation);
  if ((divides_or_compares && is_whole_groups) ||
      ignores_place_in_run(operation, right.number(), required_local_[dim])) {
    return Scalar{};
  }
  const std::size_t lanes = dim == 0 && !required_sub_group_.empty() ? required_sub_group_[0] : 0;
  if ((divides_or_compares && other == Kind::sub_group_size) ||
      ignores_place_in_run(operation, right.number(), lanes)) {
    return unknown_in(Ids().set(kSubGroupId));
  }
  return std::nullopt;
}

}  // namespace ndfit::source::interpreter
