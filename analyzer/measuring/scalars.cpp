#include "measuring/scalars.hpp"

#include <CL/cl_half.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <regex>

#include "input/expression.hpp"

namespace ndfit::analyzer {
namespace {

// Relative to the larger value, or to 1, which is the scale of the inputs. A half has 11 bits, so
// its tolerance is a few of its steps.
constexpr double kRoundingTolerance = 1e-4;
constexpr double kHalfRoundingTolerance = 4e-3;

template <typename Value>
Value read(const unsigned char* from) {
  Value value{};
  std::memcpy(&value, from, sizeof value);
  return value;
}

// A number as C spells it, read with no loss: 0x9E3779B97F4A7C15, -7L, 0.5f or inf.
template <typename Value>
bool store_literal(std::string_view text, unsigned char* to) {
  Value value{};
  std::from_chars_result result{};
  if constexpr (std::is_floating_point_v<Value>) {
    // std::from_chars reads no float in libc++ before 20.
    const std::string digits(text);
    char* end = nullptr;
    errno = 0;
    value = std::is_same_v<Value, float> ? std::strtof(digits.c_str(), &end)
                                         : std::strtod(digits.c_str(), &end);
    if (end == digits.c_str() || (errno == ERANGE && std::isinf(value))) return false;
    result.ptr = text.data() + (end - digits.c_str());
  } else {
    const bool is_hexadecimal = text.substr(0, 2) == "0x";
    if (is_hexadecimal) text.remove_prefix(2);
    result =
        std::from_chars(text.data(), text.data() + text.size(), value, is_hexadecimal ? 16 : 10);
  }
  const std::string_view suffix = text.substr(result.ptr - text.data());
  const char* letters = std::is_floating_point_v<Value> ? "f" : "ul";
  if (result.ec != std::errc() || suffix.find_first_not_of(letters) != std::string_view::npos)
    return false;
  std::memcpy(to, &value, sizeof value);
  return true;
}

template <typename Value>
Scalar scalar(const char* name) {
  constexpr bool kIsFloat = std::is_floating_point_v<Value>;
  constexpr double kLimit = kIsFloat ? std::numeric_limits<double>::max() : kExactLimit;
  return {name,
          sizeof(Value),
          kIsFloat,
          std::max(static_cast<double>(std::numeric_limits<Value>::lowest()), -kLimit),
          std::min(static_cast<double>(std::numeric_limits<Value>::max()), kLimit),
          [](double number, unsigned char* to) {
            const auto value = static_cast<Value>(number);
            std::memcpy(to, &value, sizeof value);
          },
          [](const unsigned char* from) { return static_cast<double>(read<Value>(from)); },
          store_literal<Value>,
          [](const unsigned char* from) { return fmt::format("{}", +read<Value>(from)); }};
}

void store_half(double number, unsigned char* to) {
  const cl_half value = cl_half_from_double(number, CL_HALF_RTE);
  std::memcpy(to, &value, sizeof value);
}

double load_half(const unsigned char* from) { return cl_half_to_float(read<cl_half>(from)); }

Scalar half() {
  constexpr double kLargest = 65504;
  const auto store_text = [](std::string_view text, unsigned char* to) {
    std::array<unsigned char, sizeof(double)> wide{};
    if (!store_literal<double>(text, wide.data())) return false;
    const auto number = read<double>(wide.data());
    store_half(number, to);
    return std::abs(number) <= kLargest || !std::isfinite(number);
  };
  return {"half",
          sizeof(cl_half),
          /*is_float=*/true,
          -kLargest,
          kLargest,
          store_half,
          load_half,
          store_text,
          [](const unsigned char* from) { return fmt::format("{}", load_half(from)); }};
}

}  // namespace

bool Scalar::holds(double value) const {
  if (is_float && !std::isfinite(value)) return true;
  return value >= least && value <= most && (is_float || value == std::floor(value));
}

bool Scalar::are_close(const unsigned char* a, const unsigned char* b) const {
  if (!is_float) return std::memcmp(a, b, bytes) == 0;
  const double x = load(a);
  const double y = load(b);
  const double tolerance = bytes == sizeof(cl_half) ? kHalfRoundingTolerance : kRoundingTolerance;
  return x == y || (std::isnan(x) && std::isnan(y)) ||
         (std::isfinite(x - y) &&
          std::abs(x - y) <= tolerance * std::max({std::abs(x), std::abs(y), 1.0}));
}

const std::vector<Scalar>& all_scalars() {
  static const std::vector scalars{scalar<std::int8_t>("char"),
                                   scalar<std::uint8_t>("uchar"),
                                   scalar<std::int16_t>("short"),
                                   scalar<std::uint16_t>("ushort"),
                                   scalar<std::int32_t>("int"),
                                   scalar<std::uint32_t>("uint"),
                                   scalar<std::int64_t>("long"),
                                   scalar<std::uint64_t>("ulong"),
                                   half(),
                                   scalar<float>("float"),
                                   scalar<double>("double")};
  return scalars;
}

std::optional<NumberType> find_number_type(const std::string& name) {
  static const std::regex pattern("(?:atomic_)?([a-z]+)(2|3|4|8|16)?");
  std::smatch parts;
  std::regex_match(name, parts, pattern);
  for (const Scalar& each : all_scalars()) {
    if (parts[1] == each.name)
      return NumberType{&each, parts[2].matched ? std::stoul(parts[2]) : 1};
  }
  return std::nullopt;
}

}  // namespace ndfit::analyzer
