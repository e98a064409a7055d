// Text for people: at most 100 columns wide, and coloured only on a terminal.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "text/numbers.hpp"

namespace ndfit::analyzer {

inline constexpr std::size_t kColumns = 100;

/// A bar that is `share` full.
std::string bar(double share, std::size_t width);

/// With control characters made harmless.
std::string printable(std::string text);

/// Prints one line on stderr. Unlike a Terminal, it does not throw if that cannot be written.
void print_error(const std::string& message);

/// One line on stderr that says how far long work has come. It is shown only on a terminal, and is
/// wiped when this ends.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(double share, const std::string& step) const;
};

using Row = std::vector<std::string>;

class Terminal {
 public:
  enum class Tone { plain, heading, warning };

  explicit Terminal(std::FILE* file = stdout);

  /// As it is, for code and for the compiler's form of message.
  void line(const std::string& text = "", Tone tone = Tone::plain) const;

  /// Wrapped, with each line indented.
  void paragraph(const std::string& text, Tone tone = Tone::plain, std::size_t indent = 0) const;

  /// The first row is the heading. The first `text_columns` are aligned left and the rest right.
  /// Columns that do not fit continue below.
  void table(const std::vector<Row>& rows, std::size_t text_columns = 1,
             std::size_t indent = 0) const;

 private:
  std::FILE* file_;
  bool has_colour_;
};

}  // namespace ndfit::analyzer
