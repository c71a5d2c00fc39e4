#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "core/analysis/user_code/user_code_findings.h"
#include "core/findings/capture_kinds.h"
#include "core/findings/check_kinds.h"
#include "core/findings/launch_kinds.h"
#include "core/findings/load_kinds.h"
#include "core/findings/make_finding.h"
#include "core/findings/user_call_kinds.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

constexpr std::size_t kMostLaunchesNamed = 8;

/// Where there are too many to name, those that take longest.
std::string list_of_launches(std::vector<LaunchedWork> launched) {
  Duration all{};
  for (const LaunchedWork& one : launched) all += one.time;
  if (launched.size() > kMostLaunchesNamed) {
    std::ranges::stable_sort(launched, std::greater{}, &LaunchedWork::time);
    launched.resize(kMostLaunchesNamed);
  }
  std::vector<std::string> parts;
  parts.reserve(launched.size());
  for (const LaunchedWork& one : launched) {
    parts.push_back(
        join({one.name, one.count > 1 ? fmt::format("{} times", one.count) : "",
              one.grid.empty() ? "" : fmt::format("grid {}, block {}", one.grid, one.block),
              all > Duration{} ? format_share(one.time / all) + " of the GPU time" : ""},
             ", "));
  }
  return join(parts, "; ");
}

std::string list_of_lengths(const TrialResult& seen) {
  std::vector<std::string> lengths;
  lengths.reserve(seen.lengths.size());
  for (const auto& [key, length] : seen.lengths)
    lengths.push_back(fmt::format("{} = {}", key, length));
  return join(lengths, "; ");
}

class TrialFindings {
 public:
  TrialFindings(const Run& run, const WorkloadInfo& workload, std::vector<Finding>& findings)
      : run_(run), workload_(workload), findings_(findings) {}

  void add_on_launch() {
    if (const Cases seen = cases_where([](const auto& one) { return !one.doubt.empty(); }))
      add(seen, kLaunchInDoubt, "evidence"_is(seen->doubt), "command"_is(seen->command));
    if (const Cases seen =
            cases_where([](const auto& one) { return !one.fix.empty() && one.doubt.empty(); }))
      add(seen, kGridCorrected, "correction"_is(seen->fix));
    if (const Cases seen = cases_where([](const auto& one) { return !one.overruns.empty(); }))
      add(seen, kPastEndOfBuffer, "accesses"_is(join(seen->overruns, "; it ")));
    if (const Cases seen = cases_where([](const auto& one) {
          return !one.is_idle && one.reproduced.empty() &&
                 !(one.lengths.empty() && one.restored.empty() && one.on_host.empty());
        })) {
      add(seen, kBuffersAsUsed, "lengths"_is(list_of_lengths(*seen.last)),
          "restored"_is(format_list(seen->restored)), "on_host"_is(format_list(seen->on_host)));
    }
  }

  void add_on_function() {
    if (const Cases seen = cases_where(&TrialResult::is_idle)) add(seen, kFunctionHasNoGpuWork);
    if (const Cases seen =
            cases_where([](const auto& one) { return one.waits || !one.slow_calls.empty(); })) {
      using Kind = KindAtCase<"calls">;
      add(seen, seen->waits ? Kind(kFunctionSynchronises) : Kind(kFunctionAllocates),
          "calls"_is(format_list(seen->slow_calls)));
    }
    if (const Cases seen = cases_where(&TrialResult::leaves_stream))
      add(seen, kFunctionUsesOtherStream);
  }

  void add_on_callable() {
    if (const Cases seen = cases_where(&TrialResult::is_idle)) {
      using Kind = KindAtCase<>;
      add(seen, seen->works_once ? Kind(kCallableCachesResult) : Kind(kCallableHasNoGpuWork));
    }
    if (const Cases seen = cases_where(&TrialResult::waits))
      add(seen, kCallableSynchronises, "calls"_is(format_list(seen->slow_calls)));
    if (const Cases seen = cases_where(&TrialResult::leaves_stream))
      add(seen, kCallableUsesOtherStream, "work"_is(format_list(seen->escaped)));
    if (const Cases seen =
            cases_where([](const auto& one) { return !one.why_not_profiled.empty(); }))
      add(seen, kCallableNotProfiled, "reason"_is(seen->why_not_profiled));
    if (const Cases seen = cases_where(&TrialResult::leaves_work_to_thread))
      add(seen, kWorkLeftToThread);
    if (const Cases seen = cases_where([](const auto& one) { return !one.restored.empty(); }))
      add(seen, kInputsRestored, "arrays"_is(format_list(seen->restored)));
    if (const Cases seen = cases_where([](const auto& one) { return !one.not_restored.empty(); }))
      add(seen, kInputsNotRestored, "arrays"_is(format_list(seen->not_restored)));
  }

  void add_on_capture() {
    if (const Cases seen = cases_where([](const auto& one) { return !one.reproduced.empty(); })) {
      using Kind = KindAtCase<"agreement">;
      add(seen, seen->writes_nothing ? Kind(kCaptureUnverified) : Kind(kCaptureReproduces),
          "agreement"_is(seen->reproduced));
      if (!seen->restored.empty())
        add(seen, kCaptureRestored, "arrays"_is(format_list(seen->restored)));
    }
  }

  void add_on_zeros() {
    if (const Cases seen = cases_where([](const auto& one) { return !one.zeros.empty(); }))
      add(seen, kInputsAllZero, "arrays"_is(format_list(seen->zeros)));
  }

  void add_launched_work() {
    const Cases seen = cases_where([](const auto& one) { return !one.launched.empty(); });
    if (!seen) return;
    const std::size_t count = seen->launched.size();
    add(seen, kWorkLaunchedByCall, "launches"_is(list_of_launches(seen->launched)),
        "more"_is(only_if(count > kMostLaunchesNamed, count - kMostLaunchesNamed)));
  }

 private:
  /// The cases in which something was seen. A finding quotes the last, which is usually the
  /// largest.
  struct Cases {
    const TrialResult* last = nullptr;
    std::size_t count = 0;

    explicit operator bool() const { return last != nullptr; }
    const TrialResult* operator->() const { return last; }
  };

  template <FactName... kGiven>
  using KindAtCase = KindWith<"workload", "case", "others", kGiven...>;

  Cases cases_where(const std::function<bool(const TrialResult&)>& test) const {
    Cases cases;
    for (const TrialResult& seen : run_.trial_results) {
      if (seen.workload == workload_.name && test(seen)) cases = {&seen, cases.count + 1};
    }
    return cases;
  }

  template <FactName... kGiven>
  void add(const Cases& seen, std::type_identity_t<KindAtCase<kGiven...>> kind,
           NamedFact<kGiven>... given) {
    findings_.push_back(make_finding(
        kind, "workload"_is(workload_.title), "case"_is(format_case(workload_, seen->at)),
        "others"_is(only_if(seen.count > 1, seen.count - 1)), std::move(given)...));
    findings_.back().subject = workload_.title;
  }

  const Run& run_;
  const WorkloadInfo& workload_;
  std::vector<Finding>& findings_;
};

}  // namespace

void add_trial_findings(const Run& run, const WorkloadInfo& workload, bool is_callable,
                        std::vector<Finding>& findings) {
  TrialFindings trials(run, workload, findings);
  if (is_callable) {
    trials.add_on_callable();
  } else {
    trials.add_on_capture();
    trials.add_on_launch();
    trials.add_on_function();
  }
  trials.add_on_zeros();
  trials.add_launched_work();
}

}  // namespace syncscope
