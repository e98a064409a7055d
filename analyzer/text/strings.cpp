#include "text/strings.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace ndfit::analyzer {
namespace {

// Leaving out the start or the end of a choice is free, so that "5750" finds "radeon-hd-5750".
std::size_t edits(std::string_view word, std::string_view choice) {
  std::vector<std::size_t> row(choice.size() + 1);
  for (const char letter : word) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t by_change = diagonal + (letter == choice[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({by_change, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return *std::min_element(row.begin(), row.end());
}

}  // namespace

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::string trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(kSpace) + 1));
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  std::string result;
  std::size_t done = 0;
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
    result.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  return result + text.erase(0, done);
}

std::vector<std::string> without_empty(std::vector<std::string> lines) {
  lines.erase(std::remove(lines.begin(), lines.end(), ""), lines.end());
  return lines;
}

std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) {
    if (!text.empty()) text += &item == &items.back() ? " and " : ", ";
    text += item;
  }
  return text;
}

std::string shell_word(const std::string& text) {
  const auto is_harmless = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=/.,:").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::all_of(text.begin(), text.end(), is_harmless)) return text;
  return '\'' + replaced(text, "'", R"('\'')") + '\'';
}

std::string nearest(const std::string& word, const std::vector<std::string>& choices) {
  const auto distance = [lower = lower_case(word)](const std::string& choice) {
    return std::pair(edits(lower, lower_case(choice)), choice.size());
  };
  return *std::min_element(choices.begin(), choices.end(),
                           [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
}

std::optional<std::string> close_match(const std::string& word,
                                       const std::vector<std::string>& choices) {
  constexpr std::size_t kShortestWord = 3;
  constexpr std::size_t kLettersPerEdit = 4;
  if (choices.empty() || word.size() < kShortestWord) return std::nullopt;
  std::string choice = nearest(word, choices);
  if (edits(lower_case(word), lower_case(choice)) > word.size() / kLettersPerEdit)
    return std::nullopt;
  return choice;
}

std::optional<std::string> mistyped_word(const std::string& word,
                                         const std::vector<std::string>& choices) {
  constexpr std::size_t kLettersPerEdit = 3;
  const auto letters = [](const std::string& text) {
    return replaced(replaced(lower_case(text), "-", ""), "_", "");
  };
  const std::string typed = letters(word);
  std::optional<std::string> best;
  std::size_t fewest = typed.size() / kLettersPerEdit + 1;
  for (const std::string& choice : choices) {
    const std::string meant = letters(choice);
    std::size_t count = std::max(edits(typed, meant), edits(meant, typed));
    const bool is_swapped =
        std::is_permutation(typed.begin(), typed.end(), meant.begin(), meant.end());
    if (is_swapped || meant.rfind(typed, 0) == 0) count = std::min<std::size_t>(count, 1);
    if (count >= fewest) continue;
    fewest = count;
    best = choice;
  }
  return best;
}

}  // namespace ndfit::analyzer
