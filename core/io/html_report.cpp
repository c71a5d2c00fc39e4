#include "core/io/html_report.h"

#include <fmt/format.h>

#include "core/analysis/ranking.h"
#include "core/model/safe_text.h"
#include "core/report/comparison_table.h"
#include "core/report/headline.h"
#include "core/report/ranking_tables.h"
#include "core/report/tables.h"

namespace syncscope {
namespace {

constexpr std::string_view kHtmlHead = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>SyncScope report</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1b2430; max-width: 1000px; margin: 2em auto; padding: 0 1em; }
img { width: 100%; }
section { border-left: 3px solid #0b6bcb; padding-left: 1em; margin: 1.2em 0; }
section.warning { border-color: #e08e00; }
h3, p { margin: .3em 0; }
table { border-collapse: collapse; margin: 1.5em 0 .5em; font-variant-numeric: tabular-nums; }
caption { text-align: left; font-weight: bold; white-space: nowrap; }
th, td { padding: .15em .9em; text-align: right; border-bottom: 1px solid #e9ecf0; }
th:first-child, td:first-child { text-align: left; padding-left: 0; }
small { display: block; color: #5e6977; }
</style>
)";

std::string html_element(std::string_view tag, std::string_view text) {
  std::string escaped;
  for (const char c : printable(text, "\t\n")) {
    const bool special = c == '&' || c == '<' || c == '>' || c == '"';
    escaped += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return fmt::format("<{0}>{1}</{0}>", tag, escaped);
}

std::string html_table(const Table& table) {
  std::string html = "<table>" + html_element("caption", table.title);
  const auto add_row = [&](const char* tag, const std::vector<std::string>& cells) {
    html += "\n<tr>";
    for (const std::string& cell : cells) html += html_element(tag, cell);
    html += "</tr>";
  };
  add_row("th", table.header);
  for (const auto& row : table.rows) add_row("td", texts_of(row));
  html += "</table>\n";
  for (const std::string& note : table.notes) html += html_element("small", note);
  return html;
}

std::string html_ranking(const Run& run) {
  const Ranking ranking = rank(run);
  if (ranking.empty()) return {};
  std::string html = html_element("h2", headline(run, curve_sets(run), ranking)) +
                     html_element("small", describe_run(run));
  for (const Table& table : ranking_tables(run, ranking)) html += html_table(table);
  return html;
}

std::string html_finding(const Finding& finding) {
  std::string parts;
  for (const Finding& part : finding.parts)
    parts += html_element("small", part.title + ": " + part.observation);
  return fmt::format("<section class=\"{}\">{}{}{}{}{}{}</section>\n", name_of(finding.severity),
                     html_element("h3", finding.title),
                     html_element("small", finding.verdict ? name_of(*finding.verdict) : ""),
                     html_element("p", finding.observation), parts,
                     html_element("p", "Why: " + finding.cause),
                     html_element("p", "What to do: " + finding.remedy));
}

}  // namespace

std::string format_html_report(const Recording& recording, std::string_view chart,
                               const std::optional<Comparison>& comparison) {
  std::string html(kHtmlHead);
  for (const Run& run : recording.runs) {
    if (!run.early_end().empty())
      html += fmt::format("<section class=\"warning\">{}</section>\n",
                          html_element("p", join({run.name, early_end_sentence(run)}, ": ")));
    html += html_ranking(run);
  }
  if (!chart.empty())
    html += fmt::format("<img alt=\"Charts\" src=\"data:image/svg+xml;base64,{}\">\n", chart);
  if (comparison) html += html_table(comparison_table(*comparison));
  for (const Run& run : recording.runs) {
    html += html_element("h2", describe_run(run));
    if (!run.start.columns.empty())
      html += html_element("small", describe_columns(run.start.columns));
    for (const Finding& finding : run.findings) html += html_finding(finding);
    for (const Table& table : tables_of(run)) html += html_table(table);
    Table device{.title = "Device"};
    for (const auto& [name, value] : device_properties(run.start.device, &run))
      device.rows.push_back({name, value});
    html += html_table(device);
  }
  return html + "</html>\n";
}

}  // namespace syncscope
