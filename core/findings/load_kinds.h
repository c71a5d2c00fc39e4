#pragma once

// The findings on how work fares in a loop or under a lasting load.
#include "core/model/finding.h"

namespace syncscope {

inline constexpr FindingKind kSustainedSlower{
    .id = "sustained-slower",
    .severity = Severity::warning,
    .title = "{workload} is slower under a sustained load",
    .group_title = "Some candidates are slower under a sustained load",
    .observation =
        "A launch[[ at {case}]] takes {burst_time} in a burst, and {sustained_time} after {load} "
        "back to back[[, which is {rate}]]. The GPU is then limited by {reasons}[[, at an SM clock "
        "of {sm_mhz}]].",
    .cause =
        "A few samples end before the GPU lowers its clocks, so they show a speed that it cannot "
        "keep up.",
    .remedy = "For work that keeps the GPU busy, as training does, use the sustained timer."};

inline constexpr FindingKind kWinnerDependsOnHost{
    .id = "winner-depends",
    .variant = "loop",
    .severity = Severity::warning,
    .title = "The winner depends on how it is called",
    .observation =
        "[[At {case}, t]][[{!case}T]]he GPU's time favours [[{on_gpu}]][[{!on_gpu}no candidate]], "
        "and a loop of calls favours [[{in_loop}]][[{!in_loop}no candidate]].[[ The two disagree "
        "in {others|other case|other cases}.]]",
    .cause =
        "A loop runs at the pace of the host or of the GPU, whichever is slower. The GPU's time "
        "applies in a CUDA graph, or where other work keeps the GPU busy.",
    .remedy = "Choose with --rank-by, or rank_by= in Python: loop, or {gpu_timer}."};

/// Where one of the two is only a tie, or the plan has chosen.
inline constexpr FindingKind kWinnerDependsMildly{.id = kWinnerDependsOnHost.id,
                                                  .variant = "loop-tie",
                                                  .title = kWinnerDependsOnHost.title,
                                                  .observation = kWinnerDependsOnHost.observation,
                                                  .cause = kWinnerDependsOnHost.cause,
                                                  .remedy = kWinnerDependsOnHost.remedy};

inline constexpr FindingKind kWinnerDependsOnLoad{
    .id = kWinnerDependsOnHost.id,
    .variant = "sustained",
    .severity = Severity::warning,
    .title = "The winner depends on how long it runs",
    .observation =
        "{in_burst} is the fastest in a burst[[ at {case}]]. Under a sustained load it takes "
        "{slower_time}, and {sustained} takes {faster_time}.",
    .cause = "At the power cap, the candidate that needs less energy is the faster one.",
    .remedy = "Choose with --rank-by, or rank_by= in Python: sustained, or {gpu_timer}."};

inline constexpr FindingKind kInputsAllZero{
    .id = "inputs-all-zero",
    .severity = Severity::warning,
    .title = "{workload} runs on zeros",
    .group_title = "Some candidates run on zeros",
    .observation =
        "Every value of {arrays} is zero.[[ This was seen at {case}[[ and in {others|other "
        "case|other cases}]].]]",
    .cause = "Zeros draw less power, so the GPU keeps higher clocks than it would on real data.",
    .remedy = "Fill the inputs with random values, or with your own data."};

}  // namespace syncscope
