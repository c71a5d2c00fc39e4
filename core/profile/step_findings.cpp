#include "core/profile/step_findings.h"

#include <algorithm>
#include <cmath>

#include "core/findings/make_finding.h"
#include "core/findings/profile_kinds.h"
#include "core/model/format.h"
#include "core/model/kernel_names.h"

namespace syncscope::trace {
namespace {

constexpr std::size_t kMostGainFindings = 6;
constexpr double kBusyEnough = 0.9;
constexpr double kFewestGraphLaunches = 8;
/// The program may need a synchronisation, so a gain that is nearly as large and certain comes
/// first.
constexpr double kWeightOfAWait = 0.85;

Finding located(Finding finding, const Location& location, std::size_t count, Duration time) {
  if (!location.text.empty()) finding.occurrence = Occurrence{location, count, time};
  return finding;
}

Finding finding_of(const Opportunity& one, const ProgramLoop& loop) {
  using Kind = KindWith<"location", "gain", "share", "step", "spent", "count", "detail", "all",
                        "next", "before">;
  // In the order of Opportunity::Kind.
  constexpr std::array<Kind, 8> kKinds{kCostlySynchronisation, kCostlyPageableCopy, kTinyLaunches,
                                       kTinyLaunches,          kHostWork,           kSlowLoader,
                                       kRepeatedAllocations,   kRecompiling};
  const double count = std::round(one.count);
  const auto steps = static_cast<double>(loop.count);
  return located(
      make_finding(
          kKinds.at(static_cast<std::size_t>(one.kind)), "location"_is(one.location),
          "gain"_is(one.gain), "share"_is(as_share(std::min(one.gain / loop.mean, 1.0))),
          "step"_is(!loop.is_whole_run), "spent"_is(one.spent),
          "count"_is(only_if(count > 1 && one.kind != Opportunity::Kind::host_code, count)),
          "detail"_is(describe_activity({.detail = one.detail})),
          "all"_is(one.kind == Opportunity::Kind::launches), "next"_is(one.next),
          "before"_is(one.is_unsampled)),
      one.location, static_cast<std::size_t>(std::max(one.count, 1.0) * steps), one.spent * steps);
}

std::optional<Finding> slow_steps(const ProgramLoop& loop) {
  if (loop.slowest.empty()) return {};
  Duration lost{};
  for (const SlowStep& step : loop.slowest) lost += step.time - loop.median;
  // A host's hiccups are as long as short steps.
  if (lost < std::max(0.02 * loop.total(), Duration{2000})) return {};
  const SlowStep& step = loop.slowest.front();
  return located(make_finding(kSlowSteps, "count"_is(loop.slow_count), "steps"_is(loop.all_steps),
                              "usual"_is(loop.median),
                              "number"_is(shown_as(static_cast<double>(step.number),
                                                   std::to_string(step.number))),
                              "time"_is(step.time), "difference"_is(step.difference)),
                 step.location, loop.slow_count, step.time);
}

std::optional<Finding> gpu_bound(const ProgramProfile& profile) {
  const ProgramLoop& loop = profile.loops.front();
  std::map<std::pair<std::string, Location>, Duration> times;
  for (const CallPath& path : profile.paths)
    if (path.count_in(0) > 0)
      times[{path.inner_operator.empty() ? abridged(path.name) : path.inner_operator,
             path.location}] += path.time_in(0);
  if (1 - loop.idle_share() < kBusyEnough || times.empty()) return {};
  const auto& [key, time] =
      *std::ranges::max_element(times, {}, [](const auto& entry) { return entry.second; });
  return located(make_finding(kGpuBound, "busy"_is(as_share(1 - loop.idle_share())),
                              "step"_is(!loop.is_whole_run), "selected"_is(loop.is_selected),
                              "name"_is(key.first), "location"_is(key.second), "time"_is(time),
                              "share"_is(as_share(std::min(time / loop.mean, 1.0)))),
                 key.second, loop.count, time);
}

}  // namespace

bool is_worth_saying(const Opportunity& opportunity, const ProgramLoop& loop) {
  // A graph would still gain the gaps between kernels that are queued in time, but those are small.
  const bool is_graph = opportunity.kind == Opportunity::Kind::launches ||
                        opportunity.kind == Opportunity::Kind::launches_at_line;
  if (is_graph && opportunity.count < (loop.is_whole_run ? kFewestGraphLaunches : 1)) return false;
  return opportunity.gain * static_cast<double>(loop.count) >= Duration{100} &&
         opportunity.gain >= (is_graph ? 0.05 : 0.01) * loop.mean;
}

std::vector<Finding> step_findings(std::span<const ProcessProfile::Loop* const> loops,
                                   const ProgramProfile& profile) {
  std::vector<std::pair<const Opportunity*, const ProgramLoop*>> ranked;
  for (const ProcessProfile::Loop* loop : loops) {
    for (const Opportunity& one : loop->opportunities) {
      if (is_worth_saying(one, loop->facts)) ranked.emplace_back(&one, &loop->facts);
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& one) {
    const bool is_wait = one.first->kind == Opportunity::Kind::wait;
    return one.first->gain * static_cast<double>(one.second->count) *
           (is_wait ? kWeightOfAWait : 1);
  });
  std::vector<Finding> findings;
  std::set<std::pair<Opportunity::Kind, Location>> said;
  for (const auto& [one, loop] : ranked) {
    // A free is a wait too, which its own finding covers.
    if (one->kind == Opportunity::Kind::wait && one->detail.find("Free") != std::string::npos)
      continue;
    if (findings.size() == kMostGainFindings || !said.emplace(one->kind, one->location).second)
      continue;
    Finding& finding = findings.emplace_back(finding_of(*one, *loop));
    const std::string other_loop =
        loop->location != profile.loops.front().location && !loop->is_whole_run
            ? "the loop at " + loop->location.text
            : "";
    if (const std::string where = join({other_loop, loop->process}, " of "); !where.empty())
      finding.observation += " This is in " + where + ".";
  }
  if (profile.loops.empty()) return findings;
  if (auto slow = slow_steps(profile.loops.front())) findings.push_back(*std::move(slow));
  if (auto bound = gpu_bound(profile)) findings.push_back(*std::move(bound));
  return findings;
}

std::optional<Finding> free_waits(std::span<const SyncCost> waits, const RunSplit& split,
                                  const std::vector<Finding>& findings) {
  std::vector<SyncCost> cheap;
  std::ranges::copy_if(waits, std::back_inserter(cheap), [&](const SyncCost& wait) {
    return !split.is_worth_saying(wait.cost) &&
           std::ranges::none_of(findings, [&](const Finding& finding) {
             return (finding.is(kCostlySynchronisation) || finding.is(kCostlyPageableCopy)) &&
                    finding.occurrence && finding.occurrence->location == wait.location;
           });
  });
  if (cheap.empty()) return {};
  const bool are_all = cheap.size() == waits.size();
  using Kind = KindWith<"locations", "others", "cost", "location", "waited", "gain", "share">;
  const Kind kind = are_all ? Kind(kNoCostlySynchronisation) : Kind(kOtherSynchronisationsAreCheap);
  const SyncCost& longest = *std::ranges::max_element(cheap, {}, &SyncCost::waited);
  const double share = split.all_waits / (split.whole() - split.start_up);
  return located(
      make_finding(kind, "locations"_is(cheap.size()), "others"_is(!are_all),
                   "cost"_is(std::ranges::max(cheap, {}, &SyncCost::cost).cost),
                   "location"_is(longest.location), "waited"_is(longest.waited),
                   "gain"_is(split.all_waits),
                   "share"_is(only_if(share >= 0.001, as_quantity(Quantity::share, share, 2)))),
      longest.location, longest.count, longest.waited);
}

}  // namespace syncscope::trace
