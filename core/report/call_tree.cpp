// A profile's GPU time by where it came from: as a tree, and as totals of one kind.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/model/kernel_names.h"
#include "core/report/jobs/jobs.h"
#include "core/report/profile_tables.h"
#include "core/report/profile_tree.h"

namespace syncscope {
namespace {

/// In a step of the main loop.
struct PathTotals {
  Duration time{};
  double count = 0;
  std::map<Location, Duration> locations;

  void add(const CallPath& path) {
    time += path.time_in(0);
    count += path.count_in(0);
    locations[path.location] += path.time_in(0);
  }
  const Location& location() const {
    return std::ranges::max_element(locations, {}, [](const auto& entry) { return entry.second; })
        ->first;
  }
};

/// The first that names most of the time, and parts it.
std::optional<TotalsBy> telling_grouping(const ProgramProfile& profile) {
  for (const TotalsBy grouping : {TotalsBy::operation, TotalsBy::range, TotalsBy::line}) {
    if (is_telling(profile, grouping)) return grouping;
  }
  return {};
}

void add_row(Table& table, const std::string& name, const ProfileNode& totals,
             const ProgramLoop& loop) {
  table.rows.push_back({name, duration_cell(totals.time), share_cell(totals.time / loop.mean),
                        quantity_cell(Quantity::plain, totals.count)});
  table.locations.push_back(totals.location);
}

Table totals_by(const ProgramProfile& profile, TotalsBy grouping) {
  std::map<std::string, PathTotals> groups;
  for (const CallPath& path : profile.paths) {
    if (path.count_in(0) > 0) groups[group_of(path, grouping)].add(path);
  }
  std::vector<std::pair<std::string, PathTotals>> sorted(groups.begin(), groups.end());
  std::ranges::stable_sort(sorted, std::greater(),
                           [](const auto& entry) { return entry.second.time; });
  const ProgramLoop& loop = profile.loops.front();
  Table table{.title = "GPU time by " + name_of(grouping),
              .header = {name_of(grouping), "GPU time", share_heading(loop), "launches"}};
  for (const auto& [name, totals] : sorted)
    add_row(table, name.empty() ? "(none)" : name,
            {.time = totals.time, .count = totals.count, .location = totals.location()}, loop);
  if (grouping == TotalsBy::line) return table;
  table.header.emplace_back("launched at");
  for (std::size_t row = 0; row < sorted.size(); ++row) {
    const std::size_t others = sorted[row].second.locations.size() - 1;
    table.rows[row].emplace_back(table.locations[row].text +
                                 (others > 0 ? fmt::format(" +{}", others) : ""));
  }
  drop_empty_columns(table);
  return table;
}

class TreeWriter {
 public:
  TreeWriter(Table& table, const ProgramLoop& loop, Duration shortest)
      : table_(table), loop_(loop), shortest_(shortest) {}

  void write_children(const ProfileNode& node, const std::string& indent) {
    for (const ProfileNode& child : node.children) {
      if (child.time < shortest_) {
        table_.rows_left_out += size_of(child);
        continue;
      }
      add_row(table_, indent + abridged(child.name), child, loop_);
      table_.rows.back().front().number = static_cast<double>(table_.rows.size());
      write_children(child, indent + "· ");
    }
  }

 private:
  static std::size_t size_of(const ProfileNode& node) {
    std::size_t size = 1;
    for (const ProfileNode& child : node.children) size += size_of(child);
    return size;
  }

  Table& table_;
  const ProgramLoop& loop_;
  Duration shortest_;
};

void list_times(const ProfileNode& node, std::vector<Duration>& times) {
  for (const ProfileNode& child : node.children) {
    times.push_back(child.time);
    list_times(child, times);
  }
}

}  // namespace

std::vector<Table> totals_section(const AnalysedRun& analysed, Detail detail) {
  const ProgramProfile* const profile = last_profile(analysed.run);
  if (!profile) return {};
  const std::optional<TotalsBy> asked = analysed.run.start.plan.audit.grouping;
  const std::optional<TotalsBy> first = asked ? asked : telling_grouping(*profile);
  std::vector<Table> tables;
  if (first) tables.push_back(first_rows(totals_by(*profile, *first), detail));
  if (asked || detail == Detail::brief) return tables;
  for (const TotalsBy other :
       {TotalsBy::module, TotalsBy::operation, TotalsBy::range, TotalsBy::line}) {
    if (Table table = totals_by(*profile, other); other != first && table.rows.size() > 1)
      tables.push_back(std::move(table));
  }
  return tables;
}

std::vector<Table> tree_section(const AnalysedRun& analysed, Detail detail) {
  constexpr std::size_t kBriefBranches = 14;
  const ProgramProfile* const profile = last_profile(analysed.run);
  if (!profile || (detail == Detail::brief && analysed.run.start.plan.audit.grouping)) return {};
  const ProfileNode root = profile_tree({profile}, {});
  std::vector<Duration> times;
  list_times(root, times);
  // With no callers, it would only list the kernels again.
  if (times.size() == root.children.size()) return {};
  std::ranges::sort(times, std::greater());
  const bool is_cut = detail == Detail::brief && times.size() > kBriefBranches;
  const ProgramLoop& loop = profile->loops.front();
  Table table{.title = "Call tree",
              .header = {"caller", "GPU time", share_heading(loop), "launches"},
              .is_tree = true};
  TreeWriter(table, loop, is_cut ? std::min(times[kBriefBranches] * 1.0001, times[0]) : Duration{})
      .write_children(root, "");
  return unless_empty(std::move(table));
}

}  // namespace syncscope
