#include "core/audit/accepted_places.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/audit/program_sources.h"
#include "core/audit/source_reading.h"
#include "core/model/errors.h"
#include "core/model/format.h"

namespace syncscope::audit {
namespace {

struct IgnoredPlace {
  std::string entry;
  std::vector<std::string> files;  ///< Those that it could mean.
  int line = 0;                    ///< Zero for all.

  bool names(const Location& place) const {
    // A place with no debug information has only its text.
    if (place.path.empty()) return trimmed(entry) == place.text;
    return files.size() == 1 && files.front() == place.path && (line == 0 || line == place.line);
  }
};

IgnoredPlace resolve_entry(const std::string& entry, const std::set<std::string>& files,
                           const std::filesystem::path& folder) {
  const Location typed = parse_location(trimmed(entry));
  const std::string& file = typed.line > 0 ? typed.path : typed.text;
  IgnoredPlace ignored{entry, {}, typed.line};
  for (const std::string& exact : {source_path(file), source_path(folder / file)}) {
    if (files.contains(exact)) return {entry, {exact}, typed.line};
  }
  for (const std::string& path : files) {
    if (is_end_of_path(file, path)) ignored.files.push_back(path);
  }
  return ignored;
}

}  // namespace

void accept_places(Analysis& analysis, const Trace& trace,
                   const std::vector<std::string>& ignored) {
  AuditReport& report = analysis.report;
  std::set<std::string> files(report.sources.begin(), report.sources.end());
  for (const Finding& finding : analysis.findings) {
    if (finding.occurrence && finding.occurrence->place.line > 0)
      files.insert(finding.occurrence->place.path);
  }
  std::vector<IgnoredPlace> places;
  for (const std::string& entry : ignored) {
    const IgnoredPlace& place = places.emplace_back(resolve_entry(entry, files, trace.folder));
    if (place.files.size() < 2) continue;
    analysis.used_entries.insert(entry);
    report.notes.push_back(
        fmt::format("{} was not ignored, since it could be any of {}. Give more of its path.",
                    in_quotes(entry), format_list(place.files)));
  }
  const auto is_accepted = [&](const Location& place) {
    return has_ignore_comment(trace, place) ||
           std::ranges::any_of(places, [&](const IgnoredPlace& one) { return one.names(place); });
  };
  for (AuditedTimer& timer : report.timers) {
    if (timer.verdict != Soundness::sound && is_accepted(timer.place))
      timer.verdict = Soundness::ignored;
  }
  std::erase_if(analysis.findings, [&](const Finding& finding) {
    if (!finding.occurrence || !is_accepted(finding.occurrence->place)) return false;
    analysis.accepted.insert(finding.occurrence->place);
    for (const IgnoredPlace& place : places) {
      if (place.names(finding.occurrence->place)) analysis.used_entries.insert(place.entry);
    }
    return true;
  });
}

}  // namespace syncscope::audit
