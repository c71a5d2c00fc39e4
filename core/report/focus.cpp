#include "core/report/focus.h"

#include <algorithm>

#include "core/model/kernel_names.h"
#include "core/report/profile_tables.h"

namespace syncscope {
namespace {

/// An older timeline has only a location's text.
bool is_at(const SpanLabel& label, const Location& location) {
  return label.location && label.location->text == location.text;
}

bool is_idle_for(const SpanLabel& label, const std::vector<IdleCause>& causes) {
  return label.kind == SpanKind::idle && label.host &&
         std::ranges::any_of(causes, [&](const IdleCause& cause) {
           return is_same_cause(cause, {.activity = label.host->activity,
                                        .location = label.location.value_or(Location{}),
                                        .detail = label.host->detail});
         });
}

bool is_work_of(const SpanLabel& label, const std::vector<std::size_t>& paths) {
  return label.path && std::ranges::binary_search(paths, *label.path);
}

class NodeMatcher {
 public:
  NodeMatcher(const ProfileSteps& steps, const Focus& focus) : steps_(steps), focus_(focus) {}

  std::vector<std::size_t> match(const ProfileNode& root) && {
    whole_ = common_time(root);
    if (whole_ > Duration{}) search(root);
    return std::move(best_);
  }

 private:
  Duration common_time(const ProfileNode& node) const {
    Duration time{};
    for (const std::size_t path : node.paths) {
      if (std::ranges::binary_search(focus_.paths, path))
        time += steps_.profile->paths[path].time_in(steps_.loop);
    }
    for (const std::size_t index : node.causes) {
      const IdleCause& cause = steps_.profile->loops[steps_.loop].idle[index];
      if (std::ranges::any_of(focus_.causes,
                              [&](const IdleCause& one) { return is_same_cause(one, cause); }))
        time += cause.idle;
    }
    return time * steps_.steps;
  }

  /// Of a chain of nodes with the same time, the one with the focus's own name, or else the
  /// deepest.
  void search(const ProfileNode& node) {
    for (std::size_t row = 0; row < node.children.size(); ++row) {
      const ProfileNode& child = node.children[row];
      const Duration common = common_time(child);
      if (common <= Duration{}) continue;
      rows_.push_back(row);
      const bool is_named = child.name == focus_.title ||
                            (!focus_.title.empty() && child.name.ends_with(focus_.title));
      const double likeness = common / (child.time + whole_ - common) + (is_named ? 1e-4 : 0) +
                              1e-6 * static_cast<double>(rows_.size());
      if (likeness > best_likeness_) {
        best_likeness_ = likeness;
        best_ = rows_;
      }
      search(child);
      rows_.pop_back();
    }
  }

  const ProfileSteps& steps_;
  const Focus& focus_;
  Duration whole_{};
  std::vector<std::size_t> rows_;
  std::vector<std::size_t> best_;
  double best_likeness_ = 0;
};

}  // namespace

bool is_same_row(const KernelTotals& a, const KernelTotals& b) {
  return std::tie(a.full_name, a.grid, a.block, a.problem, a.at) ==
         std::tie(b.full_name, b.grid, b.block, b.problem, b.at);
}

bool is_same_cause(const IdleCause& a, const IdleCause& b) {
  return std::tie(a.activity, a.location, a.detail) == std::tie(b.activity, b.location, b.detail);
}

const KernelTotals* FocusMaker::kernel_of(const SpanLabel& label) const {
  if (!run_.audit || run_.audit->kernels.empty() || label.kind != SpanKind::work) return nullptr;
  const std::vector<KernelTotals>& all = run_.audit->kernels;
  // The timeline is that of the last run.
  auto found = std::ranges::find(all, all.back().at, &KernelTotals::at);
  if (label.kernel)
    return *label.kernel < static_cast<std::size_t>(all.end() - found)
               ? &found[static_cast<std::ptrdiff_t>(*label.kernel)]
               : nullptr;
  if (label.path) return nullptr;
  found = std::find_if(found, all.end(), [&](const KernelTotals& kernel) {
    return label.full_name ? kernel.full_name == *label.full_name
                           : abridged(kernel.name) == label.name;
  });
  return found != all.end() ? &*found : nullptr;
}

Focus FocusMaker::completed(Focus focus, const Wanted& wanted) const {
  if (!index_) return focus;
  focus.spans = trace::SpanSet(*index_, wanted);
  if (focus.kernel) return focus;
  const ProgramProfile* const profile = last_profile(shown_);
  const auto weight = [&](const SpanLabel& label) {
    const bool has_path = profile && label.path && *label.path < profile->paths.size();
    return has_path ? std::pair(profile->paths[*label.path].time_in(0),
                                profile->paths[*label.path].total)
                    : std::pair<Duration, Duration>();
  };
  const SpanLabel* longest = nullptr;
  for (const SpanLabel& label : index_->timeline().labels) {
    if (label.kind == SpanKind::work && wanted(label) &&
        (!longest || weight(label) > weight(*longest)))
      longest = &label;
  }
  if (const KernelTotals* const kernel = longest ? kernel_of(*longest) : nullptr)
    focus.kernel = *kernel;
  return focus;
}

std::vector<IdleCause> FocusMaker::causes_at(const Location& location) const {
  std::vector<IdleCause> causes;
  if (const ProgramProfile* const profile = last_profile(shown_))
    std::ranges::copy_if(profile->loops.front().idle, std::back_inserter(causes),
                         [&](const IdleCause& cause) { return cause.location == location; });
  return causes;
}

Focus FocusMaker::on_node(const ProfileNode& node, std::size_t loop) const {
  Focus focus{.title = node.name, .location = node.location, .paths = node.paths};
  for (const std::size_t index : node.causes)
    focus.causes.push_back(last_profile(shown_)->loops[loop].idle[index]);
  return completed(focus, [&](const SpanLabel& label) {
    return is_work_of(label, node.paths) || is_idle_for(label, focus.causes);
  });
}

Focus FocusMaker::on_kernel(const KernelTotals& kernel) const {
  Focus focus{.title = kernel.title.empty() ? abridged(kernel.name) : kernel.title,
              .location = kernel.location,
              .kernel = kernel};
  const Wanted wanted = [&](const SpanLabel& label) {
    const KernelTotals* const row = kernel_of(label);
    return row && (label.kernel ? is_same_row(*row, kernel) : row->full_name == kernel.full_name);
  };
  std::set<std::size_t> paths;
  for (const SpanLabel& label :
       index_ ? std::span(index_->timeline().labels) : std::span<const SpanLabel>()) {
    if (label.path && wanted(label)) paths.insert(*label.path);
  }
  focus.paths.assign(paths.begin(), paths.end());
  return completed(std::move(focus), wanted);
}

Focus FocusMaker::on_span(const trace::FoundSpan& span) const {
  const SpanLabel& own = index_->label_of(span);
  Focus focus{
      .title = index_->name_of(span), .location = own.location.value_or(Location{}), .span = span};
  if (const KernelTotals* const kernel = kernel_of(own)) focus.kernel = *kernel;
  if (const ProgramProfile* const profile = last_profile(shown_);
      profile && own.path && *own.path < profile->paths.size()) {
    focus.paths = {*own.path};
    focus.location = profile->paths[*own.path].location;
  }
  if (own.host && own.kind != SpanKind::call)
    focus.causes = {{own.host->activity, focus.location, own.host->detail}};
  return completed(std::move(focus), [&](const SpanLabel& label) {
    return label.kind == own.kind && label.name == own.name && label.path == own.path &&
           label.location == own.location;
  });
}

Focus FocusMaker::on_line(const Location& location) const {
  Focus focus{.title = location.text, .location = location, .causes = causes_at(location)};
  if (const ProgramProfile* const profile = last_profile(shown_)) {
    std::set<std::string_view> callers;
    for (const auto& [name, line] : profile->caller_lines) {
      if (line == location) callers.insert(name);
    }
    for (std::size_t index = 0; index < profile->paths.size(); ++index) {
      const CallPath& path = profile->paths[index];
      if (path.location == location ||
          std::ranges::any_of(path.callers,
                              [&](const std::string& one) { return callers.contains(one); }))
        focus.paths.push_back(index);
    }
  }
  return completed(focus, [&](const SpanLabel& label) {
    return is_at(label, location) || is_work_of(label, focus.paths);
  });
}

Focus FocusMaker::on_host_at(const Location& location) const {
  Focus focus =
      completed({.title = location.text, .location = location, .causes = causes_at(location)},
                [&](const SpanLabel& label) { return is_at(label, location); });
  return focus.spans.empty() ? on_line(location) : focus;
}

std::vector<std::size_t> branch_to(const ProfileNode& root, const ProfileSteps& steps,
                                   const Focus& focus) {
  return NodeMatcher(steps, focus).match(root);
}

}  // namespace syncscope
