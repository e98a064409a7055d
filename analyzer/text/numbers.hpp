// Numbers as people read them.
#pragma once

#include <ndfit/plan.hpp>

#include <optional>
#include <string>

namespace ndfit::analyzer {

/// "1,194,877".
std::string with_commas(std::size_t number);

/// "1,194,877" or "1920x1080".
std::string size_text(const Extent& size, unsigned dims);
std::string size_text(const Range& range);

/// "1 group", "2 groups".
std::string counted(std::size_t count, const std::string& noun, const char* plural_ending = "s");

/// "98.4%". Only exactly none and exactly all become 0% and 100%. "-" for no value.
std::string percent(std::optional<double> share);

/// Three significant digits or more, with no exponent. "-" for no value.
std::string rounded(std::optional<double> value);

/// "0.186 ms" or "2.50 s".
std::string duration_text(double ms);

/// "4 bytes" or "1.25 GB".
std::string bytes_text(double bytes);

}  // namespace ndfit::analyzer
