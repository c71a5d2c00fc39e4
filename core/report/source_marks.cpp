#include "core/report/source_marks.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>

#include "core/model/format.h"
#include "core/model/kernel_names.h"
#include "core/model/names.h"
#include "core/model/safe_text.h"
#include "core/model/words.h"
#include "core/report/jobs/jobs.h"

namespace syncscope {
namespace {

/// Takes the number off the end of "file:12" or "file(12".
std::optional<int> take_line_number(std::string_view& location) {
  const std::size_t gap = location.find_last_of(":(");
  int line = 0;
  const char* const end = location.data() + location.size();
  if (gap == std::string_view::npos || gap == 0 ||
      std::from_chars(location.data() + gap + 1, end, line).ptr != end || line < 1)
    return std::nullopt;
  location = location.substr(0, gap);
  return line;
}

/// "a.cu(3): error: …" or "a.cu:3:10: fatal error: …"
std::optional<SourceMark> diagnostic_in(std::string_view text) {
  for (const std::string_view kind :
       {": error", ": fatal error", ": catastrophic error", ": warning", ": note"}) {
    const std::size_t at = text.find(kind);
    if (at == std::string_view::npos) continue;
    std::string_view location = text.substr(0, at);
    if (location.ends_with(')')) location.remove_suffix(1);
    std::optional<int> line = take_line_number(location);
    if (!line) continue;
    // That was the column.
    if (const std::optional<int> before = take_line_number(location)) line = before;
    const Tone tone = kind.ends_with("error")     ? Tone::bad
                      : kind.ends_with("warning") ? Tone::doubtful
                                                  : Tone::plain;
    return SourceMark{std::string(location), *line, tone, std::string(text.substr(at + 2))};
  }
  return std::nullopt;
}

bool is_excerpt(std::string_view line) {
  return line.empty() || line.starts_with(' ') || line.starts_with('\t') ||
         line == "compilation terminated." ||
         line.find(" detected in the compilation of ") != std::string_view::npos;
}

/// Each kernel's source location and its times. In a sweep they are many, and stand in the chart. A
/// profile with a call tree has each line's share instead.
std::vector<std::pair<Location, std::string>> kernel_lines(const Run& run) {
  std::vector<std::pair<Location, std::string>> lines;
  if (!run.audit || !run.audit->profiles.empty()) return lines;
  for (const KernelTotals& kernel : run.audit->kernels) {
    if (!kernel.at.empty()) continue;
    lines.emplace_back(
        kernel.location,
        fmt::format("{} takes {} per launch, and {} in total.", abridged(kernel.name),
                    format_duration(kernel.median), format_duration(kernel.total)));
  }
  return lines;
}

/// The verdicts that no finding gives.
std::vector<std::pair<Location, std::string>> wait_lines(const Run& run) {
  std::vector<std::pair<Location, std::string>> lines;
  if (!run.audit) return lines;
  for (const SyncCost& wait : run.audit->waits) {
    const bool has_finding = std::ranges::any_of(run.findings, [&](const Finding& finding) {
      return !is_race(finding) && finding.occurrence &&
             finding.occurrence->location == wait.location;
    });
    if (!wait.verdict || has_finding) continue;
    lines.emplace_back(wait.location,
                       fmt::format("{} {}",
                                   wait.verdict == WaitVerdict::unknown
                                       ? "It is not known whether this wait is needed."
                                       : "This wait is " + name_of(*wait.verdict) + ".",
                                   wait.reason));
  }
  return lines;
}

std::string describe_verdict(const AuditedTimer& timer) {
  // In a sweep its times are many, and stand in the chart.
  const bool has_one_time = timer.read && timer.at.empty();
  return join({fmt::format("This timer{} is {}.", timer.name.empty() ? "" : " (" + timer.name + ")",
                           name_of(timer.verdict)),
               has_one_time ? fmt::format("It measured {}.",
                                          format_duration(timer.read.value_or(Duration{})))
                            : "",
               timer.note},
              " ");
}

}  // namespace

SourceNotes compiler_notes(std::string_view messages) {
  SourceNotes notes;
  for (std::size_t from = 0, to = 0; from < messages.size(); from = to + 1) {
    to = std::min(messages.find('\n', from), messages.size());
    const std::string_view line = messages.substr(from, to - from);
    if (std::optional<SourceMark> mark = diagnostic_in(line)) {
      if (std::ranges::count(notes.marks, *mark) == 0) notes.marks.push_back(*std::move(mark));
    } else if (notes.marks.empty() || !is_excerpt(line)) {
      notes.rest = join({notes.rest, std::string(line)}, "\n");
    }
  }
  return notes;
}

std::string error_headline(std::string_view messages) {
  constexpr std::size_t kLongestError = 240;
  const std::vector<SourceMark> marks = compiler_notes(messages).marks;
  const auto first = std::ranges::find(marks, Tone::bad, &SourceMark::tone);
  const auto errors = std::ranges::count(marks, Tone::bad, &SourceMark::tone);
  std::string text = first == marks.end()
                         ? std::string(messages.substr(0, messages.find('\n')))
                         : fmt::format("{}:{}: {}", first->file.substr(first->file.rfind('/') + 1),
                                       first->line, first->text);
  // Python's exceptions say so themselves.
  if (text.find("Error: ") != std::string::npos)
    text = replaced_everywhere(text, ": error: ", ": ");
  if (text.size() > kLongestError) text = printable(text.substr(0, kLongestError)) + "…";
  return errors > 1 ? fmt::format("{} (and {})", text, format_plural(errors - 1, "more error"))
                    : text;
}

std::optional<SourceMark> source_of_location(const Run& run, const Location& location) {
  if (location.line < 1 || !run.audit) return std::nullopt;
  const auto is_it = [&](const std::string& path) { return is_end_of_path(location.path, path); };
  const std::vector<std::string>& sources = run.audit->sources;
  if (!location.path.starts_with('/') && std::ranges::count_if(sources, is_it) > 1)
    return std::nullopt;
  const auto found = std::ranges::find_if(sources, is_it);
  return SourceMark{std::filesystem::path(run.start.plan.audit.folder) /
                        (found != sources.end() ? *found : location.path),
                    location.line};
}

SourceNotes audit_notes(const Run& run) {
  SourceNotes notes;
  const auto add = [&](const Location& location, Tone tone, const std::string& text) {
    const std::optional<SourceMark> line = source_of_location(run, location);
    if (!line) return;
    if (const SourceMark mark{line->file, line->line, tone, text};
        std::ranges::count(notes.marks, mark) == 0)
      notes.marks.push_back(mark);
  };
  for (const Finding& finding : run.findings) {
    if (!finding.occurrence) continue;
    const Occurrence& where = *finding.occurrence;
    const Tone tone = finding.severity == Severity::warning ? Tone::bad : Tone::doubtful;
    add(where.location, tone,
        join({finding.title + ".",
              is_race(finding) ? "The earlier access is at " + where.other_location.text + "." : "",
              finding.*job_report(run).beside_source},
             " "));
    if (where.other_location != where.location)
      add(where.other_location, tone,
          "The access at " + where.location.text + " does not wait for this one.");
    if (const std::optional<Addition>& addition = finding.occurrence->addition)
      add(addition->location, Tone::plain, "Add above this line:  " + addition->line);
  }
  for (const auto& [location, text] : kernel_lines(run)) add(location, Tone::plain, text);
  for (const auto& [location, text] : wait_lines(run)) add(location, Tone::plain, text);
  for (const AuditedTimer& timer : run.audit ? run.audit->timers : std::vector<AuditedTimer>()) {
    const bool has_warning = std::ranges::any_of(notes.marks, [&](const SourceMark& mark) {
      return !timer.at.empty() && mark.tone == Tone::bad &&
             source_of_location(run, timer.location) == SourceMark{mark.file, mark.line};
    });
    if (timer.verdict != Soundness::wrong && !has_warning)
      add(timer.location, tone_of(timer.verdict), describe_verdict(timer));
  }
  return notes;
}

}  // namespace syncscope
