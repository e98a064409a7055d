// What the scan found, in the compiler's file:line:column: form and as JSON.
#pragma once

#include <map>

#include "input/files.hpp"
#include "render/terminal.hpp"
#include "source/scan.hpp"

namespace ndfit::analyzer {

/// A kernel's verdict on a driver that lacks the macro on which its verdict for any driver hangs.
struct OtherVerdict {
  std::string_view driver;
  std::string macro;
  Verdict verdict = Verdict::unknown;
};

/// One line each, never wrapped, so that editors and grep can read them. A note that holds for
/// several kernels stands only with the first.
class Findings {
 public:
  void add(const source::KernelScan& kernel, const std::optional<OtherVerdict>& other = {});
  void print(const Terminal& out) const;

 private:
  struct Line {
    std::string text;
    Terminal::Tone tone = Terminal::Tone::plain;
    std::size_t repeats = 0;
  };

  void add_note(const source::Finding& place, const std::string& subject, const std::string& rest);

  std::vector<Line> lines_;
  std::map<std::string, std::size_t> line_of_note_;
};

Json kernel_json(const source::KernelScan& kernel, const std::optional<OtherVerdict>& other = {});

}  // namespace ndfit::analyzer
