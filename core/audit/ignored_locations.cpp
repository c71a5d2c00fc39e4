#include "core/audit/ignored_locations.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/audit/source_reading.h"
#include "core/model/format.h"
#include "core/trace/program_sources.h"

namespace syncscope::trace {
namespace {

struct IgnoredLocation {
  std::string entry;
  std::vector<std::string> files;  ///< Those that it could mean.
  int line = 0;                    ///< Zero for all.

  bool names(const Location& location) const {
    // A location with no debug information has only its text.
    if (location.path.empty()) return trimmed(entry) == location.text;
    return files.size() == 1 && files.front() == location.path &&
           (line == 0 || line == location.line);
  }
};

IgnoredLocation resolve_entry(const std::string& entry, const std::set<std::string>& files,
                              const std::filesystem::path& folder) {
  const Location typed = parse_location(trimmed(entry));
  const std::string& file = typed.line > 0 ? typed.path : typed.text;
  IgnoredLocation ignored{entry, {}, typed.line};
  for (const std::string& exact : {source_path(file), source_path(folder / file)}) {
    if (files.contains(exact)) return {entry, {exact}, typed.line};
  }
  for (const std::string& path : files) {
    if (is_end_of_path(file, path)) ignored.files.push_back(path);
  }
  return ignored;
}

std::set<std::string> files_of(const Analysis& analysis) {
  std::set<std::string> files(analysis.report.sources.begin(), analysis.report.sources.end());
  for (const Finding& finding : analysis.findings) {
    if (finding.occurrence && finding.occurrence->location.line > 0)
      files.insert(finding.occurrence->location.path);
  }
  return files;
}

}  // namespace

std::set<Location> ignore_locations(AuditAnalysis& analysis, const Trace& trace,
                                    const std::vector<std::string>& ignored) {
  AuditReport& report = analysis.report;
  const std::set<std::string> files = files_of(analysis);
  std::vector<IgnoredLocation> locations;
  for (const std::string& entry : ignored) {
    const IgnoredLocation& location =
        locations.emplace_back(resolve_entry(entry, files, trace.folder));
    if (location.files.size() < 2) continue;
    analysis.used_ignores.insert(entry);
    report.notes.push_back(
        fmt::format("{} was not ignored, since it could be any of {}. Give more of its path.",
                    in_quotes(entry), format_list(location.files)));
  }
  const auto is_ignored = [&](const Location& location) {
    return has_ignore_comment(trace, location) ||
           std::ranges::any_of(locations,
                               [&](const IgnoredLocation& one) { return one.names(location); });
  };
  for (AuditedTimer& timer : report.timers) {
    if (timer.verdict != Soundness::sound && is_ignored(timer.location))
      timer.verdict = Soundness::ignored;
  }
  for (PrintedTime& time : report.printed) {
    if (time.verdict.value_or(Soundness::sound) != Soundness::sound && is_ignored(time.location))
      time.verdict = Soundness::ignored;
  }
  std::set<Location> dropped;
  const auto drops = [&](const Location& at) {
    if (at.text.empty() || !is_ignored(at)) return false;
    dropped.insert(at);
    for (const IgnoredLocation& location : locations) {
      if (location.names(at)) analysis.used_ignores.insert(location.entry);
    }
    return true;
  };
  std::erase_if(analysis.findings, [&](const Finding& finding) {
    return finding.occurrence &&
           (drops(finding.occurrence->location) || drops(finding.occurrence->other_location));
  });
  return dropped;
}

}  // namespace syncscope::trace
