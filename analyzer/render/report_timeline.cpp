// The part of a report's page that shows what the run's time went on, and when.
#include <fmt/format.h>

#include <algorithm>

#include "render/markup.hpp"
#include "render/report.hpp"
#include "running/selection.hpp"
#include "running/sentences.hpp"

namespace ndfit::analyzer {
namespace {

// A column is about two pixels wide, so the page stays small however long the run is.
constexpr std::size_t kTimeColumns = 400;

// A column in which anything happened must be visible.
constexpr double kFaintest = 0.3;

struct Part {
  Activity activity;
  const char* style;
  const char* title;
  std::optional<double> ms;
};

std::string lane_html(const Report& report, const Part& part) {
  const double column_ms = report.run.run_ms / kTimeColumns;
  std::array<double, kTimeColumns> busy{};
  for (const Interval& each : report.account.intervals) {
    if (each.activity != part.activity) continue;
    const double start = std::max(each.start_ms / column_ms, 0.0);
    const double end = std::min<double>(each.end_ms / column_ms, kTimeColumns);
    for (auto column = static_cast<std::size_t>(start); static_cast<double>(column) < end;
         ++column) {
      const auto left = static_cast<double>(column);
      busy.at(column) += std::min(end, left + 1) - std::max(start, left);
    }
  }
  std::string marks;
  for (std::size_t column = 0; column < busy.size(); ++column) {
    if (busy[column] <= 0) continue;
    marks += fmt::format(R"(<rect x="{}" width="1" height="1" opacity="{:.1f}"/>)", column,
                         kFaintest + (1 - kFaintest) * std::min(busy[column], 1.0));
  }
  return fmt::format(
      R"(<strong>{0}</strong><div><svg viewBox="0 0 {1} 1" preserveAspectRatio="none" role="img" )"
      R"(shape-rendering="crispEdges" aria-label="When {0} ran"><g class="{2}">{3}</g></svg></div>)"
      "<span>{4}</span>\n",
      part.title, kTimeColumns, part.style, marks,
      part.ms ? share_text(report, *part.ms) : "not timed");
}

}  // namespace

std::string timeline_html(const Report& report) {
  const Account& account = report.account;
  const double run_ms = report.run.run_ms;
  std::string shares;
  std::string lanes;
  for (const Part& part : {Part{Activity::kernel, "kernel", "Kernels", account.kernel_ms},
                           Part{Activity::transfer, "transfer", "Transfers", account.transfer_ms},
                           Part{Activity::build, "build", "Builds", account.build_ms}}) {
    shares += fmt::format(R"(<div class="{}" style="width:{:.1f}%"></div>)", part.style,
                          100 * part.ms.value_or(0) / run_ms);
    lanes += lane_html(report, part);
  }
  return fmt::format(
      "<h2>Where the time goes</h2>\n"
      "<div class=\"account\">{}<div class=\"rest\" style=\"flex:1\"></div></div>\n"
      "<div class=\"chart\">\n{}<span></span><div class=\"axis\"><small>0</small><small>{}</small>"
      "<small>{}</small></div><span></span>\n<strong>The "
      "rest</strong><div></div><span>{}</span></div>\n"
      "<p><small>The bar divides the run, and the lanes show when. A fainter mark was busy for "
      "less "
      "of its time.{} {}</small></p>\n",
      shares, lanes, duration_text(run_ms / 2), duration_text(run_ms),
      share_text(report, account.rest_ms),
      report.ledger.mode.traces ? "" : " Of short commands it has only a sample; --trace has all.",
      escaped(left_out_of_timeline(report)));
}

}  // namespace ndfit::analyzer
