#include "core/sources/cuda_file/trial/trial_findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/model/format.h"

namespace syncscope {
namespace {

constexpr std::size_t kMostLaunchesNamed = 8;

std::string launches_sentence(std::vector<LaunchedWork> launched) {
  Duration all{};
  for (const LaunchedWork& one : launched) all += one.time;
  const std::size_t others = launched.size() - std::min(launched.size(), kMostLaunchesNamed);
  if (others > 0) std::ranges::stable_sort(launched, std::greater{}, &LaunchedWork::time);
  std::vector<std::string> parts;
  for (const LaunchedWork& one : std::span(launched).first(launched.size() - others)) {
    parts.push_back(
        join({one.name, one.count > 1 ? fmt::format("{} times", one.count) : "",
              one.grid.empty() ? "" : fmt::format("grid {}, block {}", one.grid, one.block),
              all > Duration{} ? format_share(one.time / all) + " of its GPU time" : ""},
             ", "));
  }
  if (others > 0) parts.push_back(format_plural(others, "other"));
  return join(parts, "; ");
}

std::string buffers_sentence(const Examination& seen) {
  std::vector<std::string> lengths;
  for (const auto& [key, length] : seen.lengths)
    lengths.push_back(fmt::format("{} = {}", key, length));
  return join(
      {lengths.empty() ? "" : "Lengths found by trial: " + join(lengths, "; ") + ".",
       seen.restored.empty() ? ""
                             : "Restored before each sample: " + format_list(seen.restored) + ".",
       seen.on_host.empty()
           ? ""
           : "In host memory, where it reads them: " + format_list(seen.on_host) + "."},
      " ");
}

class TrialFindings {
 public:
  TrialFindings(const Run& run, const WorkloadInfo& workload, std::vector<Finding>& findings)
      : workload_(workload), findings_(findings) {
    for (const Examination& seen : run.examinations) {
      if (seen.workload == workload.name) cases_.push_back(&seen);
    }
  }

  void add_on_launch() {
    if (const Examination* const seen =
            last([](const Examination& one) { return !one.doubt.empty(); })) {
      add(*seen, {"launch-doubtful", Severity::warning, "The launch of {} is in doubt", seen->doubt,
                  "A launch that is not the author's may do part of the work, or the same work "
                  "twice. So no rate, knee, match or winner is claimed for it.",
                  "Time the right launch: " + seen->command});
    }
    if (const Examination* const seen =
            last([](const Examination& one) { return !one.mend.empty() && one.doubt.empty(); })) {
      add(*seen,
          {"launch-mended", Severity::note, "The guessed grid of {} was mended", seen->mend,
           "Trial launches showed which grid does all of the work with no idle blocks.",
           "The block is still a guess. Give the launch, or --call the function that makes it."});
    }
    if (const Examination* const seen =
            last([](const Examination& one) { return !one.overreach.empty(); })) {
      add(*seen, {"past-the-end", Severity::warning, "{} goes just past the end of a buffer",
                  "It " + join(seen->overreach, "; it ") + ".",
                  "That is how a missing bounds check looks. The buffer was made longer, so the "
                  "time stands.",
                  "If it is meant to, give the length, as in --arg in=n+1. If not, "
                  "compute-sanitizer finds the line."});
    }
    if (const Examination* const seen = last([](const Examination& one) {
          return !one.is_idle && !buffers_sentence(one).empty();
        })) {
      add(*seen, {"own-buffers", Severity::note, "The buffers of {}", buffers_sentence(*seen),
                  "A buffer is as long as the code writes it, or reads it to any effect. One whose "
                  "old values change the result is restored, outside the timers.",
                  "Give a length or a fill with --arg where it should be another."});
    }
  }

  void add_on_call() {
    if (const Examination* const seen = last(&Examination::is_idle)) {
      add(*seen,
          {"no-gpu-work", Severity::warning, "{} gives the GPU no work",
           "The profiler saw no kernel, copy or memset of it.",
           "It runs on the CPU, or it returned early for these arguments. A GPU timer would read "
           "nothing.",
           "Check its arguments. syncscope-cli list shows the functions that launch kernels."});
    }
    if (const Examination* const seen =
            last([](const Examination& one) { return one.waits || !one.slow_calls.empty(); })) {
      add(*seen,
          {"call-waits", Severity::warning,
           seen->waits ? "{} waits for the GPU" : "{} allocates or synchronises",
           seen->slow_calls.empty() ? "It does not return while its stream is held."
                                    : "It calls " + format_list(seen->slow_calls) + ".",
           seen->waits
               ? "It cannot be queued behind a gate, so the profiler (cupti) gives the time that "
                 "the GPU was busy. The events and the host timers count its host code too."
               : "That takes the host's time in each call, which the gated timers leave out.",
           "Allocate once, outside the function, and leave the waiting to its caller."});
    }
    if (const Examination* const seen = last(&Examination::leaves_stream)) {
      add(*seen, {"work-on-other-stream", Severity::warning, "{} puts work on another stream",
                  "Some of its work is not on the stream that it was called on.",
                  "Events on that stream alone would miss it. These times cover all its streams, "
                  "which can add a few microseconds.",
                  "In your own timer, join those streams before the second event, or synchronise "
                  "the device."});
    }
    if (const Examination* const seen =
            last([](const Examination& one) { return !one.launched.empty(); })) {
      add(*seen, {"call-launches", Severity::note, "What {} launched",
                  launches_sentence(seen->launched) + ".",
                  "The profiler watched one call, apart from the timed ones.",
                  "Start with the largest share."});
    }
  }

 private:
  /// The largest such case, as a rule.
  template <class Test>
  const Examination* last(Test test) {
    const Examination* found = nullptr;
    matches_ = 0;
    for (const Examination* seen : cases_) {
      if (!std::invoke(test, *seen)) continue;
      found = seen;
      ++matches_;
    }
    return found;
  }

  void add(const Examination& seen, Finding finding) {
    finding.title = fmt::format(fmt::runtime(finding.title), workload_.title);
    const std::string place = format_place(workload_, seen.at);
    const std::string others = finding.severity == Severity::warning && matches_ > 1
                                   ? " and in " + format_plural(matches_ - 1, "other case")
                                   : "";
    if (!place.empty())
      finding.observation = fmt::format("At {}{}. {}", place, others, finding.observation);
    // Each has a command of its own, which merging would lose.
    if (finding.id != "launch-doubtful") finding.subject = workload_.title;
    findings_.push_back(std::move(finding));
  }

  const WorkloadInfo& workload_;
  std::vector<Finding>& findings_;
  std::vector<const Examination*> cases_;
  std::size_t matches_ = 0;
};

}  // namespace

void add_trial_findings(const Run& run, const WorkloadInfo& workload,
                        std::vector<Finding>& findings) {
  TrialFindings maker(run, workload, findings);
  maker.add_on_launch();
  maker.add_on_call();
}

}  // namespace syncscope
