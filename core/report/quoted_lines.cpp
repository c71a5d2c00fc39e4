#include "core/report/quoted_lines.h"

#include <algorithm>

#include "core/analysis/diagnosis.h"
#include "core/model/safe_text.h"

namespace syncscope {
namespace {

void add_quote(std::vector<SourceMark>& quotes, const std::optional<SourceMark>& quote) {
  if (quote && quote->line > 0 && std::ranges::count(quotes, *quote) == 0) quotes.push_back(*quote);
}

void add_quotes_of_finding(std::vector<SourceMark>& quotes, const Run& run,
                           const Finding& finding) {
  for (const Finding& part : finding.parts) add_quotes_of_finding(quotes, run, part);
  if (!finding.occurrence) return;
  add_quote(quotes, source_of_location(run, finding.occurrence->location));
  if (const std::optional<Addition>& addition = finding.occurrence->addition)
    add_quote(quotes, source_of_location(run, addition->location));
}

void add_quotes_of_explanation(std::vector<SourceMark>& quotes, const Explanation& explanation) {
  constexpr std::size_t kMostHotLines = 5;
  constexpr double kHotShare = 0.05;
  if (explanation.lines.empty()) return;
  for (const Limiter& limiter : diagnose(explanation).limiters) {
    if (const LineSamples* const line = line_of(limiter, explanation))
      add_quote(quotes, SourceMark{line->file, line->line});
  }
  for (const LineSamples& line :
       std::span(explanation.lines).first(std::min(explanation.lines.size(), kMostHotLines))) {
    if (line.share >= kHotShare) add_quote(quotes, SourceMark{line.file, line.line});
  }
}

}  // namespace

std::vector<SourceMark> quoted_lines(const Run& run) {
  std::vector<SourceMark> quotes;
  for (const Finding& finding : run.findings) add_quotes_of_finding(quotes, run, finding);
  for (const Explanation& one : run.explanations) add_quotes_of_explanation(quotes, one);
  return quotes;
}

std::string as_excerpted(std::string_view line) {
  constexpr std::size_t kLongestExcerptedLine = 200;
  line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
  return printable(line.substr(0, kLongestExcerptedLine), "\t") +
         (line.size() > kLongestExcerptedLine ? "…" : "");
}

NumberedLines numbered_lines(std::string_view text) {
  NumberedLines lines;
  if (text.empty()) return lines;
  for (int number = 0; std::string_view line : split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.emplace_hint(lines.end(), ++number, line);
  }
  return lines;
}

NumberedLines excerpted_lines(std::span<const SourceExcerpt> excerpts, const std::string& path) {
  // A recording can hold any number, and counting on from it must not overflow.
  constexpr int kLastLineNumber = 100'000'000;
  NumberedLines lines;
  for (const SourceExcerpt& excerpt : excerpts) {
    if (excerpt.path != path || excerpt.first_line < 1 || excerpt.first_line > kLastLineNumber)
      continue;
    for (int number = excerpt.first_line; const std::string& line : excerpt.lines)
      lines[number++] = line;
  }
  return lines;
}

bool has_lines(const NumberedLines& file, const NumberedLines& excerpted) {
  return std::ranges::all_of(excerpted, [&](const auto& line) {
    const auto found = file.find(line.first);
    return found != file.end() && as_excerpted(found->second) == line.second;
  });
}

}  // namespace syncscope
