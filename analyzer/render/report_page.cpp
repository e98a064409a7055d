// The report of a run as an HTML page. It has no script, and its charts are drawn in CSS.
#include <fmt/format.h>

#include "render/markup.hpp"
#include "render/report.hpp"
#include "running/sentences.hpp"

namespace ndfit::analyzer {
namespace {

constexpr std::size_t kMostBars = 12;
constexpr std::size_t kMostUnfoldedSizes = 8;

constexpr const char* kPage = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ndfit: {program}</title>
<style>
:root {{ color-scheme: light dark; --written: {driver_colour}; --used: {ndfit_colour}; --transfer: #009e73; --build: #cc79a7; }}
@media (prefers-color-scheme: dark) {{ :root {{ --written: #f08a3c; --used: #56b4e9; }} }}
body {{ font: 15px/1.45 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }}
h1, h3, p, a {{ overflow-wrap: anywhere; }}
h1 {{ font-size: 1.3rem; }}
h2 {{ font-size: 1.15rem; margin: 2rem 0 .4rem; }}
h3 {{ font-size: 1rem; margin: 0; }}
p {{ margin: .4rem 0; }}
a {{ color: inherit; }}
section {{ border-top: 1px solid #8886; padding: .8rem 0; }}
th, small, summary {{ font-weight: normal; opacity: .75; }}
summary {{ cursor: pointer; }}
.headline {{ font-size: 1.1rem; }}
.wide {{ overflow-x: auto; margin: .4rem 0; }}
table {{ border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }}
th, td {{ text-align: right; padding: .15rem 0 .15rem .8rem; white-space: nowrap; }}
.text {{ text-align: left; padding: .15rem .8rem .15rem 0; width: 16%; }}
.chart {{ display: grid; grid-template-columns: fit-content(40%) minmax(0, 1fr) auto; gap: .35rem 1rem; align-items: center; }}
.chart > span {{ text-align: right; font-variant-numeric: tabular-nums; }}
.bar {{ height: .7rem; min-width: 2px; margin: 2px 0; }}
.written {{ background: var(--written); }}
.used {{ background: var(--used); }}
.kernel {{ background: var(--used); fill: var(--used); }}
.transfer {{ background: var(--transfer); fill: var(--transfer); }}
.build {{ background: var(--build); fill: var(--build); }}
.rest {{ background: #8888; }}
.account {{ display: flex; height: 1.2rem; margin: .6rem 0; }}
.chart svg {{ display: block; width: 100%; height: 1.1rem; background: #8882; }}
.axis {{ display: flex; justify-content: space-between; }}
.key {{ display: inline-block; width: .8em; height: .8em; }}
.edit {{ border-left: 3px solid var(--written); padding-left: .6rem; }}
@media (max-width: 40rem) {{
  .chart {{ grid-template-columns: minmax(0, 1fr) auto; grid-auto-flow: dense; row-gap: 0; }}
  .chart > div {{ grid-column: 1 / -1; margin-bottom: .5rem; }}
  table {{ font-size: .8rem; }}
  th, td {{ white-space: normal; padding-left: .4rem; }}
  .text {{ padding-right: .3rem; width: auto; }}
}}
</style>
<h1>OpenCL in <code>{program}</code></h1>
{body}
</html>
)";

std::string paragraph(const std::string& text, const char* kind = nullptr) {
  if (text.empty()) return "";
  return kind != nullptr ? fmt::format("<p class=\"{}\">{}</p>\n", kind, escaped(text))
                         : fmt::format("<p>{}</p>\n", escaped(text));
}

// The first row is the heading. Its first columns are aligned left.
std::string table_html(const std::vector<Row>& rows, std::size_t text_columns = 3) {
  if (rows.empty()) return "";
  std::string html = "<div class=\"wide\"><table>";
  for (const Row& row : rows) {
    html += "\n<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) {
      html += fmt::format("<{}{}>{}", &row == rows.data() ? "th" : "td",
                          i < text_columns ? " class=text" : "", escaped(row[i]));
    }
  }
  return html + "</table></div>\n";
}

std::string folded(const std::string& title, const std::string& html) {
  return fmt::format("<details><summary>{}</summary>\n{}</details>\n", escaped(title), html);
}

std::string bar_html(const char* side, double share) {
  return fmt::format(R"(<div class="bar {}" style="width:{:.1f}%"></div>)", side, 100 * share);
}

// Nothing unless some launch was reshaped, and the saving is known for all that were.
std::optional<double> as_written_ms(const ReportKernel& kernel) {
  const bool is_known = std::all_of(kernel.entries.begin(), kernel.entries.end(),
                                    [](const auto* entry) { return entry->saved_ms.has_value(); });
  if (kernel.reshaped_launches == 0 || !is_known) return std::nullopt;
  // The bars are of running time, but compiles were taken off the saving.
  return kernel.kernel_ms.value_or(0) + *kernel.saved_ms + kernel.extra_compile_ms;
}

std::string chart_html(const Report& report) {
  const std::size_t count = std::min(report.kernels.size(), kMostBars);
  double longest_ms = 0;
  bool has_comparison = false;
  for (std::size_t i = 0; i < count; ++i) {
    const std::optional<double> written_ms = as_written_ms(report.kernels[i]);
    longest_ms =
        std::max({longest_ms, report.kernels[i].kernel_ms.value_or(0), written_ms.value_or(0)});
    has_comparison = has_comparison || written_ms;
  }
  std::string html = fmt::format(
      "<h2>The kernels' time</h2>\n<p><small><span class=\"key used\"></span> Measured device "
      "time, over all launches.{}</small></p>\n<div class=\"chart\">\n",
      has_comparison
          ? R"(<br><span class="key written"></span> The time as written, scaled up from )"
            "the launches that ran as written."
          : "");
  for (std::size_t i = 0; i < count; ++i) {
    const ReportKernel& kernel = report.kernels[i];
    const std::optional<double> ms = kernel.kernel_ms;
    const std::optional<double> written_ms = as_written_ms(kernel);
    if (!ms) continue;
    html += fmt::format("<a href=\"#k{}\">{}</a><div>{}{}</div><span>{}</span>\n", i,
                        escaped(kernel.label), bar_html("used", *ms / longest_ms),
                        written_ms ? bar_html("written", *written_ms / longest_ms) : "",
                        duration_text(*ms));
  }
  return html + "</div>\n";
}

std::string shapes_html(const ReportEntry& entry) {
  std::vector<Row> rows{{"ran", "launches", "as trials", "ms each, measured", "lane use, predicted",
                         "core utilization, predicted"}};
  const auto add = [&](Row row, const model::Figures& figures) {
    row.insert(row.end(), {percent(figures.lane_use), percent(figures.core_utilization)});
    rows.push_back(row);
  };
  for (const ReportShape& shape : entry.shapes) {
    add({shape.text(), with_commas(shape.launches), with_commas(shape.trial_launches),
         rounded(shape.each_ms())},
        predictions_for(*shape.row).used);
  }
  const ledger::Row& row = entry.row();
  if (entry.reshaped_launches == entry.launches && !row.entry.is_mended) {
    add({"as written", "0", "0", "-"}, entry.predicted.written);
  }
  std::string text =
      fmt::format("{} with local size {}. {}", entry.size(), entry.given_local(), entry.reason());
  if (!is_set(row.given_local) && !entry.has_required_local()) {
    text += fmt::format(" The driver is predicted to pick groups of {}.",
                        to_text(entry.predicted.written.local, entry.range().dims));
  }
  return paragraph(text) + table_html(rows);
}

std::string kernel_html(const Report& report, std::size_t index) {
  const ReportKernel& kernel = report.kernels[index];
  std::string html =
      fmt::format("<section id=\"k{}\"><h3>{}</h3>\n<p><small>{}, on {}</small></p>\n", index,
                  escaped(kernel.label), escaped(time_text(report, kernel)),
                  escaped(kernel.row().device.name.get()));
  html += paragraph(place_and_extremes(report, kernel)) + paragraph(kernel.verdict());
  if (!kernel.own_options.empty()) {
    html += "<p><small>Built with <code>" + escaped(kernel.own_options) + "</code></small></p>\n";
  }
  std::vector<Row> first{size_columns()};
  std::vector<Row> others{size_columns()};
  std::string shapes;
  for (const ReportEntry* entry : kernel.entries) {
    (first.size() <= kMostUnfoldedSizes ? first : others).push_back(size_row(*entry));
    shapes += shapes_html(*entry);
  }
  html += table_html(first);
  if (others.size() > 1)
    html += folded(counted(others.size() - 1, "more size"), table_html(others));
  const ReportEntry& longest = *kernel.entries.front();
  if (longest.has_own_reason()) {
    html += paragraph((kernel.entries.size() > 1 ? longest.size() + ": " : "") + longest.reason());
  }
  for (const std::string& edit : kernel.edits()) html += paragraph("Edit: " + edit, "edit");
  return html + folded("Reasons, shapes and trials", shapes) + "</section>\n";
}

}  // namespace

std::string report_html(const Report& report) {
  std::string body;
  for (const std::string& line : headline(report)) body += paragraph(line, "headline");
  for (const std::string& note : notes(report)) body += paragraph(note);
  body += table_html(baseline_table(report), 2);
  if (report.ledger.processes > 0)
    body += timeline_html(report) + table_html(transfer_table(report), 1);
  if (!report.refusals.empty()) body += "<h2>Refused launches</h2>\n";
  for (const ReportRefusal& refusal : report.refusals) {
    body += fmt::format("<section><h3>{}</h3>\n{}</section>\n", escaped(refusal.title()),
                        paragraph(refusal.explanation()));
  }
  const auto rehearsals = rehearsals_in_order(report.ledger);
  if (!rehearsals.empty()) body += "<h2>Tuning</h2>\n";
  for (const ledger::Rehearsed* each : rehearsals) {
    body += paragraph(paragraph_on(report, *each));
  }
  if (report.kernel_ms) body += chart_html(report);
  if (!report.kernels.empty()) body += "<h2>Kernels</h2>\n";
  for (std::size_t i = 0; i < report.kernels.size(); ++i) body += kernel_html(report, i);
  return fmt::format(
      kPage, fmt::arg("program", escaped(fmt::format("{}", fmt::join(report.run.command, " ")))),
      fmt::arg("body", body), fmt::arg("driver_colour", kDriverColour),
      fmt::arg("ndfit_colour", kNdfitColour));
}

}  // namespace ndfit::analyzer
