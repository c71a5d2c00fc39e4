#include "core/trace/analysis.h"

#include <algorithm>
#include <set>

#include "core/trace/callers.h"
#include "core/trace/trace_gaps.h"

namespace syncscope::trace {
namespace {

Facts names_in(Facts facts) {
  std::erase_if(facts, [](const Fact& fact) { return fact.value.has_value(); });
  return facts;
}

}  // namespace

bool is_same_problem(const Finding& a, const Finding& b) {
  if (a.id != b.id || a.variant != b.variant || a.subject != b.subject) return false;
  // A library may choose another kernel for each size, at the same line.
  if (a.occurrence && b.occurrence)
    return a.occurrence->location == b.occurrence->location &&
           a.occurrence->other_location == b.occurrence->other_location;
  return !a.subject.empty() || names_in(a.facts) == names_in(b.facts);
}

void Analysis::add_new(const std::vector<Finding>& more) {
  for (const Finding& one : more) {
    if (std::ranges::none_of(findings, [&](const auto& old) { return is_same_problem(old, one); }))
      findings.push_back(one);
  }
}

void add_coverage(std::vector<RaceCoverage>& all, const std::vector<RaceCoverage>& more) {
  for (const RaceCoverage& row : more) {
    const auto known = std::ranges::find(all, row.subject, &RaceCoverage::subject);
    if (known == all.end()) {
      all.push_back(row);
    } else {
      *known = {row.subject, known->count + row.count, known->unchecked + row.unchecked, row.why};
    }
  }
}

bool Analysis::is_wholly_recorded() const {
  return std::ranges::count(findings, kNotRecorded, &Finding::id) == 0;
}

Analysis describe_trace(const Trace& trace) {
  Analysis analysis{.findings = missing_processes(trace)};
  AuditReport& report = analysis.report;
  std::set<std::string> sources;
  for (const ProcessTrace& process : trace.processes) {
    sources.merge(own_sources(process));
    if (report.device.empty()) report.device = process.device;
  }
  report.sources = {sources.begin(), sources.end()};
  report.notes = trace.unread_sources;
  if (trace.has_notice(Notice::profiler_displaced))
    report.notes.emplace_back(
        "The program's own profiler saw no GPU work in this run, because CUPTI serves only one "
        "tool at a time.");
  if (trace.processes.empty() && trace.cuda_starts == 0 && trace.problems.empty())
    report.notes.emplace_back("No use of CUDA was seen.");
  return analysis;
}

}  // namespace syncscope::trace
