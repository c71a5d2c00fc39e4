#include "core/io/html_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "core/io/markup.h"
#include "core/io/svg_chart.h"
#include "core/report/palette.h"
#include "core/report/report_writer.h"

namespace syncscope {
namespace {

constexpr std::string_view kHtmlHead = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>SyncScope report</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1b2430; max-width: 1100px; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word; }
h1 { font-size: 1.45em; line-height: 1.3; margin: .3em 0 .2em; }
article + article { margin-top: 3em; border-top: 1px solid #e9ecf0; padding-top: 1em; }
img { width: 100%; }
.figures { display: flex; flex-wrap: wrap; gap: .5em 2.5em; margin: 1em 0; }
.figures b { font-size: 1.3em; }
section { border-left: 3px solid #0b6bcb; padding-left: 1em; margin: 1.2em 0; }
section.warning { border-color: #e08e00; }
h3, p { margin: .3em 0; }
.table { width: fit-content; max-width: 100%; margin: 1.5em 0 .5em; }
@media screen { .table { overflow: auto; max-height: 36em; } }
table { border-collapse: collapse; font-size: .93em; font-variant-numeric: tabular-nums; }
caption { text-align: left; font-weight: bold; white-space: nowrap; }
th, td { padding: .15em .6em; text-align: right; vertical-align: top; border-bottom: 1px solid #e9ecf0; }
th { vertical-align: bottom; position: sticky; top: 0; background: #fff; }
td { white-space: nowrap; }
th:first-child, td:first-child { text-align: left; padding-left: 0; }
.words, .long { text-align: left; }
td.long { white-space: normal; overflow-wrap: anywhere; min-width: 20em; }
small { display: block; color: #5e6977; }
</style>
)";

/// A notebook's page is not ours, so these reach only our own part of it.
constexpr std::string_view kFragmentStyle = R"(<style>
.syncscope { font: 14px/1.5 system-ui, sans-serif; color: #1b2430; background: #fff; padding: 8px 12px; max-width: 760px; overflow-x: auto; }
.syncscope h1 { font-size: 1.15em !important; margin: 0 !important; }
.syncscope small, .syncscope summary { color: #5e6977; } .syncscope small { display: block; }
.syncscope .figures { display: flex; flex-wrap: wrap; gap: .5em 2.5em; margin: .8em 0; }
.syncscope table { border-collapse: collapse; margin: .8em 0 .3em !important; color: inherit; font-size: 13px; white-space: nowrap; font-variant-numeric: tabular-nums; }
.syncscope caption { caption-side: top; text-align: left; font-weight: bold; white-space: nowrap; color: inherit; }
.syncscope tr { background: #fff !important; }
.syncscope th, .syncscope td { padding: .15em .8em; text-align: right; border-bottom: 1px solid #e9ecf0; }
.syncscope th:first-child, .syncscope td:first-child { text-align: left; padding-left: 0; }
.syncscope .words, .syncscope .long { text-align: left; }
.syncscope section { border-left: 3px solid #0b6bcb; padding-left: .8em; margin: .8em 0; }
.syncscope section.warning { border-color: #e08e00; }
.syncscope h3 { font-size: 1em !important; margin: 0 !important; } .syncscope p { margin: .2em 0 !important; }
.syncscope svg { width: 100%; height: auto; }
</style>
)";

/// Words are set to the left, and long ones wrap, so that a kernel's name cannot widen the page.
const char* class_of_column(const Table& table, std::size_t column) {
  constexpr std::size_t kLongestUnwrapped = 32;
  bool has_words = false;
  bool has_numbers = false;
  for (const std::vector<Cell>& row : table.rows) {
    if (column >= row.size() || row[column].text.empty()) continue;
    const Cell& cell = row[column];
    if (cell.text.size() > kLongestUnwrapped) return R"(class="long")";
    has_words = has_words || std::isalpha(static_cast<unsigned char>(cell.text.front())) != 0;
    has_numbers = has_numbers || cell.number;
  }
  return has_words && !has_numbers ? R"(class="words")" : "";
}

std::string html_bar(const std::vector<BarPart>& bar) {
  std::string html = R"(<td><div style="display:flex;width:16em;height:1.1em;margin-top:.2em">)";
  for (const BarPart& part : bar) {
    html += html_element("span", "",
                         fmt::format(R"(style="flex:{:.4f};background:#{:06x}{}" title="{}")",
                                     part.share, rgb_of(part.color),
                                     part.is_beyond ? ";opacity:.35" : "", html_text(part.title)));
  }
  return html + "</div></td>";
}

std::string html_table(const Table& table) {
  std::string html = R"(<div class="table"><table>)" + html_element("caption", table.title);
  std::vector<const char*> classes;
  const auto add_row = [&](const char* tag, const std::vector<Cell>& cells) {
    while (classes.size() < cells.size()) classes.push_back(class_of_column(table, classes.size()));
    html += "\n<tr>";
    for (std::size_t i = 0; i < cells.size(); ++i)
      html += cells[i].bar.empty() ? html_element(tag, cells[i].text, classes[i])
                                   : html_bar(cells[i].bar);
    html += "</tr>";
  };
  if (!table.rows.empty() && !table.header.empty())
    add_row("th", {table.header.begin(), table.header.end()});
  for (const auto& row : table.rows) add_row("td", row);
  html += "</table></div>\n";
  for (const std::string& note : table.notes) html += html_element("small", note);
  return html;
}

class HtmlWriter : public ReportWriter {
 public:
  /// One that `folds` puts all that follows its first section behind a click.
  HtmlWriter(std::string pictures, bool folds) : pictures_(std::move(pictures)), folds_(folds) {}

  void title(const std::string& text) override { add(html_element("small", text)); }
  void caution(const std::string& text) override {
    add(R"(<section class="warning">)" + html_element("p", text) + "</section>");
  }
  void headline(const std::string& text) override { add(html_element("h1", text)); }
  void paragraph(const std::string& text) override { add(html_element("p", text)); }

  void key_figures(const std::vector<KeyFigure>& figures) override {
    std::string html;
    for (const KeyFigure& figure : figures)
      html += fmt::format("<div>{}{}{}</div>", html_element("small", figure.label),
                          html_element("b", figure.value), html_element("small", figure.remark));
    add(R"(<div class="figures">)" + html + "</div>");
  }

  void finding(const FindingText& text) override {
    std::string html = html_element("small", text.label) + html_element("h3", text.title);
    for (const std::string& seen : text.observations) html += html_element("p", seen);
    for (const std::string& part : text.parts) html += html_element("small", part);
    for (const std::string& advice : text.advice()) html += html_element("p", advice);
    add(fmt::format(R"(<section class="{}">{}</section>)", name_of(text.severity), html));
  }

  void charts() override { add(pictures_); }

  void tables(const std::vector<Table>& section) override {
    for (const Table& table : section) add(html_table(table));
    is_folding_ = folds_;
  }

  std::string written() const {
    if (folded_.empty()) return html_;
    return html_ + "<details>" + html_element("summary", "In full") + folded_ + "</details>";
  }

 private:
  void add(const std::string& html) { (is_folding_ ? folded_ : html_) += html + '\n'; }

  std::string pictures_;
  bool folds_;
  bool is_folding_ = false;
  std::string html_;
  std::string folded_;
};

std::string html_of(const Report& report, std::string pictures, bool folds) {
  HtmlWriter writer(std::move(pictures), folds);
  write_report(report, Detail::full, writer);
  return writer.written();
}

/// The run in the chart comes first: of those like the first run, the one in front or else the
/// last.
std::vector<const Run*> in_reading_order(const Recording& recording) {
  std::vector<const Run*> runs;
  std::ptrdiff_t lead = 0;
  bool is_in_front = false;
  for (const Run& run : recording.runs) {
    if (!is_in_front && run.start.plan.task == recording.runs.front().start.plan.task) {
      lead = std::ssize(runs);
      is_in_front =
          runs.size() < recording.views.size() && recording.views[runs.size()].is_in_front;
    }
    runs.push_back(&run);
  }
  if (!runs.empty()) std::rotate(runs.begin(), runs.begin() + lead, runs.begin() + lead + 1);
  return runs;
}

}  // namespace

std::string format_html_fragment(const Run& run) {
  constexpr std::size_t kMostFragmentCharts = 4;
  const Report report = report_of(run);
  const std::vector<Chart> charts = report.charts({}, {}).charts;
  std::string pictures;
  for (std::size_t i = 0; i < std::min(charts.size(), kMostFragmentCharts); ++i)
    pictures += format_svg(charts[i]);
  return fmt::format("{}<div class=\"syncscope\">{}</div>\n", kFragmentStyle,
                     html_of(report, std::move(pictures), true));
}

std::string format_html_report(const Recording& recording, std::string_view chart,
                               const std::optional<Comparison>& comparison) {
  std::string html(kHtmlHead);
  // The first report on the page has the picture.
  std::string picture =
      chart.empty()
          ? ""
          : fmt::format(R"(<img alt="Charts" src="data:image/svg+xml;base64,{}">)", chart);
  const auto add = [&](const Report& report) {
    html += "<article>" + html_of(report, std::exchange(picture, {}), false) + "</article>\n";
  };
  if (comparison) add(report_of(*comparison));
  for (const Run* run : in_reading_order(recording)) add(report_of(*run));
  return html + "</html>\n";
}

}  // namespace syncscope
