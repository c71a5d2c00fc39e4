#include "core/report/focus_details.h"

#include <algorithm>

#include "core/report/profile_tables.h"

namespace syncscope {
namespace {

void add_fact(Properties& facts, const char* name, const std::string& value) {
  if (!value.empty()) facts.emplace_back(name, value);
}

std::string part_of_step(Duration time, const ProgramLoop& loop) {
  return fmt::format("{}, {} {}", format_duration(time), share_cell(time / loop.mean).text,
                     share_heading(loop));
}

void describe_span_times(const trace::TimelineIndex& index, const trace::FoundSpan& span,
                         Properties& facts) {
  facts.emplace_back("This one", fmt::format("{}, at {}", format_duration(span.length(), 4),
                                             format_duration(span.start, 6)));
  if (const std::optional<trace::FoundSpan> call = trace::call_of(index, span);
      call && span.start > call->end)
    facts.emplace_back("Queued for", format_duration(span.start - call->end));
  const SpanKind kind = index.label_of(span).kind;
  if (span.amount > 0 && kind != SpanKind::range && kind != SpanKind::step)
    facts.emplace_back("Size", format_bytes(Bytes{span.amount}));
}

/// Empty unless they all agree.
std::string common_to(const std::vector<const CallPath*>& paths, const auto& text_of) {
  const auto differs = [&](const CallPath* path) {
    return text_of(*path) != text_of(*paths.front());
  };
  return paths.empty() || std::ranges::any_of(paths, differs)
             ? std::string()
             : std::string(text_of(*paths.front()));
}

void describe_paths(const ProgramProfile& profile, const Focus& focus, FocusDetails& details) {
  const ProgramLoop& loop = profile.loops.front();
  std::vector<const CallPath*> paths;
  CallPath sum{.step_times = {Duration{}}, .step_counts = {0}};
  for (const std::size_t index : focus.paths) {
    if (index >= profile.paths.size()) continue;
    const CallPath& path = *paths.emplace_back(&profile.paths[index]);
    sum.step_times[0] += path.time_in(0);
    sum.step_counts[0] += path.count_in(0);
  }
  if (paths.empty()) return;
  if (sum.count_in(0) > 0) {
    details.times.emplace_back("GPU time", part_of_step(sum.time_in(0), loop));
    details.times.emplace_back(
        "Launches", format_number(sum.count_in(0)) + (loop.is_whole_run ? "" : " in a step"));
  }
  add_fact(details.times, "Module",
           common_to(paths, [](const CallPath& path) { return path.module; }));
  add_fact(details.times, "Operator", common_to(paths, [](const CallPath& path) {
             return group_of(path, TotalsBy::operation);
           }));
  add_fact(details.times, "Shapes",
           common_to(paths, [](const CallPath& path) { return path.shapes; }));
  add_fact(details.times, "Range",
           common_to(paths, [](const CallPath& path) { return group_of(path, TotalsBy::range); }));
  details.has_several_kernels =
      common_to(paths, [](const CallPath& path) { return path.name + path.grid; }).empty();

  std::span callers(paths.front()->callers);
  for (const CallPath* path : paths)
    callers = callers.first(static_cast<std::size_t>(
        std::ranges::mismatch(callers, path->callers).in1 - callers.begin()));
  for (const std::string& caller : callers) {
    const auto line = profile.caller_lines.find(caller);
    details.stack.emplace(details.stack.begin(), caller,
                          line != profile.caller_lines.end() ? line->second : Location{});
  }
}

void describe_host(const AuditReport& report, const ProgramProfile* profile, const Focus& focus,
                   Properties& facts) {
  if (profile) {
    const ProgramLoop& loop = profile->loops.front();
    Duration idle{};
    std::string longest;
    for (const IdleCause& cause : loop.idle) {
      if (std::ranges::none_of(focus.causes,
                               [&](const IdleCause& one) { return is_same_cause(one, cause); }))
        continue;
      idle += cause.idle;
      if (longest.empty()) longest = describe_activity(cause);
    }
    if (idle > Duration{}) facts.emplace_back("GPU idle", part_of_step(idle, loop));
    add_fact(facts, focus.causes.size() > 1 ? "Mostly during" : "During", longest);
  }
  const auto wait =
      std::find_if(report.waits.rbegin(), report.waits.rend(),
                   [&](const SyncCost& one) { return one.location == focus.location; });
  if (wait == report.waits.rend() || !focus.paths.empty()) return;
  facts.emplace_back("Host waited", fmt::format("{} in {}", format_duration(wait->waited),
                                                format_plural(wait->count, "call")));
  facts.emplace_back("Costs at most", wait->step_cost > Duration{}
                                          ? format_duration(wait->step_cost) + " of a step"
                                          : format_duration(wait->cost));
}

void describe_timers(const AuditReport& report, const Location& location, FocusDetails& details) {
  constexpr std::size_t kMostShown = 4;
  if (report.timers.empty()) return;
  const auto is_shown = [&](const auto& one) {
    return one.location == location && one.at == report.timers.back().at;
  };
  for (const AuditedTimer& timer : report.timers) {
    if (is_shown(timer) && details.timers.size() < kMostShown) details.timers.push_back(timer);
  }
  const auto time = std::ranges::find_if(report.printed, is_shown);
  if (details.timers.size() != 1 || time == report.printed.end()) return;
  details.times.emplace_back("Prints", time->typical.quote());
  if (time->typical.truth)
    details.times.emplace_back("True time", format_duration(*time->typical.truth));
}

Properties describe_launch(const KernelTotals& kernel) {
  Properties facts;
  add_fact(facts, "Grid", kernel.grid);
  add_fact(facts, "Block", kernel.block);
  if (kernel.registers > 0) {
    facts.emplace_back("Registers", fmt::format("{} for each thread", kernel.registers));
    facts.emplace_back("Shared memory", format_bytes(kernel.shared_memory));
  }
  if (kernel.replay && kernel.replay->hot)
    facts.emplace_back(
        "Alone", format_duration(kernel.replay->hot.value_or(Duration{})) + " with a hot cache");
  return facts;
}

}  // namespace

FocusDetails describe_focus(const Run& shown, const trace::TimelineIndex* index,
                            const Focus& focus) {
  FocusDetails details;
  if (index && focus.span) describe_span_times(*index, *focus.span, details.times);
  const ProgramProfile* const profile = last_profile(shown);
  if (profile) describe_paths(*profile, focus, details);
  if (shown.audit) describe_timers(*shown.audit, focus.location, details);
  if (shown.audit) describe_host(*shown.audit, profile, focus, details.times);
  if (details.stack.empty() && !focus.location.text.empty())
    details.stack.emplace_back(focus.location.text, focus.location);
  if (!focus.kernel) return details;
  details.launch = describe_launch(*focus.kernel);
  details.full_name = focus.kernel->full_name;
  if (!profile)
    details.times.emplace_back(
        "GPU time", fmt::format("{} in {}", format_duration(focus.kernel->total),
                                focus.kernel->count == 1
                                    ? "1 launch"
                                    : format_number(static_cast<double>(focus.kernel->count), 9) +
                                          " launches"));
  return details;
}

std::vector<trace::FoundSpan> instances_of(const trace::TimelineIndex& index, const Focus& focus,
                                           trace::Window window) {
  std::vector<trace::FoundSpan> spans = trace::sample_spans(index, focus.spans, window);
  // A timer says the most about its line, and work about its callers. Else it is what takes
  // longest.
  std::map<SpanKind, std::pair<int, trace::Time>> weights;
  for (const trace::FoundSpan& span : spans) {
    const SpanKind kind = index.label_of(span).kind;
    auto& [rank, time] = weights[kind];
    rank = focus.span && index.label_of(*focus.span).kind == kind ? 2
           : kind == SpanKind::timer || kind == SpanKind::work    ? 1
                                                                  : 0;
    time += span.length();
  }
  const auto best =
      std::ranges::max_element(weights, {}, [](const auto& entry) { return entry.second; });
  std::erase_if(spans, [&](const trace::FoundSpan& span) {
    return index.label_of(span).kind != best->first;
  });
  return spans;
}

const Explanation* explanation_of_kernel(const Run& run, const KernelTotals& kernel) {
  Coordinates at = kernel.shape();
  at.insert(kernel.at.begin(), kernel.at.end());
  const auto own = std::ranges::find_if(run.explanations, [&](const Explanation& one) {
    return one.workload == kernel.full_name && one.at == at;
  });
  return own != run.explanations.end() ? &*own : nullptr;
}

SourceNotes program_notes(const Run& shown) {
  SourceNotes notes = audit_notes(shown);
  const ProgramProfile* const profile = last_profile(shown);
  if (!profile) return notes;
  const ProgramLoop& loop = profile->loops.front();
  std::map<Location, Duration> lines;
  for (const CallPath& path : profile->paths) lines[path.location] += path.time_in(0);
  for (const IdleCause& cause : loop.idle) lines[cause.location] += cause.idle;
  for (const auto& [location, time] : lines) {
    std::optional<SourceMark> mark =
        time > Duration{} ? source_of_location(shown, location) : std::nullopt;
    if (!mark) continue;
    mark->heat = std::min(time / loop.mean, 1.0);
    notes.marks.push_back(*std::move(mark));
  }
  return notes;
}

std::optional<Location> location_of_line(const Run& shown, const std::string& file, int line) {
  if (!shown.audit) return {};
  std::optional<Location> found;
  const auto consider = [&](const Location& one) {
    if (!found && one.line == line && source_of_location(shown, one) == SourceMark{file, line})
      found = one;
  };
  for (const AuditedTimer& timer : shown.audit->timers) consider(timer.location);
  for (const SyncCost& wait : shown.audit->waits) consider(wait.location);
  for (const KernelTotals& kernel : shown.audit->kernels) consider(kernel.location);
  if (const ProgramProfile* const profile = last_profile(shown)) {
    for (const auto& [name, location] : profile->caller_lines) consider(location);
    for (const IdleCause& cause : profile->loops.front().idle) consider(cause.location);
  }
  return found;
}

}  // namespace syncscope
