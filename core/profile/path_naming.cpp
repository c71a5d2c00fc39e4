#include "core/profile/path_naming.h"

#include <algorithm>
#include <numeric>

#include "core/model/kernel_names.h"
#include "core/model/symbols.h"

namespace syncscope::trace {
namespace {

void give_titles(std::vector<CallPath>& paths, const std::vector<KernelRows::NamedRow>& rows) {
  struct Kernel {
    std::string name;
    std::string_view function;
    std::map<std::string, std::string> titles;  ///< By operator.
  };
  std::map<std::string_view, Kernel> kernels;
  for (const KernelRows::NamedRow& row : rows)
    kernels[row.tally.full_name] = {row.tally.name, bare_name(row.tally.full_name)};
  std::map<std::string_view, std::set<std::string_view>> operators;
  for (const CallPath& path : paths) {
    if (path.is_kernel) operators[kernels.at(path.name).function].insert(path.inner_operator);
  }
  for (CallPath& path : paths) {
    path.title = path.name;
    if (!path.is_kernel) continue;
    Kernel& kernel = kernels.at(path.name);
    const auto [title, is_new] = kernel.titles.try_emplace(path.inner_operator);
    if (is_new)
      title->second = kernel_title(kernel.name, path.name, path.inner_operator,
                                   operators[kernel.function].size() > 1);
    path.title = title->second;
    path.name = kernel.name;
  }
}

/// Gives each path's new index, by its old one.
std::vector<std::size_t> put_paths_in_order(std::vector<CallPath>& paths) {
  std::vector<std::size_t> order(paths.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) {
    return std::pair(paths[index].time_in(0), paths[index].total);
  });
  std::vector<std::size_t> places(paths.size());
  std::vector<CallPath> sorted;
  sorted.reserve(paths.size());
  for (const std::size_t index : order) {
    places[index] = sorted.size();
    sorted.push_back(std::move(paths[index]));
  }
  paths = std::move(sorted);
  return places;
}

}  // namespace

void name_paths(std::vector<CallPath>& paths, std::vector<KernelRows::NamedRow>& rows,
                std::span<const WorkLabel> labels, Timeline& timeline) {
  give_titles(paths, rows);
  const std::vector<std::size_t> places = put_paths_in_order(paths);
  std::map<std::size_t, std::size_t> row_of_group;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const std::size_t group : rows[row].groups) row_of_group[group] = row;
  }
  // A row has the title of its longest path.
  std::vector<std::size_t> longest(rows.size(), SIZE_MAX);
  for (const auto& [id, home] : labels) {
    SpanLabel& label = timeline.labels[id];
    const std::size_t path = places[home.path];
    label.path = path;
    label.name = paths[path].title;
    if (!home.group) continue;
    const std::size_t row = row_of_group.at(*home.group);
    label.kernel = row;
    longest[row] = std::min(longest[row], path);
    rows[row].tally.title = paths[longest[row]].title;
  }
}

}  // namespace syncscope::trace
