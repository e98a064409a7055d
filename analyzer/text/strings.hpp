#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ndfit::analyzer {

bool contains(std::string_view text, std::string_view part);
std::string lower_case(std::string text);
std::string trimmed(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string replaced(std::string text, std::string_view from, std::string_view to);
std::vector<std::string> without_empty(std::vector<std::string> lines);

/// "a, b and c".
std::string listed(const std::vector<std::string>& items);

/// One word for a POSIX shell, in quotes if it needs them.
std::string shell_word(const std::string& text);

/// The choice that the fewest edits turn `word` into. There must be one.
std::string nearest(const std::string& word, const std::vector<std::string>& choices);

/// The same, but only if it is so close that `word` may be a slip of the pen or a part of it.
std::optional<std::string> close_match(const std::string& word,
                                       const std::vector<std::string>& choices);

/// The choice that `word` is a start of, or that a slip or two of the fingers turns into `word`.
std::optional<std::string> mistyped_word(const std::string& word,
                                         const std::vector<std::string>& choices);

}  // namespace ndfit::analyzer
