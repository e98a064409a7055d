#include "text/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/extent.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {

std::string with_commas(std::size_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string size_text(const Extent& size, unsigned dims) {
  return dims == 1 ? with_commas(size[0]) : to_text(size, dims);
}

std::string size_text(const Range& range) { return size_text(range.size, range.dims); }

std::string counted(std::size_t count, const std::string& noun, const char* plural_ending) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : plural_ending);
}

std::string percent(std::optional<double> share) {
  if (!share) return "-";
  if (*share > 0 && *share < 0.001) return "<0.1%";
  if (*share > 0.999 && *share < 1) return ">99.9%";
  return replaced(fmt::format("{:.1f}%", 100 * *share), ".0%", "%");
}

std::string rounded(std::optional<double> value) {
  if (!value) return "-";
  if (*value < 0) return '-' + rounded(-*value);
  const int decimals = *value > 0 ? 2 - static_cast<int>(std::floor(std::log10(*value))) : 0;
  return fmt::format("{:.{}f}", *value, std::clamp(decimals, 0, 9));
}

std::string duration_text(double ms) {
  return ms < 1000 ? rounded(ms) + " ms" : rounded(ms / 1000) + " s";
}

std::string bytes_text(double bytes) {
  if (bytes < 1000) return counted(static_cast<std::size_t>(std::lround(bytes)), "byte");
  for (const char* unit : {" kB", " MB", " GB"}) {
    bytes /= 1000;
    if (bytes < 1000) return rounded(bytes) + unit;
  }
  return rounded(bytes / 1000) + " TB";
}

}  // namespace ndfit::analyzer
