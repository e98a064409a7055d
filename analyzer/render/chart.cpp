// A sweep's throughput against size, for the driver and for ndfit. The x axis is logarithmic.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "render/markup.hpp"
#include "render/measurement.hpp"

namespace ndfit::analyzer {
namespace {

constexpr int kYTicks = 4;

std::string title_of(const Sweep& sweep) {
  return fmt::format("{} on {}, measured from enqueue to finish", sweep.kernel, sweep.device);
}

std::string unit_of(const Sweep& sweep) {
  return sweep.points[0].measured.flops ? "GFLOPS" : "million items/s";
}

// Maps both axes to 0..1.
class Axes {
 public:
  explicit Axes(const Sweep& sweep)
      : least_(sweep.points.front().items()), most_(sweep.points.back().items()) {
    double highest = 0;
    for (const SweepPoint& point : sweep.points)
      highest = std::max({highest, point.driver_throughput(), point.advice_throughput()});
    const double magnitude = std::pow(10, std::floor(std::log10(highest / kYTicks)));
    top_ = kYTicks * magnitude * std::ceil(2 * highest / kYTicks / magnitude) / 2;
  }

  double x(double items) const {
    return most_ > least_ ? std::log(items / least_) / std::log(most_ / least_) : 0.5;
  }
  double y(double value) const { return value / top_; }
  std::string y_label(int tick) const { return fmt::format("{:g}", top_ * tick / kYTicks); }

  // Powers of ten, or the two ends where the span holds too few of them.
  std::vector<std::pair<double, std::string>> x_ticks() const {
    constexpr std::array kSuffixes{"", "k", "M", "G", "T", "P", "E"};
    std::vector<std::pair<double, std::string>> ticks;
    for (int power = 0; std::pow(10, power) <= most_; ++power) {
      if (std::pow(10, power) < least_) continue;
      ticks.emplace_back(x(std::pow(10, power)),
                         fmt::format("{:g}{}", std::pow(10, power % 3), kSuffixes.at(power / 3)));
    }
    if (ticks.size() >= 2) return ticks;
    return {{x(least_), fmt::format("{:.0f}", least_)}, {x(most_), fmt::format("{:.0f}", most_)}};
  }

 private:
  double least_;
  double most_;
  double top_;
};

}  // namespace

void print_chart(const Terminal& out, const Sweep& sweep) {
  constexpr int kWidth = 76;
  constexpr int kRowsPerTick = 4;
  constexpr int kHeight = kYTicks * kRowsPerTick;
  const Axes axes(sweep);
  std::vector<std::string> grid(kHeight + 1, std::string(kWidth + 1, ' '));
  const auto plot = [&](double items, double value, char mark) {
    char& cell =
        grid.at(std::lround(axes.y(value) * kHeight)).at(std::lround(axes.x(items) * kWidth));
    cell = cell == ' ' || cell == mark ? mark : '*';
  };
  for (const SweepPoint& point : sweep.points) {
    plot(point.items(), point.driver_throughput(), 'x');
    plot(point.items(), point.advice_throughput(), 'o');
  }

  out.paragraph(title_of(sweep), Terminal::Tone::heading);
  out.line(unit_of(sweep) + " against work-items:  x driver   o ndfit   * both");
  for (int row = kHeight; row >= 0; --row) {
    const std::string label = row % kRowsPerTick == 0 ? axes.y_label(row / kRowsPerTick) : "";
    out.line(fmt::format("{:>8} |{}", label, grid[row].erase(grid[row].find_last_not_of(' ') + 1)));
  }
  out.line(fmt::format("{:>8} +{:-<{}}", "", "", kWidth + 1));
  std::string labels;
  for (const auto& [x, label] : axes.x_ticks()) {
    labels.resize(
        std::max<std::size_t>(labels.size() + 1, 10 + std::lround(x * kWidth) - label.size() / 2),
        ' ');
    labels += label;
  }
  out.line(labels);
}

std::string chart_svg(const Sweep& sweep) {
  constexpr double kLeft = 64;
  constexpr double kRight = 730;
  constexpr double kTop = 64;
  constexpr double kBottom = 320;
  const Axes axes(sweep);
  const auto x_of = [&](double share) { return kLeft + share * (kRight - kLeft); };
  const auto y_of = [&](double share) { return kBottom - share * (kBottom - kTop); };

  std::string svg =
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 372" width="760" height="372")"
      " font-family=\"sans-serif\" font-size=\"13\">\n"
      "<rect width=\"760\" height=\"372\" fill=\"#fff\"/>\n";
  const auto text = [&](double x, double y, const char* anchor, const std::string& words,
                        const char* colour = "#222") {
    svg += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\" fill=\"{}\">{}</text>\n",
                       x, y, anchor, colour, escaped(words));
  };
  text(16, 24, "start", title_of(sweep));
  text(16, 48, "start", unit_of(sweep));
  text((kLeft + kRight) / 2, 362, "middle", "work-items");
  text(kRight - 70, 48, "end", "● driver", kDriverColour);
  text(kRight, 48, "end", "● ndfit", kNdfitColour);
  for (int tick = 0; tick <= kYTicks; ++tick) {
    const double y = y_of(static_cast<double>(tick) / kYTicks);
    svg += fmt::format("<path d=\"M{} {}H{}\" stroke=\"#ddd\"/>\n", kLeft, y, kRight);
    text(kLeft - 8, y + 4, "end", axes.y_label(tick));
  }
  for (const auto& [x, label] : axes.x_ticks()) {
    svg += fmt::format("<path d=\"M{:.1f} {}v5\" stroke=\"#888\"/>\n", x_of(x), kBottom);
    text(x_of(x), kBottom + 20, "middle", label);
  }

  for (const auto& [throughput, colour] :
       {std::pair(&SweepPoint::driver_throughput, kDriverColour),
        std::pair(&SweepPoint::advice_throughput, kNdfitColour)}) {
    std::string line;
    for (const SweepPoint& point : sweep.points) {
      const double x = x_of(axes.x(point.items()));
      const double y = y_of(axes.y((point.*throughput)()));
      line += fmt::format("{:.1f},{:.1f} ", x, y);
      svg +=
          fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3\" fill=\"{}\"/>\n", x, y, colour);
    }
    svg +=
        fmt::format("<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"1.5\"/>\n",
                    line, colour);
  }
  return svg + "</svg>\n";
}

}  // namespace ndfit::analyzer
