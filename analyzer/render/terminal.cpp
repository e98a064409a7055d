#include "render/terminal.hpp"

#include <fmt/color.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "runtime/settings.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

constexpr std::size_t kGap = 2;

std::size_t width_of(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xC0) != 0x80; });
}

bool takes_escapes(std::FILE* file) {
  return isatty(fileno(file)) != 0 && runtime::environment("TERM") != "dumb";
}

// A line that wrapped could not be replaced.
void replace_line(const std::string& text) {
  if (takes_escapes(stderr)) std::fprintf(stderr, "\r\033[K\033[?7l%s\033[?7h", text.c_str());
}

}  // namespace

Progress::~Progress() { replace_line(""); }

void Progress::show(double share, const std::string& step) const {
  constexpr std::size_t kWidth = 30;
  replace_line(bar(std::min(share, 1.0), kWidth) + ' ' + printable(step));
}

std::string bar(double share, std::size_t width) {
  const auto full = static_cast<std::size_t>(std::lround(share * static_cast<double>(width)));
  return fmt::format("{:█<{}}{:░<{}}", "", full, "", width - full);
}

std::string printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return text;
}

void print_error(const std::string& message) {
  std::fputs(("ndfit: " + printable(message) + '\n').c_str(), stderr);
}

Terminal::Terminal(std::FILE* file)
    : file_(file), has_colour_(takes_escapes(file) && runtime::environment("NO_COLOR").empty()) {}

void Terminal::line(const std::string& text, Tone tone) const {
  fmt::text_style style;
  if (has_colour_ && tone == Tone::heading) style = fmt::emphasis::bold;
  if (has_colour_ && tone == Tone::warning) style = fg(fmt::terminal_color::red);
  fmt::print(file_, "{}\n", fmt::format(style, "{}", printable(text)));
}

void Terminal::paragraph(const std::string& text, Tone tone, std::size_t indent) const {
  const std::string margin(indent, ' ');
  std::string current;
  for (const std::string& word : split(text, ' ')) {
    if (!current.empty() && indent + width_of(current) + 1 + width_of(word) > kColumns) {
      line(margin + current, tone);
      current.clear();
    }
    current += (current.empty() ? "" : " ") + word;
  }
  line(margin + current, tone);
}

void Terminal::table(const std::vector<Row>& rows, std::size_t text_columns,
                     std::size_t indent) const {
  std::vector<std::size_t> widths(rows[0].size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  const auto cell = [&](const Row& row, std::size_t i) {
    const std::string padding(widths[i] - width_of(row[i]), ' ');
    return std::string(i == 0 ? indent : kGap, ' ') +
           (i < text_columns ? row[i] + padding : padding + row[i]);
  };

  for (std::size_t first = 1, last = 1; first < widths.size(); first = last) {
    std::size_t used = indent + widths[0];
    do {
      used += kGap + widths[last++];
    } while (last < widths.size() && used + kGap + widths[last] <= kColumns);

    if (first > 1) line();
    for (const Row& row : rows) {
      std::string text = cell(row, 0);
      for (std::size_t i = first; i < last; ++i) text += cell(row, i);
      text.resize(text.find_last_not_of(' ') + 1);
      line(text, &row == rows.data() ? Tone::heading : Tone::plain);
    }
  }
}

}  // namespace ndfit::analyzer
