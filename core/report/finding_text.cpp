#include "core/report/finding_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/kernel_names.h"
#include "core/report/report.h"

namespace syncscope {
namespace {

std::string labelled(std::string_view label, const std::string& text) {
  return text.empty() ? "" : std::string(label) + text;
}

constexpr std::string_view kCauseLabel = "Why: ";
constexpr std::string_view kRemedyLabel = "What to do: ";

/// Its observation, with whatever else of it the heading that it stands under does not say.
std::string text_under(const Finding& heading, const Finding& finding, bool with_title) {
  return join({join({with_title ? finding.title : "", finding.observation}, ": "),
               labelled(kCauseLabel, finding.cause == heading.cause ? "" : finding.cause),
               labelled(kRemedyLabel, finding.remedy == heading.remedy ? "" : finding.remedy)},
              " ");
}

}  // namespace

std::string origin_of_finding(const Finding& finding) {
  const std::string location = finding.occurrence.value_or(Occurrence{}).location.text;
  const std::string subject = abridged(finding.subject);
  const bool is_named = subject == location || finding.title.find(subject) != std::string::npos ||
                        finding.title.find(finding.subject) != std::string::npos;
  const std::string gain = finding.is_ranked()
                               ? fmt::format("up to {}{}", finding.fact("gain")->text,
                                             finding.fact("step") ? " a step" : "")
                               : "";
  return join({location, is_named ? "" : subject, gain}, " · ");
}

std::string describe_addition(const Finding& finding) {
  const std::optional<Addition> addition = finding.occurrence.value_or(Occurrence{}).addition;
  return addition ? fmt::format("Add `{}` before {}.", addition->line, addition->location.text)
                  : "";
}

std::vector<std::string> FindingText::advice() const {
  std::vector<std::string> lines{cause, remedy};
  std::erase(lines, "");
  lines.insert(lines.end(), additions.begin(), additions.end());
  return lines;
}

FindingText text_of(std::span<const Finding> findings) {
  const Finding& first = findings.front();
  const auto shared = [&](std::string Finding::*text) {
    const bool is_shared = std::ranges::count(findings, first.*text, text) == std::ssize(findings);
    return is_shared ? first.*text : std::string();
  };
  Finding heading{.title = shared(&Finding::title),
                  .cause = shared(&Finding::cause),
                  .remedy = shared(&Finding::remedy)};
  if (heading.title.empty())
    heading.title = first.group_title.empty() ? first.title : first.group_title;
  FindingText text{
      .label = first.verdict ? first.id + ", " + name_of(*first.verdict) : name_of(first.severity),
      .title = heading.title,
      .cause = labelled(kCauseLabel, heading.cause),
      .remedy = labelled(kRemedyLabel, heading.remedy),
      .severity = first.severity};
  for (const Finding& finding : findings) {
    text.observations.push_back(text_under(heading, finding, finding.title != heading.title));
    for (const Finding& part : finding.parts) text.parts.push_back(text_under(finding, part, true));
    const std::string addition = describe_addition(finding);
    if (!addition.empty() && std::ranges::count(text.additions, addition) == 0)
      text.additions.push_back(addition);
  }
  return text;
}

}  // namespace syncscope
