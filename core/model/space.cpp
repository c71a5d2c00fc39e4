#include "core/model/space.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/size_list.h"

namespace syncscope {
namespace {

/// An expression needs all of an axis's words, and only one of its numbers.
std::vector<Value> telling_values(const AxisGroup& group, std::size_t column) {
  std::vector<Value> values;
  for (const std::vector<Value>& step : group.steps) values.push_back(step[column]);
  if (std::ranges::all_of(values, &Value::is_number)) values.resize(1);
  return values;
}

void require_few_combinations(const std::vector<const AxisGroup*>& groups) {
  Size product = 1;
  std::vector<std::string> parts;
  for (const AxisGroup* group : groups) {
    product = capped_product(product, group->steps.size());
    parts.push_back(fmt::format("{} of {}", format_number(static_cast<double>(group->steps.size())),
                                join(group->names, ",")));
  }
  if (product <= kMostCombinations) return;
  throw InputError(
      fmt::format("axes: {} make more than the limit of {} combinations. Use fewer values, or let "
                  "axes move together.",
                  join(parts, " × "), format_count(kMostCombinations)));
}

/// Moves to the next combination, as an odometer does. False after the last.
bool advance(std::vector<std::size_t>& steps, const std::vector<const AxisGroup*>& groups) {
  for (std::size_t i = steps.size(); i-- > 0; steps[i] = 0) {
    if (++steps[i] < groups[i]->steps.size()) return true;
  }
  return false;
}

}  // namespace

Space::Space(const Plan& plan) {
  constexpr std::size_t kMostAxes = 64;
  std::set<std::string> named;
  for (const AxisChoice& choice : plan.axes) {
    const AxisGroup& group = groups_.emplace_back(read_axis(choice));
    for (std::size_t i = 0; i < group.names.size(); ++i) {
      if (!named.insert(group.names[i]).second)
        throw InputError(fmt::format("axis {}: it is given twice.", group.names[i]));
      if (named.size() > kMostAxes)
        throw InputError(fmt::format("axes: a plan can have up to {}.", kMostAxes));
      vocabulary_[group.names[i]] = telling_values(group, i);
    }
  }
  if (trimmed(plan.where).empty()) return;
  Vocabulary known = vocabulary_;
  const auto has_blocks = [](const KernelChoice& kernel) { return !kernel.blocks.empty(); };
  if (std::ranges::any_of(plan.kernels, has_blocks)) known.insert({kBlockAxis, {1}});
  condition_.emplace(plan.where, "where", known);
}

const AxisGroup* Space::group_of(const std::string& name) const {
  const auto found =
      std::ranges::find_if(groups_, [&](const AxisGroup& group) { return group.has(name); });
  return found != groups_.end() ? &*found : nullptr;
}

void Space::require_sizes(const std::string& name, Size least, Size most,
                          std::string_view needed_by) const {
  const AxisGroup* const group = group_of(name);
  if (!group) return;
  const auto column =
      static_cast<std::size_t>(std::ranges::find(group->names, name) - group->names.begin());
  for (const std::vector<Value>& step : group->steps) {
    const Value& value = step[column];
    if (value.is_size() && value.number() >= static_cast<double>(least) &&
        value.number() <= static_cast<double>(most))
      continue;
    throw InputError(fmt::format("axis {}: {} needs a whole number {}, and found {}.", name,
                                 needed_by,
                                 most == kLargestSize ? fmt::format("of at least {}", least)
                                                      : fmt::format("from {} to {}", least, most),
                                 in_quotes(value.text())));
  }
}

std::vector<Coordinates> Space::combinations(const std::set<std::string>& read,
                                             const std::vector<AxisGroup>& brought) const {
  std::vector<const AxisGroup*> groups;
  const auto matters = [&](const std::string& name) {
    return read.contains(name) || condition_reads(name);
  };
  for (const auto* list : {&brought, &groups_}) {
    for (const AxisGroup& group : *list) {
      if (std::ranges::any_of(group.names, matters)) groups.push_back(&group);
    }
  }
  if (!groups_.empty()) require_few_combinations(groups);
  std::vector<Coordinates> kept;
  const auto is_before = [&](std::size_t a, std::size_t b) { return kept[a] < kept[b]; };
  std::set<std::size_t, decltype(is_before)> seen(is_before);
  std::vector<std::size_t> steps(groups.size());
  Coordinates at;
  do {
    for (std::size_t i = 0; i < groups.size(); ++i) {
      for (std::size_t j = 0; j < groups[i]->names.size(); ++j)
        at[groups[i]->names[j]] = groups[i]->steps[steps[i]][j];
    }
    if (condition_ && !condition_->may_hold(at)) continue;
    std::erase_if(kept.emplace_back(at),
                  [&](const auto& entry) { return !read.contains(entry.first); });
    if (!seen.insert(kept.size() - 1).second) kept.pop_back();
    if (!groups_.empty() && kept.size() > kMostCases)
      throw InputError(
          fmt::format("axes: they make more than the limit of {} cases. Use fewer values, or prune "
                      "them with a condition.",
                      format_count(kMostCases)));
  } while (advance(steps, groups));
  if (kept.empty()) throw InputError("where: it holds for no combination of the axes.");
  return kept;
}

}  // namespace syncscope
