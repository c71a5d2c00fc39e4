#include <fmt/format.h>

#include <algorithm>

#include "core/report/jobs/jobs.h"
#include "core/report/profile_tables.h"

namespace syncscope {
namespace {

Cell count_cell(std::size_t count) { return quantity_cell(Quantity::plain, count); }

Table loops_table(const ProgramProfile& profile) {
  Table table{.title = "Steps",
              .header = {"process", "loop at", "marked by", "steps", "steady", "median", "mean",
                         "GPU busy", "GPU idle", "launches"}};
  for (const ProgramLoop& loop : profile.loops) {
    if (loop.is_whole_run) continue;
    table.rows.push_back({loop.process, loop.location.text, loop.range, count_cell(loop.all_steps),
                          count_cell(loop.count), duration_cell(loop.median),
                          duration_cell(loop.mean), duration_cell(loop.mean_busy),
                          share_cell(loop.idle_share()),
                          quantity_cell(Quantity::plain, loop.launches)});
    table.locations.push_back(loop.location);
  }
  drop_empty_columns(table);
  return table;
}

Table slow_steps_table(const ProgramLoop& loop) {
  Table table{.title = loop.slow_count > loop.slowest.size()
                           ? fmt::format("The slowest {} of {} slow steps", loop.slowest.size(),
                                         format_count(loop.slow_count))
                           : "Slow steps",
              .header = {"step", "time", "what differs"}};
  for (const SlowStep& step : loop.slowest) {
    table.rows.push_back(
        {{std::to_string(step.number), step.number}, duration_cell(step.time), step.difference});
    table.locations.push_back(step.location);
  }
  return table;
}

Table idle_table(const ProgramLoop& loop, bool is_one_of_several, Detail detail) {
  constexpr std::size_t kBriefCauses = 6;
  const std::string whose = join(
      {loop.is_whole_run || loop.location.text.empty() ? "" : "the loop at " + loop.location.text,
       loop.process},
      " of ");
  Table table{
      .title = "Why the GPU is idle" + (is_one_of_several && !whose.empty() ? " in " + whose : ""),
      .header = {"the host is in", "source location", "GPU idle", share_heading(loop)}};
  for (const IdleCause& cause : loop.idle) {
    if (detail == Detail::brief &&
        (table.rows.size() == kBriefCauses || cause.idle < 0.005 * loop.mean)) {
      ++table.rows_left_out;
      continue;
    }
    table.rows.push_back({describe_activity(cause), cause.location.text, duration_cell(cause.idle),
                          share_cell(cause.idle / loop.mean)});
    table.locations.push_back(cause.location);
  }
  drop_empty_columns(table);
  return table;
}

Table totals_table(std::string title, std::string what, const std::vector<CallTotals>& all,
                   bool with_rate) {
  Table table{.title = std::move(title),
              .header = {std::move(what), "source location", "count", "bytes", "total", "mean",
                         "bandwidth"}};
  for (const CallTotals& one : all) {
    const bool has_bytes = one.bytes > Bytes{};
    table.rows.push_back(
        {one.name, one.location.text, count_cell(one.count),
         has_bytes ? quantity_cell(Quantity::bytes, one.bytes.value()) : Cell(),
         duration_cell(one.total),
         duration_cell(one.total / static_cast<double>(std::max<std::size_t>(one.count, 1))),
         has_bytes && with_rate && one.total > Duration{}
             ? quantity_cell(Quantity::bandwidth, per_second(one.bytes.value(), one.total))
             : Cell()});
    table.locations.push_back(one.location);
  }
  drop_empty_columns(table);
  return table;
}

std::vector<Table> without_empty(std::vector<Table> tables) {
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return tables;
}

}  // namespace

const ProgramProfile* last_profile(const Run& run) {
  const bool has_one =
      run.audit && !run.audit->profiles.empty() && !run.audit->profiles.back().loops.empty();
  return has_one ? &run.audit->profiles.back() : nullptr;
}

std::string share_heading(const ProgramLoop& loop) {
  return !loop.is_whole_run ? "of a step" : loop.is_selected ? "of the selection" : "of the run";
}

std::vector<Table> steps_section(const AnalysedRun& analysed, Detail detail) {
  const ProgramProfile* const profile = last_profile(analysed.run);
  if (!profile) return {};
  Table loops = loops_table(*profile);
  // The summary says all that there is to say of one loop, and a finding names its slowest step.
  if (detail == Detail::brief)
    return loops.rows.size() > 1 ? unless_empty(first_rows(loops, detail)) : std::vector<Table>();
  return without_empty({std::move(loops), slow_steps_table(profile->loops.front())});
}

std::vector<Table> idle_section(const AnalysedRun& analysed, Detail detail) {
  const ProgramProfile* const profile = last_profile(analysed.run);
  if (!profile) return {};
  std::vector<const ProgramLoop*> loops;
  for (const ProgramLoop& loop : profile->loops) {
    if (loops.empty() || (!loop.is_whole_run && detail == Detail::full)) loops.push_back(&loop);
  }
  std::vector<Table> tables;
  tables.reserve(loops.size());
  for (const ProgramLoop* loop : loops)
    tables.push_back(idle_table(*loop, loops.size() > 1, detail));
  return without_empty(std::move(tables));
}

std::vector<Table> calls_section(const AnalysedRun& analysed, Detail detail) {
  const ProgramProfile* const profile = last_profile(analysed.run);
  if (!profile || detail == Detail::brief) return {};
  return without_empty({totals_table("CUDA calls", "call", profile->calls, false),
                        totals_table("Allocations", "call", profile->allocations, false),
                        totals_table("Copies and memsets", "copy", profile->copies, true)});
}

}  // namespace syncscope
