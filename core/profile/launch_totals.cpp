#include "core/profile/launch_totals.h"

#include <algorithm>
#include <bit>

#include "core/model/format.h"
#include "core/model/symbols.h"
#include "core/profile/operator_names.h"
#include "core/trace/hashing.h"
#include "core/trace/range_names.h"

namespace syncscope::trace {
namespace {

/// Beyond these, one caller's further grids are pooled in the table of kernels, and all of them in
/// the call tree. A sequence that grows by a token has a new one in each step.
constexpr std::size_t kMostShapesInRows = 256;
constexpr std::size_t kMostShapesInPaths = 16;

/// Four to a doubling. Times that differ by less than the offset are noise.
int bin_of(Time time) {
  const auto offset = static_cast<std::uint64_t>(time.count()) + 2000;
  const int shift = 61 - std::countl_zero(offset);
  return 4 * shift + static_cast<int>(offset >> shift);
}

std::vector<std::string> callers_at(const ProcessTrace& process, SiteId site,
                                    std::map<std::string, Location>& lines) {
  std::vector<std::string> callers;
  for (const Frame& frame : calling_frames(process, site)) {
    const std::string& function = process.names[frame.function];
    const std::string name = frame.module == 0 ? function : short_name(function);
    callers.insert(
        callers.begin(),
        frame.file == 0 && !name.empty()
            ? name
            : join({name == "<module>" ? "" : name, location_of(process, frame).text}, ", "));
    if (frame.file != 0) lines.try_emplace(callers.front(), location_of(process, frame));
  }
  return callers;
}

}  // namespace

LaunchTotals::Tally LaunchTotals::Bin::tally_for(Scope wanted) const {
  Tally sum;
  for (Scope scope = 0; scope < static_cast<Scope>(scopes.size()); ++scope) {
    if (!TracePart::counts_for(scope, wanted)) continue;
    sum.count += scopes[scope].count;
    sum.total += scopes[scope].total;
  }
  return sum;
}

/// "step 17" and "step 18" are one range, while "layer 0" and "layer 1" come again, and are two.
void LaunchTotals::fold_numbered_ranges(const ProcessTrace& process) {
  constexpr std::size_t kMostNamesakes = 256;
  std::vector<std::size_t> uses(process.names.size());
  for (const ThreadTrace& thread : process.threads) {
    for (const RangeChange& change : thread.ranges)
      uses[process.ranges[change.range].name] += change.opens ? 1 : 0;
  }
  std::map<std::string, std::pair<std::size_t, std::size_t>> namesakes;
  for (NameId name = 1; name < uses.size(); ++name) {
    if (uses[name] == 0) continue;
    auto& [names, all_uses] = namesakes[with_numbers_masked(process.names[name])];
    ++names;
    all_uses += uses[name];
  }
  for (const auto& [masked, counts] : namesakes) {
    if (counts.first > kMostNamesakes ||
        (counts.first > 1 && counts.first == counts.second && !is_xla_range(masked)))
      counters_.insert(masked);
  }
  if (folded_.empty()) folded_.push_back(0);
  for (const Range& range : std::span(process.ranges).subspan(folded_.size())) {
    std::string name = process.names[range.name];
    if (std::string masked = with_numbers_masked(name); counters_.contains(masked))
      name = std::move(masked);
    const auto [known, is_new] =
        range_ids_.try_emplace({folded_[range.parent], name}, range_paths_.size());
    if (is_new)
      range_paths_.emplace_back(std::vector(range_paths_[folded_[range.parent]])).push_back(name);
    folded_.push_back(known->second);
  }
}

std::vector<BinId> LaunchTotals::add(const TracePart& part, std::span<const Window> windows) {
  std::vector<BinId> bins(part.process.work.size(), kNoBin);
  const auto bin_for = [&](const Work* work) -> BinId& {
    return bins[static_cast<std::size_t>(work - part.process.work.data())];
  };
  fold_numbered_ranges(part.process);
  for (CallIndex index = 0; index < part.sequence.size(); ++index) {
    const SequencedCall& one = part.sequence.calls[index];
    if (part.scopes[index] == kLeftOut) continue;
    for (const Work* work : part.sequence.work_of(one))
      bin_for(work) = add_work(part.process, *work,
                               {one.site, one.origin, folded_[one.range], 0, one.has_shapes},
                               part.scopes[index]);
  }
  for (const Work* work : part.sequence.uncalled) {
    if (std::ranges::any_of(windows,
                            [&](const Window& window) { return window.holds(work->start); }))
      bin_for(work) = add_work(part.process, *work, {}, kWholeRun);
  }
  return bins;
}

BinId LaunchTotals::add_work(const ProcessTrace& process, const Work& work, Caller caller,
                             Scope scope) {
  const GraphNode& node = process.nodes[work.node];
  if (node.site != 0 || node.origin != 0) {
    caller = {node.site != 0 ? node.site : caller.site, node.origin, caller.range};
  }
  caller.captured_range = node.range;
  Leaf& leaf = leaf_of(work, caller);
  const Time time = work.end - work.start;
  const int index = bin_of(time);
  auto bin = std::ranges::lower_bound(leaf.bins, index, {}, &Bin::index);
  if (bin == leaf.bins.end() || bin->index != index) bin = leaf.bins.insert(bin, {index, bins_++});
  bin->shortest = std::min(bin->shortest, time);
  bin->longest = std::max(bin->longest, time);
  if (scope >= bin->scopes.size()) bin->scopes.resize(scope + 1);
  ++bin->scopes[scope].count;
  bin->scopes[scope].total += time;
  leaf.samples.add(time);
  return bin->id;
}

LaunchTotals::Leaf& LaunchTotals::leaf_of(const Work& work, const Caller& caller) {
  const std::uint64_t context =
      mixed({work.name, static_cast<std::uint64_t>(work.kind), caller.site, caller.origin,
             caller.range, caller.captured_range});
  const auto key_of = [&](std::uint64_t shape) {
    return mixed({context, shape, caller.has_shapes ? 1U : 0U});
  };
  if (const auto known = by_key_.find(key_of(work.shape)); known != by_key_.end())
    return leaves_[known->second];
  const bool is_pooled = ++shape_counts_[context] > kMostShapesInRows;
  const auto [leaf, is_new] =
      by_key_.try_emplace(key_of(is_pooled ? UINT64_MAX : work.shape), leaves_.size());
  if (is_new)
    leaves_.push_back({work.name, work.kind, is_pooled ? std::nullopt : std::optional(work.shape),
                       caller, context});
  return leaves_[leaf->second];
}

/// One line may launch one grid for problems of several sizes, which shows as gaps among its times.
/// A few stray times make no problem of their own.
std::vector<std::span<const LaunchTotals::Bin>> LaunchTotals::problems_of(const Leaf& leaf) {
  constexpr int kGap = 3;
  const auto count_of = [](std::span<const Bin> bins) {
    std::size_t count = 0;
    for (const Bin& bin : bins) count += bin.tally_for(kCounted).count;
    return count;
  };
  const std::size_t fewest = std::max<std::size_t>(count_of(leaf.bins) / 40, 3);
  std::vector<std::span<const Bin>> problems;
  std::span<const Bin> rest = leaf.bins;
  for (std::size_t size = 1; size < rest.size(); ++size) {
    if (rest[size].index - rest[size - 1].index < kGap || count_of(rest.first(size)) < fewest ||
        count_of(rest.subspan(size)) < fewest)
      continue;
    problems.push_back(rest.first(size));
    rest = rest.subspan(std::exchange(size, 0));
  }
  problems.push_back(rest);
  return problems;
}

CallPath LaunchTotals::path_of(const ProcessTrace& process, HostPlaces& places,
                               const Leaf& leaf) const {
  const Caller& caller = leaf.caller;
  const Origin& origin = process.origins[caller.origin];
  CallPath path{.name = process.names[leaf.name],
                .is_kernel = leaf.kind == WorkKind::kernel,
                .ranges = range_paths_[caller.range],
                .location = caller.site != 0 ? places.location_of(caller.site) : Location{},
                .module = process.names[origin.module],
                .outer_operator = process.names[origin.outer_operator],
                .inner_operator = process.names[origin.inner_operator],
                .is_backward = origin.is_backward};
  const bool has_many_shapes = shape_counts_.at(leaf.context) > kMostShapesInPaths;
  if (leaf.shape && !has_many_shapes) path.grid = extents_text(process.shapes[*leaf.shape].grid);
  if (caller.has_shapes && !has_many_shapes) path.shapes = process.names[origin.shapes];
  const std::string& captured = process.names[caller.captured_range];
  if (!captured.empty() && std::ranges::count(path.ranges, captured) == 0)
    path.ranges.push_back(captured);
  name_operator(path, process, caller.site);
  return path;
}

std::vector<BinHome> LaunchTotals::finish(const ProcessTrace& process, HostPlaces& places,
                                          std::span<const ScopeSteps> scopes, KernelRows& rows,
                                          ProgramProfile& profile) const {
  std::vector<CallPath>& paths = profile.paths;
  std::vector<BinHome> homes(bins_);
  std::unordered_map<SiteId, std::vector<std::string>> callers;
  std::map<std::uint64_t, std::size_t> pooled;
  for (const Leaf& leaf : leaves_) {
    CallPath blank = path_of(process, places, leaf);
    const auto [known, is_new] = callers.try_emplace(leaf.caller.site);
    if (is_new) known->second = callers_at(process, leaf.caller.site, profile.caller_lines);
    blank.callers = known->second;
    const LaunchGroup unfilled{
        .shape = leaf.shape ? std::optional(process.shapes[*leaf.shape]) : std::nullopt,
        .location = blank.location,
        .range = blank.ranges.empty() ? "" : blank.ranges.back(),
        .operation = blank.inner_operator,
        .shapes = blank.shapes};
    for (const std::span<const Bin> bins : problems_of(leaf)) {
      const std::size_t at = shape_counts_.at(leaf.context) > kMostShapesInPaths
                                 ? pooled.try_emplace(leaf.context, paths.size()).first->second
                                 : paths.size();
      if (at == paths.size()) paths.push_back(blank);
      LaunchGroup group = unfilled;
      for (const Bin& bin : bins) add_bin(bin, scopes, paths[at], group);
      group.samples.merge(leaf.samples, bins.front().shortest, bins.back().longest);
      BinHome home{at};
      if (blank.is_kernel) home.group = rows.add(blank.name, std::move(group));
      for (const Bin& bin : bins) homes[bin.id] = home;
    }
  }
  return homes;
}

void LaunchTotals::add_bin(const Bin& bin, std::span<const ScopeSteps> scopes, CallPath& path,
                           LaunchGroup& group) {
  const Tally all = bin.tally_for(kCounted);
  path.count += all.count;
  path.total += all.total;
  group.count += all.count;
  group.total += all.total;
  for (const auto& [scope, loop, count] : scopes) {
    const Tally tally = bin.tally_for(scope);
    if (tally.count == 0) continue;
    path.step_times.resize(std::max(path.step_times.size(), loop + 1));
    path.step_counts.resize(path.step_times.size());
    path.step_times[loop] += tally.total / static_cast<double>(count);
    path.step_counts[loop] += static_cast<double>(tally.count) / static_cast<double>(count);
    if (loop == 0) group.step_time += tally.total / static_cast<double>(count);
  }
}

}  // namespace syncscope::trace
