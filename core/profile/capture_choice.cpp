#include "core/profile/capture_choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/findings/make_finding.h"
#include "core/findings/replay_kinds.h"
#include "core/model/format.h"
#include "core/model/kernel_names.h"
#include "core/model/names.h"
#include "core/model/symbols.h"
#include "core/model/user_kernel.h"
#include "core/profile/capture_picker.h"
#include "core/trace/callers.h"

namespace syncscope::trace {
namespace {

using NamedRow = KernelRows::NamedRow;

constexpr std::size_t kFewestReplays = 10;
constexpr std::size_t kMostReplays = 50;
constexpr double kReplayedShare = 0.99;
constexpr Duration kLongestReplayed = std::chrono::seconds(2);

bool picks(const std::string& pattern, const NamedRow& row) {
  return kernel_matches(pattern, row.tally.full_name) ||
         lower_case(row.tally.name).find(lower_case(pattern)) != std::string::npos;
}

bool any_picks(const std::vector<std::string>& patterns, const NamedRow& row) {
  return std::ranges::any_of(patterns, [&](const std::string& one) { return picks(one, row); });
}

Duration duration_of(const Work& work) { return work.end - work.start; }

/// Launches at least this long take half of the row's time.
Duration time_carried_by(std::vector<Duration> times) {
  const Duration total = std::reduce(times.begin(), times.end());
  std::ranges::sort(times, std::greater());
  Duration sum{};
  for (const Duration time : times) {
    if ((sum += time) >= total / 2) return time;
  }
  return {};
}

/// Zero for times that only noise, a cold cache or an idle GPU would part.
double distance_between(Duration a, Duration b) {
  constexpr Duration kNoise{3};
  const double distance = std::abs(std::log((a + kNoise) / (b + kNoise)));
  return distance < std::log(1.25) ? 0 : distance;
}

/// A process's kernels, in the order of their launches.
std::vector<const Work*> launches_in_order(const ProcessTrace& process) {
  std::vector<const Work*> launches;
  for (const Work& work : process.work) {
    if (work.kind == WorkKind::kernel && work.has_ended()) launches.push_back(&work);
  }
  std::ranges::sort(launches, {},
                    [](const Work* work) { return std::pair(work->correlation, work->start); });
  return launches;
}

class CaptureChooser {
 public:
  CaptureChooser(const Trace& trace, KernelRowList rows, const std::vector<TakenCapture>& taken)
      : rows_(rows), taken_(taken) {
    for (const ProcessTrace& process : trace.processes)
      launches_[&process] = launches_in_order(process);
  }

  /// Of those that pass the test, the earliest that is as near as any to the row's usual time.
  ChosenCapture choose(std::size_t index,
                       const std::function<bool(const TakenCapture&)>& test) const {
    const NamedRow& row = rows_[index];
    ChosenCapture chosen{.row = index};
    const Duration usual = time_carried_by(row.times);
    const auto rank = [&](const TakenCapture& one) {
      return std::pair(distance_between(duration_of(*one.work), usual), one.launch.launch);
    };
    for (const TakenCapture& one : taken_) {
      if (!is_of(row, one) || !test(one)) continue;
      if (!one.work && chosen.refusal.empty()) chosen.refusal = one.launch.refusal;
      if (one.work && (!chosen.capture || rank(one) < rank(*chosen.capture))) chosen.capture = &one;
    }
    if (!chosen.capture) return chosen;
    chosen.refusal.clear();
    chosen.in_program = undisturbed_twin(*chosen.capture);
    if (distance_between(duration_of(*chosen.in_program), usual) > 0) {
      chosen.usual_launch = launch_that_took(usual, *chosen.capture);
      chosen.usual_time = usual;
    }
    return chosen;
  }

  /// The index of a kernel's first launch in a step.
  std::size_t first_launch_in(std::size_t step, const std::string& full_name) const {
    std::map<std::size_t, std::size_t> votes;
    for (const auto& [process, launches] : launches_) {
      StepLength steps;
      for (const Work* work : launches) {
        steps.add(work->name);
        if (process->names[work->name] == full_name) ++votes[steps.launches_of(work->name)];
      }
    }
    // Early estimates are too short, so of two that are as common the later is right.
    const auto usual = std::ranges::max_element(
        votes, {}, [](const auto& vote) { return std::pair(vote.second, vote.first); });
    return (step - 1) * (usual != votes.end() ? usual->first : 1) + 1;
  }

 private:
  static bool is_of(const NamedRow& row, const TakenCapture& one) {
    return (!row.shape || (std::ranges::equal(row.shape->grid, one.launch.grid) &&
                           std::ranges::equal(row.shape->block, one.launch.block))) &&
           demangled(one.launch.symbol.c_str()) == row.tally.full_name;
  }

  /// One grid may serve several problems, as cuBLAS's do, so a twin has the same neighbours too.
  /// Where the twins' times vary, they depend on data that only the captured launch is sure to
  /// have.
  const Work* undisturbed_twin(const TakenCapture& capture) const {
    const ProcessTrace& process = *capture.process;
    const std::vector<const Work*>& launches = launches_.at(&process);
    const auto kind_at = [&](std::size_t i) {
      return i < launches.size() ? std::pair(launches[i]->name, launches[i]->shape)
                                 : std::pair(0U, 0U);
    };
    const auto at =
        static_cast<std::size_t>(std::ranges::find(launches, capture.work) - launches.begin());
    std::set<const Work*> disturbed;
    for (const auto& [file, work] : process.captured) disturbed.insert(&process.work[work]);
    std::vector<const Work*> twins;
    for (std::size_t i = 0; i < launches.size(); ++i) {
      if (kind_at(i) == kind_at(at) && kind_at(i + 1) == kind_at(at + 1) &&
          (at == 0 || kind_at(i - 1) == kind_at(at - 1) || kind_at(i - 1) == kind_at(at)) &&
          !disturbed.contains(launches[i]))
        twins.push_back(launches[i]);
    }
    if (twins.empty()) return capture.work;
    std::ranges::sort(twins, {}, [](const Work* twin) { return duration_of(*twin); });
    const auto quartile = [&](std::size_t k) { return twins[k * (twins.size() - 1) / 4]; };
    const bool vary = distance_between(duration_of(*quartile(1)), duration_of(*quartile(3))) > 0;
    // Other work beside them can only make them longer than it.
    const bool is_other_work = duration_of(*quartile(2)) < duration_of(*capture.work) / 2 ||
                               duration_of(*quartile(2)) > duration_of(*capture.work) * 4;
    return vary || is_other_work ? capture.work : quartile(2);
  }

  std::size_t launch_that_took(Duration time, const TakenCapture& like) const {
    std::size_t count = 0;
    for (const Work* work : launches_.at(like.process)) {
      if (work->name != like.work->name) continue;
      ++count;
      if (work->shape == like.work->shape && duration_of(*work) == time) return count;
    }
    return 0;
  }

  KernelRowList rows_;
  const std::vector<TakenCapture>& taken_;
  std::map<const ProcessTrace*, std::vector<const Work*>> launches_;
};

std::string why_none_of(const Trace& trace, const NamedRow& row) {
  for (const ProcessTrace& process : trace.processes) {
    if (!process.capturing_error.empty()) return process.capturing_error;
  }
  if (is_collective(row.tally.full_name))
    return "it is a collective operation, which waits for other processes or GPUs";
  return "none of its launches in this shape was captured";
}

bool is_launched_at(const Location& wanted, const TakenCapture& capture) {
  if (!capture.work) return true;
  const ProcessTrace& process = *capture.process;
  for (const ThreadTrace& thread : process.threads) {
    const auto call =
        std::ranges::find(thread.calls, capture.work->correlation, &Call::correlation);
    if (call == thread.calls.end()) continue;
    return std::ranges::any_of(process.sites[call->site], [&](const Frame& frame) {
      return static_cast<int>(frame.line) == wanted.line &&
             is_end_of_path(wanted.path, process.names[frame.file]);
    });
  }
  return false;
}

std::string why_not_as_asked(const Trace& trace, const CaptureChoice& choice, std::size_t launch,
                             std::size_t count, const NamedRow& row) {
  if (launch > count)
    return fmt::format(
        "it has only {} launch{}{}", format_count(count), count == 1 ? "" : "es",
        choice.step > 0 ? fmt::format(", which end before step {}", choice.step) : "");
  if (choice.step > 0)
    return fmt::format(
        "step {} starts with its launch {}, which was not known in time; ask for that with "
        "--capture-launch {}",
        choice.step, launch, launch);
  if (!choice.line.empty())
    return fmt::format("no launch of it was seen at {}{}", choice.line,
                       row.tally.location.line > 0 ? "; most are at " + row.tally.location.text
                                                   : "; compile with -g to get lines");
  return choice.grid.empty() ? why_none_of(trace, row)
                             : "it has no launch with the grid " + choice.grid;
}

/// `first` is the kernel's row that takes the most time.
ChosenCapture choose_for_kernel(const Trace& trace, const CaptureChooser& chooser,
                                KernelRowList rows, std::size_t first,
                                const CaptureChoice& choice) {
  const std::string& name = rows[first].tally.full_name;
  const std::size_t launch =
      choice.step > 0 ? chooser.first_launch_in(choice.step, name) : choice.launch;
  const auto is_wanted = [&](const TakenCapture& one) {
    return (launch == 0 || one.launch.launch == launch) &&
           (choice.line.empty() || is_launched_at(parse_location(choice.line), one));
  };
  std::size_t count = 0;
  for (std::size_t i = first; i < rows.size(); ++i) {
    if (rows[i].tally.full_name != name) continue;
    count += rows[i].tally.count;
    if (!choice.grid.empty() && rows[i].tally.grid != choice.grid) continue;
    ChosenCapture chosen = chooser.choose(i, is_wanted);
    if (launch > 0 || !choice.line.empty()) chosen.usual_launch = 0;
    // A smaller shape must not stand in for one that was refused.
    if (chosen.capture || !chosen.refusal.empty()) return chosen;
  }
  return {.row = first, .refusal = why_not_as_asked(trace, choice, launch, count, rows[first])};
}

}  // namespace

std::vector<ChosenCapture> choose_replays(const Trace& trace, KernelRowList rows,
                                          const std::vector<TakenCapture>& taken,
                                          const std::vector<std::string>& patterns) {
  const CaptureChooser chooser(trace, rows, taken);
  Duration whole{};
  for (const NamedRow& row : rows) whole += row.tally.total;
  std::vector<ChosenCapture> all;
  Duration before{};
  for (std::size_t i = 0; i < rows.size(); before += rows[i++].tally.total) {
    const bool takes_time =
        i < kFewestReplays || (i < kMostReplays && before < kReplayedShare * whole);
    if (patterns.empty() ? !takes_time : !any_picks(patterns, rows[i])) continue;
    if (!rows[i].shape) {
      all.push_back(
          {.row = i, .refusal = "its row combines many rarely used grid and block sizes"});
    } else if (rows[i].tally.median > kLongestReplayed) {
      all.push_back(
          {.row = i, .refusal = "one launch takes over " + format_duration(kLongestReplayed)});
    } else {
      ChosenCapture& chosen =
          all.emplace_back(chooser.choose(i, [](const TakenCapture&) { return true; }));
      if (!chosen.capture && chosen.refusal.empty()) chosen.refusal = why_none_of(trace, rows[i]);
    }
  }
  return all;
}

std::vector<ChosenCapture> choose_saved(const Trace& trace, KernelRowList rows,
                                        const std::vector<TakenCapture>& taken,
                                        const CaptureChoice& choice) {
  const CaptureChooser chooser(trace, rows, taken);
  std::vector<ChosenCapture> all;
  std::set<std::string> done;
  for (std::size_t first = 0; first < rows.size(); ++first) {
    const std::string& name = rows[first].tally.full_name;
    if (!any_picks(choice.patterns, rows[first]) || !done.insert(name).second) continue;
    all.push_back(choose_for_kernel(trace, chooser, rows, first, choice));
  }
  return all;
}

std::vector<Finding> unmatched_patterns(KernelRowList rows,
                                        const std::vector<std::string>& patterns) {
  std::vector<std::string> names;
  for (const auto& row : rows) {
    if (std::ranges::count(names, row.tally.name) == 0) names.push_back(row.tally.name);
  }
  std::vector<Finding> findings;
  for (const std::string& pattern : patterns) {
    if (std::ranges::any_of(rows, [&](const auto& row) { return picks(pattern, row); })) continue;
    findings.push_back(make_finding(kNoKernelMatches, "pattern"_is(in_quotes(pattern)),
                                    "kernels"_is(format_list(names))));
    findings.back().subject = pattern;
  }
  return findings;
}

}  // namespace syncscope::trace
