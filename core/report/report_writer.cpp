#include "core/report/report_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/report/explanation_report.h"

namespace syncscope {
namespace {

using FindingGroup = std::span<const Finding>;

/// Those of one kind at several source locations stand under one heading.
std::vector<FindingGroup> groups_by_kind(const std::vector<Finding>& findings) {
  std::vector<FindingGroup> groups;
  for (auto first = findings.begin(); first != findings.end();) {
    const auto last = std::find_if_not(first + 1, findings.end(), [&](const Finding& next) {
      return first->occurrence && next.occurrence && next.id == first->id &&
             next.variant == first->variant && next.severity == first->severity;
    });
    groups.emplace_back(first, last);
    first = last;
  }
  return groups;
}

std::size_t estimated_lines(const FindingText& text) {
  constexpr std::size_t kLineLength = 95;
  std::size_t lines = 4 + (text.cause.size() + text.remedy.size()) / kLineLength;
  for (const std::string& seen : text.observations) lines += 1 + seen.size() / kLineLength;
  return lines + text.additions.size();
}

class ReportWalk {
 public:
  ReportWalk(const Report& report, Detail detail, ReportWriter& writer)
      : report_(report), detail_(detail), writer_(writer) {}

  bool write() {
    const std::vector<FindingGroup> groups = groups_by_kind(report_.findings);
    auto next = groups.begin();
    // A comparison has no title. Its first line is its verdict, which takes its cautions into
    // account.
    const bool has_title = !report_.title.empty();
    has_title ? writer_.title(report_.title) : writer_.headline(report_.headline);
    for (; next != groups.end() && next->front().comes_first; ++next) write_finding(*next);
    for (const std::string& caution : report_.cautions) writer_.caution(caution);
    if (has_title) writer_.headline(report_.headline);
    // A summary has the key figures in its sentences.
    if (!report_.summary.empty()) {
      writer_.paragraph(report_.summary);
    } else if (!report_.key_figures.empty()) {
      writer_.key_figures(report_.key_figures);
    }
    for (; next != groups.end() && next->front().severity == Severity::warning; ++next)
      write_finding(*next);
    writer_.charts();
    for (const Section& section : report_.sections) write_section(section);
    write_notes({next, groups.end()});
    return has_left_out_;
  }

 private:
  FindingText text_for(FindingGroup group) {
    constexpr std::size_t kBriefLocations = 3;
    if (detail_ == Detail::full) return text_of(group);
    FindingText text = text_of(group.first(std::min(group.size(), kBriefLocations)));
    if (group.size() > kBriefLocations)
      text.observations.push_back(fmt::format(
          "The same holds in {}.", format_plural(group.size() - kBriefLocations, "other case")));
    has_left_out_ = has_left_out_ || group.size() > kBriefLocations || !text.parts.empty();
    text.parts.clear();
    return text;
  }

  void write_finding(FindingGroup group) {
    const FindingText text = text_for(group);
    lines_ += estimated_lines(text);
    write_advising_once(text);
  }

  /// Ranked findings of one kind lie apart, in the order of their gains.
  void write_advising_once(FindingText text) {
    if (!text.cause.empty() && !text.remedy.empty() &&
        !advised_.emplace(text.cause, text.remedy).second) {
      text.cause.clear();
      text.remedy = "The cause and the fix are as for the same finding above.";
    }
    writer_.finding(text);
  }

  void write_section(const Section& section) {
    std::vector<Table> tables = section.tables(detail_);
    for (Table& table : tables) {
      has_left_out_ = has_left_out_ || table.rows_left_out > 0;
      if (table.rows_left_out > 0 && !table.rows.empty())
        table.title += fmt::format(" ({} of {} rows)", table.rows.size(),
                                   table.rows.size() + table.rows_left_out);
      lines_ += table.rows.size() + table.notes.size() + 3;
    }
    std::erase_if(tables,
                  [](const Table& table) { return table.rows.empty() && table.notes.empty(); });
    if (!tables.empty()) writer_.tables(tables);
  }

  /// Where a brief report would be too long, only the notes that answer the user's question keep
  /// their causes and remedies.
  void write_notes(std::span<const FindingGroup> notes) {
    constexpr std::size_t kTwoScreens = 48;
    constexpr std::size_t kBriefExplanations = 3;
    for (const FindingGroup group : notes) lines_ += estimated_lines(text_for(group));
    const bool has_room = detail_ == Detail::full || lines_ <= kTwoScreens;
    std::size_t explanations = 0;
    for (const FindingGroup group : notes) {
      FindingText text = text_for(group);
      const bool is_answer =
          group.front().verdict || (group.front().is_ranked() && explanations++ == 0) ||
          (report_.analysed && is_explaining(report_.analysed->run, group.front()) &&
           explanations++ < kBriefExplanations);
      if (!has_room && !is_answer) {
        has_left_out_ = has_left_out_ || !text.cause.empty() || !text.remedy.empty();
        text.cause.clear();
        text.remedy.clear();
      }
      write_advising_once(std::move(text));
    }
  }

  const Report& report_;
  Detail detail_;
  ReportWriter& writer_;
  std::size_t lines_ = 6;  ///< An estimate for a terminal, which starts with the head's.
  bool has_left_out_ = false;
  std::set<std::pair<std::string, std::string>> advised_;
};

}  // namespace

bool write_report(const Report& report, Detail detail, ReportWriter& writer) {
  return ReportWalk(report, detail, writer).write();
}

std::string format_key_figure(const KeyFigure& figure) {
  return fmt::format("{}: {}{}", figure.label, figure.value,
                     figure.remark.empty() ? "" : " (" + figure.remark + ")");
}

}  // namespace syncscope
