#include "source/interpret/scalar.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace ndfit::source::interpreter {
namespace {

using StepKind = Step::Kind;

constexpr Step kUnsettledStep{StepKind::unsettled};
constexpr Step kUnknownStep{StepKind::unknown};

// A quotient moves in stairs. Short ones, as over a subsampled plane, are close to a slope. Long
// ones are mostly half of a division into rows or tiles.
constexpr double kMaxFollowedDivisor = 4;

// Past this a double is no longer exact, and the kernel's own integers may have wrapped.
constexpr double kMaxExact = 0x1p53;

Step with_length(Step step, double length) {
  if (std::abs(length) > kMaxExact || (length == 0 && !step.is_exact)) return kUnknownStep;
  step.length = length;
  return length == 0 ? Step{} : step;
}

Step scaled(Step step, std::optional<double> factor) {
  if (step.kind == StepKind::none || factor == 0.0) return {};
  if (!step.is_followed()) return step;
  if (!factor) {
    return {StepKind::multiple, step.is_exact, false, static_cast<std::uint8_t>(step.factors + 1)};
  }
  step.is_exact = step.is_exact && std::abs(*factor) >= 1;
  return step.kind == StepKind::constant ? with_length(step, step.length * *factor) : step;
}

Step unfollowed(const Step& a, const Step& b) {
  return std::max(a.kind, b.kind) == StepKind::unknown ? kUnknownStep : kUnsettledStep;
}

// Gives a + sign * b.
Step added(Step a, const Step& b, double sign) {
  if (b.kind == StepKind::none) return a;
  if (a.kind == StepKind::none) return scaled(b, sign);
  if (a.kind != b.kind || !a.is_followed()) return unfollowed(a, b);
  a.is_exact = a.is_exact && b.is_exact;
  a.is_global = a.is_global && b.is_global;
  a.factors = std::max(a.factors, b.factors);
  if (a.kind == StepKind::constant) return with_length(a, a.length + sign * b.length);
  return sign < 0 ? kUnsettledStep : a;  // Two multiples may cancel.
}

// A mirrored border walks backwards, which costs the same as forwards.
bool are_alike(const Step& a, const Step& b) {
  return a.kind == b.kind && a.factors == b.factors && std::abs(a.length) == std::abs(b.length);
}

std::optional<double> power_of_two(std::optional<double> exponent) {
  constexpr double kMaxShift = 32;
  if (!exponent || *exponent < 0 || *exponent > kMaxShift) return std::nullopt;
  return std::exp2(*exponent);
}

// The factor by which the operator scales its left operand's steps, given its uniform right one.
// The outer optional is unset if the operator does not scale them, and the inner if by how much is
// not known.
std::optional<std::optional<double>> factor_of(std::string_view operation, const Scalar& right) {
  const std::optional<double> value = right.number();
  if (operation == "*") return std::make_optional(value);
  if (operation == "<<") return std::make_optional(power_of_two(value));
  if (operation != "/" && operation != ">>") return std::nullopt;
  const auto divisor = operation == "/" ? value : power_of_two(value);
  if (divisor >= 1 && divisor <= kMaxFollowedDivisor) return std::make_optional(1 / *divisor);
  return std::nullopt;
}

// A pointer that has no value yet counts as global, so that target gives way to any other.
Target either(Target a, Target b) {
  if (a == kGlobalMemory) return b;
  return b == kGlobalMemory || a == b ? a : kLostTarget;
}

// What is added to a scalar that moves has no say in its steps.
ParameterSet arguments_of_sum(const Scalar& a, const Scalar& b) {
  if (a.ids().any() == b.ids().any()) return a.arguments | b.arguments;
  return a.ids().any() ? a.arguments : b.arguments;
}

bool is_comparison(std::string_view operation) {
  return gives_truth(operation) && operation != "&&" && operation != "||";
}

// Beside a constant step, any multiple counts rows, whatever its value.
bool has_evident_order(const Scalar& scalar) {
  const auto is_constant = [](const Step& step) { return step.kind == StepKind::constant; };
  return std::any_of(scalar.steps.begin(), scalar.steps.end(), is_constant) &&
         std::all_of(scalar.steps.begin(), scalar.steps.end(), std::mem_fn(&Step::is_followed));
}

}  // namespace

Ids Scalar::ids() const {
  Ids ids;
  for (unsigned id = 0; id < kIdCount; ++id) ids[id] = steps[id].kind != StepKind::none;
  return ids;
}

bool Scalar::operator==(const Scalar& other) const {
  const auto is_same = [](const Step& a, const Step& b) {
    return are_alike(a, b) && a.is_exact == b.is_exact;
  };
  return constant == other.constant && target == other.target && arguments == other.arguments &&
         alignment.kind == other.alignment.kind &&
         std::equal(steps.begin(), steps.end(), other.steps.begin(), is_same);
}

Scalar constant(std::int64_t value) { return {{}, value}; }

Scalar unknown_in(Ids ids) { return chosen_by({}, {ids}); }

Scalar mixed(const Scalar& a, const Scalar& b) {
  Scalar result = unknown_in(a.ids() | b.ids());
  result.arguments = a.arguments | b.arguments;
  if (either(a.target, b.target) != kGlobalMemory) result.target = kLostTarget;
  return result;
}

Scalar applied(std::string_view operation, const Scalar& a, const Scalar& b) {
  const auto as_constant = [](const Scalar& scalar) {
    return scalar.number() ? Constant({*scalar.number()}) : std::nullopt;
  };
  if (const Constant value = apply_binary(operation, as_constant(a), as_constant(b))) {
    return constant(value->value);
  }
  if (operation == "*" && a.ids().none() && b.ids().any()) return applied(operation, b, a);

  Scalar result;
  result.arguments = a.arguments | b.arguments;
  const auto factor = b.ids().none() ? factor_of(operation, b) : std::nullopt;
  if (operation == "+" || operation == "-") {
    for (unsigned id = 0; id < kIdCount; ++id) {
      result.steps[id] = added(a.steps[id], b.steps[id], operation == "+" ? 1 : -1);
    }
    result.arguments = arguments_of_sum(a, b);
    // What is taken away may be as large, as the start of the group is.
    for (Step& step : result.steps)
      step.is_global = step.is_global && (operation == "+" || b.constant);
  } else if (is_comparison(operation) && applied("-", a, b).ids().none()) {
    return result;  // Its two sides move together.
  } else if (factor) {
    for (unsigned id = 0; id < kIdCount; ++id) result.steps[id] = scaled(a.steps[id], *factor);
  } else {
    result.steps = unknown_in(a.ids() | b.ids()).steps;
    // No value of n makes "i < n" or "i % n" move by a step.
    if (operation != "&&" && operation != "||") result.arguments = arguments_of_sum(a, b);
  }
  return result;
}

Scalar either(const Scalar& a, const Scalar& b) {
  if (a == b && a.ids().none()) return a;
  const bool do_both_move = a.ids().any() && b.ids().any();
  Scalar result{a.ids().any() ? a.steps : b.steps};
  result.target = either(a.target, b.target);
  const bool needs_only_the_choice = has_evident_order(a) && has_evident_order(b);
  if (!needs_only_the_choice) result.arguments = arguments_of_sum(a, b);
  if (a.constant == b.constant && a.target == b.target) result.constant = a.constant;
  if (a.alignment.kind == b.alignment.kind && a.alignment.dim == b.alignment.dim)
    result.alignment = a.alignment;
  for (unsigned id = 0; id < kIdCount; ++id) {
    Step& step = result.steps[id];
    if (do_both_move && !are_alike(a.steps[id], b.steps[id])) {
      step = unfollowed(a.steps[id], b.steps[id]);
    } else if (step.kind == StepKind::constant) {
      step.is_global = a.steps[id].is_global && b.steps[id].is_global;
      step.is_exact =
          a.steps[id].is_exact && b.steps[id].is_exact && a.steps[id].length == b.steps[id].length;
    }
  }
  return result;
}

Scalar chosen_by(Scalar scalar, const Deciders& deciders) {
  bool are_steps_certain = scalar.ids().any();
  for (unsigned id = 0; id < kIdCount; ++id) {
    Step& step = scalar.steps[id];
    if (deciders.ids[id] && step.kind == StepKind::none) {
      step = kUnknownStep;
      scalar.constant.reset();
    }
    if (deciders.ids.any() && step.kind == StepKind::unsettled) step = kUnknownStep;
    if (deciders.ids[id] && step.kind == StepKind::constant) step.is_exact = false;
    are_steps_certain = are_steps_certain && step.is_followed();
  }
  if (!are_steps_certain) scalar.arguments |= deciders.arguments;
  if (deciders.ids.any()) scalar.alignment = {};
  return scalar;
}

}  // namespace ndfit::source::interpreter
