#include "planner/conditions.hpp"

#include <algorithm>
#include <cstdlib>

namespace ndfit::planner {
namespace {

// Flags, letters and the strides between neighbouring elements are all below this. Larger numbers
// are lengths and pitches, which may double or halve without changing how a kernel runs.
constexpr std::int64_t kLeastLarge = 256;

// From here on, numbers are seeds or the bits of a struct's floats, and all count as alike.
constexpr std::int64_t kLeastHuge = std::int64_t{1} << 23;

// A word that has taken more values than a flag does, and made no difference, is a counter.
constexpr std::size_t kMostValuesOfAFlag = 6;

std::int64_t magnitude(std::int32_t word) {
  return std::min(std::abs(std::int64_t{word}), kLeastHuge);
}

bool are_large_and_near(std::int32_t a, std::int32_t b) {
  const std::int64_t less = std::min(magnitude(a), magnitude(b));
  return less >= kLeastLarge && std::max(magnitude(a), magnitude(b)) <= 2 * less;
}

bool admits(const std::vector<std::int32_t>& values, std::int32_t word) {
  const auto is_alike = [&](std::int32_t value) {
    return word == value || are_large_and_near(word, value);
  };
  return values.empty() || std::any_of(values.begin(), values.end(), is_alike);
}

}  // namespace

Conditions Conditions::of(const Integers& integers) {
  Conditions conditions;
  for (std::size_t i = 0; i < integers.count; ++i) {
    conditions.values.push_back({integers.words[i]});
  }
  return conditions;
}

bool Conditions::hold_for(const Integers& integers) const {
  return values.size() == integers.count &&
         std::equal(values.begin(), values.end(), integers.words.begin(), admits);
}

bool Conditions::have_a_small_word() const {
  const auto is_small = [](std::int32_t value) { return magnitude(value) < kLeastLarge; };
  return std::any_of(values.begin(), values.end(), [&](const auto& of_word) {
    return std::any_of(of_word.begin(), of_word.end(), is_small);
  });
}

void Conditions::widen_to(const Integers& integers) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (admits(values[i], integers.words[i])) continue;
    values[i].push_back(integers.words[i]);
    if (values[i].size() > kMostValuesOfAFlag) values[i].clear();
  }
}

}  // namespace ndfit::planner
