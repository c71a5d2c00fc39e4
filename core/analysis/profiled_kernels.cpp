#include "core/analysis/profiled_kernels.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "core/model/format.h"
#include "core/model/kernel_names.h"
#include "core/model/words.h"
#include "core/statistics/statistics.h"

namespace syncscope {
namespace {

constexpr std::array kShapeAxes{"grid", "threads", kBlockAxis, kProblemAxis};

/// The kernels that share a short name, on one side.
struct SameNamed {
  std::set<std::string> names;
  bool has_full_name = false;
};

/// Whether one signature is the other with parameters or qualifiers added. An overload for another
/// type is not.
bool is_edited_signature(std::string_view before, std::string_view after) {
  const auto parameters_at = [](std::string_view name) {
    std::size_t at = name.size();
    for (int depth = 0; at > 0 && (depth > 0 || at == name.size());) {
      --at;
      depth += name[at] == ')' ? 1 : name[at] == '(' ? -1 : 0;
    }
    return at;
  };
  const auto words_from = [&](std::string_view name) {
    const std::vector<std::string_view> words = words_in(name.substr(parameters_at(name)));
    return std::multiset(words.begin(), words.end());
  };
  const auto olds = words_from(before);
  const auto news = words_from(after);
  return before.substr(0, parameters_at(before)) == after.substr(0, parameters_at(after)) &&
         (std::ranges::includes(olds, news) || std::ranges::includes(news, olds));
}

/// A kernel that gains a parameter gets a new full name, and must not be taken for a new kernel.
void match_edited_signature(const SameNamed& olds, const SameNamed& news, Renames& renames) {
  std::vector<std::string> gone;
  std::vector<std::string> come;
  std::ranges::set_difference(olds.names, news.names, std::back_inserter(gone));
  std::ranges::set_difference(news.names, olds.names, std::back_inserter(come));
  for (const std::string& before : gone) {
    const auto after = std::ranges::find_if(
        come, [&](const std::string& name) { return is_edited_signature(before, name); });
    if (after == come.end()) continue;
    renames.emplace(before, *after);
    come.erase(after);
  }
}

Coordinates launch_shape_of(const RunPoint& one) {
  Coordinates shape = one.point->at;
  std::erase_if(shape,
                [](const auto& axis) { return std::ranges::count(kShapeAxes, axis.first) == 0; });
  return shape;
}

/// Some of a shape's launches.
struct LaunchShare {
  RunPoint of;
  double launches = 0;
};

/// The launches that a side has more of than the other side has in the same shape.
std::vector<LaunchShare> surplus_of(const std::vector<RunPoint>& side,
                                    const std::vector<RunPoint>& other) {
  std::vector<LaunchShare> shares;
  for (const RunPoint& one : side) {
    const auto same = std::ranges::find(other, launch_shape_of(one), launch_shape_of);
    const double more = launches_of(one) - (same != other.end() ? launches_of(*same) : 0);
    if (more > 0) shares.push_back({one, more});
  }
  return shares;
}

double launches_in(const std::vector<LaunchShare>& shares) {
  double count = 0;
  for (const LaunchShare& share : shares) count += share.launches;
  return count;
}

/// A profile pools a kernel's rare shapes, so its rows do not tell which launches moved.
bool pools_shapes(const RunPoint& one) {
  const auto grid = one.point->at.find("grid");
  return grid != one.point->at.end() && grid->second == Value("other");
}

/// Their total time over `divisor`, as a point in the shape that takes most of it.
RunPoint pooled(const std::vector<LaunchShare>& shares, double divisor, Pairing& pairing) {
  if (shares.size() == 1 && shares[0].launches == divisor) return shares[0].of;
  Summary total{.count = static_cast<std::size_t>(launches_in(shares))};
  Interval bounds;
  for (const auto& [one, launches] : shares) {
    const Summary its = with_interval(one.point->summary.value_or(Summary{}));
    const double weight = launches / divisor;
    const Duration time = pools_shapes(one) ? its.mean.value_or(its.median) : its.median;
    total.median += weight * time;
    bounds.low += weight * (time - (its.median - its.bounds().low));
    bounds.high += weight * (time + (its.bounds().high - its.median));
  }
  if (bounds.low < bounds.high) total.interval = bounds;
  const RunPoint& main =
      std::ranges::max_element(shares, {}, [](const LaunchShare& share) {
        return share.launches * share.of.point->summary.value_or(Summary{}).median;
      })->of;
  Point& point = pairing.pooled.emplace_back(Point{Case(*main.point), main.point->timer});
  point.summary = total;
  return {main.run, &point};
}

std::string describe_shares(const std::vector<LaunchShare>& shares) {
  const double count = launches_in(shares);
  return fmt::format("{} {} {}", format_number(count, 15), count == 1 ? "launch" : "launches",
                     shares.size() == 1
                         ? "with " + format_coordinates(launch_shape_of(shares[0].of))
                         : fmt::format("in {} launch configurations", shares.size()));
}

}  // namespace

bool is_profiled(const RunPoint& one) {
  const Coordinates& at = one.point->at;
  // Our CSV does not say which command wrote it.
  return one.run->job().lists_kernels ||
         (one.run->start.source == kOwnCsvSource && at.contains("grid") && at.contains("threads"));
}

double launches_of(const RunPoint& one) {
  if (!is_profiled(one) || !one.point->summary || one.point->timer == "calibrated") return 0;
  return static_cast<double>(std::max<std::size_t>(one.point->summary->count, 1));
}

Coordinates program_run_of(const RunPoint& one) {
  Coordinates at = one.point->at;
  for (const char* axis : kShapeAxes) at.erase(axis);
  return at;
}

std::array<std::set<std::string>, 2> match_short_names(std::span<const RunPoint> before,
                                                       std::span<const RunPoint> after,
                                                       Renames& renames) {
  std::array<std::set<std::string>, 2> settled;
  for (const auto& [old_name, new_name] : renames) {
    settled[0].insert(old_name);
    settled[1].insert(new_name);
  }
  std::map<std::string, std::array<SameNamed, 2>> by_short_name;
  for (const std::size_t side : {0U, 1U}) {
    for (const RunPoint& one : side == 0 ? before : after) {
      const std::string& name = one.point->workload;
      if (!is_profiled(one) || !settled.at(side).insert(name).second) continue;
      const std::string title = without_distinction(one.run->workload(name).title);
      SameNamed& kernels = by_short_name[title].at(side);
      kernels.names.insert(name);
      kernels.has_full_name = kernels.has_full_name || without_distinction(name) != title;
    }
  }
  std::array<std::set<std::string>, 2> unclear;
  for (auto& [title, sides] : by_short_name) {
    auto& [olds, news] = sides;
    if (olds.names.empty() || news.names.empty() || olds.names == news.names) continue;
    if (olds.has_full_name && news.has_full_name) {
      match_edited_signature(olds, news, renames);
    } else if (olds.names.size() == 1 && news.names.size() == 1) {
      renames.emplace(*olds.names.begin(), *news.names.begin());
    } else {
      unclear[0].merge(olds.names);
      unclear[1].merge(news.names);
    }
  }
  return unclear;
}

void pair_moved_launches(const KernelShapes& shapes, Pairing& pairing) {
  const auto& [before, after] = shapes;
  const auto is_in = [](const std::vector<RunPoint>& side) {
    return [&side](const RunPoint& one) {
      return std::ranges::count(side, launch_shape_of(one), launch_shape_of) > 0;
    };
  };
  if (std::ranges::all_of(before, is_in(after)) && std::ranges::all_of(after, is_in(before)))
    return;
  const bool takes_all =
      std::ranges::any_of(before, pools_shapes) || std::ranges::any_of(after, pools_shapes);
  const std::vector<RunPoint> none;
  const std::vector<LaunchShare> left = surplus_of(before, takes_all ? none : after);
  const std::vector<LaunchShare> came = surplus_of(after, takes_all ? none : before);
  if (left.empty() || came.empty()) return;
  const double count = launches_in(left);
  std::string note = fmt::format("{} became {}", describe_shares(left), describe_shares(came));
  if (count != launches_in(came) || left.size() > 1 || came.size() > 1)
    note += fmt::format(", so each time is their total divided by {}", format_number(count, 15));
  pairing.pairs.push_back(
      {pooled(left, count, pairing), pooled(came, count, pairing), false, std::move(note)});
  const auto settle = [](std::vector<RunPoint>& lone, const std::vector<RunPoint>& side) {
    std::erase_if(lone, [&](const RunPoint& one) {
      return std::ranges::count(side, one.point, &RunPoint::point) > 0;
    });
  };
  settle(pairing.only_before, before);
  settle(pairing.only_after, after);
}

}  // namespace syncscope
