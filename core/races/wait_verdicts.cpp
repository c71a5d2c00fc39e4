#include "core/races/wait_verdicts.h"

#include <fmt/format.h>

#include "core/findings/make_finding.h"
#include "core/findings/race_kinds.h"
#include "core/model/format.h"
#include "core/races/race_findings.h"
#include "core/races/wait_needs.h"
#include "core/trace/libraries.h"

namespace syncscope::races {
namespace {

std::string reason_for(const WaitNeed& need, ActionNames& names) {
  using enum WaitNeed::Why;
  const auto named = [&](const ProgramAction* action) {
    return fmt::format("{} at {}", names.name_of(*action), names.location_of(*action).text);
  };
  switch (need.why) {
    case nothing:
      return "No access and no timer needs it in this run.";
    case access:
      return fmt::format("{} needs {}.{}", capitalised(named(need.by)), named(need.work),
                         need.can_move ? " It can move to just before that." : "");
    case timer:
      return fmt::format("The timer at {} reads it.", names.location_of(*need.by).text);
    case download:
      return fmt::format("It completes {}.", named(need.work));
    case possible_access:
      return fmt::format("{} may need {}.", capitalised(named(need.by)), named(need.work));
    case unseen_access:
      return fmt::format("The host may use the memory of {} unseen.", named(need.work));
    case query:
      return fmt::format("The query at {} may rely on it.", names.location_of(*need.by).text);
    case last_wait:
      return "Nothing waits after it, so errors and a kernel's printf would be lost.";
    case luck:
      return "Only a query or another thread's wait would take its place.";
    case too_long:
      break;
  }
  return "The run is too long to try every wait.";
}

/// The waits of one source line.
struct WaitingLine {
  Location location;
  std::vector<const ProgramAction*> waits;
  bool follows_copy = false;
};

std::vector<WaitingLine> waiting_lines(const Program& program, ActionNames& names) {
  std::vector<WaitingLine> lines;
  std::map<Location, std::size_t> indices;
  const ProgramAction* latest_work = nullptr;
  for (const ProgramAction& action : program.actions()) {
    if (!action.accesses.empty() && action.count != 0) latest_work = &action;
    if (!action.is_explicit_wait()) continue;
    const Location& location = names.location_of(action);
    const auto [known, is_new] = indices.try_emplace(location, lines.size());
    if (is_new)
      lines.push_back({location,
                       {},
                       latest_work && latest_work->kind == wire::OpKind::copy &&
                           names.location_of(*latest_work) == location});
    lines[known->second].waits.push_back(&action);
  }
  return lines;
}

/// Whether the program's line makes the call, and not a library that it calls for something else.
bool is_programs_own(const trace::ProcessTrace& process, trace::SiteId site) {
  const std::span<const trace::Frame> library = trace::library_frames(process, site);
  if (trace::calling_frames(process, site).empty()) return false;
  return std::ranges::all_of(library, [&](const trace::Frame& frame) {
    return frame.module == 0 ? process.names[frame.function] == "synchronize"
                             : trace::is_cuda_module(process.names[frame.module]);
  });
}

SyncCost& row_of(const Program& program, const WaitingLine& line, std::vector<SyncCost>& waits) {
  auto row = std::ranges::find(waits, line.location, &SyncCost::location);
  if (row != waits.end()) return *row;
  SyncCost& made = waits.emplace_back(SyncCost{line.location, line.waits.size()});
  for (const ProgramAction* wait : line.waits) {
    const trace::Call* const call = program.call_of(*wait);
    if (!call) continue;
    made.call = program.process().names[call->name];
    made.waited += call->end - call->start;
  }
  return made;
}

}  // namespace

std::vector<Finding> add_verdicts(const Program& program, std::vector<SyncCost>& waits) {
  ActionNames names(program);
  std::vector<WaitingLine> lines = waiting_lines(program, names);
  const auto can_change = [&](const WaitingLine& line) {
    return is_programs_own(program.process(), program.site_of(*line.waits.front()));
  };
  // A library's wait stays, so it must not be left out when the program's are judged.
  const auto own_count = static_cast<std::size_t>(
      std::stable_partition(lines.begin(), lines.end(), can_change) - lines.begin());
  std::vector<std::vector<const ProgramAction*>> groups;
  groups.reserve(lines.size());
  for (const WaitingLine& line : lines) groups.push_back(line.waits);
  const std::vector<WaitNeed> needs = judge_waits(program, groups);

  std::vector<Finding> findings;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const WaitNeed& need = needs[i];
    SyncCost& row = row_of(program, lines[i], waits);
    const bool is_own = i < own_count;
    row.verdict = need.verdict();
    row.reason = join({reason_for(need, names), is_own ? "" : "A library makes the call."}, " ");
    if (need.by && row.verdict == WaitVerdict::needed) row.needed_at = names.location_of(*need.by);
    row.can_move = need.can_move;
    if (!is_own || (row.verdict != WaitVerdict::needless && !row.can_move)) continue;
    const auto call = "call"_is(std::string_view(row.call));
    const auto cost = "cost"_is(only_if(row.cost > Duration{}, row.cost));
    findings.push_back(row.can_move ? make_finding(kEarlyWait, call, "location"_is(row.location),
                                                   "needed"_is(row.needed_at), cost)
                                    : make_finding(kNeedlessWait, call, "location"_is(row.location),
                                                   "spent"_is(row.waited), "count"_is(row.count),
                                                   cost, "copies"_is(lines[i].follows_copy)));
    findings.back().occurrence = {row.location, row.count};
  }
  return findings;
}

}  // namespace syncscope::races
