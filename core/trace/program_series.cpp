#include "core/trace/program_series.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "core/findings/make_finding.h"
#include "core/findings/recording_gap_kinds.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/size_list.h"
#include "core/model/space.h"

namespace syncscope::trace {
namespace {

void add_new(std::vector<std::string>& known, const std::vector<std::string>& more) {
  for (const std::string& text : more) {
    if (std::ranges::count(known, text) == 0) known.push_back(text);
  }
}

Finding seen_in_sweep(Finding finding, const Coordinates& at, std::size_t runs, std::size_t all) {
  Facts& facts = finding.facts;
  facts.push_back({"at", format_coordinates(at)});
  if (runs > 1 || !finding.is_shortfall()) {
    for (const auto& [name, count] : {std::pair{"runs", runs}, {"all_runs", all}})
      facts.emplace_back(as_quantity(Quantity::plain, static_cast<double>(count))).name = name;
  }
  Facts shown = facts;
  shown.push_back({"observation", finding.observation});
  finding.observation = fill_in(kSeenInSweep, shown);
  return finding;
}

}  // namespace

std::vector<Coordinates> axis_values(const Plan& plan) {
  const Space space(plan);
  std::vector<AxisGroup> sizes;
  if (!plan.sizes.empty() && !space.has(kSizeAxis))
    sizes.push_back(axis_of_sizes(kSizeAxis, parse_sizes(plan.sizes)));
  std::vector<AxisGroup> groups = space.groups();
  groups.insert(groups.end(), sizes.begin(), sizes.end());
  if (groups.empty()) return {{}};
  const std::vector<std::string> used = placeholders_in(join(plan.audit.command, " "));
  std::set<std::string> names;
  for (const AxisGroup& group : groups) {
    if (std::ranges::find_first_of(group.names, used) == group.names.end()) {
      throw InputError(
          fmt::format("axis {0}: the command does not use it. Put {{{0}}} where its value belongs.",
                      group.names.front()));
    }
    names.insert(group.names.begin(), group.names.end());
  }
  return space.combinations(names, sizes);
}

void ProgramSeries::add(const Coordinates& at, const Analysis& analysis) {
  const AuditReport& one = analysis.report;
  if (++runs_ == 1 || (report_.exit_status == 0 && one.exit_status != 0)) {
    report_.exit_status = one.exit_status;
    report_.ending =
        one.exit_status == 0 ? one.ending : join({one.ending, format_coordinates(at)}, " at ");
  }
  if (report_.device.empty()) report_.device = one.device;
  for (const AuditedTimer& timer : one.timers) report_.timers.emplace_back(timer).at = at;
  for (const PrintedTime& time : one.printed) report_.printed.emplace_back(time).at = at;
  for (const KernelTotals& kernel : one.kernels) report_.kernels.emplace_back(kernel).at = at;
  for (const RunSplit& split : one.splits) report_.splits.emplace_back(split).at = at;
  for (const SyncCost& wait : one.waits) report_.waits.emplace_back(wait).at = at;
  for (const ProgramProfile& profile : one.profiles) report_.profiles.emplace_back(profile).at = at;
  add_coverage(report_.coverage, one.coverage);
  add_new(report_.notes, one.notes);
  add_new(report_.sources, one.sources);
  report_.work += one.work;
  report_.untimed += one.untimed;
  add_findings(at, analysis.findings);
}

void ProgramSeries::add_findings(const Coordinates& at, const std::vector<Finding>& findings) {
  const std::size_t earlier = findings_.size();
  for (const Finding& finding : findings) {
    const auto end = findings_.begin() + static_cast<std::ptrdiff_t>(earlier);
    const auto known = std::find_if(findings_.begin(), end, [&](const Recurring& old) {
      return is_same_problem(old.finding, finding);
    });
    if (known == end) {
      findings_.push_back({finding, at, 1});
    } else {
      *known = {finding, at, known->runs + 1};
    }
  }
}

std::vector<Finding> ProgramSeries::findings() const {
  std::vector<Finding> findings;
  findings.reserve(findings_.size());
  for (const auto& [finding, at, runs] : findings_)
    findings.push_back(at.empty() ? finding : seen_in_sweep(finding, at, runs, runs_));
  std::stable_partition(findings.begin(), findings.end(), std::mem_fn(&Finding::is_shortfall));
  return findings;
}

}  // namespace syncscope::trace
