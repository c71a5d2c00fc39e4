#include "core/model/recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "core/model/format.h"

namespace syncscope {
namespace {

template <class Item>
void replace_or_add(std::vector<Item>& items, Item item) {
  const auto old = std::ranges::find(items, item.id, &Item::id);
  if (old == items.end()) {
    items.push_back(std::move(item));
  } else {
    *old = std::move(item);
  }
}

struct Applier {
  Run& run;

  void operator()(const Survey&) const {}
  void operator()(const Progress&) const {}
  void operator()(const StepStarted&) const {}
  void operator()(RunStarted start) const { run.start = std::move(start); }
  void operator()(Calibration calibration) const { run.calibration = calibration; }
  void operator()(LinkCheck check) const { run.link_check = std::move(check); }
  void operator()(Point point) const { run.points.push_back(std::move(point)); }
  void operator()(Chart chart) const { replace_or_add(run.charts, std::move(chart)); }
  void operator()(Timeline timeline) const {
    const auto kept = static_cast<std::ptrdiff_t>(std::exchange(timeline.first_block, 0));
    if (const auto old = std::ranges::find(run.timelines, timeline.id, &Timeline::id);
        old != run.timelines.end() && kept > 0)
      timeline.blocks.insert(timeline.blocks.begin(), old->blocks.begin(),
                             old->blocks.begin() + std::min(kept, std::ssize(old->blocks)));
    replace_or_add(run.timelines, std::move(timeline));
  }
  void operator()(LiveProfile live) const {
    (*this)(std::move(live.report));
    (*this)(std::move(live.timeline));
  }
  void operator()(Finding finding) const { run.findings.push_back(std::move(finding)); }
  void operator()(KernelListing listing) const { run.listings.push_back(std::move(listing)); }
  void operator()(const ProgramOutput& output) const { run.output += output.text; }
  void operator()(AuditReport report) const {
    // Only the program knows which GPU it uses.
    if (report.device != run.start.device.name) {
      run.start.device = {.name = report.device.empty() ? "No GPU seen" : report.device,
                          .is_gpu = !report.device.empty()};
    }
    if (auto findings = std::exchange(report.findings, {})) run.findings = *std::move(findings);
    run.audit = std::move(report);
  }
  void operator()(TrialResult seen) const { run.trial_results.push_back(std::move(seen)); }
  void operator()(Explanation why) const { run.explanations.push_back(std::move(why)); }
  void operator()(InterleavedRounds interleaved) const {
    run.interleaved.push_back(std::move(interleaved));
  }
  void operator()(Soak soak) const {
    if (!run.soaks.empty() && !run.soaks.back().time &&
        static_cast<const Case&>(soak) == run.soaks.back()) {
      const std::vector<LoadReading>& earlier = run.soaks.back().readings;
      soak.readings.insert(soak.readings.begin(), earlier.begin(), earlier.end());
      run.soaks.pop_back();
    }
    run.soaks.push_back(std::move(soak));
  }
  void operator()(OutputCheck check) const {
    const auto earlier = std::find_if(run.checks.rbegin(), run.checks.rend(),
                                      [&](const Case& other) { return other == check; });
    if (earlier == run.checks.rend()) return run.checks.push_back(std::move(check));
    earlier->steps.insert(earlier->steps.end(), check.steps.begin(), check.steps.end());
    if (check.in_double) earlier->in_double = check.in_double;
  }
  void operator()(SourceExcerpt excerpt) const { run.excerpts.push_back(std::move(excerpt)); }
  void operator()(RunFinished finish) const { run.finish = std::move(finish); }
};

/// Whether a candidate changed what it must not, or its reference proved nothing in any case.
bool has_failed_check(const std::vector<OutputCheck>& checks) {
  std::map<std::string, bool> is_proven;
  for (const OutputCheck& check : checks) {
    if (check.fails(Aspect::inputs_kept) || check.fails(Aspect::settings_kept)) return true;
    is_proven[check.workload] |= !check.fails(Aspect::new_values);
  }
  return std::ranges::any_of(is_proven, [](const auto& entry) { return !entry.second; });
}

}  // namespace

void mark_kernel_table(RunStarted& start) {
  if (start.plan.task != Task::profile && !start.workloads.empty() &&
      start.workloads.front().family == kProfileFamily)
    start.plan.task = Task::kernel_table;
}

void Run::apply(Record record) { std::visit(Applier{*this}, std::move(record)); }

WorkloadInfo Run::workload(const std::string& wanted) const {
  const auto found = std::ranges::find(start.workloads, wanted, &WorkloadInfo::name);
  if (found != start.workloads.end()) return *found;
  WorkloadInfo bare{.name = wanted, .title = wanted, .size_unit = "size"};
  if (audit) {
    const auto kernel = std::ranges::find(audit->kernels, wanted, &KernelTotals::full_name);
    if (kernel != audit->kernels.end()) bare.title = kernel->name;
  }
  return bare;
}

const Explanation* Run::explanation_of(const Case& one) const {
  const auto found = std::find_if(explanations.rbegin(), explanations.rend(),
                                  [&](const Case& other) { return other == one; });
  return found != explanations.rend() ? &*found : nullptr;
}

const Soak* Run::soak_of(const Case& one) const {
  const auto found = std::find_if(soaks.rbegin(), soaks.rend(), [&](const Soak& soak) {
    return soak.time && static_cast<const Case&>(soak) == one;
  });
  return found != soaks.rend() ? &*found : nullptr;
}

bool Run::lacks_required_timers() const {
  return audit && start.plan.audit.requires_timers && audit->timers.empty();
}

bool Run::has_failure() const {
  if (lacks_required_timers() || (audit && audit->exit_status != 0)) return true;
  if (audit && std::ranges::count(findings, Severity::warning, &Finding::severity) > 0) return true;
  return !finish.error.empty() || std::ranges::any_of(points, is_failure, &Point::status) ||
         has_failed_check(checks);
}

std::string Run::early_end() const {
  if (audit && (finish.outcome == Outcome::completed || finish.outcome == Outcome::failed)) {
    if (audit->exit_status != 0) return "the program failed";
    if (std::ranges::any_of(findings, &Finding::is_shortfall)) return "not fully recorded";
  }
  switch (finish.outcome) {
    case Outcome::completed:
      return {};
    case Outcome::running:
      return "not finished";
    case Outcome::stopped:
      return "stopped early";
    case Outcome::timed_out:
      return "timed out and ended early";
    default:
      return "failed and ended early";
  }
}

std::string describe_shortfalls(const std::vector<Finding>& findings) {
  constexpr std::size_t kMostSentences = 3;
  std::vector<std::string> sentences;
  for (const Finding& finding : findings) {
    if (finding.is_shortfall()) sentences.push_back(finding.observation);
  }
  if (const std::size_t all = sentences.size(); all > kMostSentences) {
    sentences.resize(kMostSentences);
    sentences.push_back(fmt::format("The findings have {} more.", all - kMostSentences));
  }
  return join(sentences, " ");
}

std::string early_end_sentence(const Run& run) {
  if (run.early_end().empty()) return {};
  if (run.audit) {
    std::string why = describe_shortfalls(run.findings);
    if (!run.finish.error.empty() && run.finish.error != why)
      why = join({why, "It ended early: " + run.finish.error}, " ");
    if (run.finish.outcome == Outcome::stopped) why = join({"It was stopped early.", why}, " ");
    if (why.empty() && run.audit->exit_status != 0) why = "The program " + run.audit->ending;
    if (why.empty()) why = "It was " + run.early_end();
    return fmt::format("This {} is incomplete. {}{}", run.job().noun, why,
                       why.ends_with('.') ? "" : ".");
  }
  std::string_view why = run.finish.error;
  if (why.ends_with('.')) why.remove_suffix(1);
  return fmt::format("This run is incomplete ({}). Only its finished points are here.",
                     join({run.early_end(), std::string(why)}, ": "));
}

std::vector<std::string> cautions_of(const Run& run) {
  std::vector<std::string> cautions{early_end_sentence(run), describe_columns(run.start.columns)};
  if (!run.start.columns.empty()) cautions.back() += " To correct that, use --column HEADING=ROLE.";
  std::erase(cautions, "");
  return cautions;
}

std::string describe_run(const Run& run) {
  const Plan& plan = run.start.plan;
  const std::string method = run.is_imported()          ? "imported from " + run.start.source
                             : plan.task == Task::sweep ? "cache " + name_of(plan.cache)
                                                        : "";
  return join(
      {run.name, run.start.device.name, method, run.start.date.substr(0, 10), run.early_end()},
      " · ");
}

std::string format_progress(const Progress& progress) {
  std::vector<std::string> parts{progress.activity};
  if (progress.total > 0)
    parts.push_back(fmt::format("{} of {} done", progress.done, progress.total));
  if (progress.left) {
    const double seconds = std::ceil(std::chrono::duration<double>(*progress.left).count());
    parts.push_back(seconds < 120 ? fmt::format("{:.0f} s left", seconds)
                                  : fmt::format("{:.0f} min left", seconds / 60));
  }
  return join(parts, " · ");
}

std::string Run::launch_caveat(const std::string& only) const {
  Launch least = Launch::given;
  bool has_given = false;
  std::set<std::string> names;
  for (const Point& point : points) {
    if (!only.empty() && point.workload != only) continue;
    least = std::max(least, point.launch);
    has_given = has_given || point.launch == Launch::given;
    if (point.launch != Launch::given) names.insert(point.workload);
  }
  if (!has_given || names.empty()) return caveat_of(least);
  std::vector<std::string> titles;
  titles.reserve(names.size());
  for (const std::string& one : names) titles.push_back(workload(one).title);
  return caveat_of(least) + ": " + format_list(titles);
}

}  // namespace syncscope
