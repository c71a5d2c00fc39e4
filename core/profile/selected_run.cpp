#include "core/profile/selected_run.h"

#include <algorithm>

#include "core/model/format.h"
#include "core/profile/selected_gains.h"
#include "core/profile/step_findings.h"
#include "core/statistics/statistics.h"
#include "core/trace/call_kinds.h"

namespace syncscope::trace {
namespace {

/// Steps with another loop between them make several. None if they are too many.
std::vector<Window> windows_of_steps(const StepList& steps, StepRange positions) {
  constexpr std::size_t kMostWindows = 32;
  std::vector<Window> windows;
  steps.visit(positions.from, positions.to, [&](const StepSpan& step) {
    if (!windows.empty() && step.time.from <= windows.back().to) {
      windows.back().to = step.time.to;
    } else if (windows.size() <= kMostWindows) {
      windows.push_back(step.time);
    }
  });
  return windows.size() <= kMostWindows ? windows : std::vector<Window>();
}

using TotalsByPlace = std::map<std::pair<std::string, Location>, CallTotals>;

void add_call_total(TotalsByPlace& table, const std::string& name, const Location& location,
                    const SpanTotals::Total& total) {
  CallTotals& sum = table[{name, location}];
  sum = {name, location, sum.count + total.count, sum.total + total.time,
         sum.bytes + Bytes{total.amount}};
}

std::vector<CallTotals> longest_first(const TotalsByPlace& table) {
  std::vector<CallTotals> list;
  list.reserve(table.size());
  for (const auto& [key, totals] : table) list.push_back(totals);
  std::ranges::stable_sort(list, std::greater(), &CallTotals::total);
  return list;
}

class RunSelector {
 public:
  RunSelector(const Run& run, const TimelineIndex& index, const Stretch& stretch)
      : run_(run),
        audit_(*run.audit),
        index_(index),
        stretch_(stretch),
        whole_(audit_.profiles.back()) {
    if (stretch.steps) windows_ = windows_of_steps(index.steps(), *stretch.steps);
    if (windows_.empty()) stretch_.steps.reset();
    if (windows_.empty()) windows_ = {stretch.time};
    totals_ = index.totals(windows_);
    profile_ = {.at = whole_.at, .paths = whole_.paths, .caller_lines = whole_.caller_lines};
    for (CallPath& path : profile_.paths) {
      path.count = 0;
      path.total = {};
      path.step_times = {Duration{}};
      path.step_counts = {0};
    }
    for (const KernelTotals& kernel : audit_.kernels) {
      if (kernel.at != whole_.at) continue;
      KernelTotals& own = kernels_.emplace_back(kernel);
      own.count = 0;
      own.total = own.step_time = {};
    }
  }

  Run select() && {
    describe_loop();
    add_labels();
    Run part{.start = run_.start, .finish = run_.finish, .name = run_.name};
    AuditReport report{.ending = audit_.ending,
                       .exit_status = audit_.exit_status,
                       .device = audit_.device,
                       .sources = audit_.sources};
    const Duration length = loop_.total();
    const Duration busy = loop_.mean_busy * steps();
    report.splits = {{.busy = busy, .idle = length - busy, .at = whole_.at, .is_partial = true}};
    report.kernels = launched_kernels();
    std::ranges::copy_if(
        run_.findings, std::back_inserter(part.findings),
        [](const Finding& finding) { return finding.severity == Severity::warning; });

    SelectedGains gains = selected_gains(index_, windows_, totals_, loop_, whole_.loops.front());
    for (SyncCost& wait : gains.waits) wait.at = whole_.at;
    report.waits = std::move(gains.waits);
    if (!gains.note.empty()) report.notes = {gains.note};
    profile_.loops = {loop_};
    const ProcessProfile::Loop judged{.facts = loop_,
                                      .opportunities = std::move(gains.opportunities)};
    std::ranges::move(step_findings(std::array{&judged}, profile_),
                      std::back_inserter(part.findings));
    report.profiles.push_back(std::move(profile_));
    part.audit = std::move(report);
    return part;
  }

 private:
  double steps() const { return static_cast<double>(loop_.count); }

  void describe_loop() {
    const ProgramLoop& main = whole_.loops.front();
    loop_ = {.process = main.process,
             .is_whole_run = !stretch_.steps,
             .is_selected = true,
             .range = main.range,
             .location = main.location};
    loop_.count = loop_.all_steps = stretch_.steps ? stretch_.steps->to - stretch_.steps->from : 1;
    Time length{};
    for (const Window& window : windows_) length += window.to - window.from;
    loop_.median = loop_.mean = std::max(length, Time{1}) / steps();
    loop_.busy = loop_.mean_busy = totals_.busy.at(index_.timeline().main_process) / steps();
    if (!stretch_.steps) {
      profile_.selection = fmt::format("the {} from {}", format_duration(length),
                                       format_duration(stretch_.time.from, 5));
      return;
    }
    const std::size_t first = stretch_.steps->from;
    const std::uint32_t from = index_.steps()[first].number;
    const std::uint32_t to = index_.steps()[first + loop_.count - 1].number;
    profile_.selection =
        from == to ? fmt::format("step {}", from) : fmt::format("steps {} to {}", from, to);
    const std::size_t kept = std::min(loop_.count, ThinnedSamples::kMostKept);
    for (std::size_t i = 0; i < kept; ++i)
      loop_.samples.emplace_back(index_.steps()[first + i * loop_.count / kept].length());
    loop_.median = median_of(loop_.samples);
  }

  void add_work(const SpanLabel& label, const SpanTotals::Total& total, bool is_main) {
    if (!label.path || *label.path >= profile_.paths.size()) return;
    CallPath& path = profile_.paths[*label.path];
    // One that began before the stretch counts too.
    const std::size_t count = std::max<std::size_t>(total.count, 1);
    const Duration in_step = Duration(is_main ? total.time : Time{}) / steps();
    path.count += count;
    path.total += total.time;
    path.step_times[0] += in_step;
    path.step_counts[0] += is_main ? static_cast<double>(count) / steps() : 0;
    loop_.launches += is_main ? static_cast<double>(count) / steps() : 0;
    if (label.kernel && *label.kernel < kernels_.size()) {
      KernelTotals& kernel = kernels_[*label.kernel];
      kernel.count += count;
      kernel.total += total.time;
      kernel.step_time += in_step;
    }
    const bool is_pageable =
        label.work == WorkKind::pageable_upload || label.work == WorkKind::pageable_download;
    if (!path.is_kernel)
      add_call_total(copies_, path.name + (is_pageable ? ", pageable" : ""), path.location, total);
  }

  void add_labels() {
    std::map<std::tuple<HostActivity, Location, std::string>, Duration> idle;
    TotalsByPlace calls;
    TotalsByPlace allocations;
    for (std::size_t id = 0; id < totals_.labels.size(); ++id) {
      const SpanTotals::Total& total = totals_.labels[id];
      if (total.count == 0 && total.time == Time{}) continue;
      const SpanLabel& label = index_.timeline().labels[id];
      const bool is_main = index_.labels()[id].process == index_.timeline().main_process;
      const Location location = label.location.value_or(Location{});
      if (label.kind == SpanKind::work) add_work(label, total, is_main);
      if (label.kind == SpanKind::idle && label.host && is_main)
        idle[{label.host->activity, location, label.host->detail}] += total.time / steps();
      if (!index_.labels()[id].is_call()) continue;
      add_call_total(calls, label.name, {}, {total.count, total.time});
      if (wire::kind_of_call(label.name) == CallKind::allocation)
        add_call_total(allocations, label.name, location, total);
    }
    for (const auto& [key, time] : idle)
      loop_.idle.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), time});
    std::ranges::stable_sort(loop_.idle, std::greater(), &IdleCause::idle);
    profile_.calls = longest_first(calls);
    profile_.allocations = longest_first(allocations);
    profile_.copies = longest_first(copies_);
  }

  std::vector<KernelTotals> launched_kernels() {
    std::erase_if(kernels_, [](const KernelTotals& kernel) { return kernel.count == 0; });
    for (KernelTotals& kernel : kernels_)
      kernel.median = kernel.total / static_cast<double>(kernel.count);
    std::ranges::stable_sort(kernels_, std::greater(), [](const KernelTotals& kernel) {
      return std::pair(kernel.step_time, kernel.total);
    });
    return std::move(kernels_);
  }

  const Run& run_;
  const AuditReport& audit_;
  const TimelineIndex& index_;
  Stretch stretch_;
  const ProgramProfile& whole_;
  std::vector<Window> windows_;
  SpanTotals totals_;
  ProgramProfile profile_;
  ProgramLoop loop_;
  std::vector<KernelTotals> kernels_;
  TotalsByPlace copies_;
};

}  // namespace

Stretch stretch_of_steps(const TimelineIndex& index, StepRange positions) {
  positions.to = std::min(positions.to, index.steps().size());
  return {{index.steps()[positions.from].time.from, index.steps()[positions.to - 1].time.to},
          positions};
}

bool can_select_from(const Run& run, const Timeline& timeline) {
  return run.audit && !run.audit->profiles.empty() && !run.audit->profiles.back().loops.empty() &&
         timeline.main_process < timeline.processes.size() &&
         std::ranges::any_of(timeline.labels,
                             [](const SpanLabel& label) { return label.path.has_value(); });
}

Run selected_run(const Run& run, const TimelineIndex& index, const Stretch& stretch) {
  return RunSelector(run, index, stretch).select();
}

}  // namespace syncscope::trace
