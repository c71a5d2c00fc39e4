#include "core/report/profile_tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/model/format.h"
#include "core/model/kernel_names.h"

namespace syncscope {
namespace {

using Branch = std::vector<std::string>;
constexpr const char* kBackwardPass = "backward pass";

std::string title_of_path(const CallPath& path) {
  return path.title.empty() ? abridged(path.name) : path.title;
}

/// A tree has little room, and nearly every operator of PyTorch's starts alike.
std::string short_operator(std::string name) {
  constexpr std::string_view kCommon = "aten::";
  return name.starts_with(kCommon) ? name.erase(0, kCommon.size()) : name;
}

Branch parts_of_module(std::string_view module, bool merges_layers) {
  Branch parts;
  for (const std::string_view part : split(module, '.')) {
    const bool is_index = !part.empty() && part.find_first_not_of("0123456789") == part.npos;
    parts.emplace_back(is_index && merges_layers ? "*" : part);
  }
  return parts;
}

class TreeBuilder {
 public:
  TreeBuilder(const ProgramProfile& profile, const TreeOptions& options)
      : profile_(profile), options_(options) {}

  void add(const ProfileSteps& steps, bool is_baseline) {
    const ProgramProfile& profile = *steps.profile;
    for (std::size_t index = 0; index < profile.paths.size(); ++index) {
      const CallPath& path = profile.paths[index];
      if (path.count_in(steps.loop) == 0) continue;
      const Branch branch = branch_of(profile, path);
      descend(branch, [&](ProfileNode& node, std::size_t depth) {
        if (depth > 0 && branch[depth - 1] == title_of_path(path))
          node.kind = ProfileNode::Kind::work;
        (is_baseline ? node.baseline : node.time) += path.time_in(steps.loop) * steps.steps;
        if (is_baseline) return;
        node.count += path.count_in(steps.loop) * steps.steps;
        node.paths.push_back(index);
      });
    }
    if (options_.has_idle) add_idle(steps, is_baseline);
  }

  ProfileNode finish(std::size_t loop) && {
    finish_node(root_, loop);
    return std::move(root_);
  }

 private:
  void add_idle(const ProfileSteps& steps, bool is_baseline) {
    const std::vector<IdleCause>& causes = steps.profile->loops[steps.loop].idle;
    for (std::size_t index = 0; index < causes.size(); ++index) {
      Branch branch{"GPU idle", describe_activity(causes[index]),
                    compared_line(causes[index].location)};
      std::erase(branch, "");
      descend(branch, [&](ProfileNode& node, std::size_t depth) {
        if (depth > 0) node.kind = ProfileNode::Kind::idle;
        (is_baseline ? node.baseline : node.time) += causes[index].idle * steps.steps;
        if (!is_baseline) node.causes.push_back(index);
      });
    }
  }

  void descend(const Branch& branch, const auto& visit) {
    ProfileNode* node = &root_;
    visit(*node, 0);
    for (std::size_t depth = 0; const std::string& name : branch) {
      const auto found = std::ranges::find(node->children, name, &ProfileNode::name);
      node =
          found != node->children.end() ? &*found : &node->children.emplace_back(ProfileNode{name});
      visit(*node, ++depth);
    }
  }

  /// An edit moves the lines below it, so two profiles meet by their files and functions.
  std::string compared_line(const Location& location) const {
    const bool keeps_line =
        !options_.baseline || options_.grouping == TotalsBy::line || location.line == 0;
    return keeps_line ? location.text : location.text.substr(0, location.text.rfind(':'));
  }

  Branch callers_of(const ProgramProfile& profile, const CallPath& path) const {
    Branch names = path.ranges;
    if (path.is_backward) names.emplace_back(kBackwardPass);
    for (const std::string& caller : path.callers) {
      const bool loses_line = options_.baseline && profile.caller_lines.contains(caller);
      names.push_back(loses_line ? caller.substr(0, caller.rfind(':')) : caller);
    }
    names.push_back(join(parts_of_module(path.module, options_.merges_layers), "."));
    if (path.outer_operator != path.inner_operator)
      names.push_back(short_operator(path.outer_operator));
    return names;
  }

  Branch groups_of(const CallPath& path, TotalsBy grouping) const {
    if (grouping == TotalsBy::module && !path.module.empty())
      return parts_of_module(path.module, options_.merges_layers);
    if (grouping == TotalsBy::range && !path.ranges.empty()) return path.ranges;
    if (grouping == TotalsBy::kernel)
      return {title_of_path(path), compared_line(path.location),
              join(parts_of_module(path.module, options_.merges_layers), ".")};
    const std::string group = group_of(path, grouping);
    if (!group.empty()) return {short_operator(group)};
    return {fmt::format("(no {})", name_of(grouping)),
            grouping == TotalsBy::module ? compared_line(path.location) : ""};
  }

  Branch branch_of(const ProgramProfile& profile, const CallPath& path) const {
    Branch names =
        options_.grouping ? groups_of(path, *options_.grouping) : callers_of(profile, path);
    if (options_.grouping != TotalsBy::kernel) {
      // The shapes would part what a comparison is to join, as when the batch has grown.
      const std::string shapes = options_.baseline ? "" : path.shapes;
      const std::string operation =
          options_.grouping ? group_of(path, TotalsBy::operation) : path.inner_operator;
      names.push_back(options_.grouping == TotalsBy::operation
                          ? shapes
                          : join({short_operator(operation), shapes}, " "));
      names.push_back(title_of_path(path));
    }
    std::erase(names, "");
    return names;
  }

  Location location_of(const ProfileNode& node, std::size_t loop) const {
    if (const auto own = profile_.caller_lines.find(node.name); own != profile_.caller_lines.end())
      return own->second;
    if (node.paths.empty())
      return node.causes.empty() ? Location{}
                                 : profile_.loops[loop].idle[node.causes.front()].location;
    std::map<std::string_view, std::pair<Duration, const Location*>> lines;
    for (const std::size_t index : node.paths) {
      const CallPath& path = profile_.paths[index];
      auto& line = lines[path.location.text];
      line = {line.first + path.time_in(loop), &path.location};
    }
    return *std::ranges::max_element(lines, {}, [](const auto& line) {
              return line.second.first;
            })->second.second;
  }

  void join_chain(ProfileNode& node) const {
    // Only a module's parts, and an operator with its one kernel, read well as one name.
    while (node.children.size() == 1 && node.kind == ProfileNode::Kind::branch &&
           options_.grouping == TotalsBy::module) {
      ProfileNode& child = node.children.front();
      const bool is_module = !child.children.empty() && !child.children.front().children.empty() &&
                             !node.name.starts_with('(');
      if (!is_module) break;
      node.name += "." + child.name;
      node.children = std::exchange(child.children, {});
    }
  }

  /// The children are in order.
  void fold_small_children(ProfileNode& node, std::size_t loop) const {
    constexpr std::ptrdiff_t kFewestFolded = 3;
    const Duration least = 0.01 * std::max(root_.time, root_.baseline);
    const auto first = std::ranges::find_if(node.children, [&](const ProfileNode& child) {
      return std::chrono::abs(child.change()) < least;
    });
    if (first == node.children.begin() || node.children.end() - first < kFewestFolded) return;
    ProfileNode others{
        kOtherNodes, node.kind == ProfileNode::Kind::idle ? node.kind : ProfileNode::Kind::branch};
    others.children.assign(std::move_iterator(first), std::move_iterator(node.children.end()));
    node.children.erase(first, node.children.end());
    for (const ProfileNode& child : others.children) {
      others.time += child.time;
      others.baseline += child.baseline;
      others.count += child.count;
      others.paths.insert(others.paths.end(), child.paths.begin(), child.paths.end());
      others.causes.insert(others.causes.end(), child.causes.begin(), child.causes.end());
    }
    std::ranges::sort(others.paths);
    others.location = location_of(others, loop);
    node.children.push_back(std::move(others));
  }

  void finish_node(ProfileNode& node, std::size_t loop) const {
    if (options_.is_compact && &node != &root_) join_chain(node);
    node.location = location_of(node, loop);
    std::ranges::stable_sort(node.children, std::greater(),
                             [](const ProfileNode& one) { return std::chrono::abs(one.change()); });
    for (ProfileNode& child : node.children) finish_node(child, loop);
    if (options_.is_compact) fold_small_children(node, loop);
  }

  const ProgramProfile& profile_;
  const TreeOptions& options_;
  ProfileNode root_;
};

}  // namespace

ProfileNode profile_tree(const ProfileSteps& steps, const TreeOptions& options) {
  TreeBuilder builder(*steps.profile, options);
  builder.add(steps, false);
  if (options.baseline) builder.add(*options.baseline, true);
  return std::move(builder).finish(steps.loop);
}

std::string group_of(const CallPath& path, TotalsBy grouping) {
  switch (grouping) {
    case TotalsBy::range:
      return join(path.ranges, " > ");
    case TotalsBy::module:
      return path.module;
    case TotalsBy::operation:
      return abridged(path.inner_operator) +
             (path.is_backward && !path.inner_operator.empty() ? " (backward)" : "");
    case TotalsBy::line:
      return path.location.text;
    default:
      return abridged(path.name);
  }
}

bool is_telling(const ProgramProfile& profile, TotalsBy grouping) {
  std::set<std::string> groups;
  Duration balance{};
  for (const CallPath& path : profile.paths) {
    const std::string group = group_of(path, grouping);
    balance += group.empty() ? -path.time_in(0) : path.time_in(0);
    if (path.count_in(0) > 0) groups.insert(group);
  }
  return groups.size() > 1 && balance > Duration{};
}

std::vector<std::string> phases_of(const ProgramProfile& profile) {
  const CallPath* first = nullptr;
  std::size_t shared = SIZE_MAX;
  for (const CallPath& path : profile.paths) {
    if (path.count_in(0) == 0 || path.callers.empty()) continue;
    if (!first) first = &path;
    shared = std::min(
        shared, static_cast<std::size_t>(std::ranges::mismatch(path.callers, first->callers).in1 -
                                         path.callers.begin()));
  }
  std::vector<std::string> phases;
  phases.reserve(profile.paths.size());
  for (const CallPath& path : profile.paths) {
    if (path.is_backward || path.callers.empty()) {
      phases.emplace_back(path.is_backward ? kBackwardPass : "");
      continue;
    }
    const auto own = static_cast<std::size_t>(
        first ? std::ranges::mismatch(path.callers, first->callers).in1 - path.callers.begin() : 0);
    phases.push_back(path.callers[std::min({shared, own, path.callers.size() - 1})]);
  }
  std::map<std::string_view, Duration> times;
  Duration total{};
  for (std::size_t index = 0; index < phases.size(); ++index) {
    times[phases[index]] += profile.paths[index].time_in(0);
    total += profile.paths[index].time_in(0);
  }
  const auto matters = [&](const auto& phase) { return phase.second >= 0.03 * total; };
  if (std::ranges::count_if(times, matters) < 2) return {};
  return phases;
}

}  // namespace syncscope
