#include "source/preprocess/constants.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <sstream>

namespace ndfit::source {
namespace {

// Operands are kept below 2^31 wherever they could grow, so no result overflows 64 bits.
constexpr std::int64_t kIntMax = std::numeric_limits<std::int32_t>::max();
constexpr std::int64_t kIntBits = 32;

bool fits_int(std::int64_t value) { return value >= -kIntMax && value <= kIntMax; }
Number truth(bool is_true) { return {is_true ? 1 : 0}; }

Constant exact_real(double value) {
  const bool is_in_range = value >= -kIntMax && value <= kIntMax;
  if (!is_in_range || static_cast<float>(value) != value) return {};
  return Number{0, false, static_cast<float>(value)};
}

// std::from_chars reads no double in libc++ before 20, and strtod follows the program's locale.
Constant real_of(std::string_view text) {
  if (text.back() == 'f' || text.back() == 'F') text.remove_suffix(1);
  std::istringstream digits{std::string(text)};
  digits.imbue(std::locale::classic());
  double value = 0;
  return digits >> value && digits.eof() ? exact_real(value) : std::nullopt;
}

template <typename Value>
std::optional<bool> compare(std::string_view operation, Value a, Value b) {
  if (operation == "==") return a == b;
  if (operation == "!=") return a != b;
  if (operation == "<") return a < b;
  if (operation == ">") return a > b;
  if (operation == "<=") return a <= b;
  if (operation == ">=") return a >= b;
  return std::nullopt;
}

Constant apply_to_reals(std::string_view operation, const Number& left, const Number& right) {
  const auto as_real = [](const Number& number) -> Constant {
    if (number.has_wrapped()) return std::nullopt;
    return number.real ? number : exact_real(static_cast<double>(number.value));
  };
  if (!as_real(left) || !as_real(right)) return std::nullopt;
  const double a = *as_real(left)->real;
  const double b = *as_real(right)->real;
  if (const auto result = compare(operation, a, b)) return truth(*result);
  if (operation == "+") return exact_real(a + b);
  if (operation == "-") return exact_real(a - b);
  if (operation == "*") return exact_real(a * b);
  return operation == "/" && b != 0 ? exact_real(a / b) : std::nullopt;
}

// These operations give the same low bits at every width, so their operands may have wrapped.
std::optional<std::int64_t> apply_to_bits(std::string_view operation, std::int64_t a,
                                          std::int64_t b) {
  if (operation == "&") return a & b;
  if (operation == "|") return a | b;
  if (operation == "^") return a ^ b;
  if (!fits_int(a) || !fits_int(b)) return std::nullopt;
  if (operation == "+") return a + b;
  if (operation == "-") return a - b;
  if (operation == "*") return a * b;
  if (operation == "<<" && b >= 0 && b < kIntBits) return a * (std::int64_t{1} << b);
  return std::nullopt;
}

Constant apply_to_integers(std::string_view operation, const Number& left, const Number& right) {
  const bool is_shift = operation == "<<" || operation == ">>";
  const bool is_unsigned = left.is_unsigned || (right.is_unsigned && !is_shift);
  const std::int64_t a = left.value;
  const std::int64_t b = right.value;
  if (const auto bits = apply_to_bits(operation, a, b)) {
    return fits_int(*bits) ? Constant({*bits, is_unsigned}) : std::nullopt;
  }
  if (is_unsigned && (a < 0 || b < 0)) return std::nullopt;
  if (const auto result = compare(operation, a, b)) return truth(*result);
  if (operation == "/" && b != 0) return Number{a / b, is_unsigned};
  if (operation == "%" && b != 0) return Number{a % b, is_unsigned};
  if (operation == ">>" && b >= 0 && b < kIntBits) return Number{a >> b, is_unsigned};
  return std::nullopt;
}

}  // namespace

Constant value_of(const Token& literal) {
  constexpr std::size_t kMaxLength = 128;  // A literal is read often, so that must be quick.
  std::string_view text = literal.text;
  if (text.size() > kMaxLength) return std::nullopt;
  if (literal.kind == TokenKind::literal) {
    const bool is_plain = text.size() == 3 && text[0] == '\'' && text[2] == '\'' &&
                          text[1] >= ' ' && text[1] <= '~' && text[1] != '\\';
    return is_plain ? Constant({text[1]}) : std::nullopt;
  }
  const char marker = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ' ') : '\0';
  const int base = marker == 'x' ? 16 : marker == 'b' ? 2 : text.substr(0, 1) == "0" ? 8 : 10;
  if (base == 16 || base == 2) text.remove_prefix(2);

  std::int64_t value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  const std::string_view suffix = text.substr(static_cast<std::size_t>(stop - text.data()));
  if (error != std::errc() || suffix.find_first_not_of("uUlL") != std::string_view::npos) {
    return real_of(literal.text);
  }
  // Whether a large literal is signed depends on the width, and unsigned is the careful guess.
  return Number{value, value > kIntMax || suffix.find_first_of("uU") != std::string_view::npos};
}

int binding_of(const Token& token) {
  if (token.kind != TokenKind::punctuator || token.text.empty()) return 0;
  // clang-format off
  static constexpr std::array<std::pair<std::string_view, int>, 18> kOperators{{
      {"*", 10}, {"/", 10}, {"%", 10}, {"+", 9}, {"-", 9}, {"<<", 8}, {">>", 8},
      {"<", 7}, {">", 7}, {"<=", 7}, {">=", 7}, {"==", 6}, {"!=", 6},
      {"&", 5}, {"^", 4}, {"|", 3}, {"&&", 2}, {"||", 1}}};
  // clang-format on
  for (const auto& [text, binding] : kOperators) {
    if (text[0] == token.text[0] && token.is(text)) return binding;
  }
  return 0;
}

bool gives_truth(std::string_view operation) {
  return operation == "&&" || operation == "||" || compare(operation, 0, 0).has_value();
}

Constant apply_unary(std::string_view operation, const Constant& operand) {
  if (!operand || operation == "+") return operand;
  if (operation == "!") return truth(!operand->is_true());
  if (operation == "-") return apply_binary("-", Number{}, operand);
  return operation == "~" ? apply_binary("^", operand, Number{-1}) : std::nullopt;
}

Constant apply_binary(std::string_view operation, const Constant& left, const Constant& right) {
  if (operation == "&&" || operation == "||") {
    const bool decider = operation == "||";  // One operand with this truth settles it.
    if ((left && left->is_true() == decider) || (right && right->is_true() == decider)) {
      return truth(decider);
    }
    return left && right ? Constant(truth(!decider)) : std::nullopt;
  }
  if (!left || !right) return std::nullopt;
  return left->real || right->real ? apply_to_reals(operation, *left, *right)
                                   : apply_to_integers(operation, *left, *right);
}

Constant choose(const Constant& test, const Constant& if_true, const Constant& if_false) {
  if (!test) return std::nullopt;
  Constant chosen = test->is_true() ? if_true : if_false;
  const Constant& other = test->is_true() ? if_false : if_true;
  if (!chosen || (other && other->real.has_value() != chosen->real.has_value())) return {};
  // The branch that is not taken has a say in the type.
  chosen->is_unsigned = chosen->is_unsigned || !other || other->is_unsigned;
  return chosen;
}

}  // namespace ndfit::source
